/* What takes one PowerPC instruction or several, by the size of an operand. `wide` means a 64-bit processor. */
#ifndef TRAMP_EMIT_PPC_SEQUENCES_H
#define TRAMP_EMIT_PPC_SEQUENCES_H

#include "emit/ppc/encode.h"

/* A load or store, in its two forms. */
typedef struct ppc_access {
    ppc_opcode displaced, indexed;
} ppc_access;

/* At most five instructions, or two. Any register will do, r0 too. */
void tramp_ppc_constant(tramp_buffer *code, bool wide, tramp_reg to, uint64_t value);

/* These two destroy r0 if the operand needs more than 16 bits. */
void tramp_ppc_add(tramp_buffer *code, bool wide, tramp_reg to, tramp_reg from, int64_t amount);
void tramp_ppc_access(tramp_buffer *code, bool wide, ppc_access op, tramp_reg rt, tramp_reg base, int64_t offset);

/* Loads a word. It needs no r0 for an offset within 2 GiB. */
void tramp_ppc_load_word(tramp_buffer *code, bool wide, tramp_reg to, tramp_reg base, int64_t offset);

void tramp_ppc_branch_if(tramp_buffer *code, enum ppc_branch_option option, enum ppc_condition_bit bit,
                         tramp_label *label);

#endif
