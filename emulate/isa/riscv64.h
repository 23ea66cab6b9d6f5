/* Where RISC-V's registers lie in a state. */
#ifndef TRAMP_EMULATE_ISA_RISCV64_H
#define TRAMP_EMULATE_ISA_RISCV64_H

#include "emulate/isa.h"

enum {
    RISCV_X0 = 0,
    RISCV_RA,
    RISCV_SP,
    RISCV_PC = 32,
    RISCV_FRM,
    RISCV_FFLAGS,
    RISCV_F0,
    RISCV_WORDS = RISCV_F0 + 32
};

/* Major opcodes. */
enum {
    RISCV_LOAD = 0x03,
    RISCV_LOAD_FP = 0x07,
    RISCV_IMMEDIATE = 0x13,
    RISCV_IMMEDIATE_32 = 0x1b,
    RISCV_STORE = 0x23,
    RISCV_STORE_FP = 0x27,
    RISCV_OP = 0x33,
    RISCV_LUI = 0x37,
    RISCV_OP_32 = 0x3b,
    RISCV_BRANCH = 0x63,
    RISCV_JALR = 0x67,
    RISCV_JAL = 0x6f,
    RISCV_SYSTEM = 0x73
};

/* The instruction as 32 bits, which for a compressed one is what it stands for, or zero if it is reserved. */
uint32_t tramp_riscv64_word(const uint8_t *bytes);
tramp_instruction tramp_riscv64_decode(const tramp_isa *isa, const uint8_t *bytes, uint64_t address);
const char *tramp_riscv64_list(tramp_arena *arena, const uint8_t *bytes, uint64_t address);

extern const tramp_isa tramp_isa_riscv64;

#endif
