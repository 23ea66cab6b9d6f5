/* The JSON report, written with a case on each line and read back one case at a time. */
#include "base/file.h"
#include "reports/codec.h"
#include "reports/formats.h"

#include <inttypes.h>
#include <string.h>

#define LARGEST_REPORT ((size_t)2048 << 20)

void tramp_write_json(FILE *out, tramp_arena *arena, const tramp_summary *summary)
{
    (void)arena;
    const tramp_report *report = summary->report;
    fprintf(out, "{\"format\":%d", TRAMP_REPORT_FORMAT);
    tramp_put_text(out, "subject", report->subject);
    tramp_put_text(out, "command", report->command);
    tramp_put_strings(out, "versions", &report->versions);
    fprintf(out, ",\"seed\":\"%" PRIu64 "\",\"rounds\":%" PRIu64, report->seed, report->rounds);
    fprintf(out, ",\"shard\":{\"index\":%zu,\"count\":%zu},\"planned\":%zu", report->shard, report->shard_count,
            report->planned);
    tramp_put_strings(out, "judged", &report->judged);
    tramp_put_strings(out, "unmatched", &report->unmatched);
    tramp_put_strings(out, "rules_applied", &summary->rules_applied);
    tramp_put_strings(out, "rules_not_applied", &summary->rules_not_applied);
    tramp_put_strings(out, "missing", &summary->missing);
    for (tramp_status status = 0; status <= TRAMP_UNCHECKED; status++)
        fprintf(out, "%s\"%s\":%zu", status ? "," : ",\n\"summary\":{", tramp_status_name(status),
                summary->total.statuses[status]);
    fputs("},\n\"cases\":[", out);
    for (size_t i = 0; i < report->case_count; i++) {
        fputs(i ? ",\n" : "\n", out);
        tramp_result_write(out, &report->cases[i]);
    }
    fputs("\n]}\n", out);
}

/* A cJSON tree takes ten times the memory of its text, so only the outermost object and array are walked here. */
struct cursor {
    const char *at, *end;
    tramp_reader reader;
    tramp_arena scratch;
};

static bool take(struct cursor *cursor, char mark)
{
    cursor->at += strspn(cursor->at, " \t\r\n");
    bool found = *cursor->at == mark;
    cursor->at += found;
    return found;
}

static cJSON *take_value(struct cursor *cursor)
{
    return cJSON_ParseWithLengthOpts(cursor->at, (size_t)(cursor->end - cursor->at), &cursor->at, false);
}

static bool take_cases(struct cursor *cursor, tramp_report *report)
{
    if (take(cursor, ']'))
        return true;
    tramp_reader *reader = &cursor->reader;
    do {
        reader->prefix = tramp_format(&reader->scratch, "cases[%zu]", report->case_count);
        tramp_result *result = TRAMP_APPEND(reader->arena, report->cases, report->case_count);
        cursor->at = tramp_result_read(reader, cursor->at, (size_t)(cursor->end - cursor->at), result);
        reader->prefix = NULL;
        if (!cursor->at || reader->error->failed)
            return false;
    } while (take(cursor, ','));
    return take(cursor, ']');
}

/* The cases go to the report, and every other member to `header`. */
static bool take_members(struct cursor *cursor, cJSON *header, tramp_report *report)
{
    if (!take(cursor, '{'))
        return false;
    do {
        const char *key = cJSON_GetStringValue(tramp_json_keep(&cursor->scratch, take_value(cursor)));
        if (!key || !take(cursor, ':') || tramp_json_get(header, key))
            return false;
        bool cases = strcmp(key, "cases") == 0 && take(cursor, '[');
        if (cases && !take_cases(cursor, report))
            return false;
        if (!cJSON_AddItemToObject(header, key, cases ? cJSON_CreateArray() : take_value(cursor)))
            return false;
    } while (take(cursor, ','));
    return take(cursor, '}') && take(cursor, '\0') && cursor->at > cursor->end;
}

static void read_header(tramp_reader *reader, const cJSON *header, tramp_report *report)
{
    reader->root = header;
    if (tramp_as_count(reader, tramp_need(reader, header, "format")) != TRAMP_REPORT_FORMAT)
        tramp_reader_fail(reader, header, "this trampcheck reads only reports of format %d", TRAMP_REPORT_FORMAT);
    tramp_as_items(reader, tramp_need(reader, header, "cases"), NULL);
    report->subject = tramp_need_text(reader, header, "subject");
    report->command = tramp_need_text(reader, header, "command");
    report->versions = tramp_as_strings(reader, tramp_need(reader, header, "versions"));
    report->seed = tramp_as_word(reader, tramp_need(reader, header, "seed"));
    report->rounds = tramp_as_count(reader, tramp_need(reader, header, "rounds"));
    report->planned = tramp_as_count(reader, tramp_need(reader, header, "planned"));
    report->judged = tramp_as_strings(reader, tramp_json_get(header, "judged"));
    report->unmatched = tramp_as_strings(reader, tramp_json_get(header, "unmatched"));
    const cJSON *shard = tramp_need(reader, header, "shard");
    report->shard = tramp_as_count(reader, tramp_need(reader, shard, "index"));
    report->shard_count = tramp_as_count(reader, tramp_need(reader, shard, "count"));
    if (report->shard < 1 || report->shard > report->shard_count)
        tramp_reader_fail(reader, shard, "the index must be from 1 to the count");
    else if (report->case_count != tramp_shard_size(report))
        tramp_reader_fail(reader, header, "it has %zu cases, but its run had %zu", report->case_count,
                          tramp_shard_size(report));
}

bool tramp_report_read(tramp_arena *arena, const char *path, tramp_report *report, tramp_error *error)
{
    *report = (tramp_report){0};
    struct cursor cursor = {.reader = {.arena = arena, .error = error, .file = path}};
    size_t size = 0;
    const char *text = tramp_read_text(&cursor.scratch, path, LARGEST_REPORT, &size, error);
    if (text) {
        cursor.at = text;
        cursor.end = text + size;
        cJSON *header = tramp_json_keep(&cursor.scratch, cJSON_CreateObject());
        if (take_members(&cursor, header, report))
            read_header(&cursor.reader, header, report);
        else if (!error->failed && tramp_json_parse(&cursor.scratch, path, text, size, error)) /* says where */
            tramp_error_set(error, path, "this is not a report from --json");
    }
    tramp_arena_clear(&cursor.reader.scratch);
    tramp_arena_clear(&cursor.scratch);
    return !error->failed;
}
