/* RISC-V with 64 bits: its registers, its trap and its self-test. Names and DWARF numbers are those of the psABI. */
#include "emulate/isa/riscv64.h"

#include "emulate/isa/details.h"

#define X(name, n) TRAMP_WHOLE(name, RISCV_X0 + (n), 0, 64, n, INTEGER)
#define F(name, n) TRAMP_WHOLE(name, RISCV_F0 + (n), 0, 64, 32 + (n), FLOAT)

/* In the order of the state's words, which listings rely on. */
static const tramp_register registers[] = {
    TRAMP_WHOLE("zero", RISCV_X0, 0, 64, 0, FIXED),
    X("ra", 1),
    X("sp", 2),
    X("gp", 3),
    X("tp", 4),
    X("t0", 5),
    X("t1", 6),
    X("t2", 7),
    X("s0", 8),
    X("s1", 9),
    X("a0", 10),
    X("a1", 11),
    X("a2", 12),
    X("a3", 13),
    X("a4", 14),
    X("a5", 15),
    X("a6", 16),
    X("a7", 17),
    X("s2", 18),
    X("s3", 19),
    X("s4", 20),
    X("s5", 21),
    X("s6", 22),
    X("s7", 23),
    X("s8", 24),
    X("s9", 25),
    X("s10", 26),
    X("s11", 27),
    X("t3", 28),
    X("t4", 29),
    X("t5", 30),
    X("t6", 31),
    TRAMP_WHOLE("pc", RISCV_PC, 0, 64, TRAMP_NO_DWARF, FIXED),
    TRAMP_WHOLE("frm", RISCV_FRM, 0, 3, TRAMP_NO_DWARF, CONTROL),
    TRAMP_WHOLE("fflags", RISCV_FFLAGS, 0, 5, TRAMP_NO_DWARF, FLAGS),
    F("ft0", 0),
    F("ft1", 1),
    F("ft2", 2),
    F("ft3", 3),
    F("ft4", 4),
    F("ft5", 5),
    F("ft6", 6),
    F("ft7", 7),
    F("fs0", 8),
    F("fs1", 9),
    F("fa0", 10),
    F("fa1", 11),
    F("fa2", 12),
    F("fa3", 13),
    F("fa4", 14),
    F("fa5", 15),
    F("fa6", 16),
    F("fa7", 17),
    F("fs2", 18),
    F("fs3", 19),
    F("fs4", 20),
    F("fs5", 21),
    F("fs6", 22),
    F("fs7", 23),
    F("fs8", 24),
    F("fs9", 25),
    F("fs10", 26),
    F("fs11", 27),
    F("ft8", 28),
    F("ft9", 29),
    F("ft10", 30),
    F("ft11", 31),
};

static const char *const levels[] = {"rv64g", "rv64gc", "rva22", "rva23"};

static const tramp_probe_instruction code[] = {
    {4, 0x00010f93}, /* mv t6, sp */
    {4, 0x002312f3}, /* fsrm t0, t1 */
    {4, 0x001413f3}, /* fsflags t2, s0 */
    {4, 0xe20004d3}, /* fmv.x.d s1, ft0 */
    {4, 0xf2048fd3}, /* fmv.d.x ft11, s1 */
};

static const tramp_marker markers[] = {
    {31, 0, TRAMP_PROBE_STACK, RISCV_X0, 32, 1},    TRAMP_EXCHANGE(RISCV_FRM, 1, 5, 6, 2),
    TRAMP_EXCHANGE(RISCV_FFLAGS, 0x15, 7, 8, 0x0a), {RISCV_F0, TRAMP_MARK(1), TRAMP_MARK(1), RISCV_F0, 32, 1},
    {9, 0, TRAMP_MARK(1), RISCV_F0, 32, 1},         {RISCV_F0 + 31, 0, TRAMP_MARK(1), RISCV_F0, 32, 1},
};

static const tramp_isa_details details = {
    .spellings = (const char *const[]){"rv64", NULL},
    .probe = &(const tramp_probe){code, TRAMP_COUNT(code), markers, TRAMP_COUNT(markers)},
    .decode = tramp_riscv64_decode,
    .knows_opcodes = true,
    .list = tramp_riscv64_list,
};

const tramp_isa tramp_isa_riscv64 = {
    .name = "riscv64",
    .word_size = 8,
    .instruction_alignment = 2,
    .elf_machine = EM_RISCV,
    .registers = registers,
    .register_count = TRAMP_COUNT(registers),
    .state_words = RISCV_WORDS,
    .pc = RISCV_PC,
    .sp = RISCV_SP,
    /* c.jr tp, which no program has a use for. Unicorn cannot drop its translation of an illegal instruction. */
    .trap = {0x02, 0x82},
    .trap_size = 2,
    .levels = levels,
    .level_count = TRAMP_COUNT(levels),
    .details = &details,
};
