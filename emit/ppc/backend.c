/* The PowerPC back ends: 32-bit System V, and 64-bit ELFv1 and ELFv2. They differ in word size and in linkage. */
#include "emit/backend.h"
#include "emit/ppc/sequences.h"

extern const struct tramp_shapes tramp_ppc32_shapes, tramp_ppc64_shapes, tramp_ppc64le_shapes;

enum { INSTRUCTION = 4, DWARF_LR = 65, CR1_MASK = 0x40 };
enum { LR = TRAMP_SPECIAL, CR1 };
enum { DESCRIPTOR_ENTRY = 0, DESCRIPTOR_TOC = 8 };

static bool is_wide(const tramp_emitter *e)
{
    return e->target->word_size == 8;
}

static bool has_frame(const tramp_emitter *e)
{
    return e->frame.return_address != 0;
}

static void move(tramp_emitter *e, tramp_reg to, tramp_reg from)
{
    if (to == LR)
        xfx_form(&e->code, MTSPR, from, SPR_LR);
    else
        x_logical(&e->code, OR, to, from, from);
}

static void add(tramp_emitter *e, tramp_reg to, tramp_reg from, int64_t amount)
{
    tramp_ppc_add(&e->code, is_wide(e), to, from, amount);
}

static void constant(tramp_emitter *e, tramp_reg to, uint64_t value)
{
    tramp_ppc_constant(&e->code, is_wide(e), to, value);
}

/* lvx and stvx have no displacement, and silently drop the low bits of the address. */
static void access_vector(tramp_emitter *e, ppc_opcode op, tramp_reg reg, tramp_reg base, int64_t offset)
{
    require_multiple(&e->code, offset, 16, "a vector's offset");
    constant(e, R0, (uint64_t)offset);
    x_indexed(&e->code, op, tramp_number_of(reg), base, R0);
}

static void load(tramp_emitter *e, tramp_reg to, tramp_reg base, int64_t offset)
{
    unsigned bank = tramp_bank_of(to);
    if (bank == TRAMP_VECTOR)
        access_vector(e, LVX, to, base, offset);
    else if (bank == TRAMP_FLOAT)
        tramp_ppc_access(&e->code, is_wide(e), (ppc_access){LFD, LFDX}, tramp_number_of(to), base, offset);
    else
        tramp_ppc_load_word(&e->code, is_wide(e), bank == TRAMP_SPECIAL ? R0 : to, base, offset);

    if (to == LR)
        xfx_form(&e->code, MTSPR, R0, SPR_LR);
    else if (to == CR1)
        mtcrf(&e->code, CR1_MASK, R0);
}

static void store(tramp_emitter *e, tramp_reg from, tramp_reg base, int64_t offset)
{
    if (from == LR)
        xfx_form(&e->code, MFSPR, R0, SPR_LR);
    else if (from == CR1)
        mfcr(&e->code, R0);

    unsigned bank = tramp_bank_of(from);
    ppc_access word = is_wide(e) ? (ppc_access){STD, STDX} : (ppc_access){STW, STWX};
    if (bank == TRAMP_VECTOR)
        access_vector(e, STVX, from, base, offset);
    else if (bank == TRAMP_FLOAT)
        tramp_ppc_access(&e->code, is_wide(e), (ppc_access){STFD, STFDX}, tramp_number_of(from), base, offset);
    else
        tramp_ppc_access(&e->code, is_wide(e), word, bank == TRAMP_SPECIAL ? R0 : from, base, offset);
}

/* lmw and stmw run up to r31, and have no 64-bit form. */
static size_t access_several(tramp_emitter *e, bool loading, tramp_reg base, const tramp_register_field *fields,
                             size_t count)
{
    tramp_reg first = fields[0].reg;
    if (first <= base || first >= R31 || count <= R31 - first || !fits_signed(fields[0].offset, 16))
        return 0;
    for (unsigned i = 1; i <= R31 - first; i++)
        if (fields[i].reg != first + i || fields[i].offset != fields[0].offset + 4 * (int32_t)i)
            return 0;
    d_form(&e->code, loading ? LMW : STMW, first, fields[0].offset, base);
    return R31 - first + 1;
}

