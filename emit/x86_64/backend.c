/* The x86-64 back end, for the System V ABI and the baseline instruction set. */
#include "emit/backend.h"
#include "emit/x86_64/encode.h"

extern const struct tramp_shapes tramp_x86_64_shapes;
extern const struct tramp_hotspot_port tramp_x86_64_hotspot;

enum { WORD = 8, DWARF_RBP = 6, DWARF_RSP = 7, DWARF_RETURN_ADDRESS = 16 };
enum { JCC_SIZE = 6, LONGEST_CONSTANT = 10, LONGEST_TRANSFER = LONGEST_CONSTANT + 3 };

static void move(tramp_emitter *e, tramp_reg to, tramp_reg from)
{
    x86_rr(&e->code, X86_MOV_STORE, from, to);
}

static void add(tramp_emitter *e, tramp_reg to, tramp_reg from, int64_t amount)
{
    x86_rm(&e->code, X86_LEA, to, from, amount);
}

static void constant(tramp_emitter *e, tramp_reg to, uint64_t value)
{
    if (fits_unsigned(value, 32))
        x86_oi(&e->code, X86_MOV_IMM32, to, value, 4);
    else
        x86_oi(&e->code, X86_MOV_IMM64, to, value, 8);
}

static void load_slot(tramp_emitter *e, tramp_reg to, tramp_addr slot)
{
    x86_rip(&e->code, X86_MOV_LOAD, to, slot);
}

static void load(tramp_emitter *e, tramp_reg to, tramp_reg base, int64_t offset)
{
    unsigned bank = tramp_bank_of(to);
    if (bank != TRAMP_INTEGER) {
        x86_rm(&e->code, bank == TRAMP_FLOAT ? X86_MOVSD_LOAD : X86_MOVUPS_LOAD, tramp_number_of(to), base, offset);
        return;
    }
    /* No register is free for a wider offset, so it is covered in steps. The deepest rgctx slot takes four. */
    for (unsigned step = 0; step < 4 && offset > INT32_MAX; step++, offset -= INT32_MAX, base = to)
        add(e, to, base, INT32_MAX);
    x86_rm(&e->code, X86_MOV_LOAD, to, base, offset);
}

static void store(tramp_emitter *e, tramp_reg from, tramp_reg base, int64_t offset)
{
    unsigned bank = tramp_bank_of(from);
    enum x86_opcode op = bank == TRAMP_INTEGER ? X86_MOV_STORE
                         : bank == TRAMP_FLOAT ? X86_MOVSD_STORE
                                               : X86_MOVUPS_STORE;
    x86_rm(&e->code, op, tramp_number_of(from), base, offset);
}

static void landing_pad(tramp_emitter *e)
{
    x86_endbr64(&e->code);
}

static void fix_conditional(tramp_buffer *code, size_t site, int64_t distance)
{
    tramp_merge(code, site + JCC_SIZE - 4, require_signed(code, distance - JCC_SIZE, 32, "distance"), 4);
}

static void branch(tramp_buffer *code, enum x86_opcode condition, tramp_label *label)
{
    size_t site = tramp_offset(code);
    x86_d(code, condition, tramp_here(code) + JCC_SIZE, 4);
    tramp_refer(code, label, site, fix_conditional);
}

static void branch_if_zero(tramp_emitter *e, tramp_reg reg, bool zero, tramp_label *label)
{
    x86_rr(&e->code, X86_TEST, reg, reg);
    branch(&e->code, zero ? X86_JE : X86_JNE, label);
}

static void compare(tramp_emitter *e, tramp_reg a, tramp_reg b)
{
    x86_rr(&e->code, X86_CMP, b, a);
}

static void fix_jump(tramp_buffer *code, size_t site, int64_t distance)
{
    tramp_merge(code, site + 1, require_signed(code, distance - X86_CALL_SIZE, 32, "distance"), 4);
}

static void branch_if(tramp_emitter *e, tramp_reg a, tramp_relation relation, tramp_reg b, tramp_label *label)
{
    static const enum x86_opcode conditions[] = {
        [TRAMP_BELOW] = X86_JB, [TRAMP_NOT_BELOW] = X86_JAE, [TRAMP_DIFFERENT] = X86_JNE};
    (void)a, (void)b;
    if (relation != TRAMP_WHATEVER) {
        branch(&e->code, conditions[relation], label);
        return;
    }
    size_t site = tramp_offset(&e->code);
    x86_d(&e->code, X86_JMP, tramp_here(&e->code) + X86_CALL_SIZE, 4);
    tramp_refer(&e->code, label, site, fix_jump);
}

static void branch_if_clear(tramp_emitter *e, tramp_reg base, int64_t offset, uint8_t mask, tramp_label *label)
{
    x86_mi(&e->code, X86_TEST_BYTE, base, offset, (int8_t)mask);
    branch(&e->code, X86_JE, label);
}

static bool is_near(const tramp_emitter *e, const tramp_destination *to)
{
    return to->kind == TRAMP_TO_ADDRESS &&
           fits_signed(tramp_distance(&e->code, to->function.entry - X86_CALL_SIZE), 32);
}

static void transfer(tramp_emitter *e, const tramp_destination *to, enum x86_opcode direct, enum x86_opcode indirect)
{
    if (is_near(e, to)) {
        x86_d(&e->code, direct, to->function.entry, 4);
    } else if (to->kind == TRAMP_TO_SLOT) {
        x86_rip(&e->code, indirect, x86_digit(indirect), to->slot);
    } else if (to->kind == TRAMP_TO_REGISTER) {
        x86_rr(&e->code, indirect, x86_digit(indirect), to->reg);
    } else {
        constant(e, e->scratch, to->function.entry);
        x86_rr(&e->code, indirect, x86_digit(indirect), e->scratch);
    }
}

