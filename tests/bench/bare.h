/* A case's code in a Unicorn of its own, with no checks, and guest code for mocks that only return their result. */
#ifndef TRAMP_TESTS_BENCH_BARE_H
#define TRAMP_TESTS_BENCH_BARE_H

#include "oracles/plan.h"

enum { BENCH_ROUNDS = 30000 };

void *bare_open(tramp_arena *arena, const tramp_plan *plan);
/* Runs BENCH_ROUNDS rounds. */
double bare_loop(void *context);
/* Gives a loop that has run the engine's quicker stores, which plain Unicorn 2.0 lacks. */
void bare_tune(void *context);

#endif
