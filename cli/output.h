/* Files that are written whole or not at all, and what the console can take. */
#ifndef TRAMP_CLI_OUTPUT_H
#define TRAMP_CLI_OUTPUT_H

#include "cli/command.h"

#include <signal.h>
#include <stdio.h>

typedef struct tramp_output {
    FILE *stream;
    const char *path;
    const char *draft, *destination; /* null for what is written in place: standard output, a device or a pipe */
    sigset_t signals;
} tramp_output;

/* "-" is standard output. */
bool tramp_output_open(tramp_arena *arena, const char *path, tramp_output *output, tramp_error *error);
/* Puts the file in its place. On failure, what was there stays. */
bool tramp_output_close(tramp_output *output, tramp_error *error);

/*
 * Before any work is done: refuses an output that cannot be written, is named twice or would replace an input. `inputs`
 * are those beyond the options'.
 */
bool tramp_outputs_check(tramp_arena *arena, const tramp_arguments *arguments, const tramp_strings *inputs,
                         tramp_error *error);

/* Flushes a stream, and fails if any write to it has. */
bool tramp_stream_finish(FILE *stream, const char *name, tramp_error *error);

/* Standard output, or standard error if a report goes to the former. */
FILE *tramp_console(tramp_arena *arena, const tramp_arguments *arguments);
bool tramp_is_terminal(FILE *stream);
bool tramp_wants_colour(FILE *stream);
bool tramp_in_github_actions(void);

/* GitHub Actions obeys commands that it finds in a log. Between these two it does not, so users' text stays text. */
typedef struct tramp_guard {
    FILE *stream;
    const char *token;
} tramp_guard;

tramp_guard tramp_guard_begin(tramp_arena *arena, FILE *stream);
void tramp_guard_end(tramp_guard guard);

#endif
