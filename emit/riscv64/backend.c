/* The RISC-V back end, for LP64D. Jumps go through t1, since one through t0 would be predicted as a return. */
#include "emit/plain_frame.h"
#include "emit/riscv64/sequences.h"

extern const struct tramp_shapes tramp_riscv64_shapes;
extern const struct tramp_passing tramp_riscv64_passing;

enum {
    WORD = 8,
    INSTRUCTION = 4,
    LONGEST_LOAD = LONGEST_CONSTANT + 2 * INSTRUCTION,
    LONGEST_TRANSFER = LONGEST_LOAD + INSTRUCTION
};

static void move(tramp_emitter *e, tramp_reg to, tramp_reg from)
{
    i_type(&e->code, ADDI, to, from, 0);
}

static void add(tramp_emitter *e, tramp_reg to, tramp_reg from, int64_t amount)
{
    tramp_riscv64_add(&e->code, to, from, amount);
}

static void constant(tramp_emitter *e, tramp_reg to, uint64_t value)
{
    tramp_riscv64_constant(&e->code, to, (int64_t)value);
}

static void load_slot(tramp_emitter *e, tramp_reg to, tramp_addr slot)
{
    int64_t distance = tramp_distance(&e->code, slot);
    if (fits_signed(upper_part(distance), 32)) {
        tramp_riscv64_load_relative(&e->code, to, slot);
    } else {
        u_type(&e->code, AUIPC, to, 0);
        tramp_riscv64_load(&e->code, to, WORD, to, distance);
    }
}

static void load(tramp_emitter *e, tramp_reg to, tramp_reg base, int64_t offset)
{
    tramp_riscv64_load(&e->code, to, WORD, base, offset);
}

static void store(tramp_emitter *e, tramp_reg from, tramp_reg base, int64_t offset)
{
    tramp_riscv64_store(&e->code, from, WORD, base, offset);
}

static void fix_branch(tramp_buffer *code, size_t site, int64_t distance)
{
    tramp_merge(code, site, b_immediate(code, distance), INSTRUCTION);
}

static void fix_jump(tramp_buffer *code, size_t site, int64_t distance)
{
    tramp_merge(code, site, j_immediate(code, distance), INSTRUCTION);
}

static void branch(tramp_emitter *e, riscv_opcode op, tramp_reg a, tramp_reg b, tramp_label *label)
{
    size_t site = tramp_offset(&e->code);
    if (op == JAL)
        j_type(&e->code, JAL, ZERO, 0);
    else
        b_type(&e->code, op, a, b, 0);
    tramp_refer(&e->code, label, site, op == JAL ? fix_jump : fix_branch);
}

static void branch_if_zero(tramp_emitter *e, tramp_reg reg, bool zero, tramp_label *label)
{
    branch(e, zero ? BEQ : BNE, reg, ZERO, label);
}

static void branch_if(tramp_emitter *e, tramp_reg a, tramp_relation relation, tramp_reg b, tramp_label *label)
{
    static const riscv_opcode branches[] = {
        [TRAMP_BELOW] = BLTU, [TRAMP_NOT_BELOW] = BGEU, [TRAMP_DIFFERENT] = BNE, [TRAMP_WHATEVER] = JAL};
    branch(e, branches[relation], a, b, label);
}

static void branch_if_clear(tramp_emitter *e, tramp_reg base, int64_t offset, uint8_t mask, tramp_label *label)
{
    tramp_riscv64_load(&e->code, e->scratch, 1, base, offset);
    if (mask != UINT8_MAX)
        i_type(&e->code, ANDI, e->scratch, e->scratch, mask);
    branch_if_zero(e, e->scratch, true, label);
}

static void transfer(tramp_emitter *e, tramp_reg link, const tramp_destination *to)
{
    if (to->kind == TRAMP_TO_ADDRESS) {
        tramp_riscv64_transfer(&e->code, link, to->function.entry);
        return;
    }
    if (to->kind == TRAMP_TO_SLOT)
        load_slot(e, T1, to->slot);
    i_type(&e->code, JALR, link, to->kind == TRAMP_TO_SLOT ? T1 : to->reg, 0);
}

static void call(tramp_emitter *e, const tramp_destination *to)
{
    transfer(e, RA, to);
}

static void jump(tramp_emitter *e, const tramp_destination *to)
{
    transfer(e, ZERO, to);
}

static void return_to_caller(tramp_emitter *e)
{
    i_type(&e->code, JALR, ZERO, RA, 0);
}

static void hand_over(tramp_emitter *e, uint64_t argument, const tramp_destination *generic)
{
    constant(e, T0, argument);
    jump(e, generic);
}

static tramp_reg receive(tramp_emitter *e)
{
    (void)e;
    return T0;
}

/* clang-format off */
static const char *const register_names[TRAMP_NO_REG] = {
    [RA] = "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", TRAMP_8_NAMES("a"),
    "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6",
    [TRAMP_FLOAT] = TRAMP_8_NAMES("ft"), "fs0", "fs1", TRAMP_8_NAMES("fa"),
    "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11"};
/* clang-format on */

/* Vectors travel in integer registers. */
static const tramp_reg arguments[] = {TRAMP_8_FROM(A0), TRAMP_8_FROM(TRAMP_FLOAT + FA0), TRAMP_NO_REG};

const tramp_target tramp_riscv64_target = {
    .name = "riscv64",
    .shapes = &tramp_riscv64_shapes,
    .passing = &tramp_riscv64_passing,
    .word_size = WORD,
    .code_alignment = 2,
    .register_names = register_names,
    .sp = SP,
    .link = RA,
    .arguments = {A0, A0 + 1, A0 + 2, A0 + 3},
    .result = A0,
    .scratch = {T1, T1},
    .temporaries = 1U << T0 | 1U << T3,
    .scalar_arguments = arguments,
    .vector_arguments = arguments,
    .argument_count = 8,
    .kept = 1U << S0 | 1U << S1 | ((1U << T3) - (1U << S2)),
    .stack_alignment = 16,
    .minimal_frame = WORD,
    .unwind = {.sp = SP, .return_address = RA},
    .longest = {.constant = LONGEST_CONSTANT,
                .load_slot = LONGEST_LOAD,
                .call = LONGEST_TRANSFER,
                .jump = LONGEST_TRANSFER,
                .hand_over = LONGEST_CONSTANT + LONGEST_TRANSFER},
    .move = move,
    .add = add,
    .constant = constant,
    .load_slot = load_slot,
    .load = load,
    .store = store,
    .branch_if_zero = branch_if_zero,
    .branch_if_clear = branch_if_clear,
    .branch_if = branch_if,
    .call = call,
    .jump = jump,
    .return_to_caller = return_to_caller,
    .open_frame = tramp_plain_open_frame,
    .leave_and_return = tramp_plain_leave_and_return,
    .leave_and_jump = tramp_plain_leave_and_jump,
    .hand_over = hand_over,
    .receive = receive,
};
