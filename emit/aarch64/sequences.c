/* A64 constants, addresses, sums and memory accesses of any size. */
#include "emit/aarch64/sequences.h"

static unsigned nonzero_half_words(uint64_t value)
{
    unsigned count = 0;
    for (; value; value >>= 16)
        count += low_bits(value, 16) != 0;
    return count;
}

void tramp_aarch64_constant(tramp_buffer *code, tramp_reg to, uint64_t value)
{
    /* movz starts from zeros and movn from ones. Only the half-words that differ from that take an instruction. */
    bool inverted = nonzero_half_words(~value) < nonzero_half_words(value);
    uint64_t differing = inverted ? ~value : value;
    if (nonzero_half_words(differing) > 1 && bitmask_fields(value) >= 0) {
        logical_immediate(code, ORR_IMMEDIATE, to, ZR, value);
        return;
    }
    unsigned shift = differing ? (unsigned)__builtin_ctzll(differing) & ~15U : 0;
    move_wide(code, inverted ? MOVN : MOVZ, to, low_bits(differing >> shift, 16), shift);
    for (shift += 16; shift < 64; shift += 16)
        if (low_bits(differing >> shift, 16))
            move_wide(code, MOVK, to, low_bits(value >> shift, 16), shift);
}

static int64_t page_distance(const tramp_buffer *code, tramp_addr address)
{
    return (int64_t)(((address >> PAGE_BITS) - (tramp_here(code) >> PAGE_BITS)) << PAGE_BITS);
}

void tramp_aarch64_address(tramp_buffer *code, tramp_reg to, tramp_addr address)
{
    int64_t distance = page_distance(code, address);
    if (nonzero_half_words(address) < 2 || !fits_signed(distance, 21 + PAGE_BITS)) {
        tramp_aarch64_constant(code, to, address);
        return;
    }
    adrp(code, to, distance);
    tramp_aarch64_add(code, to, to, low_bits(address, PAGE_BITS));
}

void tramp_aarch64_load_relative(tramp_buffer *code, tramp_reg to, tramp_addr address)
{
    if (fits_signed(tramp_distance(code, address), CONDITIONAL_BRANCH_BITS + 2)) {
        load_literal(code, to, tramp_distance(code, address));
        return;
    }
    adrp(code, to, page_distance(code, address));
    unsigned_offset(code, LDR_X, to, to, low_bits(address, PAGE_BITS));
}

void tramp_aarch64_add(tramp_buffer *code, tramp_reg to, tramp_reg from, int64_t amount)
{
    uint64_t size = amount < 0 ? -(uint64_t)amount : (uint64_t)amount;
    if (!fits_add_immediate(size)) {
        require_that(code, from != X17, "a wide addition needs x17 free");
        tramp_aarch64_constant(code, X17, (uint64_t)amount);
        add_extended(code, ADD_EXTENDED, to, from, X17);
    } else if (amount != 0 || to != from) {
        add_immediate(code, amount < 0 ? SUB_IMMEDIATE : ADD_IMMEDIATE, to, from, size);
    }
}

void tramp_aarch64_access(tramp_buffer *code, a64_opcode op, tramp_reg rt, tramp_reg base, int64_t offset)
{
    if (fits_unsigned_offset(op, offset)) {
        unsigned_offset(code, op, rt, base, offset);
    } else if (fits_signed(offset, 9)) {
        unscaled_offset(code, op, rt, base, offset, PLAIN_OFFSET);
    } else {
        require_that(code, base != X17 && (op != STR_X || rt != X17), "a wide offset needs x17 free");
        uint32_t low = low_bits((uint64_t)offset, 12);
        if (fits_unsigned((uint64_t)offset, 24) && fits_unsigned_offset(op, low)) {
            add_immediate(code, ADD_IMMEDIATE, X17, base, (uint64_t)offset - low);
            unsigned_offset(code, op, rt, X17, low);
        } else {
            tramp_aarch64_constant(code, X17, (uint64_t)offset);
            register_offset(code, op, rt, base, X17);
        }
    }
}

void tramp_aarch64_fix_conditional(tramp_buffer *code, size_t site, int64_t distance)
{
    tramp_merge(code, site, word_displacement(code, distance, CONDITIONAL_BRANCH_BITS) << 5, 4);
}

void tramp_aarch64_fix_test(tramp_buffer *code, size_t site, int64_t distance)
{
    tramp_merge(code, site, word_displacement(code, distance, TEST_BRANCH_BITS) << 5, 4);
}
