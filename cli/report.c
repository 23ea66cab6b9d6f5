/* trampcheck report */
#include "cli/publish.h"

/* Only what got worse counts, so that a run with old failures can gate a change. */
static tramp_exit comparison_status(const tramp_comparison *comparison)
{
    if (comparison->changes[TRAMP_NEWLY_FAILING].count)
        return TRAMP_EXIT_FAILED;
    return comparison->changes[TRAMP_NEWLY_UNCHECKED].count ? TRAMP_EXIT_UNCHECKED : TRAMP_EXIT_OK;
}

static tramp_exit report(tramp_arena *arena, tramp_arguments *arguments, tramp_error *error)
{
    tramp_baseline *baseline = tramp_publish_prepare(arena, arguments, &arguments->operands, error);
    tramp_report merged;
    tramp_report earlier;
    if (error->failed || !tramp_report_merge(arena, &arguments->operands, &merged, error) ||
        (arguments->compare && !tramp_report_merge(arena, &(tramp_strings){&arguments->compare, 1}, &earlier, error)) ||
        !tramp_publish_baseline(arena, arguments, baseline, &merged, error))
        return TRAMP_EXIT_BAD_INPUT;
    tramp_summary *summary = tramp_summarise(arena, &merged);
    if (arguments->compare)
        summary->comparison = tramp_report_compare(arena, &earlier, &merged);
    tramp_exit status = tramp_publish(arena, arguments, summary, error);
    return summary->comparison ? comparison_status(summary->comparison) : status;
}

const tramp_command tramp_report_command = {
    .name = "report",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "merge, compare and render saved results",
    .options = TRAMP_REPORT_OPTIONS "compare",
    .details = "Each FILE is from --json. Several are merged: all the shards of one run, or runs of different cases.\n"
               "The exit status is that of the run. With --compare, only what is newly failing or unchecked counts.",
    .examples = "report shard-*.json --json all.json --html report.html\n"
                "report new.json --compare old.json --markdown -\n"
                "report all.json --update-baseline baseline.json --reason 'the stub saves only d0-d7'",
    .run = report,
};
