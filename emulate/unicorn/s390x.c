/* z/Architecture on Unicorn. */
#include "emulate/isa/s390x.h"

#include "base/bytes.h"
#include "emulate/unicorn/machine.h"

/* Offsets in CPUS390XState. */
enum {
    REGS = 0,
    VREGS = 128,
    AREGS = 640,
    FPC = 756,
    CC_OP = 760,
    FPU_STATUS = 765,
    PSW_MASK = 784,
    PSW_ADDRESS = 792,
    PROGRAM_CODE = 848,
    CR0 = 880
};

/* The PSW's mask (Principles of Operation, figure 4-2), and the floating-point and vector controls of CR0. */
#define PSW_PROGRAM_EVENTS UINT64_C(0x4000000000000000)
#define PSW_PROBLEM_STATE UINT64_C(0x0001000000000000)
#define PSW_64_BIT UINT64_C(0x0000000180000000)
enum { PSW_PROGRAM_MASK_SHIFT = 40, PSW_CC_SHIFT = 44, CR0_ALL_REGISTERS = 0x600e0 };

enum { SUPERVISOR_CALL = 2, PROGRAM_INTERRUPTION = 3 };
enum { OPERATION = 1, PRIVILEGED = 2, PROTECTION = 4, ADDRESSING = 5, SPECIFICATION = 6, DATA = 7, DIVIDE = 9 };

enum { OPCODE_EX = 0x44, OPCODE_EXRL = 0xc6, OPCODE_CLC = 0xd5, FIRST_STORAGE_TO_STORAGE = 0xd0 };

static void set_up(tramp_machine *machine)
{
    /*
     * Program-event recording, with no event chosen, makes QEMU store the pc and its lazy condition code after every
     * instruction. Otherwise both are stale at a fault.
     */
    *tramp_cpu64(machine, PSW_MASK) = PSW_64_BIT | PSW_PROBLEM_STATE | (machine->stepping ? PSW_PROGRAM_EVENTS : 0);
    *tramp_cpu64(machine, CR0) = CR0_ALL_REGISTERS;
}

/* Values above 3 say how to work it out, which reading the PSW does. */
static uint64_t condition_code(const tramp_machine *machine)
{
    uint64_t code = *tramp_cpu32(machine, CC_OP), mask = 0;
    if (code <= 3)
        return code;
    uc_reg_read(machine->unicorn, UC_S390X_REG_PSWM, &mask);
    return mask >> PSW_CC_SHIFT & 3;
}

static void copy_vectors(uint64_t *restrict to, const uint64_t *restrict from)
{
    for (size_t i = 0; i < 32; i++) {
        to[2 * i] = from[2 * i + 1];
        to[2 * i + 1] = from[2 * i];
    }
}

static void get_state(tramp_engine *engine, tramp_state *state)
{
    const tramp_machine *machine = tramp_machine_of(engine);
    uint64_t *word = state->word;
    memcpy(&word[S390X_R0], machine->cpu + REGS, 16 * sizeof *word);
    word[S390X_PC] = *tramp_cpu64(machine, PSW_ADDRESS);
    word[S390X_CC] = condition_code(machine);
    word[S390X_PROGRAM_MASK] = *tramp_cpu64(machine, PSW_MASK) >> PSW_PROGRAM_MASK_SHIFT & 0xf;
    word[S390X_FPC_CONTROL] = *tramp_cpu32(machine, FPC) & ~(uint32_t)S390X_FPC_STATUS;
    word[S390X_FPC_FLAGS] = *tramp_cpu32(machine, FPC) & S390X_FPC_STATUS;
    const uint32_t *access = tramp_cpu32(machine, AREGS);
    for (size_t i = 0; i < 16; i++)
        word[S390X_A0 + i] = access[i];
    copy_vectors(&word[S390X_V0], tramp_cpu64(machine, VREGS));
}

static void set_state(tramp_engine *engine, const tramp_state *state)
{
    static const uint8_t rounding[8] = {TRAMP_ROUND_NEAREST, TRAMP_ROUND_TO_ZERO, TRAMP_ROUND_UP,
                                        TRAMP_ROUND_DOWN, [7] = TRAMP_ROUND_TO_ODD};
    tramp_machine *machine = tramp_machine_of(engine);
    const uint64_t *word = state->word;
    memcpy(machine->cpu + REGS, &word[S390X_R0], 16 * sizeof *word);
    *tramp_cpu64(machine, PSW_ADDRESS) = word[S390X_PC];
    *tramp_cpu32(machine, CC_OP) = word[S390X_CC] & 3;
    uint64_t *mask = tramp_cpu64(machine, PSW_MASK);
    *mask ^= ((*mask >> PSW_PROGRAM_MASK_SHIFT ^ word[S390X_PROGRAM_MASK]) & 0xf) << PSW_PROGRAM_MASK_SHIFT;
    *tramp_cpu32(machine, FPC) = (uint32_t)(word[S390X_FPC_CONTROL] | word[S390X_FPC_FLAGS]);
    machine->cpu[FPU_STATUS + TRAMP_ROUNDING_MODE_OFFSET] = rounding[word[S390X_FPC_CONTROL] & 7];
    uint32_t *access = tramp_cpu32(machine, AREGS);
    for (size_t i = 0; i < 16; i++)
        access[i] = (uint32_t)word[S390X_A0 + i];
    copy_vectors(tramp_cpu64(machine, VREGS), &word[S390X_V0]);
}

