/* LoongArch with 64 bits: its registers, its trap and its self-test. Names and DWARF numbers are those of the psABI. */
#include "emulate/isa/loongarch64.h"

#include "emulate/isa/details.h"

#define R(name, n) TRAMP_WHOLE(name, LOONGARCH_R0 + (n), 0, 64, n, INTEGER)
#define F(name, n) TRAMP_WHOLE(name, LOONGARCH_F0 + (n), 0, 64, 32 + (n), FLOAT)
#define FCC(n) TRAMP_WHOLE("fcc" #n, LOONGARCH_FCC0 + (n), 0, 1, TRAMP_NO_DWARF, FLAGS)

/* In the order of the state's words, which listings rely on. */
static const tramp_register registers[] = {
    TRAMP_WHOLE("zero", LOONGARCH_R0, 0, 64, 0, FIXED),
    R("ra", 1),
    R("tp", 2),
    R("sp", 3),
    R("a0", 4),
    R("a1", 5),
    R("a2", 6),
    R("a3", 7),
    R("a4", 8),
    R("a5", 9),
    R("a6", 10),
    R("a7", 11),
    R("t0", 12),
    R("t1", 13),
    R("t2", 14),
    R("t3", 15),
    R("t4", 16),
    R("t5", 17),
    R("t6", 18),
    R("t7", 19),
    R("t8", 20),
    R("r21", 21),
    R("fp", 22),
    R("s0", 23),
    R("s1", 24),
    R("s2", 25),
    R("s3", 26),
    R("s4", 27),
    R("s5", 28),
    R("s6", 29),
    R("s7", 30),
    R("s8", 31),
    TRAMP_WHOLE("pc", LOONGARCH_PC, 0, 64, TRAMP_NO_DWARF, FIXED),
    TRAMP_WHOLE("fcsr_control", LOONGARCH_FCSR_CONTROL, 0, 10, TRAMP_NO_DWARF, CONTROL),
    TRAMP_WHOLE("fcsr_flags", LOONGARCH_FCSR_FLAGS, 0, 29, TRAMP_NO_DWARF, FLAGS),
    TRAMP_0_TO_7(FCC),
    F("fa0", 0),
    F("fa1", 1),
    F("fa2", 2),
    F("fa3", 3),
    F("fa4", 4),
    F("fa5", 5),
    F("fa6", 6),
    F("fa7", 7),
    F("ft0", 8),
    F("ft1", 9),
    F("ft2", 10),
    F("ft3", 11),
    F("ft4", 12),
    F("ft5", 13),
    F("ft6", 14),
    F("ft7", 15),
    F("ft8", 16),
    F("ft9", 17),
    F("ft10", 18),
    F("ft11", 19),
    F("ft12", 20),
    F("ft13", 21),
    F("ft14", 22),
    F("ft15", 23),
    F("fs0", 24),
    F("fs1", 25),
    F("fs2", 26),
    F("fs3", 27),
    F("fs4", 28),
    F("fs5", 29),
    F("fs6", 30),
    F("fs7", 31),
};

static const tramp_special_word special_words[] = {{LOONGARCH_FCSR_FLAGS, 0, LOONGARCH_FCSR_STATUS}};

static const char *const levels[] = {"la64", "lsx", "lasx"};

static const tramp_probe_instruction code[] = {
    {4, 0x0015007f}, /* move $s8, $sp */
    {4, 0x0114c804}, /* movfcsr2gr $a0, $fcsr0 */
    {4, 0x0114c0a0}, /* movgr2fcsr $fcsr0, $a1 */
    {4, 0x0114dce6}, /* movcf2gr $a2, $fcc7 */
    {4, 0x0114d8c0}, /* movgr2cf $fcc0, $a2 */
    {4, 0x0114b807}, /* movfr2gr.d $a3, $fa0 */
    {4, 0x0114a8ff}, /* movgr2fr.d $fs7, $a3 */
};

#define FCSR LOONGARCH_FCSR_CONTROL, 2, 1
#define CONDITIONS LOONGARCH_FCC0, 8, 1
#define FLOATS LOONGARCH_F0, 32, 1

static const tramp_marker markers[] = {
    {31, 0, TRAMP_PROBE_STACK, LOONGARCH_R0, 32, 1},
    {LOONGARCH_FCSR_CONTROL, 0x100, 0x200, FCSR},
    {LOONGARCH_FCSR_FLAGS, 0x150000, 0x0a0000, FCSR},
    {4, 0, 0x150100, FCSR},
    {5, 0x0a0200, 0x0a0200, FCSR},
    {LOONGARCH_FCC0 + 7, 1, 1, CONDITIONS},
    {6, 0, 1, CONDITIONS},
    {LOONGARCH_FCC0, 0, 1, CONDITIONS},
    {LOONGARCH_F0, TRAMP_MARK(1), TRAMP_MARK(1), FLOATS},
    {7, 0, TRAMP_MARK(1), FLOATS},
    {LOONGARCH_F0 + 31, 0, TRAMP_MARK(1), FLOATS},
};

static const tramp_isa_details details = {
    .spellings = (const char *const[]){"loong64", "la64", NULL},
    .special_words = special_words,
    .special_word_count = TRAMP_COUNT(special_words),
    .probe = &(const tramp_probe){code, TRAMP_COUNT(code), markers, TRAMP_COUNT(markers)},
    .decode = tramp_loongarch64_decode,
    .knows_opcodes = true,
    .list = tramp_loongarch64_list,
};

const tramp_isa tramp_isa_loongarch64 = {
    .name = "loongarch64",
    .word_size = 8,
    .instruction_alignment = 4,
    .elf_machine = EM_LOONGARCH,
    .unwinds_like = EM_RISCV, /* for libdw 0.188. Both have the return address in column 1 */
    .registers = registers,
    .register_count = TRAMP_COUNT(registers),
    .state_words = LOONGARCH_WORDS,
    .pc = LOONGARCH_PC,
    .sp = LOONGARCH_SP,
    .trap = {0x3c, 0x7a, 0x2a, 0x00}, /* break 0x7a3c */
    .trap_size = 4,
    .levels = levels,
    .level_count = TRAMP_COUNT(levels),
    .details = &details,
};
