/* Seeded signatures. Case ids name them, so what a seed and an index give must never change. */
#ifndef TRAMP_ORACLES_PASSING_GENERATE_H
#define TRAMP_ORACLES_PASSING_GENERATE_H

#include "base/arena.h"

#include <stdint.h>

typedef struct tramp_generated {
    const char *name; /* its family and a number, such as "floats-7" */
    const char *text;
} tramp_generated;

tramp_generated tramp_generate_signature(tramp_arena *arena, uint64_t seed, unsigned index);

#endif
