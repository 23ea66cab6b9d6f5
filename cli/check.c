/* trampcheck check */
#include "cli/fixture.h"
#include "cli/judging.h"
#include "cli/options.h"
#include "corpus/files.h"

static tramp_exit check(tramp_arena *arena, tramp_arguments *arguments, tramp_error *error)
{
    tramp_strings targets = {0};
    if (!tramp_options_targets(arena, arguments, &targets, error))
        return TRAMP_EXIT_BAD_INPUT;
    tramp_file_options file = {
        .path = arguments->operands.items[0],
        .perf_map = arguments->perf_map,
        .symbols = arguments->symbol_file,
        .target = targets.count == 1 ? targets.items[0] : NULL,
        .has_base = tramp_option_given(arguments, "base"),
        .base = arguments->base,
    };
    tramp_subject *subject = TRAMP_NEW(arena, tramp_subject, 1);
    if (!tramp_subject_read(arena, &file, subject, error))
        return TRAMP_EXIT_BAD_INPUT;
    arguments->options.subject = subject;
    arguments->options.subject_name = file.path;
    tramp_exit status = tramp_judge_all(arena, arguments, 1, error);
    if (arguments->fixture && !error->failed && !tramp_save_fixture(arena, arguments, error))
        return TRAMP_EXIT_BAD_INPUT;
    return status;
}

const tramp_command tramp_check_command = {
    .name = "check",
    .operands = "FILE [PATTERN...]",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "check code that something else made",
    .options =
        TRAMP_CHOICE_OPTIONS "symbol bind base perf-map symbols save-fixture " TRAMP_RUN_OPTIONS TRAMP_REPORT_OPTIONS,
    .details = "FILE is a linked ELF file, a core, a stub dump, raw bytes (.bin) or hex text (.hex).\n"
               "Where stubs have names, the profile picks the contract and binds the helpers.\n"
               "A PATTERN takes the cases whose ids it matches, in whole or in part.",
    .examples = "check stub.elf --symbol resolve --oracle abi/resolver --bind helper=fixup\n"
                "check stub.hex --target aarch64 --oracle abi/function\n"
                "check core --perf-map perf-1234.map --symbols mono.debug --profile mono-6.8",
    .run = check,
};
