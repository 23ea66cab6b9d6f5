/* s390x's patchable code. Instructions are only 2-aligned, so a field needs padding. */
#include "emit/patch/shape.h"
#include "emit/s390x/encode.h"

/* Branches that are never taken: the first halves of bcr 0, 0 and of brcl 0. */
enum { NOPR = BCR << 8, NOP_RELATIVE = (BRCL >> 4) << 8 | (BRCL & 15) };
enum { CALL_LITERAL = 6, THUNK_LITERAL = 8 };

static void pad(tramp_buffer *code, unsigned size)
{
    TRAMP_MARK(code);
    if (size == 2)
        rr(code, BCR, MASK_NEVER, R0);
    else if (size == 4)
        rx(code, BC, MASK_NEVER, TRAMP_NO_REG, TRAMP_NO_REG, 0);
    else
        ril_relative(code, BRCL, MASK_NEVER, 0);
}

/* Of a shape that starts with a relative RIL instruction. */
static void read_relative(tramp_instance *it)
{
    it->reg = it->bytes[1] >> 4;
    it->value = it->address + 2 * sign_extended(tramp_instance_bits(it, 2, 4), 32);
}

static void write_near(tramp_buffer *code, const tramp_instance *it)
{
    TRAMP_MARK(code);
    ril_relative(code, BRASL, R14, tramp_instance_distance(code, it));
}

static void write_constant(tramp_buffer *code, const tramp_instance *it)
{
    TRAMP_MARK(code);
    ril_unsigned(code, IIHF, it->reg, it->value >> 32);
    ril_unsigned(code, IILF, it->reg, low_bits(it->value, 32));
}

static void read_constant(tramp_instance *it)
{
    it->reg = it->bytes[1] >> 4;
    it->value = tramp_instance_bits(it, 2, 4) << 32 | tramp_instance_bits(it, 8, 4);
}

static void call_register(tramp_buffer *code, tramp_reg reg)
{
    TRAMP_MARK(code);
    require_that(code, reg != R0, "a call through r0 does not branch");
    rr(code, BASR, R14, reg);
}

static void write_far(tramp_buffer *code, const tramp_instance *it)
{
    write_constant(code, it);
    call_register(code, it->reg);
}

static void write_literal_call(tramp_buffer *code, const tramp_instance *it)
{
    enum { BRC_SIZE = 4 };
    TRAMP_MARK(code);
    rr(code, BASR, R13, R0);
    ri_relative(code, BRC, MASK_ALWAYS, BRC_SIZE + 8);
    tramp_put_data(code, it->value, 8);
    rxy(code, LG, R14, TRAMP_NO_REG, R13, BRC_SIZE);
    call_register(code, R14);
}

static void load_slot(tramp_buffer *code, tramp_reg to, tramp_addr slot)
{
    TRAMP_MARK(code);
    require_that(code, slot % 8 == 0, "lgrl needs an aligned slot");
    ril_relative(code, LGRL, to, tramp_distance(code, slot));
}

static void write_pool(tramp_buffer *code, const tramp_instance *it)
{
    load_slot(code, it->reg, it->value);
}

static void write_slot_call(tramp_buffer *code, const tramp_instance *it)
{
    write_pool(code, it);
    call_register(code, it->reg);
}

static void jump_through(tramp_buffer *code, tramp_addr slot)
{
    load_slot(code, R1, slot);
    TRAMP_MARK(code);
    rr(code, BCR, MASK_ALWAYS, R1);
}

static void write_thunk(tramp_buffer *code, const tramp_instance *it)
{
    jump_through(code, it->address + THUNK_LITERAL);
    tramp_put_data(code, it->value, 8);
}

static void write_plt(tramp_buffer *code, const tramp_instance *it)
{
    jump_through(code, it->value);
}

const tramp_shapes tramp_s390x_shapes = {
    .calls[TRAMP_CALL_NEAR] = {6, write_near, read_relative, .field = {2, 4},
                               .nullified = {{0, 2}, NOP_RELATIVE, true}},
    .calls[TRAMP_CALL_FAR] = {14, write_far, read_constant, .nullified = {{12, 2}, NOPR, true}},
    .calls[TRAMP_CALL_LITERAL] = {22, write_literal_call, tramp_read_field, .field = {CALL_LITERAL, 8}, .literal = true,
                                  .nullified = {{20, 2}, NOPR, true}},
    .calls[TRAMP_CALL_SLOT] = {8, write_slot_call, read_relative, .slot = true, .nullified = {{6, 2}, NOPR, true}},
    .thunk = {16, write_thunk, tramp_read_field, .field = {THUNK_LITERAL, 8}, .literal = true},
    .plt = {8, write_plt, read_relative, .slot = true},
    .inline_constant = {.size = 12, .write = write_constant, .read = read_constant},
    .pool_constant = {6, write_pool, read_relative, .slot = true},
    .coherent = true,
    .pad = pad,
};
