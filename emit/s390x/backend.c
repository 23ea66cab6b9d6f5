/* The s390x back end, for z196. Only vector arguments need z13. */
#include "emit/backend.h"
#include "emit/s390x/encode.h"

extern const struct tramp_shapes tramp_s390x_shapes;

enum { WORD = 8, VECTOR_SIZE = 16, MINIMAL_FRAME = 160, R14_SAVE_SLOT = 14 * WORD };
enum { LONGEST_CONSTANT = 12, LONGEST_SLOT_LOAD = 6 + LONGEST_CONSTANT + 4 + 6, BRANCH_REGISTER_SIZE = 2 };

/* The generic trampoline has a second entry this far before its first, which takes the argument in r0. */
enum { FAR_ENTRY = 4 };

/* These can only be stored: an access register as 4 bytes, and the FPC as the low half of a word. */
enum { A0 = TRAMP_SPECIAL, FPC = A0 + 16, ACCESS_SIZE = 4 };

#define NO_INDEX TRAMP_NO_REG

static void move(tramp_emitter *e, tramp_reg to, tramp_reg from)
{
    rre(&e->code, LGR, to, from);
}

/* Four bytes, if only one half-word of the value is set. */
static bool load_half_word(tramp_buffer *code, tramp_reg to, uint64_t value)
{
    static const enum s390x_ri_unsigned loads[] = {LLILL, LLILH, LLIHL, LLIHH};
    for (unsigned half = 0; half < TRAMP_LENGTH(loads); half++) {
        uint64_t field = low_bits(value >> 16 * half, 16);
        if (field << 16 * half == value) {
            ri_unsigned(code, loads[half], to, field);
            return true;
        }
    }
    return false;
}

static void constant(tramp_emitter *e, tramp_reg to, uint64_t value)
{
    tramp_buffer *code = &e->code;
    if (fits_signed((int64_t)value, 16)) {
        ri_signed(code, LGHI, to, (int64_t)value);
    } else if (load_half_word(code, to, value)) {
        return;
    } else if (fits_signed((int64_t)value, 32)) {
        ril_signed(code, LGFI, to, (int64_t)value);
    } else if (fits_unsigned(value, 32)) {
        ril_unsigned(code, LLILF, to, value);
    } else {
        ril_unsigned(code, LLIHF, to, value >> 32);
        if (low_bits(value, 32))
            ril_unsigned(code, IILF, to, low_bits(value, 32));
    }
}

static void add(tramp_emitter *e, tramp_reg to, tramp_reg from, int64_t amount)
{
    if (to == from && fits_signed(amount, 16)) {
        ri_signed(&e->code, AGHI, to, amount);
    } else if (fits_unsigned((uint64_t)amount, 12)) {
        rx(&e->code, LA, to, NO_INDEX, from, amount);
    } else if (fits_signed(amount, 20)) {
        rxy(&e->code, LAY, to, NO_INDEX, from, amount);
    } else if (to == from && fits_signed(amount, 32)) {
        ril_signed(&e->code, AGFI, to, amount);
    } else {
        constant(e, R0, (uint64_t)amount);
        rrf_a(&e->code, AGRK, to, from, R0);
    }
}

static void access_memory(tramp_buffer *code, bool loads, tramp_reg reg, tramp_reg base, int64_t offset)
{
    unsigned number = tramp_number_of(reg);
    require_that(code, tramp_bank_of(reg) != TRAMP_SPECIAL, "an access register or the FPC cannot be loaded");
    if (tramp_bank_of(reg) == TRAMP_VECTOR)
        vrx(code, loads ? VL : VST, number, NO_INDEX, base, offset);
    else if (tramp_bank_of(reg) != TRAMP_FLOAT)
        rxy(code, loads ? LG : STG, reg, NO_INDEX, base, offset);
    else if (fits_unsigned((uint64_t)offset, 12))
        rx(code, loads ? LD : STD, number, NO_INDEX, base, offset);
    else
        rxy(code, loads ? LDY : STDY, number, NO_INDEX, base, offset);
}