/* Only a branch that links tells the pc. Without a frame, r0 holds the return address meanwhile. */
static void load_slot(tramp_emitter *e, tramp_reg to, tramp_addr slot)
{
    if (!has_frame(e)) {
        xfx_form(&e->code, MFSPR, R0, SPR_LR);
        tramp_unwind_held_in(&e->unwind, DWARF_LR, R0);
    }
    link_to_next(&e->code);
    int64_t distance = tramp_distance(&e->code, slot);
    xfx_form(&e->code, MFSPR, to, SPR_LR);
    if (!has_frame(e)) {
        xfx_form(&e->code, MTSPR, R0, SPR_LR);
        tramp_unwind_restored(&e->unwind, DWARF_LR);
    }
    require_that(&e->code, slot % e->target->word_size == 0, "a GOT slot is misaligned");
    if (is_wide(e))
        require_signed(&e->code, distance - INT16_MIN, 32, "the distance to a GOT slot");
    tramp_ppc_load_word(&e->code, is_wide(e), to, to, (int32_t)distance);
}

static void branch_if_zero(tramp_emitter *e, tramp_reg reg, bool zero, tramp_label *label)
{
    cmpi(&e->code, is_wide(e), reg, 0);
    tramp_ppc_branch_if(&e->code, zero ? IF_SET : IF_CLEAR, CR0_EQ, label);
}

static void compare(tramp_emitter *e, tramp_reg a, tramp_reg b)
{
    cmpl(&e->code, is_wide(e), a, b);
}

static void fix_branch(tramp_buffer *code, size_t site, int64_t distance)
{
    tramp_merge(code, site, word_displacement(code, distance, BRANCH_BITS), INSTRUCTION);
}

static void branch_if(tramp_emitter *e, tramp_reg a, tramp_relation relation, tramp_reg b, tramp_label *label)
{
    (void)a, (void)b;
    if (relation != TRAMP_WHATEVER) {
        tramp_ppc_branch_if(&e->code, relation == TRAMP_BELOW ? IF_SET : IF_CLEAR,
                            relation == TRAMP_DIFFERENT ? CR0_EQ : CR0_LT, label);
        return;
    }
    size_t site = tramp_offset(&e->code);
    i_form(&e->code, BRANCH, 0);
    tramp_refer(&e->code, label, site, fix_branch);
}

static void branch_if_clear(tramp_emitter *e, tramp_reg base, int64_t offset, uint8_t mask, tramp_label *label)
{
    tramp_ppc_access(&e->code, is_wide(e), (ppc_access){LBZ, LBZX}, R0, base, offset);
    d_logical(&e->code, ANDI_RECORD, R0, R0, mask);
    tramp_ppc_branch_if(&e->code, IF_SET, CR0_EQ, label);
}

/* From the instruction that will stand `ahead` bytes on. */
static bool reaches(const tramp_emitter *e, tramp_addr target, unsigned ahead)
{
    return fits_signed(tramp_distance(&e->code, target - ahead), BRANCH_BITS);
}

static void branch_directly(tramp_emitter *e, tramp_addr target, bool link)
{
    i_form(&e->code, link ? BRANCH_LINK : BRANCH, tramp_distance(&e->code, target));
}

/* An ELFv2 function works out its TOC from its own address, which it expects in r12. */
static bool wants_entry_in_r12(const tramp_emitter *e)
{
    return is_wide(e) && !e->target->descriptors;
}

static void branch_through(tramp_emitter *e, tramp_reg pointer, bool bare, bool link)
{
    if (!bare && e->target->descriptors) {
        /* The environment is not loaded: C has none, and r11 may be the runtime's. */
        load(e, R0, pointer, DESCRIPTOR_ENTRY);
        load(e, R2, pointer, DESCRIPTOR_TOC);
        pointer = R0;
    } else if (!bare && wants_entry_in_r12(e) && pointer != R12) {
        move(e, R12, pointer);
    }
    xfx_form(&e->code, MTSPR, pointer, SPR_CTR);
    xl_branch(&e->code, link ? BCCTRL : BCCTR, ALWAYS, 0);
}

