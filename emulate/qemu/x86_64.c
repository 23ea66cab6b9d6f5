/* x86-64 on qemu. The rest of its registers are an xsave area, with the base of fs after it. */
#include "emulate/isa/x86_64.h"

#include "emulate/qemu/guest.h"

#include <string.h>

enum { RCX = 1, RDX, RBX, RBP = 5, RSI, RDI, R8, R9, R10 };
enum { XMM = 160, YMM_HIGH = 576, FS_BASE = 832, SA_RESTORER = 0x04000000 };

static const tramp_linux system_calls = {
    .instruction = TRAMP_ONCE(2, 0x050f),
    .arguments = {RDI, RSI, RDX, R10, R8, R9},
    .mmap = 9,
    .munmap = 11,
    .sigaction = 13,
    .sigaltstack = 131,
    .handler_flags = TRAMP_USUAL_HANDLER_FLAGS | SA_RESTORER,
};

static const tramp_field core[] = {
    TRAMP_ROW(X86_RAX, 0, 8, 1),       TRAMP_ROW(RBX, 8, 8, 1),
    TRAMP_ROW(RCX, 16, 8, 2),          TRAMP_ROW(RSI, 32, 8, 2),
    TRAMP_ROW(RBP, 48, 8, 1),          TRAMP_ROW(X86_RSP, 56, 8, 1),
    TRAMP_ROW(R8, 64, 8, 9),           TRAMP_BITS(X86_FLAGS, 136, 4, 0, X86_ARITHMETIC_FLAGS),
    TRAMP_BITS(X86_DF, 136, 4, 10, 1), {0},
};

static const tramp_field rest[] = {
    TRAMP_ROW(X86_X87_CONTROL, 0, 2, 1),
    TRAMP_ROW(X86_X87_STACK, 4, 1, 1),
    TRAMP_ROW(X86_MXCSR, 24, 4, 1),
    TRAMP_SPREAD(X86_YMM0, 4, XMM, 16, 8, 16),
    TRAMP_SPREAD(X86_YMM0 + 1, 4, XMM + 8, 16, 8, 16),
    TRAMP_SPREAD(X86_YMM0 + 2, 4, YMM_HIGH, 16, 8, 16),
    TRAMP_SPREAD(X86_YMM0 + 3, 4, YMM_HIGH + 8, 16, 8, 16),
    TRAMP_ROW(X86_FS_BASE, FS_BASE, 8, 1),
    {0},
};

static const tramp_code_row save[] = {
    TRAMP_ONCE(2, 0x07b0),           /* mov al, 7: x87, SSE and AVX */
    TRAMP_ONCE(4, 0x27ae0f48),       /* xsave64 [rdi] */
    TRAMP_ONCE(5, 0xc0ae0f48f3),     /* rdfsbase rax */
    TRAMP_ONCE(7, 0x00000340878948), /* mov [rdi + 832], rax */
    {0},
};

static const tramp_code_row load[] = {
    TRAMP_ONCE(2, 0x07b0),           /* mov al, 7 */
    TRAMP_ONCE(4, 0x2fae0f48),       /* xrstor64 [rdi] */
    TRAMP_ONCE(7, 0x00000340878b48), /* mov rax, [rdi + 832] */
    TRAMP_ONCE(5, 0xd0ae0f48f3),     /* wrfsbase rax */
    {0},
};

/* The one-byte opcodes other than x87's, and conditional branches, with no prefix but REX. */
static bool keeps_to_core(const tramp_isa *isa, const uint8_t *bytes)
{
    (void)isa;
    const uint8_t *opcode = bytes + (bytes[0] >> 4 == 4);
    if (opcode[0] == 0x0f)
        return opcode[1] >> 4 == 8;
    static const char others[] = "\x26\x2e\x36\x3e\x62\x64\x65\x66\x67\x9b\xc4\xc5\xf0\xf2\xf3";
    return opcode[0] >> 4 != 4 && opcode[0] >> 3 != 0xd8 >> 3 && !memchr(others, opcode[0], sizeof others - 1);
}

/*
 * Of the exotic instructions that belong to no later level, only xgetbv runs. Among the others are far transfers, after
 * which the same bytes would be other instructions, and loads of segments, which would last into the next run.
 */
static bool distrusts(const tramp_isa *isa, const uint8_t *bytes, const tramp_instruction *instruction)
{
    (void)isa;
    return instruction->exotic && instruction->level == X86_BASELINE && memcmp(bytes, "\x0f\x01\xd0", 3) != 0;
}

/* Without MPX and protection keys, xsave stores just what a state holds. */
const tramp_qemu_target tramp_qemu_x86_64 = {
    .isa = &tramp_isa_x86_64,
    .program = "qemu-x86_64",
    .cpu = "max,mpx=off,pku=off",
    .address_bits = 47,
    .system = &system_calls,
    .crowded_address = 0x4000000000,
    .core_size = 140,
    .core = core,
    .rest = rest,
    .save = save,
    .load = load,
    .illegal = TRAMP_ONCE(2, 0x0b0f),
    .keeps_to_core = keeps_to_core,
    .distrusts = distrusts,
};
