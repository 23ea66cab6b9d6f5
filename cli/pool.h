/* Numbered tasks, done in worker processes so that one that crashes or hangs costs only itself. */
#ifndef TRAMP_CLI_POOL_H
#define TRAMP_CLI_POOL_H

#include "base/error.h"

#include <stdint.h>
#include <stdio.h>

typedef struct tramp_tasks {
    size_t count;
    size_t jobs;          /* the most workers; zero for one on each usable CPU */
    uint64_t patience_ms; /* how long one task may take */
    void *context;

    /*
     * In a worker, which has its own copy of `context` and gets runs of neighbouring tasks. It writes its answer to
     * `out`. `scratch` is cleared after each task. False ends the whole job, with the error of the first such task.
     */
    bool (*work)(void *context, size_t index, tramp_arena *scratch, FILE *out, tramp_error *error);

    /* In the caller's process: one of these two for each task, in any order. What they are given does not last. */
    void (*answer)(void *context, size_t index, const char *text, size_t size);
    void (*lost)(void *context, size_t index, const char *reason);

    /* Called a few times a second, unless it is null, and at the end with `done` equal to the count. */
    void (*progress)(size_t done, size_t count);
} tramp_tasks;

/* No worker outlives this call, or the process. */
bool tramp_pool_run(const tramp_tasks *tasks, tramp_error *error);

#endif