static void branch_to_function(tramp_emitter *e, const tramp_function *function, bool bare, bool link)
{
    tramp_addr entry = function->entry;
    bare = bare || function->toc == 0 || !is_wide(e);
    if (reaches(e, entry, 0) && (bare || reaches(e, entry, e->target->longest.constant))) {
        if (!bare && e->target->descriptors)
            constant(e, R2, function->toc);
        else if (!bare)
            constant(e, R12, entry);
        branch_directly(e, entry, link);
        return;
    }
    constant(e, e->scratch, !bare && e->target->descriptors ? function->pointer : entry);
    branch_through(e, e->scratch, bare, link);
}

static void transfer(tramp_emitter *e, const tramp_destination *to, bool link)
{
    if (to->kind == TRAMP_TO_ADDRESS) {
        branch_to_function(e, &to->function, to->bare, link);
    } else if (to->kind == TRAMP_TO_SLOT) {
        load_slot(e, e->scratch, to->slot);
        branch_through(e, e->scratch, to->bare, link);
    } else {
        branch_through(e, to->reg, to->bare, link);
    }
}

static void call(tramp_emitter *e, const tramp_destination *to)
{
    transfer(e, to, true);
}

static void jump(tramp_emitter *e, const tramp_destination *to)
{
    transfer(e, to, false);
}

static void return_to_caller(tramp_emitter *e)
{
    xl_branch(&e->code, BCLR, ALWAYS, 0);
}

/* One store moves sp and writes the back chain. The return address goes to its slot in the caller's frame. */
static void open_frame(tramp_emitter *e)
{
    int64_t link_slot = is_wide(e) ? 16 : 4;
    if (is_wide(e))
        ds_form(&e->code, STDU, R1, -e->frame.size, R1);
    else
        d_form(&e->code, STWU, R1, -e->frame.size, R1);
    tramp_unwind_cfa_offset(&e->unwind, e->frame.size);
    e->frame.return_address = e->frame.size + link_slot;
    xfx_form(&e->code, MFSPR, e->scratch, SPR_LR);
    require_signed(&e->code, e->frame.return_address, 16, "the frame's size");
    store(e, e->scratch, R1, e->frame.return_address);
    tramp_unwind_saved(&e->unwind, DWARF_LR, link_slot);
}

static void leave(tramp_emitter *e)
{
    load(e, LR, R1, e->frame.return_address);
    add(e, R1, R1, e->frame.size);
    tramp_unwind_restored(&e->unwind, DWARF_LR);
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
    branch_through(e, e->scratch, false, false);
}

/* Reading a slot takes r0, so that comes first. */
static void hand_over(tramp_emitter *e, uint64_t argument, const tramp_destination *generic)
{
    tramp_destination to = *generic;
    if (to.kind == TRAMP_TO_SLOT) {
        load_slot(e, e->scratch, to.slot);
        to = (tramp_destination){.kind = TRAMP_TO_REGISTER, .reg = e->scratch};
    }
    to.bare = true;
    constant(e, R0, argument);
    jump(e, &to);
}

static tramp_reg receive(tramp_emitter *e)
{
    (void)e;
    return R0;
}

extern const struct tramp_passing tramp_ppc32_passing, tramp_ppc64_passing, tramp_ppc64le_passing;

static const char *const register_names[TRAMP_NO_REG] = {
    TRAMP_32_NAMES("r"), [TRAMP_FLOAT] = TRAMP_32_NAMES("f"), [TRAMP_VECTOR] = TRAMP_32_NAMES("v"), [LR] = "lr",
    [CR1] = "cr1",
};

#define FOUR(first) (first), (first) + 1, (first) + 2, (first) + 3
#define EIGHT(first) FOUR(first), FOUR((first) + 4)
#define VECTORS EIGHT(TRAMP_VECTOR + 2), FOUR(TRAMP_VECTOR + 10)
#define SCALARS_32 EIGHT(R3), EIGHT(TRAMP_FLOAT + 1)
#define SCALARS_64 EIGHT(R3), EIGHT(TRAMP_FLOAT + 1), FOUR(TRAMP_FLOAT + 9), TRAMP_FLOAT + 13

