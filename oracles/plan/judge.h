/* What mutation and fixtures need of a judge, beyond a verdict. */
#ifndef TRAMP_ORACLES_PLAN_JUDGE_H
#define TRAMP_ORACLES_PLAN_JUDGE_H

#include "oracles/plan/stage.h"

/* As tramp_judge_case. Null on bad input. */
const tramp_stage *tramp_judge_fully(tramp_judge *judge, size_t index, tramp_arena *arena, tramp_result *result,
                                     tramp_error *error);
/* As tramp_judge_case, but it stops at the first finding and explains none. `mutation` may be null. Null on bad input.
 */
const tramp_stage *tramp_judge_briefly(tramp_judge *judge, size_t index, const tramp_mutation *mutation,
                                       tramp_arena *arena, tramp_result *result, tramp_error *error);

/* The least that each case runs. */
uint64_t tramp_rounds_on(const tramp_stage *stage, const tramp_engine *engine);

/* The stub's instructions, without the data between them. */
tramp_range *tramp_stage_instructions(const tramp_stage *stage, size_t *count);

#endif
