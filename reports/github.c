/* Annotations for GitHub Actions, which shows ten of each level for a step. */
#include "base/bytes.h"
#include "reports/explain.h"
#include "reports/formats.h"

enum { ANNOTATIONS_SHOWN = 10 };

static const tramp_syntax message = {.escapes = {['%'] = "%25"}};
static const tramp_syntax property = {.escapes = {['%'] = "%25", [':'] = "%3A", [','] = "%2C"}};

/* The emitter's line that made the guilty instruction, so that the annotation stands beside it in a diff. */
static void write_source(FILE *out, tramp_arena *arena, const tramp_finding *finding)
{
    for (size_t i = 0; finding && i < finding->listing_count; i++) {
        const char *source = finding->listing[i].source;
        const char *colon = finding->listing[i].guilty && source ? strrchr(source, ':') : NULL;
        uint64_t line = 0;
        if (colon && tramp_parse_number(colon + 1, &line)) {
            const char *file = tramp_copy(arena, source, (size_t)(colon - source));
            tramp_print(out, &property, "file=%s,line=%zu,", file, (size_t)line);
            return;
        }
    }
}

void tramp_write_annotations(FILE *out, tramp_arena *arena, const tramp_summary *summary)
{
    const tramp_pen pen = {out, &message, "", "%0A", false, 1};
    size_t errors = 0;
    size_t warnings = 0;
    for (size_t i = 0; i < summary->group_count; i++) {
        const tramp_result *first = summary->groups[i].first;
        bool warning = first->status == TRAMP_UNCHECKED;
        if (!tramp_result_is_problem(first) || ++*(warning ? &warnings : &errors) > ANNOTATIONS_SHOWN)
            continue;
        fputs(warning ? "::warning " : "::error ", out);
        write_source(out, arena, tramp_main_finding(first));
        tramp_print(out, &property, "title=%s %s::", tramp_status_name(first->status), first->name.id);
        tramp_explain_group(&pen, &summary->groups[i]);
        fputc('\n', out);
    }
}
