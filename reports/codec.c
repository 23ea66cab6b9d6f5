/* Results to and from JSON. reports/report.schema.json describes the form. */
#include "reports/codec.h"

#include <inttypes.h>
#include <string.h>

static const tramp_syntax *const json = &tramp_json_syntax;

/* The fixed members are there even when they have no value. */
static void write_text_or_null(FILE *out, const char *text)
{
    if (text)
        tramp_print(out, json, "\"%s\"", text);
    else
        fputs("null", out);
}

static void write_finding(FILE *out, const tramp_finding *finding)
{
    tramp_print(out, json, "{\"rule\":\"%s\",\"message\":\"%s\"", finding->rule, finding->message);
    tramp_put_text(out, "place", finding->place);
    if (finding->has_pc)
        fprintf(out, ",\"pc\":\"0x%" PRIx64 "\"", finding->pc);
    tramp_put_text(out, "known", finding->known);
    tramp_put_strings(out, "details", &finding->details);
    for (size_t i = 0; i < finding->listing_count; i++) {
        const tramp_listing_line *line = &finding->listing[i];
        fprintf(out, "%s{\"address\":\"0x%" PRIx64 "\"", i ? "," : ",\"listing\":[", line->address);
        tramp_put_text(out, "label", line->label);
        tramp_put_text(out, "text", line->text);
        tramp_put_text(out, "source", line->source);
        tramp_put_flag(out, "guilty", line->guilty);
        fputc('}', out);
    }
    fputs(finding->listing_count ? "]}" : "}", out);
}

/* Rows rather than objects, since frames are most of a report's bytes. */
static void write_frame(FILE *out, const tramp_result *result)
{
    for (size_t i = 0; i < result->frame_count; i++) {
        const tramp_frame_slot *slot = &result->frame[i];
        size_t distance = slot->offset < 0 ? 0 - (size_t)slot->offset : (size_t)slot->offset;
        fputs(i ? "," : ",\"frame\":[", out);
        tramp_print(out, json, "[%s%zu,%zu,", slot->offset < 0 ? "-" : "", distance, (size_t)slot->size);
        write_text_or_null(out, slot->holds);
        fputs(i + 1 < result->frame_count ? "]" : "]]", out);
    }
}

void tramp_result_write(FILE *out, const tramp_result *result)
{
    const tramp_case_name *name = &result->name;
    tramp_print(out, json, "{\"id\":\"%s\",\"target\":\"%s\",\"profile\":", name->id, name->target);
    write_text_or_null(out, name->profile);
    tramp_print(out, json, ",\"oracle\":\"%s\",\"status\":\"%s\",\"rounds\":%zu,\"findings\":[", name->oracle,
                tramp_status_name(result->status), (size_t)result->rounds);
    for (size_t i = 0; i < result->finding_count; i++) {
        fputs(i ? "," : "", out);
        write_finding(out, &result->findings[i]);
    }
    fputc(']', out);
    tramp_put_text(out, "stub", name->stub);
    tramp_put_text(out, "reason", result->reason);
    tramp_put_text(out, "accepted", result->accepted);
    tramp_put_text(out, "missing", result->missing);
    tramp_put_count(out, "port_order", result->port_order);
    tramp_put_text(out, "replay", result->replay);
    tramp_put_text(out, "engine", result->engine);
    tramp_put_flag(out, "synthetic", result->synthetic);
    tramp_put_strings(out, "rules_applied", &result->rules_applied);
    tramp_put_strings(out, "rules_not_applied", &result->rules_not_applied);
    tramp_put_count(out, "code_size", result->code_size);
    tramp_put_count(out, "instructions", result->instructions);
    tramp_put_count(out, "stub_instructions", result->stub_instructions);
    tramp_put_count(out, "covered_instructions", result->covered_instructions);
    tramp_put_text(out, "covered", result->covered);
    tramp_put_count(out, "frame_size", result->frame_size);
    write_frame(out, result);
    tramp_put_strings(out, "trace", &result->trace);
    fputc('}', out);
}

static void read_listing(tramp_reader *reader, const cJSON *array, tramp_finding *finding)
{
    const cJSON *item = tramp_as_items(reader, array, &finding->listing_count);
    tramp_listing_line *lines = TRAMP_NEW(&reader->scratch, tramp_listing_line, finding->listing_count);
    for (tramp_listing_line *line = lines; item; item = item->next, line++) {
        line->address = tramp_as_word(reader, tramp_need(reader, item, "address"));
        line->label = tramp_need_text(reader, item, "label");
        line->text = tramp_need_text(reader, item, "text");
        line->source = tramp_as_text(reader, tramp_json_get(item, "source"));
        line->guilty = tramp_as_flag(reader, tramp_json_get(item, "guilty"));
    }
    finding->listing = tramp_reader_store(reader, lines, finding->listing_count * sizeof *lines);
}

