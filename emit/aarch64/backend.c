/* The AArch64 back end, for AAPCS64 and Armv8.0. DWARF numbers the integer registers as the hardware does. */
#include "emit/backend.h"
#include "emit/aarch64/sequences.h"

extern const struct tramp_shapes tramp_aarch64_shapes;
extern const struct tramp_hotspot_port tramp_aarch64_hotspot;

enum { WORD = 8, INSTRUCTION = 4, LONGEST_TRANSFER = LONGEST_CONSTANT + INSTRUCTION };

static void move(tramp_emitter *e, tramp_reg to, tramp_reg from)
{
    if (to == SP || from == SP)
        add_immediate(&e->code, ADD_IMMEDIATE, to, from, 0);
    else
        shifted_register(&e->code, ORR, to, ZR, from, 0);
}

static void add(tramp_emitter *e, tramp_reg to, tramp_reg from, int64_t amount)
{
    tramp_aarch64_add(&e->code, to, from, amount);
}

static void constant(tramp_emitter *e, tramp_reg to, uint64_t value)
{
    tramp_aarch64_constant(&e->code, to, value);
}

static void load_slot(tramp_emitter *e, tramp_reg to, tramp_addr slot)
{
    tramp_aarch64_load_relative(&e->code, to, slot);
}

typedef struct bank_opcodes {
    a64_opcode load, store, load_pair, store_pair;
} bank_opcodes;

static bank_opcodes opcodes_for(tramp_reg reg)
{
    switch (tramp_bank_of(reg)) {
    case TRAMP_FLOAT:
        return (bank_opcodes){LDR_D, STR_D, LDP_D, STP_D};
    case TRAMP_VECTOR:
        return (bank_opcodes){LDR_Q, STR_Q, LDP_Q, STP_Q};
    default:
        return (bank_opcodes){LDR_X, STR_X, LDP_X, STP_X};
    }
}

static void load(tramp_emitter *e, tramp_reg to, tramp_reg base, int64_t offset)
{
    tramp_aarch64_access(&e->code, opcodes_for(to).load, to == SP ? X17 : tramp_number_of(to), base, offset);
    if (to == SP)
        move(e, SP, X17);
}

static void store(tramp_emitter *e, tramp_reg from, tramp_reg base, int64_t offset)
{
    tramp_aarch64_access(&e->code, opcodes_for(from).store, tramp_number_of(from), base, offset);
}

static size_t access_several(tramp_emitter *e, bool loading, tramp_reg base, const tramp_register_field *fields,
                             size_t count)
{
    if (count < 2 || tramp_bank_of(fields[0].reg) != tramp_bank_of(fields[1].reg))
        return 0;
    a64_opcode op = loading ? opcodes_for(fields[0].reg).load_pair : opcodes_for(fields[0].reg).store_pair;
    if (fields[1].offset != fields[0].offset + pair_unit(op) || !fits_pair(op, fields[0].offset))
        return 0;
    register_pair(&e->code, op, tramp_number_of(fields[0].reg), tramp_number_of(fields[1].reg), base, fields[0].offset,
                  PLAIN_OFFSET);
    return 2;
}

static void landing_pad(tramp_emitter *e)
{
    tramp_put32(&e->code, BTI_JC);
}

static void branch_if_zero(tramp_emitter *e, tramp_reg reg, bool zero, tramp_label *label)
{
    size_t site = tramp_offset(&e->code);
    compare_and_branch(&e->code, zero ? CBZ : CBNZ, reg, 0);
    tramp_refer(&e->code, label, site, tramp_aarch64_fix_conditional);
}

static void compare(tramp_emitter *e, tramp_reg a, tramp_reg b)
{
    shifted_register(&e->code, SUBS, ZR, a, b, 0);
}

static void branch_if(tramp_emitter *e, tramp_reg a, tramp_relation relation, tramp_reg b, tramp_label *label)
{
    static const enum a64_condition conditions[] = {
        [TRAMP_BELOW] = LO, [TRAMP_NOT_BELOW] = HS, [TRAMP_DIFFERENT] = NE, [TRAMP_WHATEVER] = AL};
    (void)a, (void)b;
    size_t site = tramp_offset(&e->code);
    branch_conditional(&e->code, conditions[relation], 0);
    tramp_refer(&e->code, label, site, tramp_aarch64_fix_conditional);
}

static void branch_if_clear(tramp_emitter *e, tramp_reg base, int64_t offset, uint8_t mask, tramp_label *label)
{
    tramp_aarch64_access(&e->code, LDRB, X17, base, offset);
    if (__builtin_popcount(mask) == 1) {
        size_t site = tramp_offset(&e->code);
        test_and_branch(&e->code, TBZ, X17, (unsigned)__builtin_ctz(mask), 0);
        tramp_refer(&e->code, label, site, tramp_aarch64_fix_test);
        return;
    }
    if (mask != UINT8_MAX) {
        constant(e, e->scratch, mask);
        shifted_register(&e->code, AND, X17, X17, e->scratch, 0);
    }
    branch_if_zero(e, X17, true, label);
}

static void transfer(tramp_emitter *e, const tramp_destination *to, a64_opcode direct, a64_opcode indirect)
{
    int64_t distance = tramp_distance(&e->code, to->function.entry);
    if (to->kind == TRAMP_TO_ADDRESS && fits_signed(distance, BRANCH_BITS + 2)) {
        branch_immediate(&e->code, direct, distance);
        return;
    }
    /* A C function's `bti c` admits a jump only through x16 or x17. */
    if (to->kind == TRAMP_TO_ADDRESS)
        tramp_aarch64_address(&e->code, X16, to->function.entry);
    else if (to->kind == TRAMP_TO_SLOT)
        load_slot(e, X16, to->slot);
    else if (indirect == BR && to->reg != X16)
        move(e, X16, to->reg);
    branch_register(&e->code, indirect, to->kind == TRAMP_TO_REGISTER && indirect == BLR ? to->reg : X16);
}

