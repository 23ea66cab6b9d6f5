/* The report formats. Each writes to a stream, whose errors the caller looks at afterwards. */
#ifndef TRAMP_REPORTS_FORMATS_H
#define TRAMP_REPORTS_FORMATS_H

#include "reports/summary.h"

#include <stdio.h>

typedef void tramp_writer(FILE *out, tramp_arena *arena, const tramp_summary *summary);

tramp_writer tramp_write_json;
tramp_writer tramp_write_junit;
tramp_writer tramp_write_tap;
tramp_writer tramp_write_markdown;
tramp_writer tramp_write_html;
tramp_writer tramp_write_annotations; /* workflow commands for GitHub Actions */

typedef struct tramp_console_style {
    bool colour;
    bool verbose; /* every case that did not pass, in full, and every name */
} tramp_console_style;

void tramp_write_console(FILE *out, tramp_arena *arena, const tramp_summary *summary, tramp_console_style style);

#endif
