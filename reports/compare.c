/* What changed between two runs. Baselines play no part: a case fails if it has a finding. */
#include "base/table.h"
#include "reports/report.h"

#include <inttypes.h>

const char *tramp_change_name(tramp_change change)
{
    static const char *const names[TRAMP_CHANGE_COUNT] = {"newly failing", "newly unchecked", "fixed",
                                                          "grown",         "added",           "removed"};
    return names[change];
}

static const tramp_finding *new_fault(const tramp_result *before, const tramp_result *after)
{
    for (size_t i = 0; i < after->finding_count; i++)
        if (!before || !tramp_result_fault(before, &after->findings[i]))
            return &after->findings[i];
    return NULL;
}

static void note_growth(tramp_arena *arena, tramp_strings *parts, const char *what, uint64_t before, uint64_t after)
{
    if (before && after > before)
        tramp_strings_add(arena, parts, tramp_format(arena, "from %" PRIu64 " to %" PRIu64 " %s", before, after, what));
}

/* `before` is null for a new case. */
static void compare_case(tramp_arena *arena, const tramp_result *before, const tramp_result *after,
                         tramp_strings *changes)
{
    const char *id = after->name.id;
    const tramp_finding *fault = new_fault(before, after);
    bool unchecked = after->status == TRAMP_UNCHECKED;
    if (fault)
        tramp_strings_add(arena, &changes[TRAMP_NEWLY_FAILING],
                          tramp_format(arena, "%s: [%s] %s", id, fault->rule, fault->message));
    else if (unchecked && (!before || before->status != TRAMP_UNCHECKED))
        tramp_strings_add(arena, &changes[TRAMP_NEWLY_UNCHECKED],
                          tramp_format(arena, "%s: %s", id, after->reason ? after->reason : ""));
    else if (before && before->finding_count && !after->finding_count && !unchecked)
        tramp_strings_add(arena, &changes[TRAMP_FIXED], id);
    if (!before) {
        tramp_strings_add(arena, &changes[TRAMP_ADDED], id);
        return;
    }
    tramp_strings growth = {0};
    note_growth(arena, &growth, "bytes", before->code_size, after->code_size);
    /* A run that failed may have stopped early. */
    if (!before->finding_count && !after->finding_count && before->status != TRAMP_UNCHECKED)
        note_growth(arena, &growth, "instructions run", before->instructions, after->instructions);
    if (growth.count)
        tramp_strings_add(arena, &changes[TRAMP_GROWN],
                          tramp_format(arena, "%s: %s", id, tramp_strings_join(arena, &growth, ", ")));
}

tramp_comparison *tramp_report_compare(tramp_arena *arena, const tramp_report *before, const tramp_report *after)
{
    tramp_comparison *comparison = TRAMP_NEW(arena, tramp_comparison, 1);
    tramp_arena scratch = {0};
    tramp_table earlier = {0};
    bool *still_there = TRAMP_NEW(&scratch, bool, before->case_count);
    for (size_t i = 0; i < before->case_count; i++)
        tramp_table_enter_text(&scratch, &earlier, before->cases[i].name.id)->value = &before->cases[i];
    for (size_t i = 0; i < after->case_count; i++) {
        const tramp_result *old = tramp_table_value(&earlier, after->cases[i].name.id);
        if (old)
            still_there[old - before->cases] = true;
        compare_case(arena, old, &after->cases[i], comparison->changes);
    }
    for (size_t i = 0; i < before->case_count; i++)
        if (!still_there[i])
            tramp_strings_add(arena, &comparison->changes[TRAMP_REMOVED], before->cases[i].name.id);
    tramp_arena_clear(&scratch);
    return comparison;
}
