/* LoongArch's patchable code. Of these instructions, only a bl may change while it can run. */
#include "emit/loongarch64/encode.h"
#include "emit/patch/shape.h"

enum { THUNK_LITERAL = 16 };

static void write_near(tramp_buffer *code, const tramp_instance *it)
{
    TRAMP_MARK(code);
    format_i26(code, BRANCH_LINK, tramp_instance_distance(code, it));
}

static void read_near(tramp_instance *it)
{
    uint32_t offset = tramp_instance_field(it, 0, 0, 10) << 16 | tramp_instance_field(it, 0, 10, 16);
    it->value = it->address + INSTRUCTION * sign_extended(offset, BRANCH_BITS);
}

static void write_constant(tramp_buffer *code, const tramp_instance *it)
{
    TRAMP_MARK(code);
    format_1ri20(code, LU12I_W, it->reg, signed_part(it->value, LOW_BITS, HIGH_BITS));
    format_2rui12(code, ORI, it->reg, it->reg, low_bits(it->value, LOW_BITS));
    format_1ri20(code, LU32I_D, it->reg, signed_part(it->value, 32, HIGH_BITS));
    format_2ri12(code, LU52I_D, it->reg, it->reg, signed_part(it->value, 52, LOW_BITS));
}

static void read_constant(tramp_instance *it)
{
    it->reg = tramp_instance_field(it, 0, 0, 5);
    it->value = (uint64_t)tramp_instance_field(it, 3, 10, LOW_BITS) << 52 |
                (uint64_t)tramp_instance_field(it, 2, 5, HIGH_BITS) << 32 |
                tramp_instance_field(it, 0, 5, HIGH_BITS) << LOW_BITS | tramp_instance_field(it, 1, 10, LOW_BITS);
}

static void write_far(tramp_buffer *code, const tramp_instance *it)
{
    write_constant(code, it);
    TRAMP_MARK(code);
    format_2ri16(code, JIRL, RA, it->reg, 0);
}

static void write_thunk(tramp_buffer *code, const tramp_instance *it)
{
    TRAMP_MARK(code);
    load_relative(code, T8, tramp_here(code) + THUNK_LITERAL);
    format_2ri16(code, JIRL, ZERO, T8, 0);
    tramp_put_data(code, 0, INSTRUCTION);
    tramp_put_data(code, it->value, 8);
}

static void write_pool(tramp_buffer *code, const tramp_instance *it)
{
    TRAMP_MARK(code);
    load_relative(code, it->reg, it->value);
}

static void read_pool(tramp_instance *it)
{
    it->reg = tramp_instance_field(it, 0, 0, 5);
    it->value = it->address + (sign_extended(tramp_instance_field(it, 0, 5, HIGH_BITS), HIGH_BITS) << LOW_BITS) +
                sign_extended(tramp_instance_field(it, 1, 10, LOW_BITS), LOW_BITS);
}

static void write_plt(tramp_buffer *code, const tramp_instance *it)
{
    write_pool(code, it);
    TRAMP_MARK(code);
    format_2ri16(code, JIRL, ZERO, it->reg, 0);
}

const tramp_shapes tramp_loongarch64_shapes = {
    .calls[TRAMP_CALL_NEAR] = {4, write_near, read_near, .field = {0, 4}, .nullified = {{0, 4}, NOP, true}},
    .calls[TRAMP_CALL_FAR] = {20, write_far, read_constant, .nullified = {{16, 4}, NOP, false}},
    .thunk = {24, write_thunk, tramp_read_field, .field = {THUNK_LITERAL, 8}, .literal = true},
    .plt = {12, write_plt, read_pool, .slot = true},
    .inline_constant = {.size = 16, .write = write_constant, .read = read_constant},
    .pool_constant = {8, write_pool, read_pool, .slot = true},
};
