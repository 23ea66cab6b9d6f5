/* Where x86-64's registers lie in a state. */
#ifndef TRAMP_EMULATE_ISA_X86_64_H
#define TRAMP_EMULATE_ISA_X86_64_H

#include "emulate/isa.h"

enum {
    X86_RAX = 0, /* the sixteen general registers, in the order of their encoding */
    X86_RSP = 4,
    X86_RIP = 16,
    X86_FLAGS,
    X86_DF,
    X86_MXCSR,
    X86_X87_CONTROL,
    X86_X87_STACK,
    X86_FS_BASE,
    X86_YMM0,
    X86_WORDS = X86_YMM0 + 16 * 4
};

enum { X86_ARITHMETIC_FLAGS = 0x8d5, X86_MXCSR_FLAGS = 0x3f };

enum { X86_BASELINE, X86_V2, X86_V3, X86_V4 };

/* Whether it is a legacy or REX prefix. */
bool tramp_x86_64_is_prefix(uint8_t byte);
tramp_instruction tramp_x86_64_decode(const tramp_isa *isa, const uint8_t *bytes, uint64_t address);

extern const tramp_isa tramp_isa_x86_64;
extern const struct tramp_probe tramp_x86_64_probe, tramp_x86_64_avx_probe;

#endif
