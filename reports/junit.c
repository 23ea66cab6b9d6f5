/* JUnit XML as Jenkins' junit-10.xsd and GitLab take it: a suite for each target. */
#include "reports/explain.h"
#include "reports/formats.h"

#include <string.h>

/* GitLab refuses a file of over 30 MB, so later failures go without their listings. */
enum { CASES_IN_FULL = 2000, NAMES_LISTED = 100 };

static const tramp_syntax *const xml = &tramp_markup_syntax;

static void write_counts(FILE *out, const char *element, const char *name, const tramp_tally *tally)
{
    tramp_print(out, xml, "<%s name=\"%s\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", element, name, tally->cases,
                tally->statuses[TRAMP_FAILED] + tally->statuses[TRAMP_XPASS],
                tally->statuses[TRAMP_UNCHECKED] - tally->accepted);
}

static void write_case(FILE *out, const tramp_result *result, size_t *problems)
{
    const tramp_case_name *name = &result->name;
    tramp_print(out, xml, "<testcase classname=\"%s/%s\" name=\"%s\"", name->target, name->oracle, name->id);
    if (result->status == TRAMP_PASS) {
        fputs("/>\n", out);
        return;
    }
    const char *status = tramp_status_name(result->status);
    if (!tramp_result_is_problem(result)) {
        tramp_print(out, xml, "><skipped message=\"%s: %s\"/></testcase>\n", status,
                    result->accepted ? result->accepted : tramp_headline(result));
        return;
    }
    const char *element = result->status == TRAMP_UNCHECKED ? "error" : "failure";
    const tramp_finding *finding = result->status == TRAMP_FAILED ? tramp_main_finding(result) : NULL;
    tramp_print(out, xml, "><%s type=\"%s\" message=\"%s\">", element, finding ? finding->rule : status,
                tramp_headline(result));
    if (++*problems <= CASES_IN_FULL)
        tramp_explain_case(&(tramp_pen){out, xml, "", "\n", false, TRAMP_FULL_FINDINGS}, result);
    else if (result->replay)
        tramp_print(out, xml, "replay: %s", result->replay);
    fprintf(out, "</%s></testcase>\n", element);
}

void tramp_write_junit(FILE *out, tramp_arena *arena, const tramp_summary *summary)
{
    const tramp_report *report = summary->report;
    const tramp_fact *facts = tramp_summary_facts(arena, summary, NAMES_LISTED);
    size_t problems = 0;
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
    write_counts(out, "testsuites", "trampcheck", &summary->total);
    fputs(">\n", out);
    for (size_t target = 0; target < summary->targets.count; target++) {
        const tramp_tally *tally = tramp_summary_cell(summary, summary->oracles.count, target);
        write_counts(out, "testsuite", summary->targets.items[target], tally);
        fprintf(out, " skipped=\"%zu\">\n<properties>\n", tally->statuses[TRAMP_XFAIL] + tally->accepted);
        for (const tramp_fact *fact = facts; fact->label; fact++)
            tramp_print(out, xml, "<property name=\"%s\" value=\"%s\"/>\n", fact->label, fact->text);
        fputs("</properties>\n", out);
        for (size_t i = 0; i < report->case_count; i++)
            if (strcmp(report->cases[i].name.target, summary->targets.items[target]) == 0)
                write_case(out, &report->cases[i], &problems);
        fputs("</testsuite>\n", out);
    }
    fputs("</testsuites>\n", out);
}
