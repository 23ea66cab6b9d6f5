/* The public checker: judges a query's cases in this process, and keeps their results. */
#include "api/query.h"
#include "base/text.h"
#include "emulate/versions.h"
#include "oracles/spec/library.h"
#include "reports/codec.h"
#include "reports/formats.h"

#include <stdlib.h>
#include <string.h>

/* Unicorn ends the process when an allocation fails, and cJSON calls the text invalid. This much covers both. */
enum { HEADROOM = 32 << 20 };

static const char no_memory[] = "out of memory\n";

struct tramp_checker {
    tramp_arena lasting; /* holds the judge, with its engines */
    tramp_judge *judge;
    tramp_shelf shelf;

    /* What one check needs while it runs, what one of its cases needs, and what is left of them. */
    tramp_arena working, scratch, results;
    tramp_reader reader;
    tramp_error error;
    tramp_report report;
    const char *engine;
    const tramp_summary *summary; /* null if there are no results */
    tramp_case_result *cases;
    const char *text, *json;
};

tramp_checker *tramp_checker_open(void)
{
    return calloc(1, sizeof(tramp_checker));
}

static void finish_work(tramp_checker *checker)
{
    tramp_arena_clear(&checker->reader.scratch);
    tramp_arena_clear(&checker->scratch);
    tramp_arena_clear(&checker->working);
}

static void drop_results(tramp_checker *checker)
{
    tramp_arena_clear(&checker->results);
    *checker = (tramp_checker){.lasting = checker->lasting, .judge = checker->judge, .shelf = checker->shelf};
}

static void drop_all(tramp_checker *checker)
{
    finish_work(checker);
    tramp_arena_clear(&checker->lasting);
    tramp_arena_clear(&checker->shelf.arena);
    checker->shelf = (tramp_shelf){0};
    checker->judge = NULL;
    drop_results(checker);
}

void tramp_checker_close(tramp_checker *checker)
{
    if (checker)
        drop_all(checker);
    free(checker);
}

/* False if memory ran out on the way. */
static bool survive(void (*work)(tramp_checker *, const void *), tramp_checker *checker, const void *argument)
{
    jmp_buf escape;
    jmp_buf *outer = tramp_on_exhaustion(&escape);
    if (setjmp(escape)) {
        tramp_on_exhaustion(outer);
        return false;
    }
    work(checker, argument);
    tramp_on_exhaustion(outer);
    return true;
}

static void need_headroom(void)
{
    if (!tramp_can_map(HEADROOM))
        tramp_exhausted();
}

static tramp_case_finding show_finding(const tramp_finding *finding)
{
    tramp_case_finding shown = {
        finding->rule, finding->place ? finding->place : "", finding->message, "", finding->has_pc, finding->pc};
    for (size_t i = 0; i < finding->listing_count; i++)
        if (finding->listing[i].guilty)
            shown.instruction = finding->listing[i].text;
    return shown;
}

static tramp_case_result show_case(tramp_arena *arena, const tramp_result *result)
{
    tramp_case_finding *findings = TRAMP_NEW(arena, tramp_case_finding, result->finding_count);
    for (size_t i = 0; i < result->finding_count; i++)
        findings[i] = show_finding(&result->findings[i]);
    tramp_conclusion conclusion = result->status == TRAMP_PASS        ? TRAMP_CHECK_PASSED
                                  : result->status == TRAMP_UNCHECKED ? TRAMP_CHECK_INCOMPLETE
                                                                      : TRAMP_CHECK_FAILED;
    return (tramp_case_result){result->name.id, conclusion, result->reason ? result->reason : "", findings,
                               result->finding_count};
}

/* A case works in far more memory than its result needs, so the result is copied out through the codec. */
static bool judge_case(tramp_checker *checker, size_t index)
{
    tramp_result result;
    need_headroom();
    if (!tramp_judge_case(checker->judge, index, &checker->scratch, &result, &checker->error))
        return false;
    tramp_sheet *sheet = tramp_sheet_open(&checker->scratch);
    tramp_result_write(sheet->out, &result);
    tramp_sheet_take(sheet);
    if (!tramp_result_read(&checker->reader, sheet->text, sheet->size, &checker->report.cases[index]))
        tramp_exhausted();
    tramp_arena_clear(&checker->scratch);
    checker->cases[index] = show_case(&checker->results, &checker->report.cases[index]);
    return !checker->error.failed;
}

