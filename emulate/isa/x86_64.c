/* x86-64: its registers and its trap. DWARF numbers are those of the psABI. */
#include "emulate/isa/x86_64.h"

#include "emulate/isa/details.h"

#define GENERAL(name, number, dwarf) TRAMP_WHOLE(name, X86_RAX + (number), 0, 64, dwarf, INTEGER)
#define NUMBERED(n) GENERAL("r" #n, n, n)
#define YMM(n) TRAMP_WHOLE("ymm" #n, X86_YMM0 + 4 * (n), 0, 256, TRAMP_NO_DWARF, FLOAT)
#define XMM(n) TRAMP_PART("xmm" #n, X86_YMM0 + 4 * (n), 0, 128, 17 + (n), FLOAT)

static const tramp_register registers[] = {
    GENERAL("rax", 0, 0),
    GENERAL("rcx", 1, 2),
    GENERAL("rdx", 2, 1),
    GENERAL("rbx", 3, 3),
    GENERAL("rsp", 4, 7),
    GENERAL("rbp", 5, 6),
    GENERAL("rsi", 6, 4),
    GENERAL("rdi", 7, 5),
    TRAMP_8_TO_15(NUMBERED),
    TRAMP_WHOLE("rip", X86_RIP, 0, 64, 16, FIXED),
    TRAMP_WHOLE("flags", X86_FLAGS, 0, 12, TRAMP_NO_DWARF, FLAGS),
    TRAMP_WHOLE("df", X86_DF, 0, 1, TRAMP_NO_DWARF, CONTROL),
    TRAMP_WHOLE("mxcsr_flags", X86_MXCSR, 0, 6, TRAMP_NO_DWARF, FLAGS),
    TRAMP_WHOLE("mxcsr_control", X86_MXCSR, 6, 10, TRAMP_NO_DWARF, CONTROL),
    TRAMP_WHOLE("x87_control", X86_X87_CONTROL, 0, 16, TRAMP_NO_DWARF, CONTROL),
    TRAMP_WHOLE("x87_stack", X86_X87_STACK, 0, 8, TRAMP_NO_DWARF, CONTROL),
    TRAMP_WHOLE("fs_base", X86_FS_BASE, 0, 64, 58, CONTROL),
    TRAMP_0_TO_15(YMM),
    TRAMP_0_TO_15(XMM),
    TRAMP_PART("al", X86_RAX, 0, 8, TRAMP_NO_DWARF, INTEGER),
};

/* The psABI's initial values: every exception masked, rounding to nearest. */
static const tramp_special_word special_words[] = {
    {X86_FLAGS, 0, X86_ARITHMETIC_FLAGS},
    {X86_MXCSR, 0x1f80, X86_MXCSR_FLAGS},
    {X86_X87_CONTROL, 0x37f, 0},
};

static const char *const levels[] = {"x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4"};

static const tramp_isa_details details = {
    .spellings = (const char *const[]){"amd64", "x86-64", "x64", NULL},
    .special_words = special_words,
    .special_word_count = TRAMP_COUNT(special_words),
    .probe = &tramp_x86_64_probe,
    .exotic_probe = &tramp_x86_64_avx_probe,
    .decode = tramp_x86_64_decode,
    .capstone_arch = CS_ARCH_X86,
    .capstone_mode = CS_MODE_64,
};

const tramp_isa tramp_isa_x86_64 = {
    .name = "x86_64",
    .word_size = 8,
    .instruction_alignment = 1,
    .elf_machine = EM_X86_64,
    .registers = registers,
    .register_count = TRAMP_COUNT(registers),
    .state_words = X86_WORDS,
    .pc = X86_RIP,
    .sp = X86_RSP,
    /* Undefined in 64-bit mode. Compilers and JITs pad with int3 and hlt, so neither would do. */
    .trap = {0xd6},
    .trap_size = 1,
    .levels = levels,
    .level_count = TRAMP_COUNT(levels),
    .has_landing_pads = true,
    .details = &details,
};
