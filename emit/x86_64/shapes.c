/* x86-64's patchable code. */
#include "emit/patch/shape.h"
#include "emit/x86_64/encode.h"

/* One byte turns a call into a comparison of the same length: cmp eax, imm32, or test r/m32, edx. */
enum { CMP_EAX = 0x3d, TEST_32 = 0x85 };
enum { INT3 = 0xcc, REX_B = 1, REX_R = 4, THUNK_LITERAL = 8 };

static void pad(tramp_buffer *code, unsigned size)
{
    /* The manual's multi-byte nops, first byte lowest. */
    static const uint64_t nops[] = {0, 0x90, 0x9066, 0x001f0f, 0x00401f0f, 0x0000441f0f, 0x0000441f0f66, 0x801f0f};
    TRAMP_MARK(code);
    tramp_put(code, nops[size], size);
}

/* Every relative field here ends its shape. */
static void read_relative(tramp_instance *it)
{
    unsigned size = it->shape->size;
    it->value = it->address + size + sign_extended(tramp_instance_bits(it, size - 4, 4), 32);
}

static void write_near(tramp_buffer *code, const tramp_instance *it)
{
    TRAMP_MARK(code);
    x86_d(code, X86_CALL, it->value, 4);
}

static void write_constant(tramp_buffer *code, const tramp_instance *it)
{
    TRAMP_MARK(code);
    x86_oi(code, X86_MOV_IMM64, it->reg, it->value, 8);
}

static void read_constant(tramp_instance *it)
{
    it->reg = (it->bytes[0] & REX_B ? 8U : 0U) | (it->bytes[1] & 7U);
    tramp_read_field(it);
}

static void write_far(tramp_buffer *code, const tramp_instance *it)
{
    write_constant(code, it);
    TRAMP_MARK(code);
    x86_rr(code, X86_CALL_INDIRECT, x86_digit(X86_CALL_INDIRECT), it->reg);
}

/* Mono marks this call with a REX.B that changes nothing. */
static void write_slot_call(tramp_buffer *code, const tramp_instance *it)
{
    TRAMP_MARK(code);
    x86_head head = x86_modrm(code, X86_CALL_INDIRECT, X86_NO_DISPLACEMENT, x86_digit(X86_CALL_INDIRECT), R13);
    x86_put_relative(code, head, it->value, 4);
}

static void jump_through(tramp_buffer *code, tramp_addr slot)
{
    TRAMP_MARK(code);
    x86_rip(code, X86_JMP_INDIRECT, x86_digit(X86_JMP_INDIRECT), slot);
}

static void write_thunk(tramp_buffer *code, const tramp_instance *it)
{
    jump_through(code, it->address + THUNK_LITERAL);
    tramp_put_data(code, INT3 << 8 | INT3, 2);
    tramp_put_data(code, it->value, 8);
}

static void write_plt(tramp_buffer *code, const tramp_instance *it)
{
    jump_through(code, it->value);
}

static void write_pool(tramp_buffer *code, const tramp_instance *it)
{
    TRAMP_MARK(code);
    x86_rip(code, X86_MOV_LOAD, it->reg, it->value);
}

static void read_pool(tramp_instance *it)
{
    it->reg = (it->bytes[0] & REX_R ? 8U : 0U) | (it->bytes[2] >> 3 & 7U);
    read_relative(it);
}

const tramp_shapes tramp_x86_64_shapes = {
    .calls[TRAMP_CALL_NEAR] = {5, write_near, read_relative, .field = {1, 4}, .nullified = {{0, 1}, CMP_EAX, true}},
    .calls[TRAMP_CALL_FAR] = {13, write_far, read_constant, .field = {2, 8}, .nullified = {{11, 1}, TEST_32, true}},
    .calls[TRAMP_CALL_SLOT] = {7, write_slot_call, read_relative, .slot = true, .nullified = {{1, 1}, TEST_32, true}},
    .thunk = {16, write_thunk, tramp_read_field, .field = {THUNK_LITERAL, 8}, .literal = true},
    .plt = {6, write_plt, read_relative, .slot = true},
    .inline_constant = {10, write_constant, read_constant, .field = {2, 8}},
    .pool_constant = {7, write_pool, read_pool, .slot = true},
    .coherent = true,
    .pad = pad,
};
