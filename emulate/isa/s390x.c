/* z/Architecture: its registers and its trap. DWARF numbers are those of the s390x ELF supplement. */
#include "emulate/isa/s390x.h"

#include "emulate/isa/details.h"

/* Each eight are numbered 0, 2, 4, 6, 1, 3, 5, 7. */
#define FLOAT_DWARF(n) (((n) < 16 ? 16 : 52) + (n) / 8 * 8 + (n) % 2 * 4 + (n) % 8 / 2)

#define R(n) TRAMP_WHOLE("r" #n, S390X_R0 + (n), 0, 64, n, INTEGER)
#define A(n) TRAMP_WHOLE("a" #n, S390X_A0 + (n), 0, 32, 48 + (n), INTEGER)
#define V(n) TRAMP_WHOLE("v" #n, S390X_V0 + 2 * (n), 0, 128, FLOAT_DWARF(n), FLOAT)
#define F(n) TRAMP_PART("f" #n, S390X_V0 + 2 * (n) + 1, 0, 64, FLOAT_DWARF(n), FLOAT)

static const tramp_register registers[] = {
    TRAMP_0_TO_15(R),
    TRAMP_WHOLE("pc", S390X_PC, 0, 64, 65, FIXED),
    TRAMP_WHOLE("cc", S390X_CC, 0, 2, TRAMP_NO_DWARF, FLAGS),
    TRAMP_WHOLE("program_mask", S390X_PROGRAM_MASK, 0, 4, TRAMP_NO_DWARF, CONTROL),
    TRAMP_WHOLE("fpc_control", S390X_FPC_CONTROL, 0, 32, TRAMP_NO_DWARF, CONTROL),
    TRAMP_WHOLE("fpc_flags", S390X_FPC_FLAGS, 0, 24, TRAMP_NO_DWARF, FLAGS),
    TRAMP_0_TO_15(A),
    TRAMP_0_TO_31(V),
    TRAMP_0_TO_15(F),
};

static const tramp_special_word special_words[] = {{S390X_FPC_FLAGS, 0, S390X_FPC_IEEE_FLAGS}};

static const char *const levels[] = {"z900", "z990", "z9", "z10", "z196", "zEC12", "z13", "z14", "z15", "z16"};

static const tramp_isa_details details = {
    .spellings = (const char *const[]){"systemz", NULL},
    .special_words = special_words,
    .special_word_count = TRAMP_COUNT(special_words),
    .probe = &tramp_s390x_probe,
    .decode = tramp_s390x_decode,
    .knows_opcodes = true,
    .capstone_arch = CS_ARCH_SYSZ,
    .capstone_mode = CS_MODE_BIG_ENDIAN,
};

const tramp_isa tramp_isa_s390x = {
    .name = "s390x",
    .word_size = 8,
    .big_endian = true,
    .instruction_alignment = 2,
    .elf_machine = EM_S390,
    .registers = registers,
    .register_count = TRAMP_COUNT(registers),
    .state_words = S390X_WORDS,
    .pc = S390X_PC,
    .sp = S390X_SP,
    /* svc 98, which Linux has never assigned. QEMU 5 gives an illegal opcode a translation that cannot be removed. */
    .trap = {0x0a, 0x62},
    .trap_size = 2,
    .levels = levels,
    .level_count = TRAMP_COUNT(levels),
    .details = &details,
};
