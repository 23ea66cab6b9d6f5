/* Where AArch64's registers lie in a state. */
#ifndef TRAMP_EMULATE_ISA_AARCH64_H
#define TRAMP_EMULATE_ISA_AARCH64_H

#include "emulate/isa.h"

enum {
    AARCH64_X0 = 0,
    AARCH64_SP = 31,
    AARCH64_PC,
    AARCH64_NZCV,
    AARCH64_FPCR,
    AARCH64_FPSR,
    AARCH64_TPIDR,
    AARCH64_Q0,
    AARCH64_WORDS = AARCH64_Q0 + 32 * 2
};

enum { AARCH64_FPSR_FLAGS = 0x0800009f };

/* Whether it lies among the SIMD operations on one half-precision operand, but is none of them. */
bool tramp_aarch64_is_unallocated_half(uint32_t word);
tramp_instruction tramp_aarch64_decode(const tramp_isa *isa, const uint8_t *bytes, uint64_t address);

extern const tramp_isa tramp_isa_aarch64;
extern const struct tramp_probe tramp_aarch64_probe;

#endif
