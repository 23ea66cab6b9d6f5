/* Where SPARC's registers lie in a state. It holds the current window only. */
#ifndef TRAMP_EMULATE_ISA_SPARC_H
#define TRAMP_EMULATE_ISA_SPARC_H

#include "emulate/isa.h"

enum {
    SPARC_G0 = 0,
    SPARC_O0 = 8,
    SPARC_SP = 14,
    SPARC_L0 = 16,
    SPARC_I0 = 24,
    SPARC_FP = 30,
    SPARC_PC = 32,
    SPARC_Y,
    SPARC_CCR,
    SPARC_FSR_CONTROL,
    SPARC_FSR_FLAGS,
    SPARC_D0,
    SPARC32_WORDS = SPARC_D0 + 16,
    SPARC64_WORDS = SPARC_D0 + 32
};

/* Parts of the FSR: RD, TEM and NS; fcc0, aexc and cexc; and V9's fcc1 to fcc3. */
#define SPARC_FSR_MODES UINT64_C(0xcfc00000)
#define SPARC32_FSR_STATUS UINT64_C(0xfff)
#define SPARC64_FSR_STATUS UINT64_C(0x3f00000fff)

enum { SPARC64_STACK_BIAS = 2047 };

/* What the word of a delayed branch says. The rest is zero unless it is relative. */
typedef struct tramp_sparc_branch {
    bool is_relative, always, never, annuls;
    int64_t displacement;
} tramp_sparc_branch;

tramp_sparc_branch tramp_sparc_branch_of(uint32_t word);
/* Whether it is a branch or move on a register's contents whose condition is one of the two that are reserved. */
bool tramp_sparc_lacks_register_condition(uint32_t word);
bool tramp_sparc_is_compare_and_branch(uint32_t word);

tramp_instruction tramp_sparc_decode(const tramp_isa *isa, const uint8_t *bytes, uint64_t address);

extern const tramp_isa tramp_isa_sparc32, tramp_isa_sparc64;
extern const struct tramp_probe tramp_sparc32_probe, tramp_sparc64_probe;

#endif
