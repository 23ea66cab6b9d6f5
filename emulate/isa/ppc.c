/* PowerPC, 32-bit and 64-bit: its registers and its trap. DWARF numbers are those that GCC uses in .eh_frame. */
#include "emulate/isa/ppc.h"

#include "emulate/isa/details.h"

#define R32(n) TRAMP_WHOLE("r" #n, PPC_R0 + (n), 0, 32, n, INTEGER)
#define R64(n) TRAMP_WHOLE("r" #n, PPC_R0 + (n), 0, 64, n, INTEGER)
#define CR(n) TRAMP_WHOLE("cr" #n, PPC_CR, 28 - 4 * (n), 4, 68 + (n), FLAGS)
#define V(n) TRAMP_WHOLE("v" #n, PPC_V0 + 2 * (n), 0, 128, 77 + (n), FLOAT)
#define F32(n) TRAMP_WHOLE("f" #n, PPC_F0 + (n), 0, 64, 32 + (n), FLOAT)
#define VS(n) TRAMP_WHOLE("vs" #n, PPC_F0 + 2 * (n), 0, 128, TRAMP_NO_DWARF, FLOAT)
#define F64(n) TRAMP_PART("f" #n, PPC_F0 + 2 * (n) + 1, 0, 64, 32 + (n), FLOAT)

#define SHARED_REGISTERS(bits)                                                                                  \
    TRAMP_WHOLE("pc", PPC_PC, 0, bits, TRAMP_NO_DWARF, FIXED), TRAMP_WHOLE("lr", PPC_LR, 0, bits, 65, INTEGER), \
        TRAMP_WHOLE("ctr", PPC_CTR, 0, bits, 66, INTEGER), TRAMP_WHOLE("xer", PPC_XER, 0, 32, 76, FLAGS),       \
        TRAMP_0_TO_7(CR), TRAMP_PART("cr_bit6", PPC_CR, 25, 1, TRAMP_NO_DWARF, FLAGS),                          \
        TRAMP_WHOLE("vrsave", PPC_VRSAVE, 0, 32, 109, CONTROL),                                                 \
        TRAMP_WHOLE("fpscr_control", PPC_FPSCR_CONTROL, 0, 8, TRAMP_NO_DWARF, CONTROL),                         \
        TRAMP_WHOLE("fpscr_flags", PPC_FPSCR_FLAGS, 0, 32, TRAMP_NO_DWARF, FLAGS), TRAMP_0_TO_31(V)

static const tramp_register registers32[] = {TRAMP_0_TO_31(R32), SHARED_REGISTERS(32), TRAMP_0_TO_31(F32)};
static const tramp_register registers64[] = {TRAMP_0_TO_31(R64), SHARED_REGISTERS(64), TRAMP_0_TO_31(VS),
                                             TRAMP_0_TO_31(F64)};

static const tramp_special_word special_words[] = {
    {PPC_XER, 0, 0xe0000000},         /* SO, OV, CA */
    {PPC_FPSCR_FLAGS, 0, 0x1e07f000}, /* OX, UX, ZX, XX, FR, FI, FPRF: none is a summary or has one that is derived */
    {PPC_VRSAVE, 0xffffffff, 0},      /* as Linux sets it */
};

static const char *const levels32[] = {"ppc", "altivec", "ppc64"};
static const char *const levels64[] = {"power4", "power5", "power6", "power7", "power8", "power9", "power10"};

#define DETAILS(width, order, ...)                                                                           \
    &(const tramp_isa_details)                                                                               \
    {                                                                                                        \
        .spellings = (const char *const[]){__VA_ARGS__, NULL}, .special_words = special_words,               \
        .special_word_count = TRAMP_COUNT(special_words), .decode = tramp_ppc_decode, .knows_opcodes = true, \
        .capstone_arch = CS_ARCH_PPC, .capstone_mode = CS_MODE_##width | CS_MODE_##order##_ENDIAN,           \
        .probe = &tramp_ppc##width##_probe,                                                                  \
    }

#define SHARED_FACTS(width)                                                                                         \
    .word_size = (width) / 8, .instruction_alignment = 4, .registers = registers##width,                            \
    .register_count = TRAMP_COUNT(registers##width), .state_words = PPC##width##_WORDS, .pc = PPC_PC, .sp = PPC_SP, \
    .trap_size = 4, .levels = levels##width, .level_count = TRAMP_COUNT(levels##width)

/* The trap is twi 31, r23, 0x7a3c. */
const tramp_isa tramp_isa_ppc32 = {
    .name = "ppc32",
    SHARED_FACTS(32),
    .big_endian = true,
    .elf_machine = EM_PPC,
    .trap = {0x0f, 0xf7, 0x7a, 0x3c},
    .foreign_levels = 1,
    .details = DETAILS(32, BIG, "ppc", "powerpc"),
};

const tramp_isa tramp_isa_ppc64 = {
    .name = "ppc64",
    SHARED_FACTS(64),
    .big_endian = true,
    .elf_machine = EM_PPC64,
    .trap = {0x0f, 0xf7, 0x7a, 0x3c},
    .details = DETAILS(64, BIG, "powerpc64", "ppc64be"),
};

const tramp_isa tramp_isa_ppc64le = {
    .name = "ppc64le",
    SHARED_FACTS(64),
    .elf_machine = EM_PPC64,
    .trap = {0x3c, 0x7a, 0xf7, 0x0f},
    .details = DETAILS(64, LITTLE, "ppc64el", "powerpc64le"),
};
