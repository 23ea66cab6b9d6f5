/* AArch64's patchable code. Of these instructions, only a bl may change while it can run. */
#include "emit/aarch64/encode.h"
#include "emit/patch/shape.h"

enum { HALF_WORDS = 4, THUNK_LITERAL = 8 };

static void write_near(tramp_buffer *code, const tramp_instance *it)
{
    TRAMP_MARK(code);
    branch_immediate(code, BRANCH_LINK, tramp_instance_distance(code, it));
}

static void read_near(tramp_instance *it)
{
    it->value = it->address + 4 * sign_extended(tramp_instance_field(it, 0, 0, BRANCH_BITS), BRANCH_BITS);
}

/* The highest half-word comes first: it is zero in an address, and a movk of it would do nothing. */
static void write_constant(tramp_buffer *code, const tramp_instance *it)
{
    TRAMP_MARK(code);
    for (unsigned i = 0, shift = 48; i < HALF_WORDS; i++, shift -= 16)
        move_wide(code, i ? MOVK : MOVZ, it->reg, low_bits(it->value >> shift, 16), shift);
}

static void read_constant(tramp_instance *it)
{
    it->reg = tramp_instance_field(it, 0, 0, 5);
    it->value = 0;
    for (unsigned i = 0; i < HALF_WORDS; i++)
        it->value = it->value << 16 | tramp_instance_field(it, i, 5, 16);
}

static void write_far(tramp_buffer *code, const tramp_instance *it)
{
    write_constant(code, it);
    TRAMP_MARK(code);
    branch_register(code, BLR, it->reg);
}

static void write_thunk(tramp_buffer *code, const tramp_instance *it)
{
    TRAMP_MARK(code);
    load_literal(code, X16, THUNK_LITERAL);
    branch_register(code, BR, X16);
    tramp_put_data(code, it->value, 8);
}

static tramp_addr page_of(tramp_addr address)
{
    return address - low_bits(address, PAGE_BITS);
}

static void write_page(tramp_buffer *code, const tramp_instance *it)
{
    TRAMP_MARK(code);
    adrp(code, it->reg, (int64_t)(page_of(it->value) - page_of(it->address)));
}

/* Of an adrp, and an instruction whose 12-bit field counts in `unit`s. */
static void read_page(tramp_instance *it, uint64_t unit)
{
    uint64_t pages = tramp_instance_field(it, 0, 5, 19) << 2 | tramp_instance_field(it, 0, 29, 2);
    it->reg = tramp_instance_field(it, 0, 0, 5);
    it->value = page_of(it->address) + (sign_extended(pages, 21) << PAGE_BITS) +
                unit * tramp_instance_field(it, 1, 10, PAGE_BITS);
}

static void write_plt(tramp_buffer *code, const tramp_instance *it)
{
    write_page(code, it);
    TRAMP_MARK(code);
    add_immediate(code, ADD_IMMEDIATE, it->reg, it->reg, low_bits(it->value, PAGE_BITS));
    unsigned_offset(code, LDR_X, it->reg, it->reg, 0);
    branch_register(code, BR, it->reg);
}

static void read_plt(tramp_instance *it)
{
    read_page(it, 1);
}

static void write_pool(tramp_buffer *code, const tramp_instance *it)
{
    write_page(code, it);
    TRAMP_MARK(code);
    unsigned_offset(code, LDR_X, it->reg, it->reg, low_bits(it->value, PAGE_BITS));
}

static void read_pool(tramp_instance *it)
{
    read_page(it, 8);
}

const tramp_shapes tramp_aarch64_shapes = {
    .calls[TRAMP_CALL_NEAR] = {4, write_near, read_near, .field = {0, 4}, .nullified = {{0, 4}, NOP, true}},
    .calls[TRAMP_CALL_FAR] = {20, write_far, read_constant, .nullified = {{16, 4}, NOP, false}},
    .thunk = {16, write_thunk, tramp_read_field, .field = {THUNK_LITERAL, 8}, .literal = true},
    .plt = {16, write_plt, read_plt, .slot = true},
    .inline_constant = {.size = 16, .write = write_constant, .read = read_constant},
    .pool_constant = {8, write_pool, read_pool, .slot = true},
};
