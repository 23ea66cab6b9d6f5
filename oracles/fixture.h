/* The little of a subject that a check needs. */
#ifndef TRAMP_ORACLES_FIXTURE_H
#define TRAMP_ORACLES_FIXTURE_H

#include "oracles/plan.h"

/*
 * Cuts the options' subject down to what its cases need, and writes their contracts, settings and bindings into its
 * stubs. It runs the cases, in this process, and fails unless the fixture gives the same ids and verdicts.
 */
bool tramp_fixture_make(tramp_arena *arena, const tramp_options *options, tramp_subject *fixture, tramp_error *error);

#endif
