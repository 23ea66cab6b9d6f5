/* How tightly a contract holds its stubs: what its cases run, and which changes to the code they let through. */
#ifndef TRAMP_ORACLES_MUTATION_H
#define TRAMP_ORACLES_MUTATION_H

#include "oracles/plan.h"

#include <cJSON.h>

/* The cases of one target and contract, under all profiles. */
typedef struct tramp_cell {
    size_t *cases;
    size_t count;
} tramp_cell;

enum { TRAMP_REMEMBERED_MUTANTS = 1 << 18 };

/* It outlives a worker, so that a cell whose mutant crashes the engine can go on after that one. It starts zeroed. */
typedef struct tramp_mutant_log {
    size_t begun;
    uint8_t statuses[TRAMP_REMEMBERED_MUTANTS];
} tramp_mutant_log;

tramp_cell *tramp_plan_cells(tramp_arena *arena, const tramp_plan *plan, size_t *count);

/* One entry of the report that docs/mutation.md describes. It lives as long as the arena. Null on bad input. */
cJSON *tramp_mutate_cell(tramp_judge *judge, const tramp_cell *cell, tramp_mutant_log *log, tramp_arena *arena,
                         tramp_error *error);

#endif
