/* A baseline in memory, between its file and its use. */
#ifndef TRAMP_REPORTS_BASELINE_ENTRIES_H
#define TRAMP_REPORTS_BASELINE_ENTRIES_H

#include "base/table.h"
#include "reports/baseline.h"

/* What is known of one case. */
typedef struct tramp_expectation {
    const char *id;
    tramp_finding *faults; /* each with only a rule, a place and, in `known`, the reason */
    size_t fault_count;
    const char *unchecked;            /* the reason, or null */
    uint64_t code_size, instructions; /* the most that it may have; zero if not pinned */
} tramp_expectation;

struct tramp_baseline {
    tramp_arena *arena;
    tramp_table by_id;
    tramp_expectation **cases;
    size_t case_count;
};

/* Adds the case if it is not there. */
tramp_expectation *tramp_baseline_case(tramp_baseline *baseline, const char *id);

#endif
