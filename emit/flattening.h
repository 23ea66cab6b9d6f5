/* The classifier of RISC-V's and LoongArch's LP64D. It takes its registers from the target's `scalar_arguments`. */
#ifndef TRAMP_EMIT_FLATTENING_H
#define TRAMP_EMIT_FLATTENING_H

#include "emit/passing.h"

void tramp_flattening_place_result(tramp_call_plan *plan, const tramp_value *value);
void tramp_flattening_place_argument(tramp_call_plan *plan, const tramp_value *value);

#endif
