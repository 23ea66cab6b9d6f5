/* Judges a plan's cases in worker processes, and gathers the results in the plan's order. */
#include "cli/judging.h"

#include "cli/options.h"
#include "cli/output.h"
#include "cli/pool.h"
#include "cli/publish.h"
#include "emulate/versions.h"
#include "reports/codec.h"

#include <inttypes.h>

/* Code that loops is stopped by the engine's own limit, so only a stuck emulator ever waits this long. */
enum { PATIENCE_MS = 60 * 1000, PATIENCE_MS_A_ROUND = 10 };

struct judging {
    const tramp_plan *plan;
    tramp_report *report;
    tramp_reader reader;
    tramp_judge *judge; /* a worker's own */
};

static bool judge_case(void *context, size_t index, tramp_arena *scratch, FILE *out, tramp_error *error)
{
    struct judging *judging = context;
    if (!judging->judge)
        judging->judge = tramp_judge_open(judging->reader.arena, judging->plan);
    tramp_result result = {0};
    if (!tramp_judge_case(judging->judge, tramp_shard_case(judging->report, index), scratch, &result, error))
        return false;
    tramp_result_write(out, &result);
    return true;
}

static void take_result(void *context, size_t index, const char *text, size_t size)
{
    struct judging *judging = context;
    if (!tramp_result_read(&judging->reader, text, size, &judging->report->cases[index]))
        tramp_error_set(judging->reader.error, judging->reader.file, "this is not valid JSON");
}

/* It goes through the codec like any other, so that its names are spelt the same way. */
static void take_loss(void *context, size_t index, const char *reason)
{
    struct judging *judging = context;
    tramp_result result = {.status = TRAMP_UNCHECKED, .reason = reason};
    result.name = *tramp_plan_case(judging->plan, tramp_shard_case(judging->report, index));
    tramp_arena scratch = {0};
    tramp_sheet *sheet = tramp_sheet_open(&scratch);
    tramp_result_write(sheet->out, &result);
    tramp_sheet_take(sheet);
    take_result(context, index, sheet->text, sheet->size);
    tramp_arena_clear(&scratch);
}

static void show_progress(size_t done, size_t count)
{
    fputs("\r\033[K", stderr);
    if (done < count)
        fprintf(stderr, "%zu of %zu cases", done, count);
    fflush(stderr);
}

static bool judge_cases(tramp_arena *arena, const tramp_arguments *arguments, const tramp_plan *plan,
                        tramp_report *report, tramp_error *error)
{
    struct judging judging = {.plan = plan, .report = report};
    judging.reader = (tramp_reader){.arena = arena, .error = error, .file = "a worker's answer"};
    report->case_count = tramp_shard_size(report);
    report->cases = TRAMP_NEW(arena, tramp_result, report->case_count);
    tramp_tasks tasks = {
        .count = report->case_count,
        .jobs = arguments->jobs,
        .patience_ms =
            arguments->timeout ? arguments->timeout * 1000 : PATIENCE_MS + PATIENCE_MS_A_ROUND * report->rounds,
        .context = &judging,
        .work = judge_case,
        .answer = take_result,
        .lost = take_loss,
        .progress = tramp_is_terminal(stderr) ? show_progress : NULL,
    };
    return tramp_pool_run(&tasks, error);
}

/* The command's name and its first `count` operands, quoted. */
static const char *command_words(tramp_arena *arena, const tramp_arguments *arguments, size_t count)
{
    tramp_strings words = {0};
    tramp_strings_add(arena, &words, arguments->command->name);
    for (size_t i = 0; i < count; i++) {
        const char *word = arguments->operands.items[i];
        tramp_strings_add(arena, &words,
                          tramp_shell_word(arena, *word == '-' ? tramp_format(arena, "./%s", word) : word));
    }
    return tramp_strings_join(arena, &words, " ");
}

static void add_replays(tramp_arena *arena, const tramp_arguments *arguments, size_t file_count, const tramp_plan *plan,
                        tramp_report *report)
{
    const char *program = tramp_shell_word(arena, arguments->program);
    const char *command = command_words(arena, arguments, file_count);
    const char *options = tramp_options_repeat(arena, arguments);
    for (size_t i = 0; i < report->case_count; i++) {
        if (report->cases[i].status == TRAMP_PASS)
            continue;
        const char *id = tramp_shell_word(arena, tramp_plan_case(plan, tramp_shard_case(report, i))->id);
        report->cases[i].replay =
            tramp_format(arena, "%s %s %s%s --seed %" PRIu64 " --trace", program, command, id, options, report->seed);
    }
}

tramp_exit tramp_judge_all(tramp_arena *arena, tramp_arguments *arguments, size_t file_count, tramp_error *error)
{
    tramp_options *options = &arguments->options;
    for (size_t i = file_count; i < arguments->operands.count; i++)
        tramp_strings_add(arena, &options->patterns, arguments->operands.items[i]);
    tramp_baseline *baseline =
        tramp_publish_prepare(arena, arguments, &(tramp_strings){arguments->operands.items, file_count}, error);
    const tramp_plan *plan = error->failed ? NULL : tramp_plan_open(arena, options, error);
    if (!plan)
        return TRAMP_EXIT_BAD_INPUT;
    tramp_report report = {
        .subject = options->subject ? options->subject_name : options->provider->name,
        .command = tramp_format(arena, "%s%s", command_words(arena, arguments, arguments->operands.count),
                                tramp_options_repeat(arena, arguments)),
        .versions = tramp_versions(arena, &(tramp_strings){&options->engine, 1}),
        .seed = options->seed,
        .rounds = options->rounds,
        .shard = arguments->shard[0],
        .shard_count = arguments->shard[1],
        .planned = tramp_plan_size(plan),
        .judged = *tramp_plan_judged(plan),
        .unmatched = *tramp_plan_unmatched(plan),
    };
    if (!judge_cases(arena, arguments, plan, &report, error) ||
        !tramp_publish_baseline(arena, arguments, baseline, &report, error))
        return TRAMP_EXIT_BAD_INPUT;
    add_replays(arena, arguments, file_count, plan, &report);
    return tramp_publish(arena, arguments, tramp_summarise(arena, &report), error);
}
