/* x86-64 on Unicorn. */
#include "emulate/isa/x86_64.h"

#include "emulate/unicorn/machine.h"

#include <string.h>

/* Offsets in CPUX86State. Unicorn 2.1 has four more control registers. */
enum { GROWTH = UC_API_MINOR >= 1 ? 32 : 0, VECTOR_SIZE = 64, YMM_SIZE = 32 };
enum {
    REGS = 0,
    EIP = 128,
    EFLAGS = 136,
    DF = 172,
    HFLAGS = 176,
    FS_BASE = 288,
    FPUC = 578 + GROWTH,
    FPTAGS = 580 + GROWTH,
    MXCSR = 784 + GROWTH,
    XMM_REGS = 792 + GROWTH,
    OLD_EXCEPTION = 5464 + GROWTH,
    FEATURES_1_ECX = 5608 + GROWTH,
    FEATURES_7_EBX = 5616 + GROWTH,
    FEATURES_EXTENDED_ECX = 5656 + GROWTH
};

enum { DF_SHIFT = 10, USER_RING = 3, CR4_SSE = 0x600 };

/* CPUID's bits for SSE3, SSSE3, cmpxchg16b, SSE4, movbe and popcnt; for tzcnt; and for lahf and lzcnt. */
enum { CPUID_1_ECX = 0x00d82201, CPUID_7_EBX = 0x8, CPUID_EXTENDED_ECX = 0x21 };

enum { DIVIDE_ERROR = 0, DEBUG = 1, STACK_FAULT = 12, PROTECTION_FAULT = 13, X87_ERROR = 16 };

static uint16_t *x87_control(const tramp_machine *machine)
{
    return (uint16_t *)(machine->cpu + FPUC);
}

static void set_up(tramp_machine *machine)
{
    /* Without these bits fxsave and fxrstor skip the xmm registers. */
    uint64_t cr4 = CR4_SSE;
    uc_reg_write(machine->unicorn, UC_X86_REG_CR4, &cr4);
    *tramp_cpu32(machine, HFLAGS) |= USER_RING;
    /* Each release has other features, whichever model is chosen. Without theirs, lzcnt and tzcnt run as bsr and bsf.
     */
    *tramp_cpu32(machine, FEATURES_1_ECX) = CPUID_1_ECX;
    *tramp_cpu32(machine, FEATURES_7_EBX) = CPUID_7_EBX;
    *tramp_cpu32(machine, FEATURES_EXTENDED_ECX) = CPUID_EXTENDED_ECX;

    tramp_state initial, free_bits;
    tramp_isa_reset_state(machine->engine.isa, &initial, &free_bits);
    machine->target->set_state(&machine->engine, &initial);
}

static void get_state(tramp_engine *engine, tramp_state *state)
{
    const tramp_machine *machine = tramp_machine_of(engine);
    uint64_t *word = state->word;
    memcpy(&word[X86_RAX], machine->cpu + REGS, 16 * sizeof *word);
    word[X86_RIP] = *tramp_cpu64(machine, EIP);
    word[X86_FLAGS] = *tramp_cpu64(machine, EFLAGS) & X86_ARITHMETIC_FLAGS;
    word[X86_DF] = *tramp_cpu32(machine, DF) != 1;
    word[X86_MXCSR] = *tramp_cpu32(machine, MXCSR) & 0xffff;
    word[X86_X87_CONTROL] = *x87_control(machine);
    word[X86_X87_STACK] = 0;
    for (unsigned i = 0; i < 8; i++)
        word[X86_X87_STACK] |= (uint64_t)!machine->cpu[FPTAGS + i] << i;
    word[X86_FS_BASE] = *tramp_cpu64(machine, FS_BASE);
    for (size_t i = 0; i < 16; i++)
        memcpy(&word[X86_YMM0 + 4 * i], machine->cpu + XMM_REGS + VECTOR_SIZE * i, YMM_SIZE);
}

