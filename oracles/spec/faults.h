/* The parts of a step that deal with faults and with what is no place: the step `set`, a fault's address, demands. */
#ifndef TRAMP_ORACLES_SPEC_FAULTS_H
#define TRAMP_ORACLES_SPEC_FAULTS_H

#include "oracles/spec/script.h"

void tramp_set_step_compile(tramp_scope *scope, const cJSON *node, tramp_step *step);
void tramp_fault_compile(tramp_scope *scope, const cJSON *exit, tramp_step *step);
/* `demands` may be null. */
void tramp_demands_compile(tramp_scope *scope, const cJSON *demands, tramp_step *step);
/* Refuses the script's last step, a `resume`, unless the registers are still those of a fault. */
void tramp_require_fault(const tramp_scope *scope, const tramp_script *script, const cJSON *at);

#endif
