/* Counting and grouping results, in time linear in their number. */
#include "reports/summary.h"

#include "base/table.h"
#include "base/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct counter {
    tramp_arena *arena;
    tramp_arena scratch;
    tramp_summary *summary;
    tramp_sheet *key;
    tramp_table targets, oracles, profiles, engines, applied, not_applied, groups, stubs;
};

/* The name's entry, whose number is its index in the list. */
static tramp_table_entry *note(struct counter *counter, tramp_table *table, tramp_strings *list, const char *name)
{
    tramp_table_entry *entry = tramp_table_enter_text(&counter->scratch, table, name);
    if (entry->number == list->count) {
        tramp_strings_add(counter->arena, list, name);
        entry->value = TRAMP_NEW(&counter->scratch, size_t, 1);
    }
    ++*(size_t *)entry->value;
    return entry;
}

static void note_names(struct counter *counter, const tramp_result *result)
{
    tramp_summary *summary = counter->summary;
    note(counter, &counter->targets, &summary->targets, result->name.target);
    note(counter, &counter->oracles, &summary->oracles, result->name.oracle);
    if (result->name.profile)
        note(counter, &counter->profiles, &summary->profiles, result->name.profile);
    if (result->engine)
        note(counter, &counter->engines, &summary->engines, result->engine);
    for (size_t i = 0; i < result->rules_applied.count; i++)
        note(counter, &counter->applied, &summary->rules_applied, result->rules_applied.items[i]);
    for (size_t i = 0; i < result->rules_not_applied.count; i++)
        note(counter, &counter->not_applied, &summary->rules_not_applied, result->rules_not_applied.items[i]);
}

static void count_not_applied(struct counter *counter)
{
    tramp_summary *summary = counter->summary;
    for (size_t i = 0; i < summary->rules_not_applied.count; i++) {
        const char *rule = summary->rules_not_applied.items[i];
        size_t cases = *(const size_t *)tramp_table_value(&counter->not_applied, rule);
        if (cases < summary->report->case_count)
            rule = tramp_format(counter->arena, "%s (in %zu case%s)", rule, cases, tramp_plural(cases));
        tramp_strings_add(counter->arena, &summary->not_applied_counts, rule);
    }
}

/* Those without a place in the order come last, since zero wraps around. */
static int by_port_order(const void *a, const void *b)
{
    const tramp_result *one = *(const tramp_result *const *)a;
    const tramp_result *other = *(const tramp_result *const *)b;
    if (one->port_order != other->port_order)
        return one->port_order - 1 < other->port_order - 1 ? -1 : 1;
    return strcmp(one->missing, other->missing);
}

static void list_missing(struct counter *counter)
{
    const tramp_report *report = counter->summary->report;
    const tramp_result **firsts = NULL;
    size_t count = 0;
    tramp_table seen = {0};
    for (const tramp_result *result = report->cases; result < report->cases + report->case_count; result++)
        if (result->missing && tramp_table_enter_text(&counter->scratch, &seen, result->missing)->number == count)
            *TRAMP_APPEND(&counter->scratch, firsts, count) = result;
    if (count)
        qsort(firsts, count, sizeof(const tramp_result *), by_port_order);
    for (size_t i = 0; i < count; i++)
        tramp_strings_add(counter->arena, &counter->summary->missing, firsts[i]->missing);
}

struct stub_coverage {
    size_t count;
    bool ran[];
};

/* What the case adds to the instructions seen so far. Stubs of one contract, name and size count as one. */
static void add_coverage(struct counter *counter, const tramp_result *result, tramp_tally *tally)
{
    const tramp_case_name *name = &result->name;
    size_t known = result->covered ? strlen(result->covered) : 0;
    tramp_print(counter->key->out, &tramp_plain_syntax, "%s\n%s\n%s\n%s\n%zu %zu %zu", name->target,
                name->profile ? name->profile : "", name->oracle, name->stub ? name->stub : "",
                (size_t)result->code_size, (size_t)result->stub_instructions, known);
    tramp_table_entry *entry =
        tramp_table_enter_text(&counter->scratch, &counter->stubs, tramp_sheet_take(counter->key));
    if (!entry->value) {
        entry->value = tramp_allocate(&counter->scratch, 1, sizeof(struct stub_coverage) + known);
        tally->stub_instructions = result->stub_instructions;
    }
    struct stub_coverage *stub = entry->value;
    size_t count = 0;
    for (size_t i = 0; i < known; i++) {
        stub->ran[i] |= result->covered[i] == '1';
        count += stub->ran[i];
    }
    if (count < result->covered_instructions)
        count = result->covered_instructions;
    if (count > stub->count) {
        tally->covered_instructions = count - stub->count;
        stub->count = count;
    }
}

