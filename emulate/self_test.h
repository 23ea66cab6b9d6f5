/* Finds out which registers really reach an engine's CPU and come back. */
#ifndef TRAMP_EMULATE_SELF_TEST_H
#define TRAMP_EMULATE_SELF_TEST_H

#include "emulate/engine.h"

/* Runs the ISA's probe on an engine with nothing mapped, and fills in `observable`. False if the probe cannot run. */
bool tramp_self_test(tramp_engine *engine, tramp_error *error);

#endif
