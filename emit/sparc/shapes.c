/* SPARC's patchable code. It works in g5, and leaves a nop in each delay slot. */
#include "emit/patch/shape.h"
#include "emit/sparc/encode.h"

enum { NOP = OP2_SETHI << 22, LOW_BITS = 10, THUNK_LITERAL = 16 };

/* V9 shifts the lower word in by these steps, which need no second register. */
static const unsigned chunks[] = {12, 12, 8};

static bool is_v9(const tramp_instance *it)
{
    return it->target->word_size == 8;
}

/* The delay slot is not a part of a call's shape, since a compiler fills it as it likes. */
static void write_near(tramp_buffer *code, const tramp_instance *it)
{
    TRAMP_MARK(code);
    format1_call(code, tramp_instance_distance(code, it));
}

static void read_near(tramp_instance *it)
{
    it->value = it->address + 4 * sign_extended(tramp_instance_field(it, 0, 0, 30), 30);
}

static void put_word(tramp_buffer *code, tramp_reg to, uint64_t value)
{
    TRAMP_MARK(code);
    require_that(code, to != G0, "g0 cannot hold a value");
    sethi(code, to, value >> LOW_BITS);
    format3_immediate(code, OR, to, to, low_bits(value, LOW_BITS));
}

static void read_word(tramp_instance *it)
{
    it->reg = tramp_instance_field(it, 0, 25, 5);
    it->value = tramp_instance_field(it, 0, 0, 22) << LOW_BITS | tramp_instance_field(it, 1, 0, LOW_BITS);
}

static void write_constant(tramp_buffer *code, const tramp_instance *it)
{
    unsigned left = is_v9(it) ? 32 : 0;
    put_word(code, it->reg, it->value >> left);
    TRAMP_MARK(code);
    for (size_t i = 0; i < TRAMP_LENGTH(chunks) && left; i++) {
        left -= chunks[i];
        format3_shift(code, SLLX, it->reg, it->reg, chunks[i]);
        format3_immediate(code, OR, it->reg, it->reg, low_bits(it->value >> left, chunks[i]));
    }
}

static void read_constant(tramp_instance *it)
{
    read_word(it);
    for (unsigned i = 0; i < TRAMP_LENGTH(chunks) && is_v9(it); i++)
        it->value = it->value << chunks[i] | tramp_instance_field(it, 3 + 2 * i, 0, chunks[i]);
}

static void write_far(tramp_buffer *code, const tramp_instance *it)
{
    write_constant(code, it);
    TRAMP_MARK(code);
    format3(code, JMPL, O7, it->reg, G0);
}

static void fill_delay_slot(tramp_buffer *code)
{
    TRAMP_MARK(code);
    nop(code);
}

static void jump_register(tramp_buffer *code, tramp_reg reg)
{
    TRAMP_MARK(code);
    format3(code, JMPL, G0, reg, G0);
    fill_delay_slot(code);
}

/* Only V9 has a thunk. A V8 call reaches everything. */
static void write_thunk(tramp_buffer *code, const tramp_instance *it)
{
    TRAMP_MARK(code);
    rdpc(code, G5);
    format3_immediate(code, LDX, G5, G5, THUNK_LITERAL);
    jump_register(code, G5);
    tramp_put_data(code, it->value, 8);
}

static void write_plt(tramp_buffer *code, const tramp_instance *it)
{
    require_unsigned(code, it->value, 32, "the slot's offset in the GOT");
    put_word(code, G5, it->value);
    TRAMP_MARK(code);
    format3(code, is_v9(it) ? LDX : LDUW, G5, L7, G5);
    jump_register(code, G5);
}

static void write_pool(tramp_buffer *code, const tramp_instance *it)
{
    write_constant(code, it);
    TRAMP_MARK(code);
    format3(code, is_v9(it) ? LDX : LDUW, it->reg, it->reg, G0);
}

/* The sizes in bytes of a constant's load and of a thunk. */
#define SHAPES(constant, thunk_size)                                                                                  \
    {                                                                                                                 \
        .calls[TRAMP_CALL_NEAR] = {4, write_near, read_near, .field = {0, 4}, .nullified = {{0, 4}, NOP, true}},      \
        .calls[TRAMP_CALL_FAR] = {(constant) + 4, write_far, read_constant, .nullified = {{constant, 4}, NOP, true}}, \
        .thunk = {thunk_size, write_thunk, tramp_read_field, .field = {THUNK_LITERAL, 8}, .literal = true},           \
        .plt = {20, write_plt, read_word, .slot = true},                                                              \
        .inline_constant = {.size = (constant), .write = write_constant, .read = read_constant},                      \
        .pool_constant = {(constant) + 4, write_pool, read_constant, .slot = true}, .plt_counts_from_got = true,      \
        .got_register = L7, .past_link = 4, .after_call = fill_delay_slot,                                            \
    }

const tramp_shapes tramp_sparc32_shapes = SHAPES(8, 0);
const tramp_shapes tramp_sparc64_shapes = SHAPES(32, 24);
