/* Judging results by a baseline, and bringing one up to date. */
#include "reports/baseline_entries.h"

#include <inttypes.h>
#include <string.h>

static const char pinned_size[] = "pinned size";
static const char pinned_instructions[] = "pinned instructions";

tramp_expectation *tramp_baseline_case(tramp_baseline *baseline, const char *id)
{
    tramp_table_entry *entry = tramp_table_enter_text(baseline->arena, &baseline->by_id, id);
    if (!entry->value) {
        tramp_expectation *added = TRAMP_NEW(baseline->arena, tramp_expectation, 1);
        added->id = entry->key;
        entry->value = *TRAMP_APPEND(baseline->arena, baseline->cases, baseline->case_count) = added;
    }
    return entry->value;
}

static bool is_from_pin(const tramp_finding *finding)
{
    return finding->place &&
           (strcmp(finding->place, pinned_size) == 0 || strcmp(finding->place, pinned_instructions) == 0);
}

/* Takes a result back to what the checker said. */
static void forget_baseline(tramp_result *result)
{
    bool changed = result->status == TRAMP_XFAIL || result->status == TRAMP_XPASS;
    for (; result->finding_count && is_from_pin(&result->findings[result->finding_count - 1]); result->finding_count--)
        changed = true;
    for (size_t i = 0; i < result->finding_count; i++)
        result->findings[i].known = NULL;
    result->accepted = NULL;
    if (changed) {
        result->status = result->finding_count ? TRAMP_FAILED : TRAMP_PASS;
        result->reason = NULL;
    }
    if (result->status == TRAMP_PASS)
        result->replay = NULL;
}

static const char *reason_for(const tramp_expectation *expected, const tramp_finding *finding)
{
    for (size_t i = 0; i < expected->fault_count; i++)
        if (tramp_same_fault(&expected->faults[i], finding))
            return expected->faults[i].known;
    return NULL;
}

static void check_pin(tramp_arena *arena, tramp_result *result, const char *place, const char *what, uint64_t actual,
                      uint64_t pinned)
{
    if (!pinned || actual <= pinned)
        return;
    tramp_finding *findings = TRAMP_NEW(arena, tramp_finding, result->finding_count + 1);
    for (size_t i = 0; i < result->finding_count; i++)
        findings[i] = result->findings[i];
    findings[result->finding_count++] = (tramp_finding){
        .rule = "code-size",
        .place = place,
        .message =
            tramp_format(arena, "%s grew to %" PRIu64 ", and the baseline pins it at %" PRIu64, what, actual, pinned),
    };
    result->findings = findings;
}

/* What the baseline expects and the case no longer does, or null. An entry that stayed would hide a relapse. */
static const char *outdated_entry(tramp_arena *arena, const tramp_expectation *expected, const tramp_result *result)
{
    for (size_t i = 0; i < expected->fault_count; i++) {
        const tramp_finding *fault = &expected->faults[i];
        if (!tramp_result_fault(result, fault))
            return tramp_format(arena, "the baseline expects a finding that is gone: [%s] %s (%s)", fault->rule,
                                fault->place ? fault->place : "", fault->known);
    }
    if (expected->unchecked)
        return tramp_format(arena, "it was checked, but the baseline has it as unchecked (%s)", expected->unchecked);
    return NULL;
}

static void apply_to_case(tramp_arena *arena, const tramp_expectation *expected, tramp_result *result)
{
    if (result->status == TRAMP_UNCHECKED) {
        result->accepted = expected->unchecked;
        return;
    }
    bool news = result->status == TRAMP_FAILED && !result->finding_count;
    check_pin(arena, result, pinned_size, "the stub's size in bytes", result->code_size, expected->code_size);
    check_pin(arena, result, pinned_instructions, "the count of instructions run", result->instructions,
              expected->instructions);
    for (size_t i = 0; i < result->finding_count; i++) {
        result->findings[i].known = reason_for(expected, &result->findings[i]);
        news |= !result->findings[i].known;
    }
    const char *outdated = outdated_entry(arena, expected, result);
    if (news) {
        result->status = TRAMP_FAILED;
    } else if (outdated) {
        result->status = TRAMP_XPASS;
        result->reason = outdated;
    } else if (result->finding_count) {
        result->status = TRAMP_XFAIL;
        result->reason = result->findings[0].known;
    }
}

void tramp_baseline_apply(tramp_baseline *baseline, tramp_report *report)
{
    for (tramp_result *result = report->cases; result < report->cases + report->case_count; result++) {
        const tramp_expectation *expected = tramp_table_value(&baseline->by_id, result->name.id);
        forget_baseline(result);
        if (expected)
            apply_to_case(baseline->arena, expected, result);
    }
}

/* A run that could not check a case says nothing about its faults or its size, so those stay. */
static void update_unchecked(tramp_expectation *expected, const tramp_result *result, const char *reason)
{
    if (!expected->unchecked)
        expected->unchecked = reason ? reason : result->reason;
    if (!expected->unchecked)
        expected->unchecked = tramp_status_name(TRAMP_UNCHECKED);
}

/* `messages` gives one fault one reason in all its cases, although its message may hold addresses. */
static void update_faults(tramp_arena *arena, tramp_expectation *expected, const tramp_result *result,
                          const char *reason, tramp_table *messages)
{
    tramp_expectation old = *expected;
    *expected = (tramp_expectation){.id = old.id, .code_size = old.code_size, .instructions = old.instructions};
    for (size_t i = 0; i < result->finding_count; i++) {
        const tramp_finding *finding = &result->findings[i];
        if (reason_for(expected, finding))
            continue;
        const char *known = reason_for(&old, finding);
        if (!known && !reason) {
            const char *key = tramp_format(arena, "%s\n%s\n%s\n%s", result->name.target, result->name.oracle,
                                           finding->rule, finding->place ? finding->place : "");
            tramp_table_entry *entry = tramp_table_enter_text(arena, messages, key);
            entry->value = entry->value ? entry->value : (void *)finding->message;
            known = entry->value;
        }
        *TRAMP_APPEND(arena, expected->faults, expected->fault_count) =
            (tramp_finding){.rule = finding->rule, .place = finding->place, .known = known ? known : reason};
    }
}

void tramp_baseline_update(tramp_baseline *baseline, tramp_report *report, const char *reason, bool pin)
{
    tramp_table messages = {0};
    for (tramp_result *result = report->cases; result < report->cases + report->case_count; result++) {
        forget_baseline(result);
        if (result->status == TRAMP_PASS && !pin && !tramp_table_value(&baseline->by_id, result->name.id))
            continue;
        tramp_expectation *expected = tramp_baseline_case(baseline, result->name.id);
        if (result->status == TRAMP_UNCHECKED) {
            update_unchecked(expected, result, reason);
            continue;
        }
        update_faults(baseline->arena, expected, result, reason, &messages);
        /* A run that failed may have stopped early, so its count can only raise a pin. */
        bool passed = result->status == TRAMP_PASS;
        if (expected->code_size || (pin && passed))
            expected->code_size = result->code_size;
        if (passed ? pin || expected->instructions
                   : expected->instructions && result->instructions > expected->instructions)
            expected->instructions = result->instructions;
    }
}
