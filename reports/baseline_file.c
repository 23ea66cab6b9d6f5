/* The baseline file. Cases that share an entry stand together, one on a line, so that changes review well. */
#include "reports/baseline_entries.h"
#include "reports/fields.h"

#include <stdlib.h>
#include <string.h>

#define LARGEST_BASELINE ((size_t)256 << 20)
enum { BASELINE_FORMAT = 1 };

static const char *read_reason(tramp_reader *reader, const cJSON *entry)
{
    const char *reason = tramp_need_text(reader, entry, "reason");
    if (!reason[strspn(reason, " \t\r\n")])
        tramp_reader_fail(reader, entry, "the reason is empty");
    return reason;
}

static void read_failure(tramp_reader *reader, const cJSON *entry, tramp_expectation *expected)
{
    tramp_finding *fault = TRAMP_APPEND(reader->arena, expected->faults, expected->fault_count);
    fault->rule = tramp_need_text(reader, entry, "rule");
    fault->place = tramp_need_text(reader, entry, "place");
    fault->known = read_reason(reader, entry);
}

static void read_unchecked(tramp_reader *reader, const cJSON *entry, tramp_expectation *expected)
{
    expected->unchecked = read_reason(reader, entry);
}

static void read_pin(tramp_reader *reader, const cJSON *entry, tramp_expectation *expected)
{
    if (expected->code_size || expected->instructions)
        tramp_reader_fail(reader, entry, "the case %s is pinned twice", expected->id);
    expected->code_size = tramp_as_count(reader, tramp_json_get(entry, "code_size"));
    expected->instructions = tramp_as_count(reader, tramp_json_get(entry, "instructions"));
    if (!expected->code_size && !expected->instructions)
        tramp_reader_fail(reader, entry, "a pin needs a 'code_size' or 'instructions' above zero");
}

/* Each of these writes the members of a case's `index`th entry in its section, and is false if it has no more. */

static bool write_failure(FILE *out, const tramp_expectation *expected, size_t index)
{
    if (index >= expected->fault_count)
        return false;
    const tramp_finding *fault = &expected->faults[index];
    tramp_print(out, &tramp_json_syntax, "\"rule\": \"%s\", \"place\": \"%s\",\n      \"reason\": \"%s\",", fault->rule,
                fault->place ? fault->place : "", fault->known);
    return true;
}

static bool write_unchecked(FILE *out, const tramp_expectation *expected, size_t index)
{
    if (index || !expected->unchecked)
        return false;
    tramp_print(out, &tramp_json_syntax, "\"reason\": \"%s\",", expected->unchecked);
    return true;
}

static bool write_pin(FILE *out, const tramp_expectation *expected, size_t index)
{
    if (index || (!expected->code_size && !expected->instructions))
        return false;
    fprintf(out, "\"code_size\": %zu, \"instructions\": %zu,", (size_t)expected->code_size,
            (size_t)expected->instructions);
    return true;
}

static const struct section {
    const char *name;
    const char *keys;
    void (*read)(tramp_reader *reader, const cJSON *entry, tramp_expectation *expected);
    bool (*write)(FILE *out, const tramp_expectation *expected, size_t index);
} sections[] = {
    {"failures", "rule place reason cases", read_failure, write_failure},
    {"unchecked", "reason cases", read_unchecked, write_unchecked},
    {"pins", "code_size instructions cases", read_pin, write_pin},
};

static void read_section(tramp_reader *reader, const struct section *section, tramp_baseline *baseline)
{
    const cJSON *entry = tramp_as_items(reader, tramp_json_get(reader->root, section->name), NULL);
    for (; entry; entry = entry->next) {
        tramp_reader_allow(reader, entry, section->keys);
        tramp_strings ids = tramp_as_strings(reader, tramp_need(reader, entry, "cases"));
        for (size_t i = 0; i < ids.count; i++)
            section->read(reader, entry, tramp_baseline_case(baseline, ids.items[i]));
    }
}

tramp_baseline *tramp_baseline_read(tramp_arena *arena, const char *path, tramp_error *error)
{
    tramp_baseline *baseline = TRAMP_NEW(arena, tramp_baseline, 1);
    baseline->arena = arena;
    if (!path)
        return baseline;
    tramp_reader reader = {.arena = arena, .error = error, .file = path};
    reader.root = tramp_json_read(&reader.scratch, path, LARGEST_BASELINE, error);
    if (reader.root) {
        tramp_reader_allow(&reader, reader.root, "format failures unchecked pins");
        if (tramp_as_count(&reader, tramp_need(&reader, reader.root, "format")) != BASELINE_FORMAT)
            tramp_reader_fail(&reader, reader.root, "this trampcheck reads only baselines of format %d",
                              BASELINE_FORMAT);
        for (size_t i = 0; i < TRAMP_COUNT(sections); i++)
            read_section(&reader, &sections[i], baseline);
    }
    tramp_arena_clear(&reader.scratch);
    return error->failed ? NULL : baseline;
}

struct entry {
    const char *members;
    tramp_strings ids;
};

static void write_entry(FILE *out, const struct entry *entry)
{
    fprintf(out, "\n    { %s\n      \"cases\": [", entry->members);
    for (size_t i = 0; i < entry->ids.count; i++)
        tramp_print(out, &tramp_json_syntax, "%s\n        \"%s\"", i ? "," : "", entry->ids.items[i]);
    fputs("\n      ] }", out);
}

static void write_section(FILE *out, tramp_arena *arena, const struct section *section, const tramp_expectation **cases,
                          size_t case_count)
{
    tramp_sheet *sheet = tramp_sheet_open(arena);
    tramp_table known = {0};
    struct entry *entries = NULL;
    size_t entry_count = 0;
    for (size_t i = 0; i < case_count; i++) {
        for (size_t index = 0; section->write(sheet->out, cases[i], index); index++) {
            const tramp_table_entry *found = tramp_table_enter_text(arena, &known, tramp_sheet_take(sheet));
            if (found->number >= entry_count)
                TRAMP_APPEND(arena, entries, entry_count)->members = found->key;
            tramp_strings_add(arena, &entries[found->number].ids, cases[i]->id);
        }
    }
    fprintf(out, ",\n  \"%s\": [", section->name);
    for (size_t i = 0; i < entry_count; i++) {
        fputs(i ? "," : "", out);
        write_entry(out, &entries[i]);
    }
    fputs(entry_count ? "\n  ]" : "]", out);
}

static int by_id(const void *a, const void *b)
{
    return strcmp((*(const tramp_expectation *const *)a)->id, (*(const tramp_expectation *const *)b)->id);
}

void tramp_baseline_write(FILE *out, const tramp_baseline *baseline)
{
    tramp_arena scratch = {0};
    size_t size = sizeof(tramp_expectation *);
    const tramp_expectation **cases = tramp_copy(&scratch, baseline->cases, baseline->case_count * size);
    qsort(cases, baseline->case_count, size, by_id);
    fprintf(out, "{\n  \"format\": %d", BASELINE_FORMAT);
    for (size_t i = 0; i < TRAMP_COUNT(sections); i++)
        write_section(out, &scratch, &sections[i], cases, baseline->case_count);
    fputs("\n}\n", out);
    tramp_arena_clear(&scratch);
}
