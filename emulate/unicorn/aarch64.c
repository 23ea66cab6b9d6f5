/* AArch64 on Unicorn. The CPU stays at EL1, so it is screening that keeps privileged instructions from running. */
#include "emulate/isa/aarch64.h"
#include "base/bytes.h"

#include "emulate/unicorn/machine.h"

#include <string.h>

/* Offsets in CPUARMState. */
enum {
    XREGS = 64,
    PC = 320,
    PSTATE = 328,
    HFLAGS_END = 340,
    CF = 520,
    VF = 524,
    NF = 528,
    ZF = 532,
    DAIF_END = 568,
    TPIDR_EL0 = 1296,
    ZREGS = 3088,
    QC = 11856,
    EXCLUSIVE_END = 12056
};

enum { VECTOR_SIZE = 256, Q_SIZE = 16 };
enum { UNDEFINED = 1, DATA_ABORT = 4 };

static void set_up(tramp_machine *machine)
{
    /* Nothing is held exclusively, as after a reset. */
    *tramp_cpu64(machine, EXCLUSIVE_END - 3 * sizeof(uint64_t)) = UINT64_MAX;
}

static void get_state(tramp_engine *engine, tramp_state *state)
{
    const tramp_machine *machine = tramp_machine_of(engine);
    uint64_t *word = state->word;
    memcpy(&word[AARCH64_X0], machine->cpu + XREGS, 32 * sizeof *word);
    word[AARCH64_PC] = *tramp_cpu64(machine, PC);
    uint32_t n = *tramp_cpu32(machine, NF) >> 31, z = *tramp_cpu32(machine, ZF) == 0;
    word[AARCH64_NZCV] = n << 31 | z << 30 | *tramp_cpu32(machine, CF) << 29 | *tramp_cpu32(machine, VF) >> 31 << 28;
    uint32_t control = 0, status = 0;
    uc_reg_read_batch(machine->unicorn, (int[]){UC_ARM64_REG_FPCR, UC_ARM64_REG_FPSR}, (void *[]){&control, &status},
                      2);
    word[AARCH64_FPCR] = control;
    word[AARCH64_FPSR] = status;
    word[AARCH64_TPIDR] = *tramp_cpu64(machine, TPIDR_EL0);
    for (size_t i = 0; i < 32; i++)
        memcpy(&word[AARCH64_Q0 + 2 * i], machine->cpu + ZREGS + VECTOR_SIZE * i, Q_SIZE);
}

static void set_state(tramp_engine *engine, const tramp_state *state)
{
    tramp_machine *machine = tramp_machine_of(engine);
    const uint64_t *word = state->word;
    memcpy(machine->cpu + XREGS, &word[AARCH64_X0], 32 * sizeof *word);
    *tramp_cpu64(machine, PC) = word[AARCH64_PC];
    uint32_t flags = (uint32_t)word[AARCH64_NZCV];
    *tramp_cpu32(machine, NF) = flags;
    *tramp_cpu32(machine, ZF) = ~flags >> 30 & 1;
    *tramp_cpu32(machine, CF) = flags >> 29 & 1;
    *tramp_cpu32(machine, VF) = flags << 3;
    uint32_t control = (uint32_t)word[AARCH64_FPCR], status = (uint32_t)word[AARCH64_FPSR];
    uc_reg_write_batch(machine->unicorn, (int[]){UC_ARM64_REG_FPCR, UC_ARM64_REG_FPSR}, (void *[]){&control, &status},
                       2);
    *tramp_cpu64(machine, TPIDR_EL0) = word[AARCH64_TPIDR];
    for (size_t i = 0; i < 32; i++)
        memcpy(machine->cpu + ZREGS + VECTOR_SIZE * i, &word[AARCH64_Q0 + 2 * i], Q_SIZE);
}

static void exception(tramp_machine *machine, uint32_t number, uint64_t pc)
{
    if (number == UNDEFINED)
        tramp_machine_refused(machine, pc);
    else
        tramp_machine_raise(machine, pc, number, number == DATA_ABORT ? "misaligned access" : NULL);
}

static bool crashes_on(const tramp_machine *machine, uint64_t block, uint64_t pc, const uint8_t *bytes)
{
    (void)machine, (void)block, (void)pc;
    return tramp_aarch64_is_unallocated_half((uint32_t)tramp_load(bytes, 4, false));
}

const tramp_unicorn_target tramp_unicorn_aarch64 = {
    .isa = &tramp_isa_aarch64,
    .arch = UC_ARCH_ARM64,
    .mode = UC_MODE_LITTLE_ENDIAN,
    .model = UC_CPU_ARM64_MAX,
    .address_bits = 48,
    .pc_offset = PC,
    .changeable = {{PSTATE, HFLAGS_END - PSTATE}, {CF, DAIF_END - CF}, {QC, EXCLUSIVE_END - QC}},
    .set_up = set_up,
    .get_state = get_state,
    .set_state = set_state,
    .exception = exception,
    .crashes_on = crashes_on,
};
