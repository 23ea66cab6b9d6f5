/* What every format says about a report, counted once. */
#ifndef TRAMP_REPORTS_SUMMARY_H
#define TRAMP_REPORTS_SUMMARY_H

#include "reports/report.h"

typedef struct tramp_tally {
    size_t cases;
    size_t statuses[TRAMP_STATUS_COUNT];
    size_t accepted; /* of the unchecked ones, by a baseline */
    size_t synthetic;
    size_t stub_instructions; /* over the distinct stubs; see docs/reports.md */
    size_t covered_instructions;
} tramp_tally;

/* Cases of one target and contract that went wrong in the same way. */
typedef struct tramp_group {
    const tramp_result *first;
    tramp_strings others; /* their ids */
} tramp_group;

typedef struct tramp_summary {
    const tramp_report *report;
    const tramp_comparison *comparison; /* with an earlier run; the caller may set it */
    tramp_tally total;

    /* Each in the order of first appearance. */
    tramp_strings targets, oracles, profiles, engines;
    tramp_strings rules_applied, rules_not_applied;
    tramp_strings not_applied_counts; /* each of the last, with how many cases lack it if not all do */

    tramp_strings missing; /* what the provider lacks, in the order in which a port needs it */

    /* Of all cases that did not pass: failures first, then the unchecked, then what a baseline expects. */
    tramp_group *groups;
    size_t group_count;

    tramp_tally *cells;
} tramp_summary;

tramp_summary *tramp_summarise(tramp_arena *arena, const tramp_report *report);

/* An index one past the last gives the total of the row or column. */
const tramp_tally *tramp_summary_cell(const tramp_summary *summary, size_t oracle, size_t target);

/* The status that most needs attention. */
tramp_status tramp_tally_worst(const tramp_tally *tally);
/* "12 cases: 10 pass, 2 fail". Failures are always counted. */
const char *tramp_tally_text(tramp_arena *arena, const tramp_tally *tally);
/* "Passed", "Failed", or "Incomplete" if something is unchecked that no baseline accepts. */
typedef enum tramp_verdict { TRAMP_PASSED_ALL, TRAMP_FAILED_SOME, TRAMP_INCOMPLETE } tramp_verdict;
tramp_verdict tramp_tally_verdict(const tramp_tally *tally);
const char *tramp_verdict_name(tramp_verdict verdict);

typedef struct tramp_fact {
    const char *label;
    const char *text;
} tramp_fact;

/* What was checked and with what, and what was not. Lists stop after `most` names. Ends with a null label. */
const tramp_fact *tramp_summary_facts(tramp_arena *arena, const tramp_summary *summary, size_t most);

#endif
