/* The program: finds the command, and reports what went wrong. */
#include "base/text.h"
#include "cli/options.h"
#include "cli/output.h"
#include "emulate/versions.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const tramp_command *const commands[] = {
    &tramp_run_command,    &tramp_check_command,  &tramp_emit_command,    &tramp_list_command,
    &tramp_mutate_command, &tramp_report_command, &tramp_profile_command, &tramp_doctor_command,
};

static void print_overview(FILE *out)
{
    fputs("trampcheck runs JIT trampolines for every target against a hostile mock runtime.\n\n"
          "Usage: trampcheck COMMAND [OPTION...]\n\n",
          out);
    for (size_t i = 0; i < TRAMP_COUNT(commands); i++)
        fprintf(out, "  %-9s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\n'trampcheck COMMAND --help' has options and examples, and 'trampcheck --version' the versions.\n\n"
          "Exit status: 0 all as expected, 1 a failure or an unexpected pass, 2 bad usage or input,\n"
          "3 no failure but something unchecked.\n",
          out);
}

static void print_help(tramp_arena *arena, const tramp_command *command)
{
    printf("Usage: trampcheck %s%s%s [OPTION...]\n\n%s\n\nOptions:\n", command->name, *command->operands ? " " : "",
           command->operands, command->details);
    tramp_options_print(arena, command);
    puts("\nExamples:");
    tramp_strings examples = tramp_strings_split(arena, command->examples, "\n");
    for (size_t i = 0; i < examples.count; i++)
        printf("  trampcheck %s\n", examples.items[i]);
}

static const tramp_command *find_command(tramp_arena *arena, const char *name, tramp_error *error)
{
    tramp_strings names = {0};
    for (size_t i = 0; i < TRAMP_COUNT(commands); i++) {
        if (strcmp(name, commands[i]->name) == 0)
            return commands[i];
        tramp_strings_add(arena, &names, commands[i]->name);
    }
    tramp_strings_add(arena, &names, "--help");
    tramp_strings_add(arena, &names, "--version");
    const char *suggestion = tramp_suggest(arena, name, &names);
    tramp_error_set(error, name, "there is no such command%s", *suggestion ? suggestion : "; see 'trampcheck --help'");
    return NULL;
}

static bool count_operands(const tramp_arguments *arguments, tramp_error *error)
{
    const tramp_command *command = arguments->command;
    if (arguments->operands.count < command->least_operands)
        return TRAMP_FAIL(error, command->name, "an argument is missing: trampcheck %s %s", command->name,
                          command->operands);
    if (arguments->operands.count > command->most_operands)
        return TRAMP_FAIL(error, arguments->operands.items[command->most_operands],
                          "'%s' takes no such argument; see 'trampcheck %s --help'", command->name, command->name);
    return true;
}

static tramp_exit dispatch(tramp_arena *arena, char **words, tramp_error *error)
{
    bool help = strcmp(words[1], "help") == 0 || strcmp(words[1], "--help") == 0 || strcmp(words[1], "-h") == 0;
    if (help && !words[2]) {
        print_overview(stdout);
        return TRAMP_EXIT_OK;
    }
    if (strcmp(words[1], "--version") == 0) {
        tramp_strings versions = tramp_versions(arena, &(tramp_strings){&(const char *){NULL}, 1});
        puts(tramp_strings_join(arena, &versions, "\n"));
        return TRAMP_EXIT_OK;
    }
    tramp_arguments arguments = {.program = words[0], .command = find_command(arena, words[1 + help], error)};
    if (!arguments.command || !tramp_options_parse(arena, words + 2 + help, &arguments, error))
        return TRAMP_EXIT_BAD_INPUT;
    if (help || arguments.help) {
        print_help(arena, arguments.command);
        return TRAMP_EXIT_OK;
    }
    return count_operands(&arguments, error) ? arguments.command->run(arena, &arguments, error) : TRAMP_EXIT_BAD_INPUT;
}

static void print_error(tramp_arena *arena, const tramp_error *error)
{
    tramp_guard guard = tramp_guard_begin(arena, stderr);
    fputs("trampcheck: ", stderr);
    tramp_error_write(stderr, error);
    tramp_guard_end(guard);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return TRAMP_EXIT_BAD_INPUT;
    }
    /* A write past the file size limit is then an error like any other. */
    signal(SIGXFSZ, SIG_IGN);
    setvbuf(stderr, NULL, _IOLBF, 0);

    /* It is never cleared, since ending the process does that sooner. */
    static tramp_arena arena;
    static jmp_buf out_of_memory;
    static tramp_error error;
    if (setjmp(out_of_memory)) {
        fputs("trampcheck: out of memory\n", stderr);
        _Exit(TRAMP_EXIT_BAD_INPUT);
    }
    tramp_on_exhaustion(&out_of_memory);

    tramp_exit status = dispatch(&arena, argv, &error);
    tramp_stream_finish(stdout, "standard output", &error);
    if (error.failed)
        print_error(&arena, &error);
    return (int)(error.failed ? TRAMP_EXIT_BAD_INPUT : status);
}
