/* HotSpot's code on AArch64. */
#include "emit/aarch64/sequences.h"
#include "emit/hotspot/port.h"

enum { WORD = 8, INSTRUCTION = 4, THREAD = 28, SCRATCH = X8, SECOND_SCRATCH = X9 };
enum {
    POINTER_PARTS = 3,
    POINTER_SIZE = POINTER_PARTS * INSTRUCTION,
    RUNTIME_CALL_SIZE = POINTER_SIZE + 2 * INSTRUCTION
};

extern const tramp_shapes tramp_aarch64_shapes;

/* 48 bits, always in three instructions, so that it can be patched. */
static void move_pointer(tramp_buffer *code, tramp_reg to, uint64_t value)
{
    require_that(code, fits_unsigned(value, 16 * POINTER_PARTS), "a patchable pointer has at most 48 bits");
    for (unsigned i = 0; i < POINTER_PARTS; i++)
        move_wide(code, i ? MOVK : MOVZ, to, low_bits(value >> 16 * i, 16), 16 * i);
}

/* Polls. */

static void near_page(tramp_buffer *code, tramp_reg to, tramp_addr page)
{
    adrp(CODE(code), to, (int64_t)(page - (tramp_here(code) >> PAGE_BITS << PAGE_BITS)));
}

static void page_address(tramp_emitter *e, const tramp_hotspot *vm, tramp_poll_form form, tramp_reg reg)
{
    if (form == TRAMP_POLL_THREAD_LOCAL)
        unsigned_offset(CODE(&e->code), LDR_X, reg, THREAD, vm->polling_page);
    else if (form == TRAMP_POLL_FAR)
        OP(e)->constant(e, reg, vm->global_page);
    else
        near_page(&e->code, reg, vm->global_page);
}

static void poll(tramp_buffer *code, const tramp_hotspot *vm, tramp_poll_form form, tramp_reg reg)
{
    (void)vm, (void)form;
    unsigned_offset(CODE(code), LDR_W, ZR, reg, 0);
}

/* Any 32-bit load into the zero register with an unsigned offset, since the address may be loaded long before. */
static size_t poll_length(const uint8_t *bytes, size_t size)
{
    const uint32_t base_and_offset = 0x003fffe0, load_to_zero = LDR_W | 1U << 24 | 31;
    if (size < INSTRUCTION)
        return INSTRUCTION;
    uint32_t word = 0;
    for (unsigned i = 0; i < INSTRUCTION; i++)
        word |= (uint32_t)bytes[i] << 8 * i;
    return (word & ~base_and_offset) == load_to_zero ? INSTRUCTION : 0;
}

/* Unlike a constant in its shortest form, this has a size that is simple to predict. */
static void move_parts(tramp_buffer *code, tramp_reg to, uint64_t value)
{
    move_wide(code, MOVZ, to, low_bits(value, 16), 0);
    for (unsigned shift = 16; shift < 64; shift += 16)
        if (low_bits(value >> shift, 16))
            move_wide(code, MOVK, to, low_bits(value >> shift, 16), shift);
}

static size_t count_parts(uint64_t value)
{
    size_t count = 1;
    while (value >>= 16)
        count += low_bits(value, 16) != 0;
    return count;
}

static void remove_frame(tramp_buffer *code, uint32_t frame_size)
{
    uint32_t locals = frame_size - TRAMP_HOTSPOT_LINKAGE;
    if (fits_pair(LDP_X, locals)) {
        register_pair(CODE(code), LDP_X, FP, LR, SP, locals, PLAIN_OFFSET);
        add_immediate(CODE(code), ADD_IMMEDIATE, SP, SP, frame_size);
        return;
    }
    if (fits_unsigned(locals, 12)) {
        add_immediate(CODE(code), ADD_IMMEDIATE, SP, SP, locals);
    } else {
        move_parts(CODE(code), SCRATCH, locals);
        add_extended(CODE(code), ADD_EXTENDED, SP, SP, SCRATCH);
    }
    register_pair(CODE(code), LDP_X, FP, LR, SP, TRAMP_HOTSPOT_LINKAGE, POST_INDEX);
}

static void epilogue(tramp_buffer *code, const tramp_hotspot *vm, tramp_poll_form form, uint32_t frame_size,
                     tramp_addr slow_path)
{
    remove_frame(code, frame_size);
    if (form == TRAMP_POLL_THREAD_LOCAL) {
        unsigned_offset(CODE(code), LDR_X, SCRATCH, THREAD, vm->polling_word);
        add_extended(CODE(code), SUBS_EXTENDED, ZR, SP, SCRATCH);
        branch_conditional(CODE(code), HI, tramp_distance(code, slow_path));
    } else {
        if (form == TRAMP_POLL_FAR)
            move_parts(CODE(code), SCRATCH, vm->global_page);
        else
            near_page(code, SCRATCH, vm->global_page);
        poll(code, vm, form, SCRATCH);
    }
    branch_register(CODE(code), RET, LR);
}

