/* Fills delay slots: the instruction before a transfer is taken back, and written again after it. */
#ifndef TRAMP_EMIT_SPARC_DELAY_H
#define TRAMP_EMIT_SPARC_DELAY_H

#include "emit/backend.h"

#define SPARC_SET(reg) (UINT32_C(1) << (reg) % 32)

typedef struct sparc_slot {
    bool filled;
    uint32_t instruction;
    const char *file; /* of its mark */
    unsigned line;
} sparc_slot;

/* Takes the last instruction, unless it must stay or names one of the registers that the transfer `uses`. */
sparc_slot tramp_sparc_take_slot(tramp_emitter *e, uint32_t uses);
/* Writes what was taken, or a nop. */
void tramp_sparc_put_slot(tramp_emitter *e, const sparc_slot *slot);
/* If the last instruction only copies a register to `reg`, takes it back and gives its source. Otherwise gives `reg`.
 */
tramp_reg tramp_sparc_take_move(tramp_emitter *e, tramp_reg reg);

#endif
