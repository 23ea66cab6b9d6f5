/* The engine that is built on Unicorn, as the table of engines sees it. */
#ifndef TRAMP_EMULATE_UNICORN_UNICORN_H
#define TRAMP_EMULATE_UNICORN_UNICORN_H

#include "emulate/engine.h"

bool tramp_unicorn_has(const tramp_isa *isa);
tramp_engine *tramp_unicorn_open(const tramp_isa *isa, tramp_engine_mode mode, tramp_error *error);
const char *tramp_unicorn_version(tramp_arena *arena);

#endif
