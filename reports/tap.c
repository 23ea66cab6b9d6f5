/* TAP version 13, since Debian's prove refuses 14. A case is "not ok" whenever it would fail the run. */
#include "reports/explain.h"
#include "reports/formats.h"

enum { NAMES_LISTED = 100 };

/* A '#' would start a directive. */
static const tramp_syntax description = {.escapes = {['#'] = "\\#", ['\\'] = "\\\\"}};

static void write_case(FILE *out, size_t number, const tramp_result *result)
{
    bool problem = tramp_result_is_problem(result);
    bool known_failure = result->status == TRAMP_XFAIL;
    tramp_print(out, &description, "%s %zu - %s", problem || known_failure ? "not ok" : "ok", number, result->name.id);
    if (known_failure)
        tramp_print(out, &description, " # TODO %s", tramp_headline(result));
    else if (result->status == TRAMP_UNCHECKED && !problem)
        tramp_print(out, &description, " # SKIP %s", result->accepted);
    fputc('\n', out);
    if (problem)
        tramp_explain_case(&(tramp_pen){out, &tramp_plain_syntax, "# ", "\n", false, TRAMP_FULL_FINDINGS}, result);
}

void tramp_write_tap(FILE *out, tramp_arena *arena, const tramp_summary *summary)
{
    const tramp_report *report = summary->report;
    fprintf(out, "TAP version 13\n1..%zu%s\n", report->case_count,
            report->case_count ? "" : " # SKIP this shard has no cases");
    for (const tramp_fact *fact = tramp_summary_facts(arena, summary, NAMES_LISTED); fact->label; fact++)
        tramp_print(out, &tramp_plain_syntax, "# %s: %s\n", fact->label, fact->text);
    for (size_t i = 0; i < report->case_count; i++)
        write_case(out, i + 1, &report->cases[i]);
}
