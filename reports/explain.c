/* The text of findings. */
#include "reports/explain.h"

#include <string.h>

enum { OTHERS_NAMED = 3 };

const char *tramp_colour_of(bool colour, tramp_status status)
{
    static const char *const colours[TRAMP_STATUS_COUNT] = {"\033[32m", "\033[1;31m", "\033[36m", "\033[1;35m",
                                                            "\033[1;33m"};
    return colour ? colours[status] : "";
}

const char *tramp_colour_off(bool colour)
{
    return colour ? "\033[0m" : "";
}

static void write_line(const tramp_pen *pen, const char *start, const char *text)
{
    fputs(pen->margin, pen->out);
    tramp_print(pen->out, pen->syntax, "%s%s", start, text);
    fputs(pen->line_end, pen->out);
}

static void write_heading(const tramp_pen *pen, tramp_status status, const char *id, const char *rule)
{
    static const char *const words[TRAMP_STATUS_COUNT] = {"PASS", "FAIL", "XFAIL", "XPASS", "UNCHECKED"};
    fprintf(pen->out, "%s%s%s%s ", pen->margin, tramp_colour_of(pen->colour, status), words[status],
            tramp_colour_off(pen->colour));
    tramp_write_text(pen->out, pen->syntax, id);
    if (rule)
        tramp_print(pen->out, pen->syntax, "  [%s]", rule);
    fputs(pen->line_end, pen->out);
}

static void write_listing(const tramp_pen *pen, const tramp_finding *finding)
{
    size_t label_width = 0;
    size_t text_width = 0;
    for (size_t i = 0; i < finding->listing_count; i++) {
        size_t label = strlen(finding->listing[i].label);
        size_t text = strlen(finding->listing[i].text);
        label_width = label > label_width ? label : label_width;
        text_width = text > text_width ? text : text_width;
    }
    for (size_t i = 0; i < finding->listing_count; i++) {
        const tramp_listing_line *line = &finding->listing[i];
        bool coloured = pen->colour && line->guilty;
        fprintf(pen->out, "%s%s", pen->margin, tramp_colour_of(coloured, TRAMP_FAILED));
        tramp_print(pen->out, pen->syntax, "  %s %s", line->guilty ? ">" : " ", line->label);
        fprintf(pen->out, "%*s", (int)(label_width - strlen(line->label) + 2), "");
        tramp_write_text(pen->out, pen->syntax, line->text);
        if (line->source) {
            fprintf(pen->out, "%*s", (int)(text_width - strlen(line->text) + 2), "");
            tramp_print(pen->out, pen->syntax, "(%s)", line->source);
        }
        fprintf(pen->out, "%s%s", tramp_colour_off(coloured), pen->line_end);
    }
}

static void write_finding(const tramp_pen *pen, const tramp_result *result, const tramp_finding *finding, bool full)
{
    if (!full) {
        fputs(pen->margin, pen->out);
        tramp_print(pen->out, pen->syntax, "  %s [%s] %s", finding->known ? "known" : "also", finding->rule,
                    finding->message);
        fputs(pen->line_end, pen->out);
        return;
    }
    write_heading(pen, finding->known ? TRAMP_XFAIL : TRAMP_FAILED, result->name.id, finding->rule);
    write_line(pen, "  ", finding->message);
    for (size_t i = 0; i < finding->details.count; i++)
        write_line(pen, "    ", finding->details.items[i]);
    write_listing(pen, finding);
    if (finding->known)
        write_line(pen, "  known: ", finding->known);
}

/* Gives how many findings have been written, with those before. */
static size_t write_findings(const tramp_pen *pen, const tramp_result *result, bool known, size_t written)
{
    for (size_t i = 0; i < result->finding_count; i++)
        if (known == (result->findings[i].known != NULL))
            write_finding(pen, result, &result->findings[i], written++ < pen->full_findings);
    return written;
}

void tramp_explain_case(const tramp_pen *pen, const tramp_result *result)
{
    bool findings_say_all = result->status == TRAMP_FAILED || result->status == TRAMP_XFAIL;
    if (!findings_say_all || !result->finding_count || !pen->full_findings)
        write_heading(pen, result->status, result->name.id, NULL);
    if (!findings_say_all && result->reason)
        write_line(pen, "  ", result->reason);
    if (result->accepted)
        write_line(pen, "  known: ", result->accepted);
    write_findings(pen, result, true, write_findings(pen, result, false, 0));
    if (result->status == TRAMP_FAILED && result->reason)
        write_line(pen, "  note: ", result->reason);
    if (result->replay)
        write_line(pen, "  replay: ", result->replay);
}

void tramp_explain_group(const tramp_pen *pen, const tramp_group *group)
{
    tramp_explain_case(pen, group->first);
    size_t count = group->others.count;
    if (!count)
        return;
    fprintf(pen->out, "%s  the same in %zu more case%s:%s", pen->margin, count, tramp_plural(count), pen->line_end);
    for (size_t i = 0; i < count && i < OTHERS_NAMED; i++)
        write_line(pen, "    ", group->others.items[i]);
    if (count > OTHERS_NAMED)
        write_line(pen, "    ", "...");
}

const tramp_finding *tramp_main_finding(const tramp_result *result)
{
    for (size_t i = 0; i < result->finding_count; i++)
        if (!result->findings[i].known)
            return &result->findings[i];
    return result->finding_count ? result->findings : NULL;
}

const char *tramp_headline(const tramp_result *result)
{
    const tramp_finding *finding = tramp_main_finding(result);
    if (finding && (result->status == TRAMP_FAILED || !result->reason))
        return finding->message;
    return result->reason ? result->reason : tramp_status_name(result->status);
}