/* r0 cannot be an index, so only an integer load, which has its own target to work in, can take any offset. */
static void load(tramp_emitter *e, tramp_reg to, tramp_reg base, int64_t offset)
{
    if (tramp_bank_of(to) == TRAMP_INTEGER && !fits_signed(offset, 20)) {
        add(e, to, base, offset);
        base = to;
        offset = 0;
    }
    access_memory(&e->code, true, to, base, offset);
}

static void store(tramp_emitter *e, tramp_reg from, tramp_reg base, int64_t offset)
{
    if (from == FPC)
        stfpc(&e->code, base, offset + WORD / 2);
    else if (from >= A0)
        stam(&e->code, from - A0, from - A0, base, offset);
    else
        access_memory(&e->code, false, from, base, offset);
}

static void load_slot(tramp_emitter *e, tramp_reg to, tramp_addr slot)
{
    int64_t distance = tramp_distance(&e->code, slot);
    require_that(&e->code, slot % WORD == 0, "a GOT slot must be aligned to 8 bytes");
    if (reaches(distance, 32)) {
        ril_relative(&e->code, LGRL, to, distance);
        return;
    }
    ril_relative(&e->code, LARL, to, 0);
    load(e, to, to, distance);
}

static size_t access_several(tramp_emitter *e, bool loads, tramp_reg base, const tramp_register_field *fields,
                             size_t count)
{
    tramp_reg first = fields->reg;
    bool vectors = tramp_bank_of(first) == TRAMP_VECTOR;
    int64_t stride = vectors ? VECTOR_SIZE : first >= A0 ? ACCESS_SIZE : WORD;
    unsigned run = 1;
    while (run < count && run < 16 && fields[run].reg == first + run &&
           fields[run].offset == fields->offset + run * stride)
        run++;
    if (run == 1 || tramp_bank_of(first) == TRAMP_FLOAT || (loads && first >= A0))
        return 0;
    unsigned low = tramp_number_of(first), high = low + run - 1;
    if (first >= A0)
        stam(&e->code, low, high, base, fields->offset);
    else if (vectors)
        vrs_a(&e->code, loads ? VLM : VSTM, low, high, base, fields->offset);
    else
        rsy(&e->code, loads ? LMG : STMG, low, high, base, fields->offset);
    return run;
}

/* RI-c and RIE-c both hold the distance in their second half-word. */
static void fix_branch(tramp_buffer *code, size_t site, int64_t distance)
{
    tramp_merge(code, site + 2, half_words(code, distance, 16), 2);
}

static void branch_if_zero(tramp_emitter *e, tramp_reg reg, bool zero, tramp_label *label)
{
    size_t site = tramp_offset(&e->code);
    cgij(&e->code, reg, 0, zero ? MASK_EQUAL : MASK_LOW | MASK_HIGH, 0);
    tramp_refer(&e->code, label, site, fix_branch);
}

static void compare(tramp_emitter *e, tramp_reg a, tramp_reg b)
{
    rre(&e->code, CLGR, a, b);
}

static void fix_long_branch(tramp_buffer *code, size_t site, int64_t distance)
{
    tramp_merge(code, site + 2, half_words(code, distance, 32), 4);
}

static void branch_if(tramp_emitter *e, tramp_reg a, tramp_relation relation, tramp_reg b, tramp_label *label)
{
    static const unsigned conditions[] = {
        [TRAMP_BELOW] = MASK_LOW, [TRAMP_NOT_BELOW] = MASK_HIGH | MASK_EQUAL, [TRAMP_DIFFERENT] = MASK_LOW | MASK_HIGH};
    (void)a, (void)b;
    size_t site = tramp_offset(&e->code);
    if (relation == TRAMP_WHATEVER)
        ril_relative(&e->code, BRCL, MASK_ALWAYS, 0);
    else
        ri_relative(&e->code, BRC, conditions[relation], 0);
    tramp_refer(&e->code, label, site, relation == TRAMP_WHATEVER ? fix_long_branch : fix_branch);
}

