/* Binding the roles whose places only a run of the code shows. */
#ifndef TRAMP_ORACLES_PLAN_DISCOVER_H
#define TRAMP_ORACLES_PLAN_DISCOVER_H

#include "oracles/plan/stage.h"

/*
 * Takes a stage that is ready to run and has no rules yet. Gives it, or a new one in which the roles that go by order
 * and the calls that leave the file are bound. If the engine broke, the stage's round says so. Null if a role that the
 * case needs is still unbound; the error then has the --bind to add.
 */
tramp_stage *tramp_discover(tramp_stage *stage, tramp_machine *machine, tramp_error *error);

#endif
