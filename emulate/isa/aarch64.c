/* AArch64: its registers and its trap. DWARF numbers are those of AADWARF64. */
#include "emulate/isa/aarch64.h"

#include "emulate/isa/details.h"

#define X(n) TRAMP_WHOLE("x" #n, AARCH64_X0 + (n), 0, 64, n, INTEGER)
#define Q(n) TRAMP_WHOLE("q" #n, AARCH64_Q0 + 2 * (n), 0, 128, 64 + (n), FLOAT)
#define D(n) TRAMP_PART("d" #n, AARCH64_Q0 + 2 * (n), 0, 64, 64 + (n), FLOAT)

static const tramp_register registers[] = {
    TRAMP_0_TO_15(X),
    TRAMP_16_TO_30(X),
    TRAMP_WHOLE("sp", AARCH64_SP, 0, 64, 31, INTEGER),
    TRAMP_WHOLE("pc", AARCH64_PC, 0, 64, 32, FIXED),
    TRAMP_WHOLE("nzcv", AARCH64_NZCV, 28, 4, TRAMP_NO_DWARF, FLAGS),
    TRAMP_WHOLE("fpcr", AARCH64_FPCR, 0, 32, TRAMP_NO_DWARF, CONTROL),
    TRAMP_WHOLE("fpsr", AARCH64_FPSR, 0, 32, TRAMP_NO_DWARF, FLAGS),
    TRAMP_WHOLE("tpidr_el0", AARCH64_TPIDR, 0, 64, TRAMP_NO_DWARF, CONTROL),
    TRAMP_0_TO_31(Q),
    TRAMP_0_TO_31(D),
};

static const tramp_special_word special_words[] = {{AARCH64_FPSR, 0, AARCH64_FPSR_FLAGS}};

static const char *const levels[] = {"armv8.0", "armv8.1", "armv8.2", "armv8.3", "armv8.4",
                                     "armv8.5", "armv8.6", "armv8.7", "armv8.8", "armv9"};

static const tramp_isa_details details = {
    .spellings = (const char *const[]){"arm64", NULL},
    .special_words = special_words,
    .special_word_count = TRAMP_COUNT(special_words),
    .probe = &tramp_aarch64_probe,
    .decode = tramp_aarch64_decode,
    .capstone_arch = CS_ARCH_ARM64,
    .capstone_mode = CS_MODE_LITTLE_ENDIAN,
};

const tramp_isa tramp_isa_aarch64 = {
    .name = "aarch64",
    .word_size = 8,
    .instruction_alignment = 4,
    .elf_machine = EM_AARCH64,
    .registers = registers,
    .register_count = TRAMP_COUNT(registers),
    .state_words = AARCH64_WORDS,
    .pc = AARCH64_PC,
    .sp = AARCH64_SP,
    .trap = {0x80, 0x47, 0x2f, 0xd4}, /* brk #0x7a3c */
    .trap_size = 4,
    .levels = levels,
    .level_count = TRAMP_COUNT(levels),
    .has_landing_pads = true,
    .details = &details,
};
