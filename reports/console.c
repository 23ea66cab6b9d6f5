/* The report for a terminal or a log. What matters most comes last, where it stays on the screen. */
#include "reports/explain.h"
#include "reports/formats.h"

#include <string.h>

enum { GROUPS_IN_FULL = 12, GROUPS_IN_BRIEF = 40, NAMES_JUDGED = 40, NAMES_UNMATCHED = 8, CHANGES_LISTED = 20 };

struct console {
    tramp_pen pen;
    tramp_arena *arena;
    const tramp_summary *summary;
    bool verbose;
};

static size_t at_most(const struct console *console, size_t usual)
{
    return console->verbose ? SIZE_MAX : usual;
}

/* With --trace or --verbose: each case by itself. */
static void write_cases(const struct console *console)
{
    const tramp_report *report = console->summary->report;
    const tramp_pen *pen = &console->pen;
    for (const tramp_result *result = report->cases; result < report->cases + report->case_count; result++) {
        if (result->trace.count)
            tramp_print(pen->out, pen->syntax, "TRACE %s\n", result->name.id);
        for (size_t i = 0; i < result->trace.count; i++)
            tramp_print(pen->out, pen->syntax, "  %s\n", result->trace.items[i]);
        if (result->status != TRAMP_PASS)
            tramp_explain_case(pen, result);
        if (result->status != TRAMP_PASS || result->trace.count)
            fputc('\n', pen->out);
    }
}

static void write_brief_group(const tramp_pen *pen, const tramp_group *group)
{
    const tramp_result *first = group->first;
    fprintf(pen->out, "%s%s%s ", tramp_colour_of(pen->colour, first->status), tramp_status_name(first->status),
            tramp_colour_off(pen->colour));
    tramp_write_text(pen->out, pen->syntax, first->name.id);
    if (group->others.count)
        fprintf(pen->out, " and %zu more", group->others.count);
    tramp_print(pen->out, pen->syntax, ": %s\n", first->accepted ? first->accepted : tramp_headline(first));
}

static void write_groups(const struct console *console)
{
    const tramp_summary *summary = console->summary;
    size_t brief = 0;
    for (size_t i = 0; i < summary->group_count; i++) {
        const tramp_group *group = &summary->groups[i];
        if (group->first->missing && group->first->status == TRAMP_UNCHECKED)
            continue; /* the ending lists these */
        if (i < GROUPS_IN_FULL && tramp_result_is_problem(group->first)) {
            tramp_explain_group(&console->pen, group);
            fputc('\n', console->pen.out);
        } else if (brief++ < GROUPS_IN_BRIEF) {
            write_brief_group(&console->pen, group);
        }
    }
    if (brief > GROUPS_IN_BRIEF)
        fprintf(console->pen.out, "and %zu more, which --verbose shows\n", brief - GROUPS_IN_BRIEF);
    if (brief)
        fputc('\n', console->pen.out);
}

static const char *cell_text(tramp_arena *arena, const tramp_tally *cell)
{
    tramp_status worst = tramp_tally_worst(cell);
    if (!cell->cases)
        return "-";
    return tramp_format(arena, "%zu %s", cell->statuses[worst], worst == TRAMP_PASS ? "ok" : tramp_status_name(worst));
}

/* Column 0 holds the contracts, and row 0 the targets. */
static const char *matrix_text(const struct console *console, size_t row, size_t column)
{
    const tramp_summary *summary = console->summary;
    if (row == 0)
        return column ? summary->targets.items[column - 1] : "";
    if (column == 0)
        return summary->oracles.items[row - 1];
    return cell_text(console->arena, tramp_summary_cell(summary, row - 1, column - 1));
}

