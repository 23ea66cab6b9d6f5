/* Where z/Architecture's registers lie in a state. */
#ifndef TRAMP_EMULATE_ISA_S390X_H
#define TRAMP_EMULATE_ISA_S390X_H

#include "emulate/isa.h"

enum {
    S390X_R0 = 0,
    S390X_SP = 15,
    S390X_PC,
    S390X_CC,
    S390X_PROGRAM_MASK,
    S390X_FPC_CONTROL,
    S390X_FPC_FLAGS,
    S390X_A0,
    S390X_V0 = S390X_A0 + 16,
    S390X_WORDS = S390X_V0 + 32 * 2
};

/* The FPC's middle bytes: the IEEE flags, and the data-exception code that a trap leaves. */
enum { S390X_FPC_IEEE_FLAGS = 0x00f80000, S390X_FPC_STATUS = 0x00ffff00 };

tramp_instruction tramp_s390x_decode(const tramp_isa *isa, const uint8_t *bytes, uint64_t address);
/* The character that s390x_opcodes.c has for an instruction. */
char tramp_s390x_opcode_class(const uint8_t *bytes);

extern const tramp_isa tramp_isa_s390x;
extern const struct tramp_probe tramp_s390x_probe;

#endif
