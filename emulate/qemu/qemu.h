/* The engine that drives qemu-user, as the table of engines sees it. */
#ifndef TRAMP_EMULATE_QEMU_QEMU_H
#define TRAMP_EMULATE_QEMU_QEMU_H

#include "emulate/engine.h"

bool tramp_qemu_has(const tramp_isa *isa);
tramp_engine *tramp_qemu_open(const tramp_isa *isa, tramp_engine_mode mode, tramp_error *error);
const char *tramp_qemu_version(tramp_arena *arena);

#endif