static tramp_strings copy_all(tramp_arena *arena, const tramp_strings *list)
{
    tramp_strings copy = {0};
    for (size_t i = 0; i < list->count; i++)
        tramp_strings_add(arena, &copy, tramp_format(arena, "%s", list->items[i]));
    return copy;
}

static void start_report(tramp_checker *checker, const tramp_options *options, const tramp_plan *plan)
{
    tramp_arena *arena = &checker->results;
    size_t count = tramp_plan_size(plan);
    checker->report = (tramp_report){.subject = tramp_format(arena, "%s", options->subject_name),
                                     .command = "tramp_check",
                                     .seed = options->seed,
                                     .rounds = options->rounds,
                                     .shard = 1,
                                     .shard_count = 1,
                                     .planned = count,
                                     .judged = copy_all(arena, tramp_plan_judged(plan)),
                                     .unmatched = copy_all(arena, tramp_plan_unmatched(plan)),
                                     .cases = TRAMP_NEW(arena, tramp_result, count),
                                     .case_count = count};
    checker->engine = options->engine ? tramp_format(arena, "%s", options->engine) : NULL;
    checker->cases = TRAMP_NEW(arena, tramp_case_result, count);
    checker->reader = (tramp_reader){.arena = arena, .error = &checker->error, .file = "a result"};
}

static void run_query(tramp_checker *checker, const void *query)
{
    need_headroom();
    tramp_options *options = tramp_query_options(&checker->working, query, &checker->error);
    if (!options)
        return;
    options->shelf = &checker->shelf;
    const tramp_plan *plan = tramp_plan_open(&checker->working, options, &checker->error);
    if (!plan)
        return;
    if (checker->judge)
        tramp_judge_turn_to(checker->judge, plan);
    else
        checker->judge = tramp_judge_open(&checker->lasting, plan);
    start_report(checker, options, plan);
    for (size_t i = 0; i < tramp_plan_size(plan); i++)
        if (!judge_case(checker, i))
            return;
    checker->summary = tramp_summarise(&checker->results, &checker->report);
}

tramp_conclusion tramp_check(tramp_checker *checker, const tramp_query *query)
{
    static const tramp_conclusion conclusions[] = {[TRAMP_PASSED_ALL] = TRAMP_CHECK_PASSED,
                                                   [TRAMP_FAILED_SOME] = TRAMP_CHECK_FAILED,
                                                   [TRAMP_INCOMPLETE] = TRAMP_CHECK_INCOMPLETE};
    if (!checker)
        return TRAMP_CHECK_ERROR;
    drop_results(checker);
    if (!survive(run_query, checker, query)) {
        drop_all(checker);
        checker->text = no_memory;
    }
    finish_work(checker);
    return checker->summary ? conclusions[tramp_tally_verdict(&checker->summary->total)] : TRAMP_CHECK_ERROR;
}

const tramp_case_result *tramp_check_case(const tramp_checker *checker, size_t index)
{
    return checker && checker->summary && index < checker->report.case_count ? &checker->cases[index] : NULL;
}

static void write_text(tramp_checker *checker, const void *unused)
{
    (void)unused;
    const tramp_error *error = &checker->error;
    tramp_sheet *sheet = tramp_sheet_open(&checker->results);
    if (checker->summary)
        tramp_write_console(sheet->out, &checker->results, checker->summary, (tramp_console_style){0});
    else if (error->failed)
        tramp_error_write(sheet->out, error);
    checker->text = tramp_sheet_take(sheet);
}

const char *tramp_check_text(tramp_checker *checker)
{
    return checker && (checker->text || survive(write_text, checker, NULL)) ? checker->text : no_memory;
}

static void write_json(tramp_checker *checker, const void *unused)
{
    (void)unused;
    tramp_sheet *sheet = tramp_sheet_open(&checker->results);
    checker->report.versions = tramp_versions(&checker->results, &(tramp_strings){&checker->engine, 1});
    tramp_write_json(sheet->out, &checker->results, checker->summary);
    checker->json = tramp_sheet_take(sheet);
}

const char *tramp_check_json(tramp_checker *checker)
{
    return checker && checker->summary && (checker->json || survive(write_json, checker, NULL)) ? checker->json : NULL;
}
