/* Where PowerPC's registers lie in a state. */
#ifndef TRAMP_EMULATE_ISA_PPC_H
#define TRAMP_EMULATE_ISA_PPC_H

#include "emulate/isa.h"

enum {
    PPC_R0 = 0,
    PPC_SP = 1,
    PPC_PC = 32,
    PPC_LR,
    PPC_CTR,
    PPC_XER,
    PPC_CR,
    PPC_VRSAVE,
    PPC_FPSCR_CONTROL,
    PPC_FPSCR_FLAGS,
    PPC_V0,
    PPC_F0 = PPC_V0 + 32 * 2, /* one word each on ppc32; on the others vs0 to vs31, two words each */
    PPC32_WORDS = PPC_F0 + 32,
    PPC64_WORDS = PPC_F0 + 32 * 2
};

enum { PPC_FPSCR_MODES = 0xff };

tramp_instruction tramp_ppc_decode(const tramp_isa *isa, const uint8_t *bytes, uint64_t address);
/* The character that ppc_opcodes.c has for an instruction. */
char tramp_ppc_opcode_class(uint32_t word);

extern const tramp_isa tramp_isa_ppc32, tramp_isa_ppc64, tramp_isa_ppc64le;
extern const struct tramp_probe tramp_ppc32_probe, tramp_ppc64_probe;

#endif
