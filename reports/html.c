/*
 * The conformance report: one file that works offline. The verdict, the matrix and the facts are plain HTML, so they
 * show where scripts are blocked. The cases are data, which data/report.js lists on demand.
 */
#include "base/embedded.h"
#include "reports/codec.h"
#include "reports/explain.h"
#include "reports/formats.h"

#include <string.h>

enum { GROUPS_SHOWN = 200 };

static const tramp_syntax *const html = &tramp_markup_syntax;

/* Each status has a shape, so that colour is never the only sign. */
static const char *const marks[TRAMP_STATUS_COUNT] = {"✓", "✗", "◇", "!", "?"};

static void write_verdict(FILE *out, tramp_arena *arena, const tramp_summary *summary)
{
    static const tramp_status looks[] = {
        [TRAMP_PASSED_ALL] = TRAMP_PASS, [TRAMP_FAILED_SOME] = TRAMP_FAILED, [TRAMP_INCOMPLETE] = TRAMP_UNCHECKED};
    tramp_verdict verdict = tramp_tally_verdict(&summary->total);
    tramp_print(out, html, "<h1>%s</h1>\n<p class=\"verdict\"><strong class=\"badge %s\">%s %s</strong> %s</p>\n",
                summary->report->subject, tramp_status_name(looks[verdict]), marks[looks[verdict]],
                tramp_verdict_name(verdict), tramp_tally_text(arena, &summary->total));
}

static void write_title(FILE *out, tramp_arena *arena, const tramp_summary *summary)
{
    (void)arena;
    tramp_print(out, html, "%s: %s", tramp_verdict_name(tramp_tally_verdict(&summary->total)),
                summary->report->subject);
}

/* The script gives the link its address. */
static void write_cell(FILE *out, tramp_arena *arena, const tramp_tally *cell)
{
    if (!cell->cases) {
        fputs("<td class=\"none\" title=\"no cases\">–</td>", out);
        return;
    }
    tramp_status worst = tramp_tally_worst(cell);
    tramp_print(out, html, "<td><a class=\"%s\" title=\"%s\">%s %zu", tramp_status_name(worst),
                tramp_tally_text(arena, cell), marks[worst], cell->statuses[worst]);
    if (cell->statuses[worst] < cell->cases)
        fprintf(out, "<small>/%zu</small>", cell->cases);
    fputs("</a></td>", out);
}

static void write_coverage(FILE *out, const tramp_tally *tally)
{
    if (tally->stub_instructions)
        fprintf(out, "<td class=\"coverage\" title=\"%zu of %zu instructions ran\">%zu%%</td>",
                tally->covered_instructions, tally->stub_instructions,
                100 * tally->covered_instructions / tally->stub_instructions);
    else
        fputs("<td class=\"none\" title=\"not known\">–</td>", out);
}

static void write_matrix(FILE *out, tramp_arena *arena, const tramp_summary *summary)
{
    fputs("<thead><tr><th scope=\"col\">Contract</th>", out);
    for (size_t target = 0; target < summary->targets.count; target++)
        tramp_print(out, html, "<th scope=\"col\">%s</th>", summary->targets.items[target]);
    /* With one target, its column is the total. */
    size_t columns = summary->targets.count + (summary->targets.count != 1);
    fputs(columns > summary->targets.count ? "<th scope=\"col\">All</th>" : "", out);
    fputs("<th scope=\"col\">Coverage</th></tr></thead>\n", out);
    for (size_t oracle = 0; oracle <= summary->oracles.count; oracle++) {
        const char *name = oracle < summary->oracles.count ? summary->oracles.items[oracle] : "All";
        tramp_print(out, html, "<tr><th scope=\"row\">%s</th>", name);
        for (size_t target = 0; target < columns; target++)
            write_cell(out, arena, tramp_summary_cell(summary, oracle, target));
        write_coverage(out, tramp_summary_cell(summary, oracle, summary->targets.count));
        fputs("</tr>\n", out);
    }
}

static void write_legend(FILE *out, tramp_arena *arena, const tramp_summary *summary)
{
    static const char *const meanings[TRAMP_STATUS_COUNT] = {
        "every rule that was applied held", "a rule was broken", "fails as the baseline expects",
        "the baseline is out of date", "a check was due and could not be made"};
    (void)arena;
    for (tramp_status status = 0; status <= TRAMP_UNCHECKED; status++)
        if (summary->total.statuses[status])
            tramp_print(out, html, "<li><span class=\"badge %s\">%s %s</span> %s</li>\n", tramp_status_name(status),
                        marks[status], tramp_status_name(status), meanings[status]);
}

