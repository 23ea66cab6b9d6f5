/* RISC-V constants, jumps, sums and memory accesses of any size. */
#include "emit/riscv64/sequences.h"

void tramp_riscv64_constant(tramp_buffer *code, tramp_reg to, int64_t value)
{
    int64_t upper = upper_part(value), lower = lower_part(value);
    bool is_narrow = fits_signed(value, 32);
    if (!upper) {
        i_type(code, ADDI, to, ZERO, lower);
        return;
    }
    if (is_narrow) {
        /* An upper part of 2^31 turns negative here, and the 32-bit sum turns it back. */
        u_type(code, LUI, to, (int32_t)upper);
    } else {
        /* A shorter constant, shifted. It keeps 12 of its zeros if lui can then make it alone. */
        int shift = __builtin_ctzll((uint64_t)upper);
        if (shift > IMMEDIATE_BITS && !fits_signed(upper >> shift, IMMEDIATE_BITS) &&
            fits_signed(upper >> shift, UPPER_BITS))
            shift -= IMMEDIATE_BITS;
        tramp_riscv64_constant(code, to, upper >> shift);
        i_type(code, SLLI, to, to, shift);
    }
    if (lower)
        i_type(code, is_narrow ? ADDIW : ADDI, to, to, lower);
}

void tramp_riscv64_load_relative(tramp_buffer *code, tramp_reg to, tramp_addr address)
{
    int64_t distance = tramp_distance(code, address);
    u_type(code, AUIPC, to, upper_part(distance));
    i_type(code, LD, to, to, lower_part(distance));
}

void tramp_riscv64_transfer(tramp_buffer *code, tramp_reg link, tramp_addr address)
{
    int64_t distance = tramp_distance(code, address);
    if (fits_signed(distance, JUMP_BITS)) {
        j_type(code, JAL, link, distance);
    } else if (fits_signed(upper_part(distance), 32)) {
        u_type(code, AUIPC, T1, upper_part(distance));
        i_type(code, JALR, link, T1, lower_part(distance));
    } else {
        tramp_riscv64_constant(code, T1, upper_part((int64_t)address));
        i_type(code, JALR, link, T1, lower_part((int64_t)address));
    }
}

void tramp_riscv64_add(tramp_buffer *code, tramp_reg to, tramp_reg from, int64_t amount)
{
    if (!fits_signed(amount, IMMEDIATE_BITS)) {
        require_that(code, from != T3, "a wide addition needs t3 free");
        tramp_riscv64_constant(code, T3, amount);
        r_type(code, ADD, to, from, T3);
    } else if (amount != 0 || to != from) {
        i_type(code, ADDI, to, from, amount);
    }
}

/* Gives a base from which the offset's lower part reaches the same address. */
static tramp_reg reach(tramp_buffer *code, tramp_reg base, int64_t offset)
{
    if (!upper_part(offset))
        return base;
    tramp_riscv64_add(code, T3, base, upper_part(offset));
    return T3;
}

void tramp_riscv64_load(tramp_buffer *code, tramp_reg to, unsigned size, tramp_reg base, int64_t offset)
{
    static const riscv_opcode loads[] = {LBU, LHU, LW, LD};
    riscv_opcode op = tramp_bank_of(to) != TRAMP_FLOAT ? loads[__builtin_ctz(size)] : size == 4 ? FLW : FLD;
    i_type(code, op, tramp_number_of(to), reach(code, base, offset), lower_part(offset));
}

void tramp_riscv64_store(tramp_buffer *code, tramp_reg from, unsigned size, tramp_reg base, int64_t offset)
{
    static const riscv_opcode stores[] = {SB, SH, SW, SD};
    riscv_opcode op = tramp_bank_of(from) != TRAMP_FLOAT ? stores[__builtin_ctz(size)] : size == 4 ? FSW : FSD;
    require_that(code, from != T3 || !upper_part(offset), "a wide offset needs t3 free");
    s_type(code, op, tramp_number_of(from), reach(code, base, offset), lower_part(offset));
}
