/* The LoongArch back end, for LP64D without the vector extensions. t8 is the scratch and t7 the private temporary. */
#include "emit/loongarch64/access.h"
#include "emit/plain_frame.h"

extern const struct tramp_shapes tramp_loongarch64_shapes;
extern const struct tramp_passing tramp_loongarch64_passing;

enum { WORD = 8, JIRL_BITS = COMPARE_BITS + 2, LONGEST_CONSTANT = 4 * INSTRUCTION };
enum { LONGEST_LOAD = LONGEST_CONSTANT + 3 * INSTRUCTION, LONGEST_TRANSFER = LONGEST_LOAD + INSTRUCTION };

static void move(tramp_emitter *e, tramp_reg to, tramp_reg from)
{
    format_3r(&e->code, OR, to, from, ZERO);
}

static void constant32(tramp_buffer *code, tramp_reg to, int64_t value)
{
    uint32_t low = low_bits((uint64_t)value, LOW_BITS);
    if (fits_signed(value, LOW_BITS)) {
        format_2ri12(code, ADDI_D, to, ZERO, value);
        return;
    }
    if (value != low)
        format_1ri20(code, LU12I_W, to, value >> LOW_BITS);
    if (low)
        format_2rui12(code, ORI, to, value != low ? to : ZERO, low);
}

/* Each part fills the bits above it with its sign, so the next is needed only where they differ from that. */
static void constant(tramp_emitter *e, tramp_reg to, uint64_t value)
{
    int64_t low32 = signed_part(value, 0, 32), low52 = signed_part(value, 0, 52);
    if (low52 || !value)
        constant32(&e->code, to, low32);
    if (low52 != low32)
        format_1ri20(&e->code, LU32I_D, to, signed_part(value, 32, HIGH_BITS));
    if ((int64_t)value != low52)
        format_2ri12(&e->code, LU52I_D, to, low52 ? to : ZERO, signed_part(value, 52, LOW_BITS));
}

static void add(tramp_emitter *e, tramp_reg to, tramp_reg from, int64_t amount)
{
    if (!fits_signed(amount, LOW_BITS)) {
        require_that(&e->code, from != T7, "a wide addition needs t7 free");
        constant(e, T7, (uint64_t)amount);
        format_3r(&e->code, ADD_D, to, from, T7);
    } else if (amount != 0 || to != from) {
        format_2ri12(&e->code, ADDI_D, to, from, amount);
    }
}

void tramp_loongarch64_access(tramp_emitter *e, enum la_opcode op, tramp_reg reg, tramp_reg base, int64_t offset)
{
    int64_t low = signed_part((uint64_t)offset, 0, LOW_BITS);
    if (low != offset) {
        require_that(&e->code, op != ST_D || reg != T7, "a wide offset needs t7 free");
        add(e, T7, base, (int64_t)((uint64_t)offset - (uint64_t)low));
    }
    format_2ri12(&e->code, op, tramp_number_of(reg), low != offset ? T7 : base, low);
}

static void load_slot(tramp_emitter *e, tramp_reg to, tramp_addr slot)
{
    int64_t distance = tramp_distance(&e->code, slot);
    if (fits_signed(high_part(distance, LOW_BITS), HIGH_BITS)) {
        load_relative(&e->code, to, slot);
    } else {
        format_1ri20(&e->code, PCADDU12I, to, 0);
        tramp_loongarch64_access(e, LD_D, to, to, distance);
    }
}

static void load(tramp_emitter *e, tramp_reg to, tramp_reg base, int64_t offset)
{
    tramp_loongarch64_access(e, tramp_bank_of(to) == TRAMP_FLOAT ? FLD_D : LD_D, to, base, offset);
}

static void store(tramp_emitter *e, tramp_reg from, tramp_reg base, int64_t offset)
{
    tramp_loongarch64_access(e, tramp_bank_of(from) == TRAMP_FLOAT ? FST_D : ST_D, from, base, offset);
}

static void fix_zero_test(tramp_buffer *code, size_t site, int64_t distance)
{
    tramp_merge(code, site, branch_offset(code, distance, ZERO_TEST_BITS), INSTRUCTION);
}

static void fix_comparison(tramp_buffer *code, size_t site, int64_t distance)
{
    tramp_merge(code, site, branch_offset(code, distance, COMPARE_BITS), INSTRUCTION);
}

static void fix_jump(tramp_buffer *code, size_t site, int64_t distance)
{
    tramp_merge(code, site, branch_offset(code, distance, BRANCH_BITS), INSTRUCTION);
}

