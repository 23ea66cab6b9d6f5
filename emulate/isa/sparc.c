/* SPARC V8 and V9: their registers and their trap. DWARF numbers are those that GCC uses. */
#include "emulate/isa/sparc.h"

#include "emulate/isa/details.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the letter is joined to a string */
#define GENERAL(letter, first, n, bits) TRAMP_WHOLE(letter #n, (first) + (n), 0, bits, (first) + (n), INTEGER)
#define BANK(letter, first, bits)                                                                          \
    GENERAL(letter, first, 1, bits), GENERAL(letter, first, 2, bits), GENERAL(letter, first, 3, bits),     \
        GENERAL(letter, first, 4, bits), GENERAL(letter, first, 5, bits), GENERAL(letter, first, 6, bits), \
        GENERAL(letter, first, 7, bits)
#define WINDOW_BANK(letter, first, bits) GENERAL(letter, first, 0, bits), BANK(letter, first, bits)

#define D(n) TRAMP_WHOLE("d" #n, SPARC_D0 + (n) / 2, 0, 64, ((n) < 32 ? 32 : 40) + (n), FLOAT)
#define F(n) TRAMP_PART("f" #n, SPARC_D0 + (n) / 2, (n) % 2 ? 0 : 32, 32, 32 + (n), FLOAT)

#define SHARED_REGISTERS(bits)                                                                                         \
    TRAMP_WHOLE("g0", SPARC_G0, 0, bits, 0, FIXED), BANK("g", SPARC_G0, bits), WINDOW_BANK("o", SPARC_O0, bits),       \
        WINDOW_BANK("l", SPARC_L0, bits), WINDOW_BANK("i", SPARC_I0, bits),                                            \
        TRAMP_WHOLE("pc", SPARC_PC, 0, bits, TRAMP_NO_DWARF, FIXED), TRAMP_WHOLE("y", SPARC_Y, 0, 32, 64, INTEGER),    \
        TRAMP_WHOLE("ccr", SPARC_CCR, 0, (bits) / 8, TRAMP_NO_DWARF, FLAGS),                                           \
        TRAMP_WHOLE("fsr_control", SPARC_FSR_CONTROL, 0, 32, TRAMP_NO_DWARF, CONTROL),                                 \
        TRAMP_WHOLE("fsr_flags", SPARC_FSR_FLAGS, 0, (bits) == 32 ? 12 : 38, TRAMP_NO_DWARF, FLAGS), D(0), D(2), D(4), \
        D(6), D(8), D(10), D(12), D(14), D(16), D(18), D(20), D(22), D(24), D(26), D(28), D(30)

static const tramp_register registers32[] = {SHARED_REGISTERS(32), TRAMP_0_TO_31(F)};
static const tramp_register registers64[] = {SHARED_REGISTERS(64),
                                             D(32),
                                             D(34),
                                             D(36),
                                             D(38),
                                             D(40),
                                             D(42),
                                             D(44),
                                             D(46),
                                             D(48),
                                             D(50),
                                             D(52),
                                             D(54),
                                             D(56),
                                             D(58),
                                             D(60),
                                             D(62),
                                             TRAMP_0_TO_31(F)};

static const tramp_special_word special_words32[] = {{SPARC_FSR_FLAGS, 0, SPARC32_FSR_STATUS}};
static const tramp_special_word special_words64[] = {{SPARC_FSR_FLAGS, 0, SPARC64_FSR_STATUS}};

static const char *const levels32[] = {"v8", "v9"};
static const char *const levels64[] = {"v9", "vis", "vis3"};

static const tramp_isa_details details32 = {
    .spellings = (const char *const[]){"sparc", "sparcv8", NULL},
    .special_words = special_words32,
    .special_word_count = TRAMP_COUNT(special_words32),
    .probe = &tramp_sparc32_probe,
    .decode = tramp_sparc_decode,
    .knows_opcodes = true,
    .capstone_arch = CS_ARCH_SPARC,
    .capstone_mode = CS_MODE_BIG_ENDIAN,
};

static const tramp_isa_details details64 = {
    .spellings = (const char *const[]){"sparcv9", NULL},
    .special_words = special_words64,
    .special_word_count = TRAMP_COUNT(special_words64),
    .probe = &tramp_sparc64_probe,
    .decode = tramp_sparc_decode,
    .knows_opcodes = true,
    .capstone_arch = CS_ARCH_SPARC,
    .capstone_mode = CS_MODE_BIG_ENDIAN | CS_MODE_V9,
};

/* The trap is ta 0x5c, which no system uses. */
#define SHARED_FACTS(width)                                                                                  \
    .word_size = (width) / 8, .big_endian = true, .instruction_alignment = 4, .registers = registers##width, \
    .register_count = TRAMP_COUNT(registers##width), .state_words = SPARC##width##_WORDS, .pc = SPARC_PC,    \
    .sp = SPARC_SP, .trap = {0x91, 0xd0, 0x20, 0x5c}, .trap_size = 4, .levels = levels##width,               \
    .level_count = TRAMP_COUNT(levels##width), .has_windows = true, .details = &details##width

const tramp_isa tramp_isa_sparc32 = {.name = "sparc32", SHARED_FACTS(32), .elf_machine = EM_SPARC, .foreign_levels = 1};
const tramp_isa tramp_isa_sparc64 = {.name = "sparc64", SHARED_FACTS(64), .elf_machine = EM_SPARCV9};
