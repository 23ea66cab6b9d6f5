/* Where LoongArch's registers lie in a state. It has no room for the vector extensions. */
#ifndef TRAMP_EMULATE_ISA_LOONGARCH64_H
#define TRAMP_EMULATE_ISA_LOONGARCH64_H

#include "emulate/isa.h"

enum {
    LOONGARCH_R0 = 0,
    LOONGARCH_SP = 3,
    LOONGARCH_PC = 32,
    LOONGARCH_FCSR_CONTROL,
    LOONGARCH_FCSR_FLAGS,
    LOONGARCH_FCC0,
    LOONGARCH_F0 = LOONGARCH_FCC0 + 8,
    LOONGARCH_WORDS = LOONGARCH_F0 + 32
};

/* Parts of fcsr0: the enables and the rounding mode; the flags and the cause. */
enum { LOONGARCH_FCSR_MODES = 0x31f, LOONGARCH_FCSR_STATUS = 0x1f1f0000 };

tramp_instruction tramp_loongarch64_decode(const tramp_isa *isa, const uint8_t *bytes, uint64_t address);
const char *tramp_loongarch64_list(tramp_arena *arena, const uint8_t *bytes, uint64_t address);

extern const tramp_isa tramp_isa_loongarch64;

#endif
