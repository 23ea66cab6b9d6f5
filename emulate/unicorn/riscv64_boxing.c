/*
 * A single lies under 32 ones in its register, and a CPU takes any other operand for a NaN. Unicorn 2.0 and 2.1 know
 * neither rule, so each result is put right before the next instruction.
 */
#include "emulate/unicorn/riscv64.h"

#include "emulate/isa/riscv64.h"

#define BOX 0xffffffff00000000U
#define SINGLE_NAN 0x7fc00000U
#define DOUBLE_NAN 0x7ff8000000000000U

/* The instructions on singles whose result is in an FP register, and how many operands would make that a NaN. */
static const struct operation {
    uint32_t mask, match;
    unsigned operands;
    bool gives_double;
} operations[] = {
    {0x06000073, 0x00000043, 3, false}, /* fmadd.s and its kin */
    {0xe600007f, 0x00000053, 2, false}, /* fadd.s, fsub.s, fmul.s, fdiv.s */
    {0xfe00007f, 0x58000053, 1, false}, /* fsqrt.s */
    {0xfe00007f, 0x20000053, 1, false}, /* fsgnj.s and its kin */
    {0xfe00007f, 0x28000053, 0, false}, /* fmin.s, fmax.s */
    {0xfe00007f, 0x40000053, 0, false}, /* fcvt.s.d */
    {0xde00007f, 0xd0000053, 0, false}, /* fcvt.s.w and its kin, fmv.w.x */
    {0xfe00007f, 0x42000053, 1, true},  /* fcvt.d.s */
};

static const struct operation *operation_of(uint32_t word)
{
    for (size_t i = 0; i < TRAMP_COUNT(operations); i++)
        if ((word & operations[i].mask) == operations[i].match)
            return &operations[i];
    return NULL;
}

bool tramp_riscv64_needs_boxing(const uint8_t *bytes)
{
    return operation_of(tramp_riscv64_word(bytes)) != NULL;
}

static uint64_t *float_register(const tramp_machine *machine, uint32_t field)
{
    return tramp_cpu64(machine, RISCV_CPU_FPR + sizeof(uint64_t) * (field % 32));
}

static void mend_result(tramp_machine *machine, uint32_t word, bool is_nan)
{
    uint64_t *result = float_register(machine, word >> 7);
    if (operation_of(word)->gives_double)
        *result = is_nan ? DOUBLE_NAN : *result;
    else
        *result = BOX | (is_nan ? SINGLE_NAN : *result);
}

/* What is carried over is such an instruction, and above it whether an operand was not boxed. */
void tramp_riscv64_box(tramp_machine *machine, uint64_t pc)
{
    static const unsigned operand_shifts[] = {15, 20, 27};
    if (machine->carried && !machine->stopped)
        mend_result(machine, (uint32_t)machine->carried, machine->carried >> 32);
    machine->carried = 0;
    if (!machine->block->needs_steps)
        return;
    uint8_t bytes[TRAMP_LONGEST_INSTRUCTION];
    tramp_mappings_fetch(&machine->mappings, pc, bytes);
    uint32_t word = tramp_riscv64_word(bytes);
    const struct operation *operation = operation_of(word);
    bool unboxed = false;
    for (size_t i = 0; operation && i < TRAMP_COUNT(operand_shifts); i++)
        unboxed |= i < operation->operands && *float_register(machine, word >> operand_shifts[i]) < BOX;
    machine->carried = operation ? (uint64_t)unboxed << 32 | word : 0;
}