static void branch_if_zero(tramp_emitter *e, tramp_reg reg, bool zero, tramp_label *label)
{
    size_t site = tramp_offset(&e->code);
    format_1ri21(&e->code, zero ? BEQZ : BNEZ, reg, 0);
    tramp_refer(&e->code, label, site, fix_zero_test);
}

static void branch_if(tramp_emitter *e, tramp_reg a, tramp_relation relation, tramp_reg b, tramp_label *label)
{
    static const enum la_opcode branches[] = {[TRAMP_BELOW] = BLTU, [TRAMP_NOT_BELOW] = BGEU, [TRAMP_DIFFERENT] = BNE};
    size_t site = tramp_offset(&e->code);
    if (relation == TRAMP_WHATEVER)
        format_i26(&e->code, BRANCH, 0);
    else
        format_2ri16(&e->code, branches[relation], b, a, 0);
    tramp_refer(&e->code, label, site, relation == TRAMP_WHATEVER ? fix_jump : fix_comparison);
}

static void branch_if_clear(tramp_emitter *e, tramp_reg base, int64_t offset, uint8_t mask, tramp_label *label)
{
    tramp_loongarch64_access(e, LD_BU, T7, base, offset);
    if (mask != UINT8_MAX)
        format_2rui12(&e->code, ANDI, T7, T7, mask);
    branch_if_zero(e, T7, true, label);
}

/* One instruction reaches 128 MiB, and two reach 128 GiB. */
static void transfer_to_address(tramp_emitter *e, tramp_addr address, tramp_reg link)
{
    int64_t distance = tramp_distance(&e->code, address);
    if (fits_signed(distance, BRANCH_BITS + 2)) {
        format_i26(&e->code, link == RA ? BRANCH_LINK : BRANCH, distance);
    } else if (fits_signed(high_part(distance, JIRL_BITS), HIGH_BITS)) {
        format_1ri20(&e->code, PCADDU18I, T8, high_part(distance, JIRL_BITS));
        format_2ri16(&e->code, JIRL, link, T8, signed_part((uint64_t)distance, 0, JIRL_BITS));
    } else {
        constant(e, T8, address);
        format_2ri16(&e->code, JIRL, link, T8, 0);
    }
}

static void transfer(tramp_emitter *e, const tramp_destination *to, tramp_reg link)
{
    if (to->kind == TRAMP_TO_ADDRESS) {
        transfer_to_address(e, to->function.entry, link);
        return;
    }
    if (to->kind == TRAMP_TO_SLOT)
        load_slot(e, T8, to->slot);
    format_2ri16(&e->code, JIRL, link, to->kind == TRAMP_TO_SLOT ? T8 : to->reg, 0);
}

static void call(tramp_emitter *e, const tramp_destination *to)
{
    transfer(e, to, RA);
}

static void jump(tramp_emitter *e, const tramp_destination *to)
{
    transfer(e, to, ZERO);
}

static void return_to_caller(tramp_emitter *e)
{
    format_2ri16(&e->code, JIRL, ZERO, RA, 0);
}

static void hand_over(tramp_emitter *e, uint64_t argument, const tramp_destination *generic)
{
    constant(e, T5, argument);
    jump(e, generic);
}

static tramp_reg receive(tramp_emitter *e)
{
    (void)e;
    return T5;
}

/* clang-format off */
static const char *const register_names[TRAMP_NO_REG] = {
    "zero", "ra", "tp", "sp", TRAMP_8_NAMES("a"), TRAMP_8_NAMES("t"), "t8", "r21", "fp", TRAMP_8_NAMES("s"), "s8",
    [TRAMP_FLOAT] = TRAMP_8_NAMES("fa"), TRAMP_16_NAMES("ft"), TRAMP_8_NAMES("fs")};
/* clang-format on */

/* Vectors travel in integer registers. */
static const tramp_reg arguments[] = {TRAMP_8_FROM(A0), TRAMP_8_FROM(TRAMP_FLOAT), TRAMP_NO_REG};

const tramp_target tramp_loongarch64_target = {
    .name = "loongarch64",
    .shapes = &tramp_loongarch64_shapes,
    .passing = &tramp_loongarch64_passing,
    .word_size = WORD,
    .code_alignment = INSTRUCTION,
    .register_names = register_names,
    .sp = SP,
    .link = RA,
    .arguments = {A0, A1, A2, A3},
    .result = A0,
    .scratch = {T8, T8},
    .temporaries = 1U << T5 | 1U << T7 | 1U << ZERO,
    .scalar_arguments = arguments,
    .vector_arguments = arguments,
    .argument_count = 8,
    .kept = (UINT64_C(1) << 32) - (UINT64_C(1) << FP),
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
