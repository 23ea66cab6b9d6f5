/* A command, and the arguments that it gets. */
#ifndef TRAMP_CLI_COMMAND_H
#define TRAMP_CLI_COMMAND_H

#include "oracles/plan.h"

typedef enum tramp_exit { TRAMP_EXIT_OK, TRAMP_EXIT_FAILED, TRAMP_EXIT_BAD_INPUT, TRAMP_EXIT_UNCHECKED } tramp_exit;

typedef struct tramp_command tramp_command;

/* The command line. An option that was not given is null, empty or zero, unless it has a default. */
typedef struct tramp_arguments {
    const char *program;
    const tramp_command *command;
    tramp_strings operands;
    struct tramp_given *given; /* private to options.c */
    size_t given_count;

    tramp_options options;
    const char *plugin;
    uint64_t base;
    const char *perf_map, *symbol_file, *fixture;
    uint64_t jobs, timeout;
    size_t shard[2]; /* I and N */
    const char *json, *junit, *tap, *markdown, *html, *output;
    const char *baseline, *new_baseline, *reason, *compare;
    bool pin, verbose, help;
} tramp_arguments;

struct tramp_command {
    const char *name;
    const char *operands; /* for the usage line */
    size_t least_operands, most_operands;
    const char *summary;
    const char *options;  /* the names of those that it takes, with spaces between them */
    const char *details;  /* for its --help */
    const char *examples; /* one on each line, without the program's name */
    /* Whatever it gives, an error makes the status 2. */
    tramp_exit (*run)(tramp_arena *arena, tramp_arguments *arguments, tramp_error *error);
};

#define TRAMP_CHOICE_OPTIONS "target oracle profile set "
#define TRAMP_RUN_OPTIONS "require seed rounds engine trace jobs shard timeout "
#define TRAMP_REPORT_OPTIONS "json junit tap markdown html baseline update-baseline reason pin verbose "

extern const tramp_command tramp_run_command, tramp_check_command, tramp_emit_command, tramp_list_command,
    tramp_mutate_command, tramp_report_command, tramp_profile_command, tramp_doctor_command;

#endif
