/* The SPARC back ends: sparc32 keeps to V8, and sparc64 to V9. */
#include "emit/backend.h"
#include "emit/sparc/delay.h"
#include "emit/sparc/encode.h"
#include "emit/sparc/exceptions.h"

extern const struct tramp_shapes tramp_sparc32_shapes, tramp_sparc64_shapes;

/* The private temporary. It also leads the generic trampoline to the argument, which lies this far past it. */
enum { TEMPORARY = G5, ARGUMENT_OFFSET = 8 };
enum { RETURN_OFFSET = 8, V9_BIAS = 2047, FLUSH_WINDOWS_TRAP = 3, LOW_BITS = 10, CHUNK_BITS = 12 };

static bool is_v9(const tramp_emitter *e)
{
    return e->target->word_size == 8;
}

/* The value as a register holds it. V8's arithmetic, on addresses too, wraps at 32 bits. */
static int64_t as_word(tramp_emitter *e, uint64_t value)
{
    if (is_v9(e))
        return (int64_t)value;
    require_that(&e->code, fits_signed((int64_t)value, 33), "a value or distance does not fit a 32-bit word");
    return (int32_t)value;
}

static void move(tramp_emitter *e, tramp_reg to, tramp_reg from)
{
    format3(&e->code, OR, to, G0, from);
}

/* With no other register's help: up to 2 instructions for 32 bits, and 2 more for each further 12. */
static void build(tramp_emitter *e, tramp_reg to, uint64_t value)
{
    tramp_buffer *code = &e->code;
    int64_t word = as_word(e, value);
    uint32_t low = low_bits(value, LOW_BITS);
    if (fits_signed(word, 13)) {
        format3_immediate(code, OR, to, G0, word);
    } else if (!is_v9(e) || fits_unsigned(value, 32)) {
        sethi(code, to, low_bits(value, 32) >> LOW_BITS);
        if (low)
            format3_immediate(code, OR, to, to, low);
    } else if (fits_unsigned(~value, 32)) {
        /* A negative immediate turns every upper bit over. */
        sethi(code, to, ~value >> LOW_BITS);
        format3_immediate(code, XOR, to, to, (int64_t)low - (1 << LOW_BITS));
    } else {
        uint32_t chunk = low_bits(value, CHUNK_BITS);
        int zeros = __builtin_ctzll(value - chunk);
        build(e, to, (uint64_t)(word >> zeros));
        format3_shift(code, SLLX, to, to, (uint64_t)zeros);
        if (chunk)
            format3_immediate(code, OR, to, to, chunk);
    }
}

static void constant(tramp_emitter *e, tramp_reg to, uint64_t value)
{
    if (!is_v9(e) || to == TEMPORARY || fits_signed((int64_t)value, 32 + 2 * CHUNK_BITS) || !low_bits(value, 32)) {
        build(e, to, value);
        return;
    }
    /* The widest values take fewer instructions in two halves. */
    build(e, to, value >> 32);
    format3_shift(&e->code, SLLX, to, to, 32);
    build(e, TEMPORARY, low_bits(value, 32));
    format3(&e->code, OR, to, to, TEMPORARY);
}

/* An operand too wide for the instruction goes through `spare`. */
static void operate(tramp_emitter *e, enum sparc_op3 op, tramp_reg rd, tramp_reg rs1, int64_t operand, tramp_reg spare)
{
    if (fits_signed(operand, 13)) {
        format3_immediate(&e->code, op, rd, rs1, operand);
        return;
    }
    require_that(&e->code, spare != rs1, "no register is free for a wide operand");
    build(e, spare, (uint64_t)operand);
    format3(&e->code, op, rd, rs1, spare);
}

static void add(tramp_emitter *e, tramp_reg to, tramp_reg from, int64_t amount)
{
    operate(e, ADD, to, from, amount, to == from ? TEMPORARY : to);
}

static void load(tramp_emitter *e, tramp_reg to, tramp_reg base, int64_t offset)
{
    if (tramp_bank_of(to) == TRAMP_FLOAT)
        operate(e, LDDF, tramp_number_of(to), base, offset, TEMPORARY);
    else
        operate(e, is_v9(e) ? LDX : LDUW, to, base, offset, to == base ? TEMPORARY : to);
}

static void store(tramp_emitter *e, tramp_reg from, tramp_reg base, int64_t offset)
{
    if (tramp_bank_of(from) == TRAMP_FLOAT)
        operate(e, STDF, tramp_number_of(from), base, offset, TEMPORARY);
    else
        operate(e, is_v9(e) ? STX : STW, from, base, offset, TEMPORARY);
}

