/* What takes one A64 instruction or several, by the size of an operand. Each picks the shortest form. */
#ifndef TRAMP_EMIT_AARCH64_SEQUENCES_H
#define TRAMP_EMIT_AARCH64_SEQUENCES_H

#include "emit/aarch64/encode.h"

enum { LONGEST_CONSTANT = 16 };

void tramp_aarch64_constant(tramp_buffer *code, tramp_reg to, uint64_t value);
/* Like a constant, but it may be found relative to the pc. */
void tramp_aarch64_address(tramp_buffer *code, tramp_reg to, tramp_addr address);
/* The word at an address within 4 GiB of the pc. */
void tramp_aarch64_load_relative(tramp_buffer *code, tramp_reg to, tramp_addr address);

/* These two destroy x17 if the operand is wide. */
void tramp_aarch64_add(tramp_buffer *code, tramp_reg to, tramp_reg from, int64_t amount);
void tramp_aarch64_access(tramp_buffer *code, a64_opcode op, tramp_reg rt, tramp_reg base, int64_t offset);

/* Fix-ups for labels: of b.cond, cbz and cbnz, and of tbz and tbnz. */
tramp_fixup tramp_aarch64_fix_conditional, tramp_aarch64_fix_test;

#endif
