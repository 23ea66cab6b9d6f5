/* RISC-V on Unicorn. The CPU stays in machine mode, so it is screening that keeps privileged instructions from running.
 */
#include "emulate/isa/riscv64.h"

#include "emulate/unicorn/riscv64.h"

#include <string.h>

/* Offsets in CPURISCVState. */
enum { GPR = 0, PC = 512, LOAD_RESERVATION = 520 };

enum { MSTATUS_FLOAT_ON = 0x6000, FRM_SHIFT = 5, FFLAGS = 0x1f };
enum { ILLEGAL_INSTRUCTION = 2, MISALIGNED_LOAD = 4, MISALIGNED_STORE = 6 };

static void set_up(tramp_machine *machine)
{
    uint64_t status = MSTATUS_FLOAT_ON;
    uc_reg_write(machine->unicorn, UC_RISCV_REG_MSTATUS, &status);
    *tramp_cpu64(machine, LOAD_RESERVATION) = UINT64_MAX;
}

static void get_state(tramp_engine *engine, tramp_state *state)
{
    const tramp_machine *machine = tramp_machine_of(engine);
    uint64_t *word = state->word, fcsr = 0;
    memcpy(&word[RISCV_X0], machine->cpu + GPR, 32 * sizeof *word);
    memcpy(&word[RISCV_F0], machine->cpu + RISCV_CPU_FPR, 32 * sizeof *word);
    word[RISCV_PC] = *tramp_cpu64(machine, PC);
    uc_reg_read(machine->unicorn, UC_RISCV_REG_FCSR, &fcsr);
    word[RISCV_FRM] = fcsr >> FRM_SHIFT & 7;
    word[RISCV_FFLAGS] = fcsr & FFLAGS;
}

static void set_state(tramp_engine *engine, const tramp_state *state)
{
    tramp_machine *machine = tramp_machine_of(engine);
    const uint64_t *word = state->word;
    memcpy(machine->cpu + GPR + sizeof *word, &word[RISCV_RA], 31 * sizeof *word);
    memcpy(machine->cpu + RISCV_CPU_FPR, &word[RISCV_F0], 32 * sizeof *word);
    *tramp_cpu64(machine, PC) = word[RISCV_PC];
    uint64_t fcsr = word[RISCV_FRM] << FRM_SHIFT | word[RISCV_FFLAGS];
    uc_reg_write(machine->unicorn, UC_RISCV_REG_FCSR, &fcsr);
}

static void exception(tramp_machine *machine, uint32_t number, uint64_t pc)
{
    bool is_misaligned = number == MISALIGNED_LOAD || number == MISALIGNED_STORE;
    if (number == ILLEGAL_INSTRUCTION)
        tramp_machine_refused(machine, pc);
    else
        tramp_machine_raise(machine, pc, number, is_misaligned ? "misaligned access" : NULL);
}

/* QEMU 5 takes some reserved compressed encodings for nops. */
static bool distrusts(const tramp_isa *isa, const uint8_t *bytes)
{
    (void)isa;
    return tramp_riscv64_word(bytes) == 0;
}

/* The trap raises no exception, so in the middle of a block only a step can stop at it. */
static bool needs_steps(const tramp_isa *isa, const uint8_t *bytes)
{
    return memcmp(bytes, isa->trap, isa->trap_size) == 0 || tramp_riscv64_needs_boxing(bytes);
}

const tramp_unicorn_target tramp_unicorn_riscv64 = {
    .isa = &tramp_isa_riscv64,
    .arch = UC_ARCH_RISCV,
    .mode = UC_MODE_RISCV64,
    .model = TRAMP_DEFAULT_MODEL,
    .address_bits = 47,
    .exception_lag = 4,
    .pc_offset = PC,
    .changeable = {{LOAD_RESERVATION, 2 * sizeof(uint64_t)}},
    .set_up = set_up,
    .get_state = get_state,
    .set_state = set_state,
    .exception = exception,
    .distrusts = distrusts,
    .needs_steps = needs_steps,
    .before_step = tramp_riscv64_box,
};
