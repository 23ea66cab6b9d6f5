/* Shards, and joining saved reports. */
#include "base/table.h"
#include "base/text.h"
#include "reports/report.h"

#include <inttypes.h>
#include <string.h>

enum { MISSING_NAMED = 8 };

size_t tramp_shard_size(const tramp_report *report)
{
    return (report->planned + report->shard_count - report->shard) / report->shard_count;
}

size_t tramp_shard_case(const tramp_report *report, size_t index)
{
    return index * report->shard_count + report->shard - 1;
}

/* What all the parts of a merge must agree on. */
static tramp_strings identity(tramp_arena *arena, const tramp_report *report)
{
    tramp_strings facts = {0};
    tramp_strings_add(arena, &facts,
                      tramp_format(arena, "%zu shard%s", report->shard_count, tramp_plural(report->shard_count)));
    tramp_strings_add(arena, &facts, tramp_format(arena, "seed %" PRIu64, report->seed));
    tramp_strings_add(arena, &facts,
                      report->rounds ? tramp_format(arena, "%" PRIu64 " rounds", report->rounds)
                                     : "the default rounds");
    tramp_strings_add(arena, &facts, tramp_strings_join(arena, &report->versions, ", "));
    if (report->shard_count > 1) {
        tramp_strings_add(arena, &facts, tramp_format(arena, "the command '%s'", report->command));
        tramp_strings_add(arena, &facts, tramp_format(arena, "%zu cases", report->planned));
    }
    return facts;
}

static bool agree(tramp_arena *arena, const tramp_strings *paths, const tramp_report *parts, tramp_error *error)
{
    tramp_strings first = identity(arena, parts);
    for (size_t part = 1; part < paths->count; part++) {
        tramp_strings other = identity(arena, &parts[part]);
        for (size_t i = 0; i < first.count; i++)
            if (strcmp(first.items[i], other.items[i]) != 0)
                return TRAMP_FAIL(error, paths->items[part], "it is from a run with %s, but %s is from one with %s",
                                  other.items[i], paths->items[0], first.items[i]);
    }
    return true;
}

static size_t find_shard(const tramp_report *parts, size_t count, size_t shard)
{
    size_t index = 0;
    while (index < count && parts[index].shard != shard)
        index++;
    return index;
}

static bool have_every_shard(tramp_arena *arena, const tramp_strings *paths, const tramp_report *parts,
                             tramp_error *error)
{
    for (size_t part = 0; part < paths->count; part++) {
        size_t first = find_shard(parts, paths->count, parts[part].shard);
        if (first != part)
            return TRAMP_FAIL(error, paths->items[part], "shard %zu/%zu is there twice, also in %s", parts[part].shard,
                              parts->shard_count, paths->items[first]);
    }
    size_t count = parts->shard_count - paths->count;
    tramp_strings missing = {0};
    for (size_t shard = 1; missing.count < count && missing.count < MISSING_NAMED; shard++)
        if (find_shard(parts, paths->count, shard) == paths->count)
            tramp_strings_add(arena, &missing, tramp_format(arena, "%zu/%zu", shard, parts->shard_count));
    return !count ||
           TRAMP_FAIL(error, paths->items[0], "its run is missing %zu shard%s: %s%s", count, tramp_plural(count),
                      tramp_strings_join(arena, &missing, ", "), count > missing.count ? ", ..." : "");
}

static void join_shards(tramp_arena *arena, const tramp_report *parts, size_t count, tramp_report *merged)
{
    *merged = parts[0];
    merged->shard = merged->shard_count = 1;
    merged->case_count = merged->planned;
    merged->cases = TRAMP_NEW(arena, tramp_result, merged->planned);
    for (const tramp_report *part = parts; part < parts + count; part++)
        for (size_t i = 0; i < part->case_count; i++)
            merged->cases[tramp_shard_case(part, i)] = part->cases[i];
}

/* Adds the names that are not in `seen` yet. */
static void add_new(tramp_arena *arena, tramp_table *seen, tramp_strings *list, const tramp_strings *names)
{
    for (size_t i = 0; i < names->count; i++) {
        size_t before = seen->count;
        if (tramp_table_enter_text(arena, seen, names->items[i])->number == before)
            tramp_strings_add(arena, list, names->items[i]);
    }
}

static void join_runs(tramp_arena *arena, const tramp_report *parts, size_t count, tramp_report *merged)
{
    *merged = (tramp_report){
        .versions = parts->versions, .seed = parts->seed, .rounds = parts->rounds, .shard = 1, .shard_count = 1};
    tramp_strings subjects = {0};
    tramp_strings commands = {0};
    tramp_table names = {0};
    for (const tramp_report *part = parts; part < parts + count; part++) {
        if (!tramp_strings_have(&subjects, part->subject))
            tramp_strings_add(arena, &subjects, part->subject);
        tramp_strings_add(arena, &commands, part->command);
        add_new(arena, &names, &merged->judged, &part->judged);
        merged->planned += part->case_count;
    }
    merged->subject = tramp_strings_join(arena, &subjects, ", ");
    merged->command = tramp_strings_join(arena, &commands, "; ");
    merged->cases = TRAMP_NEW(arena, tramp_result, merged->planned);
    for (const tramp_report *part = parts; part < parts + count; part++) {
        add_new(arena, &names, &merged->unmatched, &part->unmatched);
        for (size_t i = 0; i < part->case_count; i++)
            merged->cases[merged->case_count++] = part->cases[i];
    }
}

static bool no_case_twice(const tramp_strings *paths, const tramp_report *parts, tramp_error *error)
{
    tramp_arena scratch = {0};
    tramp_table owners = {0};
    for (size_t part = 0; part < paths->count; part++) {
        for (size_t i = 0; i < parts[part].case_count && !error->failed; i++) {
            tramp_table_entry *entry = tramp_table_enter_text(&scratch, &owners, parts[part].cases[i].name.id);
            if (entry->value && entry->value != &paths->items[part])
                tramp_error_set(error, paths->items[part], "the case %s is also in %s; --compare compares two runs",
                                entry->key, *(const char **)entry->value);
            entry->value = &paths->items[part];
        }
    }
    tramp_arena_clear(&scratch);
    return !error->failed;
}

bool tramp_report_merge(tramp_arena *arena, const tramp_strings *paths, tramp_report *merged, tramp_error *error)
{
    tramp_report *parts = TRAMP_NEW(arena, tramp_report, paths->count);
    for (size_t i = 0; i < paths->count; i++)
        if (!tramp_report_read(arena, paths->items[i], &parts[i], error))
            return false;
    bool sharded = parts->shard_count > 1;
    if (paths->count == 1 && !sharded) {
        *merged = parts[0];
        return true;
    }
    if (!agree(arena, paths, parts, error) || (sharded && !have_every_shard(arena, paths, parts, error)) ||
        !no_case_twice(paths, parts, error))
        return false;
    (sharded ? join_shards : join_runs)(arena, parts, paths->count, merged);
    return true;
}
