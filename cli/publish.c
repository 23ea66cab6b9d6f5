/* Baselines, report files and the console. */
#include "cli/publish.h"

#include "cli/output.h"
#include "reports/formats.h"

#include <sys/stat.h>

static bool holds_something(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_size > 0;
}

tramp_baseline *tramp_publish_prepare(tramp_arena *arena, const tramp_arguments *arguments, const tramp_strings *inputs,
                                      tramp_error *error)
{
    const char *updated = arguments->new_baseline;
    if (updated && arguments->baseline)
        tramp_error_set(error, "--update-baseline", "it reads its own file, so leave out --baseline");
    if (!updated && (arguments->pin || arguments->reason))
        tramp_error_set(error, arguments->pin ? "--pin" : "--reason", "this option needs --update-baseline");
    if (error->failed || !tramp_outputs_check(arena, arguments, inputs, error) || (!updated && !arguments->baseline))
        return NULL;
    return tramp_baseline_read(arena, updated && holds_something(updated) ? updated : arguments->baseline, error);
}

bool tramp_publish_baseline(tramp_arena *arena, const tramp_arguments *arguments, tramp_baseline *baseline,
                            tramp_report *report, tramp_error *error)
{
    tramp_output output;
    if (arguments->new_baseline && tramp_output_open(arena, arguments->new_baseline, &output, error)) {
        tramp_baseline_update(baseline, report, arguments->reason, arguments->pin);
        tramp_baseline_write(output.stream, baseline);
        tramp_output_close(&output, error);
    }
    if (baseline)
        tramp_baseline_apply(baseline, report);
    return !error->failed;
}

static void write_files(tramp_arena *arena, const tramp_arguments *arguments, const tramp_summary *summary,
                        tramp_error *error)
{
    const struct {
        const char *path;
        tramp_writer *write;
    } reports[] = {
        {arguments->json, tramp_write_json}, {arguments->junit, tramp_write_junit},
        {arguments->tap, tramp_write_tap},   {arguments->markdown, tramp_write_markdown},
        {arguments->html, tramp_write_html},
    };
    for (size_t i = 0; i < TRAMP_COUNT(reports); i++) {
        tramp_output output;
        if (!reports[i].path || !tramp_output_open(arena, reports[i].path, &output, error))
            continue;
        tramp_arena scratch = {0};
        reports[i].write(output.stream, &scratch, summary);
        tramp_output_close(&output, error);
        tramp_arena_clear(&scratch);
    }
}

tramp_exit tramp_publish(tramp_arena *arena, const tramp_arguments *arguments, const tramp_summary *summary,
                         tramp_error *error)
{
    /* Files first, so that they are there even if the console is a pipe that closes early. */
    write_files(arena, arguments, summary, error);
    FILE *console = tramp_console(arena, arguments);
    if (tramp_in_github_actions())
        tramp_write_annotations(console, arena, summary);
    tramp_guard guard = tramp_guard_begin(arena, console);
    tramp_write_console(console, arena, summary,
                        (tramp_console_style){tramp_wants_colour(console), arguments->verbose});
    tramp_guard_end(guard);
    static const tramp_exit statuses[] = {[TRAMP_PASSED_ALL] = TRAMP_EXIT_OK,
                                          [TRAMP_FAILED_SOME] = TRAMP_EXIT_FAILED,
                                          [TRAMP_INCOMPLETE] = TRAMP_EXIT_UNCHECKED};
    return statuses[tramp_tally_verdict(&summary->total)];
}
