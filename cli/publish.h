/* What every command with TRAMP_REPORT_OPTIONS does with its results, in three steps. */
#ifndef TRAMP_CLI_PUBLISH_H
#define TRAMP_CLI_PUBLISH_H

#include "cli/command.h"
#include "reports/baseline.h"
#include "reports/summary.h"

/* Before the work, so that a mistake shows at once: checks the outputs, and reads the baseline if there is one. */
tramp_baseline *tramp_publish_prepare(tramp_arena *arena, const tramp_arguments *arguments, const tramp_strings *inputs,
                                      tramp_error *error);

/* Updates the baseline's file if asked to, and applies it. `baseline` may be null. */
bool tramp_publish_baseline(tramp_arena *arena, const tramp_arguments *arguments, tramp_baseline *baseline,
                            tramp_report *report, tramp_error *error);

/* Writes each report that was asked for, then the console's. */
tramp_exit tramp_publish(tramp_arena *arena, const tramp_arguments *arguments, const tramp_summary *summary,
                         tramp_error *error);

#endif