static size_t epilogue_size(tramp_poll_form form, uint32_t frame_size, const tramp_hotspot *vm)
{
    uint32_t locals = frame_size - TRAMP_HOTSPOT_LINKAGE;
    size_t frame = 2 + (fits_unsigned(locals, 12) ? 0 : count_parts(locals));
    size_t poll_size = form == TRAMP_POLL_NEAR ? 2 : form == TRAMP_POLL_FAR ? count_parts(vm->global_page) + 1 : 3;
    return INSTRUCTION * (frame + poll_size + 1);
}

/* Call sites. */

static void write_jump(tramp_buffer *code, const tramp_instance *it)
{
    branch_immediate(CODE(code), BRANCH, tramp_instance_distance(code, it));
}

/* Its displacement is where a call's is. */
static void read_jump(tramp_instance *it)
{
    tramp_aarch64_shapes.calls[TRAMP_CALL_NEAR].read(it);
}

static void read_pointer(tramp_instance *it)
{
    it->value = 0;
    for (unsigned i = 0; i < POINTER_PARTS; i++)
        it->value |= (uint64_t)tramp_instance_field(it, i, 5, 16) << 16 * i;
}

static void write_far_jump(tramp_buffer *code, const tramp_instance *it)
{
    move_pointer(CODE(code), SCRATCH, it->value);
    branch_register(CODE(code), BR, SCRATCH);
}

/* C code does not leave its return address where the VM's stack walker looks, so the caller pushes it. */
static void write_runtime_call(tramp_buffer *code, const tramp_instance *it)
{
    move_pointer(CODE(code), SCRATCH, it->value);
    register_pair(CODE(code), STP_X, ZR, SECOND_SCRATCH, SP, -TRAMP_HOTSPOT_LINKAGE, PRE_INDEX);
    branch_register(CODE(code), BLR, SCRATCH);
}

static void write_trampoline(tramp_buffer *code, const tramp_instance *it)
{
    load_literal(CODE(code), SCRATCH, WORD);
    branch_register(CODE(code), BR, SCRATCH);
    tramp_put_data(code, it->value, WORD);
}

static const tramp_shape jump = {INSTRUCTION, write_jump, read_jump, .field = {0, INSTRUCTION}};
static const tramp_shape far_jump = {POINTER_SIZE + INSTRUCTION, write_far_jump, .read = read_pointer};
static const tramp_shape runtime_call = {RUNTIME_CALL_SIZE, write_runtime_call, .read = read_pointer};
static const tramp_shape trampoline = {2 * WORD, write_trampoline, tramp_read_field, .field = {WORD, WORD},
                                       .literal = true};

static size_t prefix_size(const tramp_hotspot *vm, tramp_hotspot_site_kind kind)
{
    (void)vm;
    return kind == TRAMP_HOTSPOT_DYNAMIC ? POINTER_SIZE : kind == TRAMP_HOTSPOT_RUNTIME ? INSTRUCTION : 0;
}

static void prefix(tramp_buffer *code, const tramp_hotspot *vm, const tramp_hotspot_call *call)
{
    (void)vm;
    if (call->kind == TRAMP_HOTSPOT_DYNAMIC)
        move_pointer(CODE(code), SECOND_SCRATCH, call->inline_cache);
    if (call->kind == TRAMP_HOTSPOT_RUNTIME)
        adr(CODE(code), SECOND_SCRATCH, INSTRUCTION + RUNTIME_CALL_SIZE);
}

static void suffix(tramp_buffer *code, const tramp_hotspot *vm, tramp_hotspot_site_kind kind)
{
    (void)vm;
    if (kind == TRAMP_HOTSPOT_RUNTIME)
        add_immediate(CODE(code), ADD_IMMEDIATE, SP, SP, TRAMP_HOTSPOT_LINKAGE);
}

const tramp_hotspot_port tramp_aarch64_hotspot = {
    .thread = THREAD,
    .scratch = SCRATCH,
    .reach_bits = 21 + PAGE_BITS,
    .longest_page_address = LONGEST_CONSTANT,
    .longest_poll = INSTRUCTION,
    .page_address = page_address,
    .poll = poll,
    .poll_length = poll_length,
    .epilogue = epilogue,
    .epilogue_size = epilogue_size,
    .sites = {[TRAMP_HOTSPOT_STATIC] = &tramp_aarch64_shapes.calls[TRAMP_CALL_NEAR],
              [TRAMP_HOTSPOT_DYNAMIC] = &tramp_aarch64_shapes.calls[TRAMP_CALL_NEAR],
              [TRAMP_HOTSPOT_METHOD_HANDLE] = &tramp_aarch64_shapes.calls[TRAMP_CALL_NEAR],
              [TRAMP_HOTSPOT_RUNTIME] = &runtime_call,
              [TRAMP_HOTSPOT_JUMP] = &jump,
              [TRAMP_HOTSPOT_FAR_JUMP] = &far_jump},
    .prefix_size = prefix_size,
    .prefix = prefix,
    .suffix = suffix,
    .trampoline = &trampoline,
    .zero_is_unresolved = true,
};
