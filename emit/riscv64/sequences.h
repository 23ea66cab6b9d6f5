/* What takes one RISC-V instruction or several, by the size of an operand. */
#ifndef TRAMP_EMIT_RISCV64_SEQUENCES_H
#define TRAMP_EMIT_RISCV64_SEQUENCES_H

#include "emit/riscv64/encode.h"

enum { LONGEST_CONSTANT = 32 };

/* A value is the sum of these two: a signed 12-bit immediate, and a multiple of 4096. */
static inline int64_t lower_part(int64_t value)
{
    return (int64_t)(low_bits((uint64_t)value, IMMEDIATE_BITS) ^ 0x800) - 0x800;
}

static inline int64_t upper_part(int64_t value)
{
    return (int64_t)((uint64_t)value - (uint64_t)lower_part(value));
}

void tramp_riscv64_constant(tramp_buffer *code, tramp_reg to, int64_t value);
/* The word at an address within 2 GiB of the pc. Always two instructions. */
void tramp_riscv64_load_relative(tramp_buffer *code, tramp_reg to, tramp_addr address);
/* Jumps anywhere, and sets `link`. Destroys t1 if the address is far. */
void tramp_riscv64_transfer(tramp_buffer *code, tramp_reg link, tramp_addr address);

/* These destroy t3 if the operand is wide. In a FLOAT register, 4 bytes are a single; in another they are signed. */
void tramp_riscv64_add(tramp_buffer *code, tramp_reg to, tramp_reg from, int64_t amount);
void tramp_riscv64_load(tramp_buffer *code, tramp_reg to, unsigned size, tramp_reg base, int64_t offset);
void tramp_riscv64_store(tramp_buffer *code, tramp_reg from, unsigned size, tramp_reg base, int64_t offset);

#endif
