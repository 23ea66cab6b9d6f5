/* The one error type: what went wrong, and where. */
#ifndef TRAMP_BASE_ERROR_H
#define TRAMP_BASE_ERROR_H

#include "base/arena.h"

#include <stdio.h>

/* A zeroed error is no error. The first failure stays, so a caller can go on and look once, at the end. */
typedef struct tramp_error {
    bool failed;
    char where[1024]; /* a file with a line or a JSON path, or an option; may be empty */
    char message[2048];
} tramp_error;

void tramp_error_set(tramp_error *error, const char *where, const char *format, ...) TRAMP_PRINTF(3, 4);

/* Records a failure and is false, for `return TRAMP_FAIL(...)`. `where` may be null. */
#define TRAMP_FAIL(error, where, ...) (tramp_error_set(error, where, __VA_ARGS__), false)

/* "WHERE: MESSAGE" and a newline. A message may have several lines, such as a command to run. */
void tramp_error_write(FILE *out, const tramp_error *error);

/* "; did you mean 'NAME'?" for the known name that is nearest to `word`, or "" if none is near. */
const char *tramp_suggest(tramp_arena *arena, const char *word, const tramp_strings *known);

#endif