static void call(tramp_emitter *e, const tramp_destination *to)
{
    transfer(e, to, X86_CALL, X86_CALL_INDIRECT);
}

static void jump(tramp_emitter *e, const tramp_destination *to)
{
    transfer(e, to, X86_JMP, X86_JMP_INDIRECT);
}

static void return_to_caller(tramp_emitter *e)
{
    x86_zo(&e->code, X86_RET);
}

static void open_frame(tramp_emitter *e)
{
    add(e, RSP, RSP, e->frame.handed - e->frame.size);
    tramp_unwind_cfa_offset(&e->unwind, e->frame.size + WORD);
    e->frame.return_address = e->frame.size;
}

static void leave(tramp_emitter *e)
{
    add(e, RSP, RSP, e->frame.size);
    tramp_unwind_cfa_offset(&e->unwind, WORD);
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

/*
 * A call whose return address points at a length byte and the argument. The generic trampoline takes the specific one
 * to start 5 bytes before that, so the call stays direct even when it must go through a jump to get there.
 */
static void hand_over(tramp_emitter *e, uint64_t argument, const tramp_destination *generic)
{
    unsigned size = fits_unsigned(argument, 32) ? 4 : 8;
    bool near = is_near(e, generic);
    x86_d(&e->code, X86_CALL, near ? generic->function.entry : tramp_here(&e->code) + X86_CALL_SIZE + 1 + size, 4);
    tramp_put_data(&e->code, size, 1);
    tramp_put_data(&e->code, argument, size);
    if (near)
        return;
    tramp_unwind_cfa_offset(&e->unwind, WORD + WORD);
    jump(e, generic);
}

static void enter_generic(tramp_emitter *e)
{
    tramp_unwind_cfa_offset(&e->unwind, WORD + WORD);
    tramp_enter(e);
}

static void load_return_point(tramp_emitter *e, tramp_reg to)
{
    load(e, to, RSP, e->frame.size - WORD);
}

static void load_trampoline(tramp_emitter *e, tramp_reg to)
{
    load_return_point(e, to);
    add(e, to, to, -X86_CALL_SIZE);
}

/* Reads no more than the length byte says, since the argument may end a page. */
static tramp_reg receive(tramp_emitter *e)
{
    tramp_label narrow = {0}, received = {0};
    load_return_point(e, e->scratch);
    x86_mi(&e->code, X86_CMP_BYTE, e->scratch, 0, 4);
    x86_branch_short(&e->code, X86_JE_SHORT, &narrow);
    x86_rm(&e->code, X86_MOV_LOAD, e->scratch, e->scratch, 1);
    x86_branch_short(&e->code, X86_JMP_SHORT, &received);
    tramp_bind(&e->code, &narrow);
    x86_rm(&e->code, X86_MOV_LOAD32, e->scratch, e->scratch, 1);
    tramp_bind(&e->code, &received);
    return e->scratch;
}

extern const struct tramp_passing tramp_x86_64_passing;

static unsigned column(tramp_reg reg)
{
    return reg == RBP ? DWARF_RBP : reg;
}

/* clang-format off */
static const char *const register_names[TRAMP_NO_REG] = {
    "rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14", "r15",
    [TRAMP_VECTOR] = TRAMP_16_NAMES("xmm")}; /* NOLINT(bugprone-suspicious-missing-comma): the macro joins them */
/* clang-format on */

#define ARGUMENTS(xmm) \
    RDI, RSI, RDX, RCX, R8, R9, (xmm), (xmm) + 1, (xmm) + 2, (xmm) + 3, (xmm) + 4, (xmm) + 5, (xmm) + 6, (xmm) + 7

const tramp_target tramp_x86_64_target = {
    .name = "x86_64",
    .shapes = &tramp_x86_64_shapes,
    .hotspot = &tramp_x86_64_hotspot,
    .passing = &tramp_x86_64_passing,
    .word_size = WORD,
    .code_alignment = 1,
    .register_names = register_names,
    .sp = RSP,
    .link = TRAMP_NO_REG,
    .arguments = {RDI, RSI, RDX, RCX},
    .result = RAX,
    .scratch = {R11, R10},
    .scalar_arguments = (const tramp_reg[]){ARGUMENTS(TRAMP_FLOAT), TRAMP_NO_REG},
    .vector_arguments = (const tramp_reg[]){ARGUMENTS(TRAMP_VECTOR), TRAMP_NO_REG},
    .variadic_arguments = (const tramp_reg[]){RAX, TRAMP_NO_REG}, /* al counts the vector registers */
    .argument_count = 6,
    .stacks_arguments = true,
    .column = column,
    .kept = 1U << RBX | 1U << RBP | 1U << R12 | 1U << R13 | 1U << R14 | 1U << R15,
    .stack_alignment = 16,
    .pushed = WORD,
    .handed = WORD,
    .unwind = {.sp = DWARF_RSP, .return_address = DWARF_RETURN_ADDRESS, .cfa_offset = WORD},
    .longest = {.constant = LONGEST_CONSTANT,
                .load_slot = 7,
                .call = LONGEST_TRANSFER,
                .jump = LONGEST_TRANSFER,
                .hand_over = X86_CALL_SIZE + 1 + WORD + LONGEST_TRANSFER},
    .move = move,
    .add = add,
    .constant = constant,
    .load_slot = load_slot,
    .load = load,
    .store = store,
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
    .enter_generic = enter_generic,
    .receive = receive,
    .load_trampoline = load_trampoline,
};