static void branch_if_clear(tramp_emitter *e, tramp_reg base, int64_t offset, uint8_t mask, tramp_label *label)
{
    if (fits_unsigned((uint64_t)offset, 12)) {
        si(&e->code, TM, base, offset, mask);
    } else {
        add(e, e->scratch, base, offset);
        si(&e->code, TM, e->scratch, 0, mask);
    }
    size_t site = tramp_offset(&e->code);
    ri_relative(&e->code, BRC, MASK_EQUAL, 0);
    tramp_refer(&e->code, label, site, fix_branch);
}

/* Gives a register that holds the destination's address plus `offset`. */
static tramp_reg locate(tramp_emitter *e, const tramp_destination *to, int64_t offset)
{
    if (to->kind == TRAMP_TO_ADDRESS) {
        require_that(&e->code, to->function.entry % 2 == 0, "code cannot start at an odd address");
        constant(e, e->scratch, to->function.entry + (uint64_t)offset);
        return e->scratch;
    }
    tramp_reg pointer = to->kind == TRAMP_TO_SLOT ? e->scratch : to->reg;
    if (to->kind == TRAMP_TO_SLOT)
        load_slot(e, pointer, to->slot);
    if (offset == 0)
        return pointer;
    add(e, e->scratch, pointer, offset);
    return e->scratch;
}

/* For a branch that starts `ahead` bytes from here. */
static bool is_within(const tramp_emitter *e, const tramp_destination *to, unsigned bits, unsigned ahead)
{
    return to->kind == TRAMP_TO_ADDRESS && reaches(tramp_distance(&e->code, to->function.entry - ahead), bits);
}

static void call(tramp_emitter *e, const tramp_destination *to)
{
    if (is_within(e, to, 32, 0))
        ril_relative(&e->code, BRASL, R14, tramp_distance(&e->code, to->function.entry));
    else
        rr(&e->code, BASR, R14, locate(e, to, 0));
}

static void jump(tramp_emitter *e, const tramp_destination *to)
{
    if (is_within(e, to, 32, 0))
        ril_relative(&e->code, BRCL, MASK_ALWAYS, tramp_distance(&e->code, to->function.entry));
    else
        rr(&e->code, BCR, MASK_ALWAYS, locate(e, to, 0));
}

static void return_to_caller(tramp_emitter *e)
{
    rr(&e->code, BCR, MASK_ALWAYS, R14);
}

/* r15 is saved too: the CFA is not the caller's sp here, and libgcc's unwinder needs a rule to find that. */
static void open_frame(tramp_emitter *e)
{
    rsy(&e->code, STMG, R14, R15, R15, R14_SAVE_SLOT);
    tramp_unwind_saved(&e->unwind, R14, R14_SAVE_SLOT - MINIMAL_FRAME);
    tramp_unwind_saved(&e->unwind, R15, R14_SAVE_SLOT + WORD - MINIMAL_FRAME);
    add(e, R15, R15, -e->frame.size);
    tramp_unwind_cfa_offset(&e->unwind, e->frame.size + MINIMAL_FRAME);
    e->frame.return_address = e->frame.size + R14_SAVE_SLOT;
    e->frame.caller_sp = e->frame.return_address + WORD;
}

static void leave(tramp_emitter *e)
{
    rsy(&e->code, LMG, R14, R15, R15, e->frame.return_address);
    tramp_unwind_cfa_offset(&e->unwind, MINIMAL_FRAME);
    tramp_unwind_restored(&e->unwind, R14);
    tramp_unwind_restored(&e->unwind, R15);
}

static void leave_and_return(tramp_emitter *e)
{
    leave(e);
    return_to_caller(e);
}

