/* GitHub-flavoured Markdown, for a step summary or a comment. */
#include "reports/explain.h"
#include "reports/formats.h"

#include <string.h>

/* GitHub drops a step summary of over 1 MiB. */
enum { LARGEST_PAGE = 1000 * 1000, GROUPS_SHOWN = 50, NAMES_LISTED = 40, CHANGES_LISTED = 50 };

/* Beyond CommonMark's marks: tables, strikethrough, maths, mentions, references, emoji and bare links. */
static const tramp_syntax markdown = {.escapes = {['\\'] = "\\\\",
                                                  ['`'] = "\\`",
                                                  ['*'] = "\\*",
                                                  ['_'] = "\\_",
                                                  ['['] = "\\[",
                                                  [']'] = "\\]",
                                                  ['<'] = "&lt;",
                                                  ['>'] = "&gt;",
                                                  ['&'] = "&amp;",
                                                  ['|'] = "\\|",
                                                  ['~'] = "\\~",
                                                  ['$'] = "\\$",
                                                  ['@'] = "\\@",
                                                  ['#'] = "\\#",
                                                  [':'] = "\\:",
                                                  ['!'] = "\\!"}};

/* Indented code holds any text, where a fence could be closed by it. */
static const char code_margin[] = "    ";

static void write_cell(FILE *out, const tramp_tally *cell)
{
    tramp_status worst = tramp_tally_worst(cell);
    if (!cell->cases)
        fputs(" - |", out);
    else if (worst == TRAMP_PASS)
        fprintf(out, " %zu pass |", cell->cases);
    else
        fprintf(out, " **%zu %s** of %zu |", cell->statuses[worst], tramp_status_name(worst), cell->cases);
}

static void write_matrix(FILE *out, const tramp_summary *summary)
{
    fputs("\n| Contract |", out);
    for (size_t target = 0; target < summary->targets.count; target++)
        tramp_print(out, &markdown, " %s |", summary->targets.items[target]);
    fputs("\n|---|", out);
    for (size_t target = 0; target < summary->targets.count; target++)
        fputs("--:|", out);
    for (size_t oracle = 0; oracle < summary->oracles.count; oracle++) {
        tramp_print(out, &markdown, "\n| %s |", summary->oracles.items[oracle]);
        for (size_t target = 0; target < summary->targets.count; target++)
            write_cell(out, tramp_summary_cell(summary, oracle, target));
    }
    fputc('\n', out);
}

static void write_comparison(FILE *out, const tramp_comparison *comparison)
{
    fputs("\n### Changes since the earlier run\n", out);
    for (tramp_change change = 0; change < TRAMP_CHANGE_COUNT; change++) {
        const tramp_strings *lines = &comparison->changes[change];
        fprintf(out, "\n%s: %zu\n%s", tramp_change_name(change), lines->count, lines->count ? "\n" : "");
        for (size_t i = 0; i < lines->count && i <= CHANGES_LISTED; i++)
            tramp_print(out, &tramp_plain_syntax, "%s%s\n", code_margin, i < CHANGES_LISTED ? lines->items[i] : "...");
    }
}

static void write_groups(FILE *out, const tramp_summary *summary)
{
    fputs("\n### Cases that did not pass\n", out);
    const tramp_pen pen = {out, &tramp_plain_syntax, code_margin, "\n", false, TRAMP_FULL_FINDINGS};
    for (size_t i = 0; i < summary->group_count && i < GROUPS_SHOWN; i++) {
        const tramp_result *first = summary->groups[i].first;
        tramp_print(out, &markdown, "\n**%s** %s %s: %s\n\n", tramp_status_name(first->status), first->name.target,
                    first->name.oracle, tramp_headline(first));
        tramp_explain_group(&pen, &summary->groups[i]);
    }
    if (summary->group_count > GROUPS_SHOWN)
        fprintf(out, "\nThe HTML and JSON reports have %zu more.\n", summary->group_count - GROUPS_SHOWN);
}

static void write_page(FILE *out, tramp_arena *arena, const tramp_summary *summary)
{
    fprintf(out, "## trampcheck: %s\n\n%s\n", tramp_verdict_name(tramp_tally_verdict(&summary->total)),
            tramp_tally_text(arena, &summary->total));
    if (summary->total.cases)
        write_matrix(out, summary);
    if (summary->comparison)
        write_comparison(out, summary->comparison);
    if (summary->group_count)
        write_groups(out, summary);
    fputs("\n### What was checked\n\n", out);
    for (const tramp_fact *fact = tramp_summary_facts(arena, summary, NAMES_LISTED); fact->label; fact++)
        tramp_print(out, &markdown, "- %s: %s\n", fact->label, fact->text);
}

void tramp_write_markdown(FILE *out, tramp_arena *arena, const tramp_summary *summary)
{
    tramp_sheet *sheet = tramp_sheet_open(arena);
    write_page(sheet->out, arena, summary);
    const char *page = tramp_sheet_take(sheet);
    if (sheet->size <= LARGEST_PAGE) {
        fputs(page, out);
        return;
    }
    fwrite(page, 1, (size_t)((const char *)memrchr(page, '\n', LARGEST_PAGE) - page), out);
    fputs("\n\nThe rest is too long for this page. The HTML and JSON reports have it.\n", out);
}
