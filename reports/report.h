/* A run's results with what they were made from: saving, reading, merging and comparing. */
#ifndef TRAMP_REPORTS_REPORT_H
#define TRAMP_REPORTS_REPORT_H

#include "base/error.h"
#include "reports/result.h"

enum { TRAMP_REPORT_FORMAT = 1 };

/* It holds no times, so that the same run gives the same report. */
typedef struct tramp_report {
    const char *subject;    /* a file, or a provider's name */
    const char *command;    /* the words that chose and judged the cases, without the program's name */
    tramp_strings versions; /* each a name and a number */
    uint64_t seed;
    uint64_t rounds;           /* as asked for; zero if they were not */
    size_t shard, shard_count; /* shard I of N, from 1, holds every Nth case from the Ith on; 1 of 1 is a whole run */
    size_t planned;            /* cases in all shards */
    tramp_strings judged;      /* the stubs of a file that have cases, */
    tramp_strings unmatched;   /* and those that matched no contract */
    tramp_result *cases;
    size_t case_count;
} tramp_report;

/* How many of the planned cases fall to the report's shard, and where in the plan each of them is. */
size_t tramp_shard_size(const tramp_report *report);
size_t tramp_shard_case(const tramp_report *report, size_t index);

bool tramp_report_read(tramp_arena *arena, const char *path, tramp_report *report, tramp_error *error);

/* Reads and joins all the shards of one run, or whole runs that have no case in common. */
bool tramp_report_merge(tramp_arena *arena, const tramp_strings *paths, tramp_report *merged, tramp_error *error);

typedef enum tramp_change {
    TRAMP_NEWLY_FAILING, /* also a failing case with a finding that it did not have */
    TRAMP_NEWLY_UNCHECKED,
    TRAMP_FIXED,
    TRAMP_GROWN,
    TRAMP_ADDED,
    TRAMP_REMOVED,
    TRAMP_CHANGE_COUNT
} tramp_change;

/* For each kind of change, a line about each case. */
typedef struct tramp_comparison {
    tramp_strings changes[TRAMP_CHANGE_COUNT];
} tramp_comparison;

const char *tramp_change_name(tramp_change change);
tramp_comparison *tramp_report_compare(tramp_arena *arena, const tramp_report *before, const tramp_report *after);

#endif