static void add_tally(tramp_tally *sum, const tramp_tally *part)
{
    sum->cases += part->cases;
    for (size_t i = 0; i < TRAMP_STATUS_COUNT; i++)
        sum->statuses[i] += part->statuses[i];
    sum->accepted += part->accepted;
    sum->synthetic += part->synthetic;
    sum->stub_instructions += part->stub_instructions;
    sum->covered_instructions += part->covered_instructions;
}

static tramp_tally *cell_at(const tramp_summary *summary, size_t oracle, size_t target)
{
    return &summary->cells[oracle * (summary->targets.count + 1) + target];
}

const tramp_tally *tramp_summary_cell(const tramp_summary *summary, size_t oracle, size_t target)
{
    return cell_at(summary, oracle, target);
}

static void count_case(struct counter *counter, const tramp_result *result)
{
    tramp_summary *summary = counter->summary;
    tramp_tally tally = {.cases = 1, .synthetic = result->synthetic};
    tally.statuses[result->status] = 1;
    tally.accepted = result->status == TRAMP_UNCHECKED && result->accepted;
    if (result->stub_instructions)
        add_coverage(counter, result, &tally);
    size_t oracle = note(counter, &counter->oracles, &summary->oracles, result->name.oracle)->number;
    size_t target = note(counter, &counter->targets, &summary->targets, result->name.target)->number;
    add_tally(cell_at(summary, oracle, target), &tally);
    add_tally(cell_at(summary, oracle, summary->targets.count), &tally);
    add_tally(cell_at(summary, summary->oracles.count, target), &tally);
    add_tally(cell_at(summary, summary->oracles.count, summary->targets.count), &tally);
}

static void group_case(struct counter *counter, const tramp_result *result)
{
    FILE *key = counter->key->out;
    tramp_print(key, &tramp_plain_syntax, "%s\n%s\n%s\n%s\n%s", tramp_status_name(result->status), result->name.target,
                result->name.oracle, result->reason ? result->reason : "", result->accepted ? result->accepted : "");
    for (size_t i = 0; i < result->finding_count; i++) {
        const tramp_finding *finding = &result->findings[i];
        tramp_print(key, &tramp_plain_syntax, "\n%s\n%s\n%s", finding->rule,
                    finding->place ? finding->place : finding->message, finding->known ? "known" : "");
    }
    tramp_summary *summary = counter->summary;
    size_t index = tramp_table_enter_text(&counter->scratch, &counter->groups, tramp_sheet_take(counter->key))->number;
    if (index == summary->group_count)
        TRAMP_APPEND(counter->arena, summary->groups, summary->group_count)->first = result;
    else
        tramp_strings_add(counter->arena, &summary->groups[index].others, result->name.id);
}

static const tramp_status by_urgency[] = {TRAMP_FAILED, TRAMP_XPASS, TRAMP_UNCHECKED, TRAMP_XFAIL};

static void group_cases(struct counter *counter, bool problems)
{
    const tramp_report *report = counter->summary->report;
    for (size_t rank = 0; rank < TRAMP_COUNT(by_urgency); rank++)
        for (size_t i = 0; i < report->case_count; i++)
            if (report->cases[i].status == by_urgency[rank] && tramp_result_is_problem(&report->cases[i]) == problems)
                group_case(counter, &report->cases[i]);
}

tramp_summary *tramp_summarise(tramp_arena *arena, const tramp_report *report)
{
    tramp_summary *summary = TRAMP_NEW(arena, tramp_summary, 1);
    summary->report = report;
    struct counter counter = {.arena = arena, .summary = summary};
    counter.key = tramp_sheet_open(&counter.scratch);
    for (size_t i = 0; i < report->case_count; i++)
        note_names(&counter, &report->cases[i]);
    count_not_applied(&counter);
    list_missing(&counter);
    summary->cells = TRAMP_NEW(arena, tramp_tally, (summary->oracles.count + 1) * (summary->targets.count + 1));
    for (size_t i = 0; i < report->case_count; i++)
        count_case(&counter, &report->cases[i]);
    summary->total = *cell_at(summary, summary->oracles.count, summary->targets.count);
    group_cases(&counter, true);
    group_cases(&counter, false);
    tramp_arena_clear(&counter.scratch);
    return summary;
}