/* Lengths in instructions. */
enum { FRAMED_SLOT = 4, FRAMELESS_SLOT = 6, THROUGH_CTR = 2, THROUGH_DESCRIPTOR = 4 };
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define LONGEST(constant_length, through)                                                       \
    {                                                                                           \
        .constant = INSTRUCTION * (constant_length), .load_slot = INSTRUCTION * FRAMELESS_SLOT, \
        .call = INSTRUCTION * (LARGER(constant_length, FRAMED_SLOT) + (through)),               \
        .jump = INSTRUCTION * (FRAMELESS_SLOT + (through)),                                     \
        .hand_over = INSTRUCTION * (FRAMELESS_SLOT + (constant_length) + THROUGH_CTR)           \
    }

/* clang-format off */
#define SHARED(scalars)                                                          \
    .code_alignment = INSTRUCTION,                                               \
    .register_names = register_names,                                            \
    .sp = R1,                                                                    \
    .link = LR,                                                                  \
    .arguments = {FOUR(R3)},                                                     \
    .result = R3,                                                                \
    .scalar_arguments = (const tramp_reg[]){scalars, TRAMP_NO_REG},              \
    .vector_arguments = (const tramp_reg[]){scalars, VECTORS, TRAMP_NO_REG},     \
    .argument_count = 8,                                                         \
    .kept = (UINT64_C(1) << 32) - (UINT64_C(1) << R13),                          \
    .stack_alignment = 16,                                                       \
    .unwind = {.sp = R1, .return_address = DWARF_LR},                            \
    .move = move,                                                                \
    .add = add,                                                                  \
    .constant = constant,                                                        \
    .load_slot = load_slot,                                                      \
    .load = load,                                                                \
    .store = store,                                                              \
    .branch_if_zero = branch_if_zero,                                            \
    .branch_if_clear = branch_if_clear,                                          \
    .compare = compare,                                                          \
    .branch_if = branch_if,                                                      \
    .call = call,                                                                \
    .jump = jump,                                                                \
    .return_to_caller = return_to_caller,                                        \
    .open_frame = open_frame,                                                    \
    .leave_and_return = leave_and_return,                                        \
    .leave_and_jump = leave_and_jump,                                            \
    .hand_over = hand_over,                                                      \
    .receive = receive
/* clang-format on */

const tramp_target tramp_ppc32_target = {
    .name = "ppc32",
    .shapes = &tramp_ppc32_shapes,
    .passing = &tramp_ppc32_passing,
    .word_size = 4,
    .big_endian = true,
    .scratch = {R12, R11},
    .temporaries = 1U << R0,
    /* In cr1 is bit 6, which says whether the call has floating-point arguments. */
    .variadic_arguments = (const tramp_reg[]){CR1, TRAMP_NO_REG},
    .minimal_frame = 8,
    .longest = LONGEST(2, THROUGH_CTR),
    .access_several = access_several,
    SHARED(SCALARS_32),
};

const tramp_target tramp_ppc64_target = {
    .name = "ppc64",
    .shapes = &tramp_ppc64_shapes,
    .passing = &tramp_ppc64_passing,
    .word_size = 8,
    .big_endian = true,
    .descriptors = true,
    .scratch = {R12, R11},
    .temporaries = 1U << R0 | 1U << R2,
    .minimal_frame = 112,
    .longest = LONGEST(5, THROUGH_DESCRIPTOR),
    SHARED(SCALARS_64),
};

/* Calls destroy r12, so no runtime can have a role for it. */
const tramp_target tramp_ppc64le_target = {
    .name = "ppc64le",
    .shapes = &tramp_ppc64le_shapes,
    .passing = &tramp_ppc64le_passing,
    .word_size = 8,
    .scratch = {R12, R12},
    .temporaries = 1U << R0 | 1U << R2,
    .minimal_frame = 32,
    .longest = LONGEST(5, THROUGH_CTR),
    SHARED(SCALARS_64),
};