static void call(tramp_emitter *e, const tramp_destination *to)
{
    transfer(e, to, BRANCH_LINK, BLR);
}

static void jump(tramp_emitter *e, const tramp_destination *to)
{
    transfer(e, to, BRANCH, BR);
}

static void return_to_caller(tramp_emitter *e)
{
    branch_register(&e->code, RET, LR);
}

/* The return address lies at the bottom of the frame, where a store with write-back can put it, or past stack
 * arguments. */
static void open_frame(tramp_emitter *e)
{
    int64_t size = e->frame.size;
    if (!e->frame.outgoing && fits_signed(-size, 9)) {
        unscaled_offset(&e->code, STR_X, LR, SP, -size, PRE_INDEX);
        tramp_unwind_cfa_offset(&e->unwind, size);
    } else {
        require_that(&e->code, fits_add_immediate((uint64_t)size), "the frame is too large");
        add(e, SP, SP, -size);
        tramp_unwind_cfa_offset(&e->unwind, size);
        store(e, LR, SP, e->frame.outgoing);
    }
    tramp_unwind_saved(&e->unwind, LR, e->frame.outgoing - size);
    e->frame.return_address = e->frame.outgoing;
}

static void leave(tramp_emitter *e)
{
    if (!e->frame.outgoing && fits_signed(e->frame.size, 9)) {
        unscaled_offset(&e->code, LDR_X, LR, SP, e->frame.size, POST_INDEX);
    } else {
        load(e, LR, SP, e->frame.return_address);
        add(e, SP, SP, e->frame.size);
    }
    tramp_unwind_restored(&e->unwind, LR);
    tramp_unwind_cfa_offset(&e->unwind, 0);
}

static void leave_and_return(tramp_emitter *e)
{
    leave(e);
    return_to_caller(e);
}

static void leave_and_jump(tramp_emitter *e)
{
    leave(e);
    jump(e, &(tramp_destination){.kind = TRAMP_TO_REGISTER, .reg = e->scratch});
}

static void hand_over(tramp_emitter *e, uint64_t argument, const tramp_destination *generic)
{
    constant(e, X17, argument);
    jump(e, generic);
}

static tramp_reg receive(tramp_emitter *e)
{
    (void)e;
    return X17;
}

extern const struct tramp_passing tramp_aarch64_passing;

/* DWARF's v0 is 64, as is the first of the FLOAT bank. */
static unsigned column(tramp_reg reg)
{
    return tramp_bank_of(reg) == TRAMP_INTEGER ? reg : TRAMP_FLOAT + tramp_number_of(reg);
}

/* clang-format off */
static const char *const register_names[TRAMP_NO_REG] = {
    TRAMP_16_NAMES("x"),
    "x16", "x17", "x18", "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x29", "x30", "sp",
    [TRAMP_FLOAT] = TRAMP_32_NAMES("d"),
    [TRAMP_VECTOR] = TRAMP_32_NAMES("q")};
/* clang-format on */

/* x8 is the address for a result in memory. */
const tramp_target tramp_aarch64_target = {
    .name = "aarch64",
    .shapes = &tramp_aarch64_shapes,
    .hotspot = &tramp_aarch64_hotspot,
    .passing = &tramp_aarch64_passing,
    .word_size = WORD,
    .code_alignment = INSTRUCTION,
    .register_names = register_names,
    .sp = SP,
    .link = LR,
    .arguments = {X0, X0 + 1, X0 + 2, X0 + 3},
    .result = X0,
    .scratch = {X16, X16},
    .temporaries = 1U << X17,
    .scalar_arguments = (const tramp_reg[]){TRAMP_8_FROM(X0), X8, TRAMP_8_FROM(TRAMP_FLOAT), TRAMP_NO_REG},
    .vector_arguments = (const tramp_reg[]){TRAMP_8_FROM(X0), X8, TRAMP_8_FROM(TRAMP_VECTOR), TRAMP_NO_REG},
    .argument_count = 8,
    .column = column,
    .kept = (UINT64_C(1) << LR) - (UINT64_C(1) << X19),
    .stack_alignment = 16,
    .minimal_frame = WORD,
    .unwind = {.sp = SP, .return_address = LR},
    .longest = {.constant = LONGEST_CONSTANT,
                .load_slot = 2 * INSTRUCTION,
                .call = LONGEST_TRANSFER,
                .jump = LONGEST_TRANSFER,
                .hand_over = LONGEST_CONSTANT + LONGEST_TRANSFER},
    .move = move,
    .add = add,
    .constant = constant,
    .load_slot = load_slot,
    .load = load,
    .store = store,
    .access_several = access_several,
    .landing_pad = landing_pad,
    .branch_if_zero = branch_if_zero,
    .branch_if_clear = branch_if_clear,
    .compare = compare,
    .branch_if = branch_if,
    .call = call,
    .jump = jump,
    .return_to_caller = return_to_caller,
    .open_frame = open_frame,
    .leave_and_return = leave_and_return,
    .leave_and_jump = leave_and_jump,
    .hand_over = hand_over,
    .receive = receive,
};
