/* Reading the command line, and writing it back. */
#ifndef TRAMP_CLI_OPTIONS_H
#define TRAMP_CLI_OPTIONS_H

#include "cli/command.h"

/* `words` follow the command's name and end with a null. `arguments` has its program and command already. */
bool tramp_options_parse(tramp_arena *arena, char **words, tramp_arguments *arguments, tramp_error *error);

bool tramp_option_given(const tramp_arguments *arguments, const char *name);

/* The targets that --target chose, or all, by their proper names and in the usual order. */
bool tramp_options_targets(tramp_arena *arena, const tramp_arguments *arguments, tramp_strings *targets,
                           tramp_error *error);

/* The files that the options name: those that are read, and those that are written. */
void tramp_option_files(tramp_arena *arena, const tramp_arguments *arguments, tramp_strings *read,
                        tramp_strings *written);

/* The given options that bear on a verdict, other than --seed and --trace, quoted and each after a space. */
const char *tramp_options_repeat(tramp_arena *arena, const tramp_arguments *arguments);

void tramp_options_print(tramp_arena *arena, const tramp_command *command);

#endif