static void leave_and_jump(tramp_emitter *e)
{
    leave(e);
    rr(&e->code, BCR, MASK_ALWAYS, e->scratch);
}

/* A far jump needs r1, the only free register that can hold a target, so the argument then travels in r0. */
static void hand_over(tramp_emitter *e, uint64_t argument, const tramp_destination *generic)
{
    if (is_within(e, generic, 32, 0) && is_within(e, generic, 32, LONGEST_CONSTANT)) {
        constant(e, R1, argument);
        jump(e, generic);
        return;
    }
    tramp_reg far_entry = locate(e, generic, -FAR_ENTRY);
    constant(e, R0, argument);
    rr(&e->code, BCR, MASK_ALWAYS, far_entry);
}

static void enter_generic(tramp_emitter *e)
{
    move(e, R1, R0);
    tramp_enter(e);
}

static tramp_reg receive(tramp_emitter *e)
{
    (void)e;
    return R1;
}

extern const struct tramp_passing tramp_s390x_passing;

/* DWARF has the even FP registers of each eight before the odd ones. */
static unsigned column(tramp_reg reg)
{
    unsigned number = tramp_number_of(reg);
    return tramp_bank_of(reg) == TRAMP_INTEGER ? reg : 16 + number / 8 * 8 + number % 2 * 4 + number % 8 / 2;
}

static const char *const register_names[TRAMP_NO_REG] = {[TRAMP_INTEGER] = TRAMP_16_NAMES("r"),
                                                         [TRAMP_FLOAT] = TRAMP_16_NAMES("f"),
                                                         [TRAMP_VECTOR] = TRAMP_32_NAMES("v"),
                                                         [A0] = TRAMP_16_NAMES("a"),
                                                         [FPC] = "fpc"};

#define F(n) (TRAMP_FLOAT + (n))
#define V(n) (TRAMP_VECTOR + (n))
#define SCALAR_ARGUMENTS R2, R3, R4, R5, R6, F(0), F(2), F(4), F(6)

const tramp_target tramp_s390x_target = {
    .name = "s390x",
    .shapes = &tramp_s390x_shapes,
    .passing = &tramp_s390x_passing,
    .word_size = WORD,
    .special_size = ACCESS_SIZE,
    .big_endian = true,
    .code_alignment = 2,
    .register_names = register_names,
    .sp = R15,
    .link = R14,
    .arguments = {R2, R3, R4, R5},
    .result = R2,
    .scratch = {R1, R1},
    .temporaries = 1U << R0,
    .scalar_arguments = (const tramp_reg[]){SCALAR_ARGUMENTS, TRAMP_NO_REG},
    .vector_arguments =
        (const tramp_reg[]){SCALAR_ARGUMENTS, V(24), V(25), V(26), V(27), V(28), V(29), V(30), V(31), TRAMP_NO_REG},
    .argument_count = 5,
    .stacks_arguments = true,
    .column = column,
    .kept = (1U << R14) - (1U << R6),
    .stack_alignment = 8,
    .minimal_frame = MINIMAL_FRAME,
    .unwind = {.sp = R15, .return_address = R14, .cfa_offset = MINIMAL_FRAME},
    .longest = {.constant = LONGEST_CONSTANT,
                .load_slot = LONGEST_SLOT_LOAD,
                .call = LONGEST_SLOT_LOAD + BRANCH_REGISTER_SIZE,
                .jump = LONGEST_SLOT_LOAD + BRANCH_REGISTER_SIZE,
                .hand_over = LONGEST_SLOT_LOAD + 4 + LONGEST_CONSTANT + BRANCH_REGISTER_SIZE},
    .move = move,
    .add = add,
    .constant = constant,
    .load_slot = load_slot,
    .load = load,
    .store = store,
    .access_several = access_several,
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
    .enter_generic = enter_generic,
    .receive = receive,
};