static void set_state(tramp_engine *engine, const tramp_state *state)
{
    tramp_machine *machine = tramp_machine_of(engine);
    const uint64_t *word = state->word;
    memcpy(machine->cpu + REGS, &word[X86_RAX], 16 * sizeof *word);
    *tramp_cpu64(machine, EIP) = word[X86_RIP];
    uint64_t others = *tramp_cpu64(machine, EFLAGS) & ~(uint64_t)(X86_ARITHMETIC_FLAGS | 1 << DF_SHIFT);
    *tramp_cpu64(machine, EFLAGS) = others | (word[X86_FLAGS] & X86_ARITHMETIC_FLAGS) | word[X86_DF] << DF_SHIFT;
    *tramp_cpu32(machine, DF) = word[X86_DF] ? UINT32_MAX : 1;

    /* A change of mode goes through the API, which also tells softfloat. */
    uint32_t mxcsr = (uint32_t)word[X86_MXCSR];
    if ((mxcsr ^ *tramp_cpu32(machine, MXCSR)) & ~(uint32_t)X86_MXCSR_FLAGS)
        uc_reg_write(machine->unicorn, UC_X86_REG_MXCSR, &mxcsr);
    *tramp_cpu32(machine, MXCSR) = mxcsr;
    uint16_t control = (uint16_t)word[X86_X87_CONTROL];
    if (control != *x87_control(machine))
        uc_reg_write(machine->unicorn, UC_X86_REG_FPCW, &control);

    for (unsigned i = 0; i < 8; i++)
        machine->cpu[FPTAGS + i] = !(word[X86_X87_STACK] >> i & 1);
    *tramp_cpu64(machine, FS_BASE) = word[X86_FS_BASE];
    for (size_t i = 0; i < 16; i++)
        memcpy(machine->cpu + XMM_REGS + VECTOR_SIZE * i, &word[X86_YMM0 + 4 * i], YMM_SIZE);
}

/*
 * For a code hook Unicorn stores the computed flags in a field that QEMU expects to be clear of them during a run.
 * Left there, they would be ORed into every later pushf and into the final state.
 */
static void before_step(tramp_machine *machine, uint64_t pc)
{
    (void)pc;
    *tramp_cpu64(machine, EFLAGS) &= ~(uint64_t)(X86_ARITHMETIC_FLAGS | 1 << DF_SHIFT);
}

static void exception(tramp_machine *machine, uint32_t number, uint64_t pc)
{
    static const char *const causes[] = {
        [DIVIDE_ERROR] = "division by zero or overflow",
        [DEBUG] = "single-step trap",
        [STACK_FAULT] = "stack fault",
        [PROTECTION_FAULT] = "general protection fault",
        [X87_ERROR] = "floating-point exception",
    };
    /* No handler ran, so QEMU would take the next exception for a double fault. */
    *tramp_cpu32(machine, OLD_EXCEPTION) = UINT32_MAX;
    tramp_machine_raise(machine, pc, number, number < TRAMP_COUNT(causes) ? causes[number] : NULL);
}

/* The translator uses a value that it never computed for a far transfer through a register, and for some bad locks. */
static bool crashes_on(const tramp_machine *machine, uint64_t block, uint64_t pc, const uint8_t *bytes)
{
    enum { LOCK = 0xf0, GROUP5 = 0xff };
    (void)block;
    size_t at = 0;
    while (at < TRAMP_LONGEST_INSTRUCTION - 1 && bytes[at] != LOCK && tramp_x86_64_is_prefix(bytes[at]))
        at++;
    return (bytes[at] == LOCK || bytes[at] == GROUP5) &&
           tramp_decode(machine->screen.decoder, bytes, TRAMP_LONGEST_INSTRUCTION, pc).forbidden;
}

const tramp_unicorn_target tramp_unicorn_x86_64 = {
    .isa = &tramp_isa_x86_64,
    .arch = UC_ARCH_X86,
    .mode = UC_MODE_64,
    .model = TRAMP_DEFAULT_MODEL,
    .address_bits = 47,
    .pc_offset = EIP,
    .changeable = {{EFLAGS, XMM_REGS - EFLAGS}},
    .set_up = set_up,
    .get_state = get_state,
    .set_state = set_state,
    .exception = exception,
    .crashes_on = crashes_on,
    .before_step = before_step,
};
