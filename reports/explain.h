/* A case that did not pass, as lines of text. Every format but HTML and JSON shows these. */
#ifndef TRAMP_REPORTS_EXPLAIN_H
#define TRAMP_REPORTS_EXPLAIN_H

#include "base/text.h"
#include "reports/summary.h"

typedef struct tramp_pen {
    FILE *out;
    const tramp_syntax *syntax;
    const char *margin;   /* written as it stands before each line, */
    const char *line_end; /* and after it */
    bool colour;
    size_t full_findings; /* how many of a case's findings get their details and listing */
} tramp_pen;

/* How many of a case's findings are shown in full where a person reads them. One fault often has many effects. */
enum { TRAMP_FULL_FINDINGS = 4 };

/* Its heading, reason and findings, and the command that repeats it. */
void tramp_explain_case(const tramp_pen *pen, const tramp_result *result);
/* The first case of a group, and the names of a few of the others. */
void tramp_explain_group(const tramp_pen *pen, const tramp_group *group);

/* The cause in one line: the first finding that is news, or the reason. */
const char *tramp_headline(const tramp_result *result);
/* Null if the case has no finding. */
const tramp_finding *tramp_main_finding(const tramp_result *result);

/* Terminal escape sequences, or "" without colour. */
const char *tramp_colour_of(bool colour, tramp_status status);
const char *tramp_colour_off(bool colour);

#endif
