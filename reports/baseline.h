/* Baselines: the failures and unchecked cases that are known, and the sizes that are pinned. */
#ifndef TRAMP_REPORTS_BASELINE_H
#define TRAMP_REPORTS_BASELINE_H

#include "reports/report.h"

#include <stdio.h>

typedef struct tramp_baseline tramp_baseline;

/* A null path gives an empty baseline. Null on failure. */
tramp_baseline *tramp_baseline_read(tramp_arena *arena, const char *path, tramp_error *error);

/* Sets each case's status by the baseline, in place of any that was applied before. */
void tramp_baseline_apply(tramp_baseline *baseline, tramp_report *report);

/*
 * Makes the baseline say what the report's cases do now. Reasons that it has, and what it says of other cases, are
 * kept. `reason` is for new entries; without it they get the finding's message. With `pin`, every case that passes
 * is pinned, and without it only those that were.
 */
void tramp_baseline_update(tramp_baseline *baseline, tramp_report *report, const char *reason, bool pin);

void tramp_baseline_write(FILE *out, const tramp_baseline *baseline);

#endif
