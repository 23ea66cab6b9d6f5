/* PowerPC constants, sums and memory accesses of any size. */
#include "emit/ppc/sequences.h"

static void set_bits(tramp_buffer *code, ppc_opcode op, tramp_reg reg, uint32_t half)
{
    if (half)
        d_logical(code, op, reg, reg, half);
}

static void signed_constant(tramp_buffer *code, tramp_reg to, int32_t value)
{
    if (fits_signed(value, 16)) {
        d_form(code, ADDI, to, value, NO_BASE);
        return;
    }
    d_form(code, ADDIS, to, value >> 16, NO_BASE);
    set_bits(code, ORI, to, (uint16_t)value);
}

static void shift_left(tramp_buffer *code, tramp_reg reg, unsigned count)
{
    md_form(code, RLDICR, reg, reg, count, 63 - count);
}

void tramp_ppc_constant(tramp_buffer *code, bool wide, tramp_reg to, uint64_t value)
{
    bool fits_signed_word = fits_signed((int64_t)value, 32);
    if (fits_signed_word || !wide) {
        require_that(code, fits_signed_word || fits_unsigned(value, 32), "an operand does not fit 32 bits");
        signed_constant(code, to, (int32_t)value);
        return;
    }
    /* A short value, shifted into place. */
    unsigned zeros = (unsigned)__builtin_ctzll(value);
    if (fits_signed((int64_t)value >> zeros, 32)) {
        signed_constant(code, to, (int32_t)((int64_t)value >> zeros));
        shift_left(code, to, zeros);
        return;
    }
    /* An unsigned word, with its sign extension cleared. */
    if (fits_unsigned(value, 32)) {
        signed_constant(code, to, (int32_t)value);
        md_form(code, RLDICL, to, to, 0, 32);
        return;
    }
    signed_constant(code, to, (int32_t)(value >> 32));
    shift_left(code, to, 32);
    set_bits(code, ORIS, to, (uint16_t)(value >> 16));
    set_bits(code, ORI, to, (uint16_t)value);
}

void tramp_ppc_add(tramp_buffer *code, bool wide, tramp_reg to, tramp_reg from, int64_t amount)
{
    if (!fits_signed(amount, 16)) {
        require_that(code, from != R0, "a wide addition needs r0 free");
        tramp_ppc_constant(code, wide, R0, (uint64_t)amount);
        xo_form(code, ADD, to, from, R0);
    } else if (amount != 0 || to != from) {
        d_form(code, ADDI, to, amount, from);
    }
}

static bool is_ds_form(ppc_opcode op)
{
    return op == LD || op == LWA || op == STD;
}

static bool is_integer_store(ppc_opcode op)
{
    return op == STB || op == STH || op == STW || op == STD;
}

void tramp_ppc_access(tramp_buffer *code, bool wide, ppc_access op, tramp_reg rt, tramp_reg base, int64_t offset)
{
    if (!fits_signed(offset, 16) || (is_ds_form(op.displaced) && offset % 4 != 0)) {
        require_that(code, rt != R0 || !is_integer_store(op.displaced), "a wide offset needs r0 free");
        tramp_ppc_constant(code, wide, R0, (uint64_t)offset);
        x_indexed(code, op.indexed, rt, base, R0);
    } else if (is_ds_form(op.displaced)) {
        ds_form(code, op.displaced, rt, offset, base);
    } else {
        d_form(code, op.displaced, rt, offset, base);
    }
}

void tramp_ppc_load_word(tramp_buffer *code, bool wide, tramp_reg to, tramp_reg base, int64_t offset)
{
    /* The low half is signed, so the high half makes up for it. */
    int64_t low = (int16_t)offset;
    int64_t high = (offset >> 16) + (low < 0);
    if (high != 0 && fits_signed(high, 16) && to != R0) {
        d_form(code, ADDIS, to, high, base);
        base = to;
        offset = low;
    }
    tramp_ppc_access(code, wide, wide ? (ppc_access){LD, LDX} : (ppc_access){LWZ, LWZX}, to, base, offset);
}

static void fix_conditional(tramp_buffer *code, size_t site, int64_t distance)
{
    tramp_merge(code, site, word_displacement(code, distance, CONDITIONAL_BRANCH_BITS), 4);
}

void tramp_ppc_branch_if(tramp_buffer *code, enum ppc_branch_option option, enum ppc_condition_bit bit,
                         tramp_label *label)
{
    size_t site = tramp_offset(code);
    b_form(code, option, bit, 0);
    tramp_refer(code, label, site, fix_conditional);
}
