/* HotSpot's code on x86-64. */
#include "emit/hotspot/port.h"
#include "emit/x86_64/encode.h"

enum { WORD = 8, THREAD = R15, SCRATCH = R10, REX_B = 0x41 };
enum { NEAR_POLL_SIZE = 6, CONSTANT_SIZE = 10, MOVE_SIZE = 3, VZEROUPPER_SIZE = 3, JCC_SIZE = 6 };

extern const tramp_shapes tramp_x86_64_shapes;

/* Polls. */

static void page_address(tramp_emitter *e, const tramp_hotspot *vm, tramp_poll_form form, tramp_reg reg)
{
    if (form == TRAMP_POLL_THREAD_LOCAL)
        x86_rm(CODE(&e->code), X86_MOV_LOAD, reg, THREAD, vm->polling_page);
    else if (form == TRAMP_POLL_FAR)
        OP(e)->constant(e, reg, vm->global_page);
}

static void poll(tramp_buffer *code, const tramp_hotspot *vm, tramp_poll_form form, tramp_reg reg)
{
    if (form == TRAMP_POLL_NEAR)
        x86_rip(CODE(code), X86_TEST32, RAX, vm->global_page);
    else
        x86_rm(CODE(code), X86_TEST32, RAX, reg, 0);
}

/* A test of eax against memory, with no prefix but REX.B. */
static size_t poll_length(const uint8_t *bytes, size_t size)
{
    size_t opcode = size && bytes[0] == REX_B;
    if (size > opcode && bytes[opcode] != X86_TEST32)
        return 0;
    if (size < opcode + 2)
        return opcode + 2;
    unsigned mode = bytes[opcode + 1] >> 6, reg = bytes[opcode + 1] >> 3 & 7, base = bytes[opcode + 1] & 7;
    if (reg != RAX || mode == X86_DIRECT)
        return 0;
    size_t head = opcode + 2 + (base == RSP);
    if (size < head)
        return head;
    base = bytes[head - 1] & 7;
    return head + (mode == X86_DISPLACEMENT8 ? 1 : mode == X86_DISPLACEMENT32 || base == RBP ? 4 : 0);
}

static void add_to_sp(tramp_buffer *code, int64_t amount)
{
    if (fits_signed(amount, 8))
        x86_ri(code, X86_ADD_IMM8, RSP, amount, 1);
    else
        x86_ri(code, X86_ADD_IMM32, RSP, amount, 4);
}

static void epilogue(tramp_buffer *code, const tramp_hotspot *vm, tramp_poll_form form, uint32_t frame_size,
                     tramp_addr slow_path)
{
    if (frame_size > TRAMP_HOTSPOT_LINKAGE)
        add_to_sp(CODE(code), frame_size - TRAMP_HOTSPOT_LINKAGE);
    x86_o(CODE(code), X86_POP, RBP);
    if (form == TRAMP_POLL_FAR)
        x86_oi(CODE(code), X86_MOV_IMM64, SCRATCH, vm->global_page, 8);
    if (form == TRAMP_POLL_THREAD_LOCAL) {
        x86_rm(CODE(code), X86_CMP_LOAD, RSP, THREAD, vm->polling_word);
        x86_d(CODE(code), X86_JA, slow_path, 4);
    } else {
        poll(code, vm, form, SCRATCH);
    }
    x86_zo(CODE(code), X86_RET);
}

static size_t epilogue_size(tramp_poll_form form, uint32_t frame_size, const tramp_hotspot *vm)
{
    /* REX, the opcode and ModRM come before each displacement or immediate. */
    enum { HEAD = 3, POP_AND_RETURN = 2 };
    uint32_t locals = frame_size - TRAMP_HOTSPOT_LINKAGE;
    size_t size = POP_AND_RETURN + (locals == 0 ? 0U : locals <= INT8_MAX ? HEAD + 1U : HEAD + 4U);
    if (form != TRAMP_POLL_THREAD_LOCAL)
        return size + (form == TRAMP_POLL_NEAR ? NEAR_POLL_SIZE : CONSTANT_SIZE + HEAD);
    return size + HEAD + (vm->polling_word == 0 ? 0U : fits_signed(vm->polling_word, 8) ? 1U : 4U) + JCC_SIZE;
}

/* Call sites. */

static void write_jump(tramp_buffer *code, const tramp_instance *it)
{
    x86_d(CODE(code), X86_JMP, it->value, 4);
}

/* Its displacement is where a call's is. */
static void read_jump(tramp_instance *it)
{
    tramp_x86_64_shapes.calls[TRAMP_CALL_NEAR].read(it);
}

static const tramp_shape jump = {X86_CALL_SIZE, write_jump, read_jump, .field = {1, 4}};

static bool clears_vectors(const tramp_hotspot *vm, tramp_hotspot_site_kind kind)
{
    return vm->clears_upper_vectors && kind != TRAMP_HOTSPOT_JUMP;
}

static bool saves_sp(const tramp_hotspot *vm, tramp_hotspot_site_kind kind)
{
    return vm->saves_sp && kind == TRAMP_HOTSPOT_METHOD_HANDLE;
}

