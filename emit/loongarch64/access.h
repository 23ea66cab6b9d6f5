/* What the LoongArch back end shares with its argument passing. */
#ifndef TRAMP_EMIT_LOONGARCH64_ACCESS_H
#define TRAMP_EMIT_LOONGARCH64_ACCESS_H

#include "emit/backend.h"
#include "emit/loongarch64/encode.h"

/* A load or store at any offset. A wide one destroys t7. */
void tramp_loongarch64_access(tramp_emitter *e, enum la_opcode op, tramp_reg reg, tramp_reg base, int64_t offset);

#endif