tramp_status tramp_tally_worst(const tramp_tally *tally)
{
    for (size_t rank = 0; rank < TRAMP_COUNT(by_urgency); rank++)
        if (tally->statuses[by_urgency[rank]])
            return by_urgency[rank];
    return TRAMP_PASS;
}

const char *tramp_tally_text(tramp_arena *arena, const tramp_tally *tally)
{
    tramp_strings counts = {0};
    for (tramp_status status = 0; status <= TRAMP_UNCHECKED; status++)
        if (tally->statuses[status] || status <= TRAMP_FAILED)
            tramp_strings_add(arena, &counts,
                              tramp_format(arena, "%zu %s", tally->statuses[status], tramp_status_name(status)));
    return tramp_format(arena, "%zu case%s: %s%s", tally->cases, tramp_plural(tally->cases),
                        tramp_strings_join(arena, &counts, ", "),
                        tally->accepted ? tramp_format(arena, " (the baseline accepts %zu)", tally->accepted) : "");
}

tramp_verdict tramp_tally_verdict(const tramp_tally *tally)
{
    if (tally->statuses[TRAMP_FAILED] || tally->statuses[TRAMP_XPASS])
        return TRAMP_FAILED_SOME;
    return tally->statuses[TRAMP_UNCHECKED] > tally->accepted ? TRAMP_INCOMPLETE : TRAMP_PASSED_ALL;
}

const char *tramp_verdict_name(tramp_verdict verdict)
{
    static const char *const names[] = {"Passed", "Failed", "Incomplete"};
    return names[verdict];
}

static const char *coverage_text(tramp_arena *arena, const tramp_tally *total)
{
    if (!total->stub_instructions)
        return "";
    return tramp_format(arena, "%zu of the stubs' %zu instructions ran (%zu%%)", total->covered_instructions,
                        total->stub_instructions, 100 * total->covered_instructions / total->stub_instructions);
}

static const char *rounds_text(tramp_arena *arena, const tramp_report *report)
{
    uint64_t least = UINT64_MAX, most = 0;
    for (const tramp_result *result = report->cases; result < report->cases + report->case_count; result++) {
        least = result->rounds && result->rounds < least ? result->rounds : least;
        most = result->rounds > most ? result->rounds : most;
    }
    if (least < most)
        return tramp_format(arena, "%" PRIu64 " to %" PRIu64, least, most);
    return most ? tramp_format(arena, "%" PRIu64, most) : "";
}

const tramp_fact *tramp_summary_facts(tramp_arena *arena, const tramp_summary *summary, size_t most)
{
    const tramp_report *report = summary->report;
    const char *shard = tramp_format(arena, "%zu of %zu, with %zu of the run's %zu cases", report->shard,
                                     report->shard_count, report->case_count, report->planned);
    const char *not_applied = tramp_format(arena, "%s: the code does not come with what they check",
                                           tramp_short_list(arena, &summary->not_applied_counts, most));
    const char *synthetic = tramp_format(arena, "%zu case%s judged by a protocol that the real runtime never had",
                                         summary->total.synthetic, tramp_plural(summary->total.synthetic));
    const tramp_fact all[] = {
        {"Subject", report->subject},
        {"Command", report->command},
        {"Shard", report->shard_count > 1 ? shard : ""},
        {"Profiles", tramp_short_list(arena, &summary->profiles, most)},
        {"Versions", tramp_short_list(arena, &report->versions, most)},
        {"Engines", tramp_short_list(arena, &summary->engines, most)},
        {"Seed", tramp_format(arena, "%" PRIu64, report->seed)},
        {"Rounds a case", rounds_text(arena, report)},
        {"Rules applied", tramp_short_list(arena, &summary->rules_applied, SIZE_MAX)},
        {"Rules not applied", summary->rules_not_applied.count ? not_applied : ""},
        {"Not provided, in the order that a port needs", tramp_short_list(arena, &summary->missing, SIZE_MAX)},
        {"Synthetic", summary->total.synthetic ? synthetic : ""},
        {"Coverage", coverage_text(arena, &summary->total)},
        {"Stubs judged", tramp_short_list(arena, &report->judged, most)},
        {"Matched no contract", tramp_short_list(arena, &report->unmatched, most)},
    };
    tramp_fact *facts = TRAMP_NEW(arena, tramp_fact, TRAMP_COUNT(all) + 1);
    for (size_t i = 0, count = 0; i < TRAMP_COUNT(all); i++)
        if (*all[i].text)
            facts[count++] = all[i];
    return facts;
}