/* QEMU runs the target of an execute instruction as a second instruction at the same address. */
static void before_step(tramp_machine *machine, uint64_t pc)
{
    if (pc != machine->pc)
        return;
    const uint8_t *opcode = tramp_mappings_view(&machine->mappings, pc, TRAMP_PAGE_EXECUTE);
    machine->repeating = opcode && (*opcode == OPCODE_EX || *opcode == OPCODE_EXRL);
}

/* Whether a storage operand, given by its base and displacement, has a byte that does not allow `access`. */
static bool find_bad_byte(const tramp_machine *machine, const uint8_t *field, unsigned length, unsigned access,
                          uint64_t *address)
{
    size_t base = field[0] >> 4;
    uint64_t first = (base ? tramp_cpu64(machine, REGS)[base] : 0) + (tramp_load(field, 2, true) & 0xfff);
    uint64_t last = first + length - 1;
    *address = tramp_mappings_view(&machine->mappings, first, access) ? last - last % TRAMP_PAGE_SIZE : first;
    return !tramp_mappings_view(&machine->mappings, first, access) ||
           !tramp_mappings_view(&machine->mappings, last, access);
}

/* Whether the block at `pc` has an instruction that is not all there, and then the first byte that is missing. */
static bool find_missing_code(const tramp_machine *machine, uint64_t pc, uint64_t *address)
{
    uint64_t start = pc;
    tramp_instruction instruction;
    do {
        uint8_t bytes[TRAMP_LONGEST_INSTRUCTION];
        size_t size = tramp_mappings_fetch(&machine->mappings, pc, bytes);
        instruction = tramp_decode(machine->screen.decoder, bytes, size, pc);
        *address = pc + size;
        if (size < instruction.length)
            return true;
        pc += instruction.length;
    } while (instruction.flow == TRAMP_FLOW_NEXT && pc / TRAMP_SMALLEST_PAGE == start / TRAMP_SMALLEST_PAGE);
    return false;
}

/* Fetches and the helpers of storage-to-storage instructions bypass Unicorn's memory hooks, and tell no address. */
static void addressing_exception(tramp_machine *machine, uint64_t pc)
{
    uint8_t bytes[TRAMP_LONGEST_INSTRUCTION];
    tramp_stop stop = {.kind = TRAMP_STOP_FETCH_FAULT, .pc = pc, .address = pc};
    tramp_mappings_fetch(&machine->mappings, pc, bytes);
    if (find_missing_code(machine, pc, &stop.address)) {
        tramp_machine_stop(machine, stop);
        return;
    }
    /* For an illegal instruction at the start of a page, QEMU also looks up the page before. */
    if (!tramp_is_instruction(machine->screen.decoder, bytes, sizeof bytes)) {
        tramp_machine_refused(machine, pc);
        return;
    }
    bool has_two_operands = bytes[0] >> 4 == FIRST_STORAGE_TO_STORAGE >> 4, writes = bytes[0] != OPCODE_CLC;
    unsigned length = bytes[1] + 1U;
    if (has_two_operands && find_bad_byte(machine, bytes + 4, length, TRAMP_PAGE_READ, &stop.address)) {
        stop.kind = TRAMP_STOP_READ_FAULT;
    } else if (has_two_operands &&
               find_bad_byte(machine, bytes + 2, length, writes ? TRAMP_PAGE_WRITE : TRAMP_PAGE_READ, &stop.address)) {
        stop.kind = writes ? TRAMP_STOP_WRITE_FAULT : TRAMP_STOP_READ_FAULT;
    } else {
        tramp_machine_raise(machine, pc, ADDRESSING, "access to unmapped or protected memory");
        return;
    }
    tramp_machine_stop(machine, stop);
}

static void exception(tramp_machine *machine, uint32_t number, uint64_t pc)
{
    static const char *const causes[] = {
        [PRIVILEGED] = "privileged operation",
        [SPECIFICATION] = "specification exception (a misaligned operand or an odd register)",
        [DATA] = "data exception",
        [DIVIDE] = "division by zero or overflow",
    };
    uint32_t code = *tramp_cpu32(machine, PROGRAM_CODE);
    if (number != PROGRAM_INTERRUPTION)
        tramp_machine_raise(machine, pc, number, number == SUPERVISOR_CALL ? "system call" : NULL);
    else if (code == OPERATION)
        tramp_machine_refused(machine, pc);
    else if (code == ADDRESSING || code == PROTECTION)
        addressing_exception(machine, pc);
    else
        tramp_machine_raise(machine, pc, code, code < TRAMP_COUNT(causes) ? causes[code] : NULL);
}

const tramp_unicorn_target tramp_unicorn_s390x = {
    .isa = &tramp_isa_s390x,
    .arch = UC_ARCH_S390X,
    .mode = UC_MODE_BIG_ENDIAN,
    .model = TRAMP_DEFAULT_MODEL,
    .address_bits = 63,
    .pc_offset = PSW_ADDRESS,
    .changeable = {{FPC, CR0 - FPC}},
    .set_up = set_up,
    .get_state = get_state,
    .set_state = set_state,
    .exception = exception,
    .before_step = before_step,
};
