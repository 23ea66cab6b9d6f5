/* PowerPC's patchable code. Only a direct branch changes while it can run, and only into another or a nop. */
#include "emit/patch/shape.h"
#include "emit/ppc/encode.h"

enum { ABSOLUTE = 2, DESCRIPTOR_TOC = 8 };

static bool is_wide(const tramp_instance *it)
{
    return it->target->word_size == 8;
}

static uint64_t branch_field(const tramp_instance *it)
{
    return sign_extended(tramp_instance_field(it, 0, 0, BRANCH_BITS) & ~UINT32_C(3), BRANCH_BITS);
}

static void write_near(tramp_buffer *code, const tramp_instance *it)
{
    TRAMP_MARK(code);
    i_form(code, BRANCH_LINK, tramp_instance_distance(code, it));
}

static void read_near(tramp_instance *it)
{
    it->value = it->address + branch_field(it);
}

static void write_absolute(tramp_buffer *code, const tramp_instance *it)
{
    TRAMP_MARK(code);
    i_form(code, BRANCH_LINK | ABSOLUTE, is_wide(it) ? (int64_t)it->value : (int32_t)it->value);
}

static void read_absolute(tramp_instance *it)
{
    it->value = branch_field(it);
}

/* lis and ori, which extend the sign on a 64-bit processor. */
static void put_signed_word(tramp_buffer *code, tramp_reg to, uint64_t value)
{
    TRAMP_MARK(code);
    d_form(code, ADDIS, to, (int16_t)(value >> 16), NO_BASE);
    d_logical(code, ORI, to, to, low_bits(value, 16));
}

static uint64_t halves(const tramp_instance *it, unsigned first)
{
    return tramp_instance_field(it, first, 0, 16) << 16 | tramp_instance_field(it, first + 1, 0, 16);
}

static void put_constant(tramp_buffer *code, bool wide, tramp_reg to, uint64_t value)
{
    put_signed_word(code, to, wide ? value >> 32 : value);
    if (!wide)
        return;
    TRAMP_MARK(code);
    md_form(code, RLDICR, to, to, 32, 31);
    d_logical(code, ORIS, to, to, low_bits(value >> 16, 16));
    d_logical(code, ORI, to, to, low_bits(value, 16));
}

static void write_constant(tramp_buffer *code, const tramp_instance *it)
{
    put_constant(code, is_wide(it), it->reg, it->value);
}

static void read_constant(tramp_instance *it)
{
    it->reg = tramp_instance_field(it, 0, 21, 5);
    it->value = is_wide(it) ? halves(it, 0) << 32 | halves(it, 3) : halves(it, 0);
}

/* The indexed load takes its address from any register, r0 too. */
static void put_load(tramp_buffer *code, bool wide, tramp_reg to, tramp_addr slot)
{
    put_constant(code, wide, to, slot);
    TRAMP_MARK(code);
    x_indexed(code, wide ? LDX : LWZX, to, NO_BASE, to);
}

static void write_pool(tramp_buffer *code, const tramp_instance *it)
{
    put_load(code, is_wide(it), it->reg, it->value);
}

/* Gives the register that holds the entry of the function whose pointer is in the instance's. */
static tramp_reg follow_pointer(tramp_buffer *code, const tramp_instance *it, tramp_reg entry)
{
    TRAMP_MARK(code);
    if (!it->shape->described)
        return it->reg;
    ds_form(code, LD, R2, DESCRIPTOR_TOC, it->reg);
    ds_form(code, LD, entry, 0, it->reg);
    return entry;
}

static void write_far(tramp_buffer *code, const tramp_instance *it)
{
    write_constant(code, it);
    xfx_form(code, MTSPR, follow_pointer(code, it, R0), SPR_LR);
    xl_branch(code, BCLRL, ALWAYS, 0);
}

static void jump_register(tramp_buffer *code, tramp_reg reg)
{
    TRAMP_MARK(code);
    xfx_form(code, MTSPR, reg, SPR_CTR);
    xl_branch(code, BCCTR, ALWAYS, 0);
}

/* ELFv2 wants the entry in r12. Elsewhere r11 or r12 may be the runtime's, and the patcher cannot know which. */
static void write_thunk(tramp_buffer *code, const tramp_instance *it)
{
    tramp_reg reg = it->shape->links ? R12 : R0;
    put_load(code, is_wide(it), reg, it->address + it->shape->field.offset);
    jump_register(code, reg);
    tramp_put_data(code, it->value, it->target->word_size);
}

static void write_plt(tramp_buffer *code, const tramp_instance *it)
{
    if (is_wide(it))
        require_signed(code, (int64_t)it->value, 32, "the slot's offset in the GOT");
    put_signed_word(code, it->reg, it->value);
    TRAMP_MARK(code);
    xo_form(code, ADD, it->reg, it->reg, R30);
    if (is_wide(it))
        ds_form(code, LD, it->reg, 0, it->reg);
    else
        d_form(code, LWZ, it->reg, 0, it->reg);
    jump_register(code, follow_pointer(code, it, it->reg));
}

static void read_plt(tramp_instance *it)
{
    it->reg = tramp_instance_field(it, 0, 21, 5);
    it->value = sign_extended(halves(it, 0), 32);
}

/* The sizes in bytes of a word, of a constant's load and of a descriptor's two loads. */
#define SHAPES(word, constant, descriptor)                                                                       \
    {                                                                                                            \
        .calls[TRAMP_CALL_NEAR] = {4, write_near, read_near, .field = {0, 4}, .nullified = {{0, 4}, NOP, true}}, \
        .calls[TRAMP_CALL_FAR] = {(constant) + (descriptor) + 8,                                                 \
                                  write_far,                                                                     \
                                  read_constant,                                                                 \
                                  .described = (descriptor) != 0,                                                \
                                  .links = (word) == 8,                                                          \
                                  .nullified = {{(constant) + (descriptor) + 4, 4}, NOP, false}},                \
        .absolute_call = {4, write_absolute, read_absolute, .field = {0, 4}, .nullified = {{0, 4}, NOP, true}},  \
        .thunk = {(constant) + 12 + (word),         write_thunk,     tramp_read_field,                           \
                  .field = {(constant) + 12, word}, .literal = true, .links = (word) == 8 && !(descriptor)},     \
        .plt = {24 + (descriptor),   write_plt, read_plt, .slot = true, .described = (descriptor) != 0,          \
                .links = (word) == 8},                                                                           \
        .inline_constant = {.size = (constant), .write = write_constant, .read = read_constant},                 \
        .pool_constant = {(constant) + 4, write_pool, read_constant, .slot = true}, .plt_counts_from_got = true, \
        .got_register = R30,                                                                                     \
    }

const tramp_shapes tramp_ppc32_shapes = SHAPES(4, 8, 0);
const tramp_shapes tramp_ppc64_shapes = SHAPES(8, 20, 8);
const tramp_shapes tramp_ppc64le_shapes = SHAPES(8, 20, 0);
