/* What `run` and `check` share: from chosen code to reports and an exit status. */
#ifndef TRAMP_CLI_JUDGING_H
#define TRAMP_CLI_JUDGING_H

#include "cli/command.h"

/* `arguments->options` has its provider or subject. The first `file_count` operands are files, the others patterns. */
tramp_exit tramp_judge_all(tramp_arena *arena, tramp_arguments *arguments, size_t file_count, tramp_error *error);

#endif
