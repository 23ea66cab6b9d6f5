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

typedef struct tramp_worker {
    pid_t process; /* zero if there is none */
    int socket;
    int answers;
} tramp_worker;

/* The worker starts with `signals` as its signal mask. */
bool tramp_worker_start(tramp_worker *worker, const tramp_tasks *tasks, const sigset_t *signals, tramp_error *error);
/* Kills it if it still runs, and gives its status as from wait. Its answers can be read until it is closed. */
int tramp_worker_stop(const tramp_worker *worker);
void tramp_worker_close(tramp_worker *worker);

#endif