static size_t prefix_size(const tramp_hotspot *vm, tramp_hotspot_site_kind kind)
{
    return (clears_vectors(vm, kind) ? VZEROUPPER_SIZE : 0U) + (saves_sp(vm, kind) ? MOVE_SIZE : 0U) +
           (kind == TRAMP_HOTSPOT_DYNAMIC ? CONSTANT_SIZE : 0U);
}

static void prefix(tramp_buffer *code, const tramp_hotspot *vm, const tramp_hotspot_call *call)
{
    if (clears_vectors(vm, call->kind))
        x86_vzeroupper(CODE(code));
    if (saves_sp(vm, call->kind))
        x86_rr(CODE(code), X86_MOV_LOAD, RBP, RSP);
    if (call->kind == TRAMP_HOTSPOT_DYNAMIC)
        x86_oi(CODE(code), X86_MOV_IMM64, RAX, call->inline_cache, 8);
}

static void suffix(tramp_buffer *code, const tramp_hotspot *vm, tramp_hotspot_site_kind kind)
{
    if (saves_sp(vm, kind))
        x86_rr(CODE(code), X86_MOV_LOAD, RSP, RBP);
}

/* d2l. */

/* cvttsd2si gives the least long for all that does not fit. That value lies just before the fix-up. */
static void d2l(tramp_buffer *code, tramp_reg to, unsigned from, tramp_addr fixup)
{
    tramp_label done = {0};
    x86_rr(CODE(code), X86_CVTTSD2SI, to, from);
    x86_rip(CODE(code), X86_CMP_LOAD, to, fixup - WORD);
    x86_branch_short(CODE(code), X86_JNE_SHORT, &done);
    add_to_sp(CODE(code), -WORD);
    x86_rm(CODE(code), X86_MOVSD_STORE, from, RSP, 0);
    x86_d(CODE(code), X86_CALL, fixup, 4);
    x86_o(CODE(code), X86_POP, to);
    tramp_bind(code, &done);
}

static void push_or_pop(tramp_emitter *e, enum x86_opcode op, tramp_reg reg, int64_t words_after)
{
    x86_o(&e->code, op, reg);
    tramp_unwind_cfa_offset(&e->unwind, WORD * words_after);
}

/* Without its sign, a NaN is above infinity. The two limits are each other's complement. */
static void d2l_fixup(tramp_emitter *e)
{
    enum { VALUE = 3 * WORD, SIGN = 63 };
    const uint64_t infinity = UINT64_C(0x7ff) << 52;
    tramp_buffer *code = &e->code;
    tramp_label done = {0};
    tramp_put_data(code, UINT64_C(1) << SIGN, WORD);
    tramp_hotspot_enter_past_data(e);
    push_or_pop(AT(e), X86_PUSH, RAX, 2);
    push_or_pop(AT(e), X86_PUSH, RCX, 3);
    x86_rm(CODE(code), X86_MOV_LOAD, RAX, RSP, VALUE);
    x86_ri(CODE(code), X86_BTR_IMM8, RAX, SIGN, 1);
    x86_oi(CODE(code), X86_MOV_IMM64, RCX, infinity, 8);
    x86_rr(CODE(code), X86_CMP, RCX, RAX);
    x86_oi(CODE(code), X86_MOV_IMM32, RAX, 0, 4);
    x86_branch_short(CODE(code), X86_JA_SHORT, &done);
    x86_rm(CODE(code), X86_MOV_LOAD, RCX, RSP, VALUE);
    x86_ri(CODE(code), X86_SAR_IMM8, RCX, SIGN, 1);
    x86_oi(CODE(code), X86_MOV_IMM64, RAX, INT64_MAX, 8);
    x86_rr(CODE(code), X86_XOR, RCX, RAX);
    tramp_bind(code, &done);
    x86_rm(CODE(code), X86_MOV_STORE, RAX, RSP, VALUE);
    push_or_pop(AT(e), X86_POP, RCX, 2);
    push_or_pop(AT(e), X86_POP, RAX, 1);
    x86_zo(CODE(code), X86_RET);
}

const tramp_hotspot_port tramp_x86_64_hotspot = {
    .thread = THREAD,
    .scratch = SCRATCH,
    .reach_bits = 32,
    .longest_page_address = CONSTANT_SIZE,
    .longest_poll = NEAR_POLL_SIZE,
    .page_address = page_address,
    .poll = poll,
    .poll_length = poll_length,
    .epilogue = epilogue,
    .epilogue_size = epilogue_size,
    .sites = {[TRAMP_HOTSPOT_STATIC] = &tramp_x86_64_shapes.calls[TRAMP_CALL_NEAR],
              [TRAMP_HOTSPOT_DYNAMIC] = &tramp_x86_64_shapes.calls[TRAMP_CALL_NEAR],
              [TRAMP_HOTSPOT_METHOD_HANDLE] = &tramp_x86_64_shapes.calls[TRAMP_CALL_NEAR],
              [TRAMP_HOTSPOT_RUNTIME] = &tramp_x86_64_shapes.calls[TRAMP_CALL_FAR],
              [TRAMP_HOTSPOT_JUMP] = &jump},
    .prefix_size = prefix_size,
    .prefix = prefix,
    .suffix = suffix,
    .d2l = d2l,
    .d2l_fixup = d2l_fixup,
};