/* V8 can learn its pc only from a call. The load's first instruction is that call's delay slot. */
static void load_slot_through_o7(tramp_emitter *e, tramp_reg to, tramp_addr slot)
{
    int64_t distance = as_word(e, slot - tramp_here(&e->code));
    format1_call(&e->code, RETURN_OFFSET);
    load(e, to, O7, distance);
}

static void load_slot(tramp_emitter *e, tramp_reg to, tramp_addr slot)
{
    require_that(&e->code, slot % e->target->word_size == 0, "a GOT slot must be aligned to a word");
    if (is_v9(e)) {
        int64_t distance = tramp_distance(&e->code, slot);
        rdpc(&e->code, TEMPORARY);
        load(e, to, TEMPORARY, distance);
    } else if (e->frame.size) {
        load_slot_through_o7(e, to, slot);
        tramp_pin(&e->code);
    } else {
        move(e, TEMPORARY, O7);
        tramp_unwind_held_in(&e->unwind, O7, TEMPORARY);
        load_slot_through_o7(e, to, slot);
        move(e, O7, TEMPORARY);
        tramp_unwind_restored(&e->unwind, O7);
    }
}

static tramp_reg framed(tramp_reg reg)
{
    if (reg < O0 || reg > I7)
        return reg;
    return reg < L0 ? reg - O0 + I0 : TRAMP_NO_REG;
}

/* On V8 only the kernel can do it. */
static void flush_windows(tramp_emitter *e)
{
    if (is_v9(e))
        flushw(&e->code);
    else
        trap_always(&e->code, FLUSH_WINDOWS_TRAP);
}

/* The caller's locals and ins are out of sight, but the flush has left them at the bottom of its frame. */
static void store_callers(tramp_emitter *e, tramp_reg reg, int64_t offset)
{
    tramp_reg holder = framed(reg);
    if (holder == TRAMP_NO_REG) {
        holder = L0;
        load(e, holder, FP, e->target->stack_bias + (reg - L0) * e->target->word_size);
    }
    store(e, holder, SP, offset);
}

static void fix_bicc(tramp_buffer *code, size_t site, int64_t distance)
{
    tramp_merge(code, site, words(code, distance, 22), 4);
}

static void fix_bpr(tramp_buffer *code, size_t site, int64_t distance)
{
    tramp_merge(code, site, split_words(code, distance), 4);
}

/* Where nothing can fill the slot, annulling spares the path that falls through its nop. */
static void branch_if_zero(tramp_emitter *e, tramp_reg reg, bool zero, tramp_label *label)
{
    sparc_slot slot = tramp_sparc_take_slot(e, SPARC_SET(reg));
    uint32_t options = slot.filled ? 0 : ANNUL;
    if (!is_v9(e))
        format3(&e->code, ORCC, G0, reg, G0);
    size_t site = tramp_offset(&e->code);
    if (is_v9(e))
        bpr(&e->code, zero ? IS_ZERO : IS_NOT_ZERO, options, reg, 0);
    else
        bicc(&e->code, zero ? EQUAL : NOT_EQUAL, options, 0);
    tramp_refer(&e->code, label, site, is_v9(e) ? fix_bpr : fix_bicc);
    tramp_sparc_put_slot(e, &slot);
}

static void compare(tramp_emitter *e, tramp_reg a, tramp_reg b)
{
    format3(&e->code, SUBCC, G0, a, b);
}

static void fix_bpcc(tramp_buffer *code, size_t site, int64_t distance)
{
    tramp_merge(code, site, words(code, distance, 19), 4);
}

static void branch_if(tramp_emitter *e, tramp_reg a, tramp_relation relation, tramp_reg b, tramp_label *label)
{
    static const enum sparc_condition conditions[] = {[TRAMP_BELOW] = BELOW,
                                                      [TRAMP_NOT_BELOW] = ABOVE_OR_EQUAL,
                                                      [TRAMP_DIFFERENT] = NOT_EQUAL,
                                                      [TRAMP_WHATEVER] = ALWAYS};
    (void)a, (void)b;
    size_t site = tramp_offset(&e->code);
    if (is_v9(e))
        bpcc(&e->code, conditions[relation], ANNUL | ON_XCC, 0);
    else
        bicc(&e->code, conditions[relation], ANNUL, 0);
    tramp_refer(&e->code, label, site, is_v9(e) ? fix_bpcc : fix_bicc);
    if (relation != TRAMP_WHATEVER)
        tramp_sparc_put_slot(e, &(sparc_slot){0});
}