static void write_problems(FILE *out, tramp_arena *arena, const tramp_summary *summary)
{
    (void)arena;
    if (!summary->group_count)
        return;
    fputs("<section><h2>What did not pass</h2>\n<ul class=\"rows\" id=\"problems\">\n", out);
    for (size_t i = 0; i < summary->group_count && i < GROUPS_SHOWN; i++) {
        const tramp_result *first = summary->groups[i].first;
        const char *status = tramp_status_name(first->status);
        size_t count = summary->groups[i].others.count + 1;
        tramp_print(out, html,
                    "<li><a data-case=\"%zu\"><span class=\"badge %s\">%s %s</span> <code>%s %s</code> "
                    "<span class=\"why\">%s</span> <small>%zu case%s</small></a></li>\n",
                    (size_t)(first - summary->report->cases), status, marks[first->status], status, first->name.target,
                    first->name.oracle, tramp_headline(first), count, tramp_plural(count));
    }
    fputs("</ul>\n", out);
    if (summary->group_count > GROUPS_SHOWN)
        fprintf(out, "<p>There are %zu more among the cases below.</p>\n", summary->group_count - GROUPS_SHOWN);
    fputs("</section>\n", out);
}

static void write_facts(FILE *out, tramp_arena *arena, const tramp_summary *summary)
{
    for (const tramp_fact *fact = tramp_summary_facts(arena, summary, SIZE_MAX); fact->label; fact++)
        tramp_print(out, html, "<dt>%s</dt><dd>%s</dd>\n", fact->label, fact->text);
}

/* Most cases differ only in their names, so each is [id, stub, the number of a result without those]. */
static void write_data(FILE *out, tramp_arena *arena, const tramp_summary *summary)
{
    tramp_sheet *sheet = tramp_sheet_open(arena);
    tramp_table known = {0};
    tramp_strings results = {0};
    fputs("{\"cases\":[", out);
    for (size_t i = 0; i < summary->report->case_count; i++) {
        tramp_result result = summary->report->cases[i];
        tramp_print(out, &tramp_json_syntax, "%s[\"%s\",\"%s\",", i ? "," : "", result.name.id,
                    result.name.stub ? result.name.stub : "");
        result.name.id = "";
        result.name.stub = NULL;
        result.covered = NULL;
        tramp_result_write(sheet->out, &result);
        const tramp_table_entry *entry = tramp_table_enter_text(arena, &known, tramp_sheet_take(sheet));
        if (entry->number == results.count)
            tramp_strings_add(arena, &results, entry->key);
        fprintf(out, "%zu]\n", entry->number);
    }
    fputs("],\"results\":[", out);
    for (size_t i = 0; i < results.count; i++)
        fprintf(out, "%s%s\n", i ? "," : "", results.items[i]);
    fputs("],\"marks\":{", out);
    for (tramp_status status = 0; status <= TRAMP_UNCHECKED; status++)
        fprintf(out, "%s\"%s\":\"%s\"", status ? "," : "", tramp_status_name(status), marks[status]);
    fputs("}}", out);
}

static const char *asset(const char *name)
{
    const tramp_embedded *file = tramp_report_files;
    while (strcmp(strrchr(file->path, '/') + 1, name) != 0)
        file++;
    return file->text;
}

static void write_part(FILE *out, tramp_arena *arena, const tramp_summary *summary, const char *name)
{
    static const struct {
        const char *name;
        tramp_writer *write;
    } parts[] = {{"title", write_title},   {"verdict", write_verdict},   {"matrix", write_matrix},
                 {"legend", write_legend}, {"problems", write_problems}, {"facts", write_facts},
                 {"data", write_data}};
    for (size_t i = 0; i < TRAMP_COUNT(parts); i++) {
        if (strcmp(name, parts[i].name) == 0) {
            parts[i].write(out, arena, summary);
            return;
        }
    }
    fputs(asset(name), out);
}

/* In the template, {{NAME}} stands for a part or for another file of data/. */
void tramp_write_html(FILE *out, tramp_arena *arena, const tramp_summary *summary)
{
    const char *page = asset("report.html");
    for (const char *mark = NULL; (mark = strstr(page, "{{"));) {
        fwrite(page, 1, (size_t)(mark - page), out);
        size_t length = strcspn(mark + 2, "}");
        write_part(out, arena, summary, tramp_copy(arena, mark + 2, length));
        page = mark + length + strlen("{{}}");
    }
    fputs(page, out);
}
