/*
 * One worker process. Orders and "finished" go over a socket. Answers go into a file in memory, where they outlast a
 * crash, never block the worker, and wake the parent only once for a whole run of tasks.
 */
#ifndef TRAMP_CLI_WORKER_H
#define TRAMP_CLI_WORKER_H

#include "cli/pool.h"

#include <signal.h>
#include <sys/types.h>

typedef struct tramp_task_run {
    size_t next, end;
} tramp_task_run;

/* Stands before each answer. */
typedef struct tramp_answer_header {
    size_t size;
    size_t failed; /* then what follows is a tramp_error */
} tramp_answer_header;

enum { TRAMP_PRINTED_SIZE = 256 };

typedef struct tramp_worker {
    pid_t process; /* zero if there is none */
    int socket;
    int answers;
    char *printed; /* shared memory: the start of what a library has printed during the task at hand */
} tramp_worker;

/* The worker starts with `signals` as its signal mask. */
bool tramp_worker_start(tramp_worker *worker, const tramp_tasks *tasks, const sigset_t *signals, tramp_error *error);
/* Kills it if it still runs, and gives its status as from wait. Its answers can be read until it is closed. */
int tramp_worker_stop(const tramp_worker *worker);
/* The first line that a stopped worker printed during its last task, or null. */
const char *tramp_worker_last_words(const tramp_worker *worker, tramp_arena *arena);
void tramp_worker_close(tramp_worker *worker);

#endif