static void branch_if_clear(tramp_emitter *e, tramp_reg base, int64_t offset, uint8_t mask, tramp_label *label)
{
    operate(e, LDUB, e->scratch, base, offset, TEMPORARY);
    format3_immediate(&e->code, ANDCC, G0, e->scratch, mask);
    size_t site = tramp_offset(&e->code);
    bicc(&e->code, EQUAL, ANNUL, 0);
    tramp_refer(&e->code, label, site, fix_bicc);
    tramp_sparc_put_slot(e, &(sparc_slot){0});
}

static int64_t distance_to(tramp_emitter *e, const tramp_destination *to)
{
    return as_word(e, to->function.entry - tramp_here(&e->code));
}

/* From here, and from where the transfer will stand if the last instruction moves into its slot. */
static bool is_within(tramp_emitter *e, const tramp_destination *to, unsigned bits)
{
    if (to->kind != TRAMP_TO_ADDRESS)
        return false;
    int64_t distance = distance_to(e, to);
    return reaches(distance, bits) && reaches(as_word(e, (uint64_t)distance + 4), bits);
}

typedef struct register_address {
    tramp_reg base;
    int64_t offset;
} register_address;

/* An operand for jmpl, which adds an address's low bits by itself. */
static register_address locate(tramp_emitter *e, const tramp_destination *to)
{
    if (to->kind == TRAMP_TO_REGISTER)
        return (register_address){to->reg, 0};
    if (to->kind == TRAMP_TO_SLOT) {
        load_slot(e, e->scratch, to->slot);
        return (register_address){e->scratch, 0};
    }
    uint32_t low = low_bits(to->function.entry, CHUNK_BITS);
    require_that(&e->code, low % 4 == 0, "code must start at a multiple of 4");
    constant(e, e->scratch, to->function.entry - low);
    return (register_address){e->scratch, low};
}

static void jump_and_link(tramp_emitter *e, const tramp_destination *to, tramp_reg link)
{
    uint32_t needed = to->kind == TRAMP_TO_REGISTER ? SPARC_SET(to->reg) : SPARC_SET(e->scratch) | SPARC_SET(TEMPORARY);
    sparc_slot slot = tramp_sparc_take_slot(e, needed | SPARC_SET(O7));
    register_address target = locate(e, to);
    format3_immediate(&e->code, JMPL, link, target.base, target.offset);
    tramp_sparc_put_slot(e, &slot);
}

static void call(tramp_emitter *e, const tramp_destination *to)
{
    if (!is_within(e, to, 30)) {
        jump_and_link(e, to, O7);
        return;
    }
    sparc_slot slot = tramp_sparc_take_slot(e, SPARC_SET(O7));
    format1_call(&e->code, distance_to(e, to));
    tramp_sparc_put_slot(e, &slot);
}

static void jump(tramp_emitter *e, const tramp_destination *to)
{
    if (!is_within(e, to, 22)) {
        jump_and_link(e, to, G0);
        return;
    }
    sparc_slot slot = tramp_sparc_take_slot(e, 0);
    bicc(&e->code, ALWAYS, slot.filled ? 0 : ANNUL, distance_to(e, to));
    if (slot.filled)
        tramp_sparc_put_slot(e, &slot);
}

static void return_to_caller(tramp_emitter *e)
{
    sparc_slot slot = tramp_sparc_take_slot(e, SPARC_SET(O7));
    format3_immediate(&e->code, JMPL, G0, O7, RETURN_OFFSET);
    tramp_sparc_put_slot(e, &slot);
}

static void open_frame(tramp_emitter *e)
{
    operate(e, SAVE, SP, SP, -e->frame.size, e->scratch);
    tramp_unwind_cfa(&e->unwind, FP, e->target->stack_bias);
    tramp_unwind_window_saved(&e->unwind);
    tramp_unwind_held_in(&e->unwind, O7, I7);
}

/* The restore stands in the delay slot, so the frame's unwind rules hold to the end. It can carry a result across. */
static void leave_and_return(tramp_emitter *e)
{
    tramp_reg result = tramp_sparc_take_move(e, I0);
    format3_immediate(&e->code, JMPL, G0, I7, RETURN_OFFSET);
    format3(&e->code, RESTORE, result == I0 ? G0 : O0, result == I0 ? G0 : result, G0);
}

static void leave_and_jump(tramp_emitter *e)
{
    format3(&e->code, JMPL, G0, tramp_sparc_take_move(e, e->scratch), G0);
    format3(&e->code, RESTORE, G0, G0, G0);
}

