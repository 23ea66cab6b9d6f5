/* Where the code comes from, for the commands that sweep. */
#ifndef TRAMP_CLI_PROVIDER_H
#define TRAMP_CLI_PROVIDER_H

#include "cli/command.h"

/* Sets the options' provider to the --plugin, or else to the built-in emitters. */
bool tramp_choose_provider(tramp_arena *arena, tramp_arguments *arguments, tramp_error *error);

#endif