static void write_matrix(const struct console *console)
{
    const tramp_summary *summary = console->summary;
    const tramp_pen *pen = &console->pen;
    size_t *widths = TRAMP_NEW(console->arena, size_t, summary->targets.count + 1);
    for (size_t row = 0; row <= summary->oracles.count; row++) {
        for (size_t column = 0; column <= summary->targets.count; column++) {
            size_t width = strlen(matrix_text(console, row, column));
            widths[column] = width > widths[column] ? width : widths[column];
        }
    }
    for (size_t row = 0; row <= summary->oracles.count; row++) {
        const char *name = matrix_text(console, row, 0);
        tramp_write_text(pen->out, pen->syntax, name);
        size_t gap = widths[0] - strlen(name);
        for (size_t column = 1; column <= summary->targets.count; column++, gap = 0) {
            const char *text = matrix_text(console, row, column);
            const tramp_tally *cell = tramp_summary_cell(summary, row ? row - 1 : 0, column - 1);
            bool coloured = pen->colour && row && cell->cases;
            fprintf(pen->out, "%*s%s", (int)(gap + 2 + widths[column] - strlen(text)), "",
                    tramp_colour_of(coloured, tramp_tally_worst(cell)));
            tramp_write_text(pen->out, pen->syntax, text);
            fputs(tramp_colour_off(coloured), pen->out);
        }
        fputc('\n', pen->out);
    }
    fputc('\n', pen->out);
}

static void write_names(const struct console *console, const char *label, const tramp_strings *names, size_t most)
{
    if (names->count)
        tramp_print(console->pen.out, console->pen.syntax, "%s: %s\n", label,
                    tramp_short_list(console->arena, names, at_most(console, most)));
}

static void write_comparison(const struct console *console, const tramp_comparison *comparison)
{
    const tramp_pen *pen = &console->pen;
    for (tramp_change change = 0; change < TRAMP_CHANGE_COUNT; change++) {
        const tramp_strings *lines = &comparison->changes[change];
        size_t most = at_most(console, CHANGES_LISTED);
        fprintf(pen->out, "%s: %zu\n", tramp_change_name(change), lines->count);
        for (size_t i = 0; i < lines->count && i <= most; i++)
            tramp_print(pen->out, pen->syntax, "  %s\n", i < most ? lines->items[i] : "...");
    }
}

static void write_ending(const struct console *console)
{
    const tramp_summary *summary = console->summary;
    const tramp_report *report = summary->report;
    const tramp_pen *pen = &console->pen;
    write_names(console, "judged", &report->judged, NAMES_JUDGED);
    write_names(console, "matched no contract", &report->unmatched, NAMES_UNMATCHED);
    write_names(console, "rules not applied, for want of their input", &summary->not_applied_counts, SIZE_MAX);
    write_names(console, "not provided, in the order that a port needs them", &summary->missing, SIZE_MAX);
    if (summary->total.synthetic)
        fprintf(pen->out, "synthetic: %zu case%s judged by a protocol that the real runtime never had\n",
                summary->total.synthetic, tramp_plural(summary->total.synthetic));
    if (summary->comparison)
        write_comparison(console, summary->comparison);
    if (report->shard_count > 1)
        fprintf(pen->out, "shard %zu/%zu, ", report->shard, report->shard_count);
    fprintf(pen->out, "%s%s%s\n", tramp_colour_of(pen->colour, tramp_tally_worst(&summary->total)),
            tramp_tally_text(console->arena, &summary->total), tramp_colour_off(pen->colour));
}

static bool has_trace(const tramp_report *report)
{
    for (size_t i = 0; i < report->case_count; i++)
        if (report->cases[i].trace.count)
            return true;
    return false;
}

void tramp_write_console(FILE *out, tramp_arena *arena, const tramp_summary *summary, tramp_console_style style)
{
    bool each_case = style.verbose || has_trace(summary->report);
    struct console console = {.arena = arena, .summary = summary, .verbose = style.verbose};
    console.pen =
        (tramp_pen){out, &tramp_plain_syntax, "", "\n", style.colour, each_case ? SIZE_MAX : TRAMP_FULL_FINDINGS};
    if (each_case)
        write_cases(&console);
    else
        write_groups(&console);
    if (summary->targets.count * summary->oracles.count > 1)
        write_matrix(&console);
    write_ending(&console);
}
