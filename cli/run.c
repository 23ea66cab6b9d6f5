/* trampcheck run */
#include "cli/judging.h"
#include "cli/provider.h"

static tramp_exit run(tramp_arena *arena, tramp_arguments *arguments, tramp_error *error)
{
    if (!tramp_choose_provider(arena, arguments, error))
        return TRAMP_EXIT_BAD_INPUT;
    /* Our own stubs have no excuse for coming without a rule's input. */
    if (!arguments->plugin)
        tramp_strings_add(arena, &arguments->options.required, TRAMP_ALL_RULES);
    return tramp_judge_all(arena, arguments, 0, error);
}

const tramp_command tramp_run_command = {
    .name = "run",
    .operands = "[PATTERN...]",
    .most_operands = SIZE_MAX,
    .summary = "check the built-in emitters, or a plug-in, against the oracles",
    .options = TRAMP_CHOICE_OPTIONS "plugin " TRAMP_RUN_OPTIONS TRAMP_REPORT_OPTIONS,
    .details = "Emits each stub for every target, profile and point of its sweeps, runs it and judges it.\n"
               "A PATTERN takes the cases whose ids it matches, in whole or in part; 'list cases' shows the ids.",
    .examples = "run\n"
                "run mono/unbox --target s390x,ppc64le --profile mono-6.8\n"
                "run --plugin ./emitter.so --profile mono-6.8\n"
                "run --shard 1/4 --json shard-1.json --junit results.xml",
    .run = run,
};