static void read_findings(tramp_reader *reader, const cJSON *array, tramp_result *result)
{
    const cJSON *item = tramp_as_items(reader, array, &result->finding_count);
    result->findings = TRAMP_NEW(reader->arena, tramp_finding, result->finding_count);
    for (tramp_finding *finding = result->findings; item; item = item->next, finding++) {
        finding->rule = tramp_need_text(reader, item, "rule");
        finding->message = tramp_need_text(reader, item, "message");
        finding->place = tramp_as_text(reader, tramp_json_get(item, "place"));
        finding->has_pc = cJSON_IsString(tramp_json_get(item, "pc"));
        finding->pc = tramp_as_word(reader, tramp_json_get(item, "pc"));
        finding->known = tramp_as_text(reader, tramp_json_get(item, "known"));
        finding->details = tramp_as_strings(reader, tramp_json_get(item, "details"));
        read_listing(reader, tramp_json_get(item, "listing"), finding);
    }
}

static void read_frame(tramp_reader *reader, const cJSON *array, tramp_result *result)
{
    const cJSON *item = tramp_as_items(reader, array, &result->frame_count);
    tramp_frame_slot *slots = TRAMP_NEW(&reader->scratch, tramp_frame_slot, result->frame_count);
    for (tramp_frame_slot *slot = slots; item; item = item->next, slot++) {
        size_t count = 0;
        const cJSON *offset = tramp_as_items(reader, item, &count);
        if (count != 3) {
            tramp_reader_fail(reader, item, "this must be an offset, a size and what the slot holds");
            break;
        }
        slot->offset = tramp_as_integer(reader, offset);
        slot->size = tramp_as_count(reader, offset->next);
        slot->holds = tramp_as_text(reader, offset->next->next);
    }
    result->frame = tramp_reader_store(reader, slots, result->frame_count * sizeof *slots);
}

static tramp_status read_status(tramp_reader *reader, const cJSON *object)
{
    const char *name = tramp_need_text(reader, object, "status");
    for (tramp_status status = 0; status <= TRAMP_UNCHECKED; status++)
        if (strcmp(name, tramp_status_name(status)) == 0)
            return status;
    tramp_reader_fail(reader, object, "there is no status '%s'", name);
    return TRAMP_UNCHECKED;
}

static void read_result(tramp_reader *reader, const cJSON *object, tramp_result *result)
{
    *result = (tramp_result){0};
    result->name.id = tramp_need_text(reader, object, "id");
    result->name.target = tramp_need_text(reader, object, "target");
    result->name.profile = tramp_as_text(reader, tramp_json_get(object, "profile"));
    result->name.oracle = tramp_need_text(reader, object, "oracle");
    result->name.stub = tramp_as_text(reader, tramp_json_get(object, "stub"));
    result->status = read_status(reader, object);
    result->rounds = tramp_as_count(reader, tramp_need(reader, object, "rounds"));
    read_findings(reader, tramp_need(reader, object, "findings"), result);
    result->reason = tramp_as_text(reader, tramp_json_get(object, "reason"));
    result->accepted = tramp_as_text(reader, tramp_json_get(object, "accepted"));
    result->missing = tramp_as_text(reader, tramp_json_get(object, "missing"));
    result->port_order = tramp_as_count(reader, tramp_json_get(object, "port_order"));
    result->replay = tramp_as_text(reader, tramp_json_get(object, "replay"));
    result->engine = tramp_as_text(reader, tramp_json_get(object, "engine"));
    result->synthetic = tramp_as_flag(reader, tramp_json_get(object, "synthetic"));
    result->rules_applied = tramp_as_strings(reader, tramp_json_get(object, "rules_applied"));
    result->rules_not_applied = tramp_as_strings(reader, tramp_json_get(object, "rules_not_applied"));
    result->code_size = tramp_as_count(reader, tramp_json_get(object, "code_size"));
    result->instructions = tramp_as_count(reader, tramp_json_get(object, "instructions"));
    result->stub_instructions = tramp_as_count(reader, tramp_json_get(object, "stub_instructions"));
    result->covered_instructions = tramp_as_count(reader, tramp_json_get(object, "covered_instructions"));
    result->covered = tramp_as_text(reader, tramp_json_get(object, "covered"));
    result->frame_size = tramp_as_count(reader, tramp_json_get(object, "frame_size"));
    read_frame(reader, tramp_json_get(object, "frame"), result);
    result->trace = tramp_as_strings(reader, tramp_json_get(object, "trace"));
}

const char *tramp_result_read(tramp_reader *reader, const char *text, size_t size, tramp_result *result)
{
    const char *end = NULL;
    cJSON *object = cJSON_ParseWithLengthOpts(text, size, &end, false);
    if (!object)
        return NULL;
    reader->root = object;
    read_result(reader, object, result);
    cJSON_Delete(object);
    tramp_arena_clear(&reader->scratch);
    return end;
}