/* Either the transfer or its delay slot leaves its own address in g5: whichever makes V9's argument aligned. */
static void link_aligned(tramp_emitter *e, const tramp_destination *to)
{
    tramp_buffer *code = &e->code;
    bool near = is_within(e, to, 22) && reaches(distance_to(e, to) - 4, 22);
    register_address target = near ? (register_address){0} : locate(e, to);
    if (tramp_here(code) % 8 != 0) {
        if (near)
            bicc(code, ALWAYS, 0, distance_to(e, to));
        else
            format3_immediate(code, JMPL, G0, target.base, target.offset);
        rdpc(code, G5);
        tramp_put_data(code, 0, 4);
    } else if (near) {
        rdpc(code, G5);
        bicc(code, ALWAYS, ANNUL, distance_to(e, to));
    } else {
        format3_immediate(code, JMPL, G5, target.base, target.offset);
        nop(code);
    }
}

static void hand_over(tramp_emitter *e, uint64_t argument, const tramp_destination *generic)
{
    if (is_v9(e))
        link_aligned(e, generic);
    else
        jump_and_link(e, generic, G5);
    tramp_put_data(&e->code, argument, e->target->word_size);
}

static tramp_reg receive(tramp_emitter *e)
{
    load(e, e->scratch, G5, ARGUMENT_OFFSET);
    return e->scratch;
}

extern const struct tramp_passing tramp_sparc32_passing, tramp_sparc64_passing;

#define D(n) (TRAMP_FLOAT + (n))
#define DOUBLE_NAME(n) [D(n)] = "d" #n
#define LOW_DOUBLES(X) \
    X(0), X(2), X(4), X(6), X(8), X(10), X(12), X(14), X(16), X(18), X(20), X(22), X(24), X(26), X(28), X(30)

/* V9's d32 to d62 are left out: no call passes or keeps them. */
static const char *const register_names[TRAMP_NO_REG] = {TRAMP_8_NAMES("g"), TRAMP_8_NAMES("o"), TRAMP_8_NAMES("l"),
                                                         TRAMP_8_NAMES("i"), LOW_DOUBLES(DOUBLE_NAME)};

static const tramp_reg arguments32[] = {O0, O1, O2, O3, O4, O5, TRAMP_NO_REG};
static const tramp_reg arguments64[] = {O0, O1, O2, O3, O4, O5, LOW_DOUBLES(D), TRAMP_NO_REG};

/* `for_constant` and `for_slot` count instructions. A transfer adds two, and a hand-over up to 12 bytes of data. */
#define LONGEST(for_constant, for_slot, data)                                                    \
    {                                                                                            \
        .constant = 4 * (for_constant), .load_slot = 4 * (for_slot), .call = 4 * (for_slot) + 8, \
        .jump = 4 * (for_slot) + 8, .hand_over = 4 * (for_slot) + 8 + (data)                     \
    }

/* clang-format off */
#define BOTH_TARGETS                                                                                              \
    .big_endian = true, .code_alignment = 4, .register_names = register_names,                                    \
    .sp = SP, .link = O7, .arguments = {O0, O1, O2, O3}, .result = O0, .scratch = {G4, G1},                       \
    .temporaries = 1U << TEMPORARY, .kept = UINT32_MAX << O0, .framed = framed,                                   \
    .move = move, .add = add, .constant = constant, .load_slot = load_slot, .load = load, .store = store,         \
    .flush_windows = flush_windows, .store_callers = store_callers,                                               \
    .branch_if_zero = branch_if_zero, .branch_if_clear = branch_if_clear,                                         \
    .argument_count = 6, .compare = compare, .branch_if = branch_if, .step_link_back = tramp_sparc_step_link_back,\
    .call_filter = tramp_sparc_call_filter, .restore_context = tramp_sparc_restore_context,                       \
    .call = call, .jump = jump, .return_to_caller = return_to_caller,                                             \
    .open_frame = open_frame, .leave_and_return = leave_and_return, .leave_and_jump = leave_and_jump,             \
    .hand_over = hand_over, .receive = receive
/* clang-format on */

const tramp_target tramp_sparc32_target = {
    .name = "sparc32",
    .shapes = &tramp_sparc32_shapes,
    .passing = &tramp_sparc32_passing,
    .word_size = 4,
    .scalar_arguments = arguments32,
    .vector_arguments = arguments32,
    .stack_alignment = 8,
    .minimal_frame = 96,
    .unwind = {.sp = SP, .return_address = O7},
    .longest = LONGEST(2, 6, 4),
    BOTH_TARGETS,
};

const tramp_target tramp_sparc64_target = {
    .name = "sparc64",
    .shapes = &tramp_sparc64_shapes,
    .passing = &tramp_sparc64_passing,
    .word_size = 8,
    .scalar_arguments = arguments64,
    .vector_arguments = arguments64,
    .stack_bias = V9_BIAS,
    .stack_alignment = 16,
    .minimal_frame = 176,
    .unwind = {.sp = SP, .return_address = O7, .cfa_offset = V9_BIAS},
    .longest = LONGEST(6, 10, 12),
    BOTH_TARGETS,
};
