/* One case, made ready to run: its code, its mock runtime and its compiled steps. */
#ifndef TRAMP_ORACLES_PLAN_STAGE_H
#define TRAMP_ORACLES_PLAN_STAGE_H

#include "corpus/mutate.h"
#include "oracles/plan/cases.h"
#include "oracles/run/round.h"

typedef struct tramp_stage {
    const tramp_plan *plan;
    const tramp_planned *planned;
    const tramp_mutation *mutation; /* may be null */
    tramp_context context;
    tramp_scope scope;
    tramp_outcome outcome;
    const char *missing;  /* with TRAMP_MISSING: what the provider has yet to write */
    const char *absent;   /* why the provider gave no code; then nothing below is set */
    tramp_setting *found; /* bindings that runs of the code have shown */
    size_t found_count;
    tramp_subject subject;
    tramp_world world;
    tramp_mock mock;
    tramp_script script;
    tramp_round round;
} tramp_stage;

/* Null on bad input. The stage lives in `arena`. */
tramp_stage *tramp_stage_open(tramp_arena *arena, const tramp_plan *plan, size_t index, const tramp_mutation *mutation,
                              tramp_decoder *decoder, const tramp_noise *noise, tramp_error *error);
/* The same case afresh, ready for the same engines. `found` is one more binding, or null. */
tramp_stage *tramp_stage_again(const tramp_stage *stage, const tramp_setting *found, tramp_error *error);
/* For a look at a case that will not run. A provider that gives no code is an error. */
tramp_stage *tramp_stage_preview(tramp_arena *arena, const tramp_plan *plan, size_t index, tramp_error *error);

#endif
