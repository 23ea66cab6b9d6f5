/* --save-fixture */
#ifndef TRAMP_CLI_FIXTURE_H
#define TRAMP_CLI_FIXTURE_H

#include "cli/command.h"

bool tramp_save_fixture(tramp_arena *arena, const tramp_arguments *arguments, tramp_error *error);

#endif
