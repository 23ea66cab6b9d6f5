/* The A64 encoders agree with llvm-mc over their operand ranges, and refuse what lies outside. */
#include "emit/aarch64/encode.h"
#include "tests/unit/assembler.h"

#include "base/text.h"

#include <inttypes.h>

typedef struct named {
    const char *name;
    a64_opcode op;
    char bank;
    int size;
} named;

static const named accesses[] = {{"strb", STRB, 'w', 1},  {"ldrb", LDRB, 'w', 1}, {"ldrsb", LDRSB, 'x', 1},
                                 {"strh", STRH, 'w', 2},  {"ldrh", LDRH, 'w', 2}, {"ldrsh", LDRSH, 'x', 2},
                                 {"str", STR_W, 'w', 4},  {"ldr", LDR_W, 'w', 4}, {"ldrsw", LDRSW, 'x', 4},
                                 {"str", STR_X, 'x', 8},  {"ldr", LDR_X, 'x', 8}, {"str", STR_S, 's', 4},
                                 {"ldr", LDR_S, 's', 4},  {"str", STR_D, 'd', 8}, {"ldr", LDR_D, 'd', 8},
                                 {"str", STR_Q, 'q', 16}, {"ldr", LDR_Q, 'q', 16}};

static assembler_batch batch;

static tramp_buffer *open_batch(void)
{
    return assembler_open(&batch, "-triple=aarch64", false);
}

/* As `i` runs to 31, each operand takes every field value while differing from the others. 31 is sp. */
static tramp_reg nth(size_t i, unsigned operand)
{
    return (tramp_reg)(i + (size_t)11 * operand) % 32;
}

static bool is_integer(char bank)
{
    return bank == 'x' || bank == 'w';
}

/* The same, for an operand where an integer register 31 is the zero register. */
static tramp_reg nth_in(char bank, size_t i, unsigned operand)
{
    return nth(i, operand) == SP && is_integer(bank) ? ZR : nth(i, operand);
}

static const char *spelt(char bank, tramp_reg reg)
{
    if (is_integer(bank) && reg >= SP)
        return reg == SP ? "sp" : tramp_format(&batch.arena, "%czr", bank);
    return tramp_format(&batch.arena, "%c%u", bank, reg);
}

static const char *x(tramp_reg reg)
{
    return spelt('x', reg);
}

TEST(add_immediate_takes_twelve_bits_shifted_or_not)
{
    tramp_buffer *code = open_batch();
    assembler_values values = assembler_unsigned(12);
    for (size_t i = 0; i < 2 * values.count; i++) {
        unsigned value = (unsigned)values.items[i / 2] << (i % 2 * 12);
        tramp_reg rd = nth(i, 0), flags_rd = nth_in('x', i, 0), rn = nth(i, 1);
        CHECK(fits_add_immediate(value), "%u fits", value);
        ENCODES(&batch, add_immediate(code, ADD_IMMEDIATE, rd, rn, value), "add %s, %s, %u", x(rd), x(rn), value);
        ENCODES(&batch, add_immediate(code, SUB_IMMEDIATE, rd, rn, value), "sub %s, %s, %u", x(rd), x(rn), value);
        ENCODES(&batch, add_immediate(code, ADDS_IMMEDIATE, flags_rd, rn, value), "adds %s, %s, %u", x(flags_rd), x(rn),
                value);
        ENCODES(&batch, add_immediate(code, SUBS_IMMEDIATE, flags_rd, rn, value), "subs %s, %s, %u", x(flags_rd), x(rn),
                value);
    }
    CHECK(!fits_add_immediate(4097) && !fits_add_immediate(1 << 24), "neither fits");
    REFUSES(&batch, add_immediate(code, ADD_IMMEDIATE, X0, X0, 4097));
    REFUSES(&batch, add_immediate(code, ADD_IMMEDIATE, X0, X0, 1 << 24));
    REFUSES(&batch, add_immediate(code, ADD_IMMEDIATE, ZR, X0, 0));
    REFUSES(&batch, add_immediate(code, ADD_IMMEDIATE, X0, ZR, 0));
    REFUSES(&batch, add_immediate(code, SUBS_IMMEDIATE, SP, X0, 0));
    assembler_compare(&batch);
}

TEST(register_operations_take_every_register_and_shift)
{
    tramp_buffer *code = open_batch();
    for (unsigned i = 0; i < 64; i++) {
        tramp_reg a = nth_in('x', i, 0), b = nth_in('x', i, 1), c = nth_in('x', i, 2), rd = nth(i, 0), rn = nth(i, 1);
        unsigned imms = (5 * i + 3) % 64;
        EACH_OP (OPCODE(ADD), OPCODE(SUB), OPCODE(SUBS), OPCODE(AND), OPCODE(ORR), OPCODE(ANDS))
            ENCODES(&batch, shifted_register(code, op->code, a, b, c, i), "%s %s, %s, %s, lsl %u", op->name, x(a), x(b),
                    x(c), i);
        ENCODES(&batch, add_extended(code, ADD_EXTENDED, rd, rn, c), "add %s, %s, %s, uxtx", x(rd), x(rn), x(c));
        ENCODES(&batch, add_extended(code, SUB_EXTENDED, rd, rn, c), "sub %s, %s, %s, uxtx", x(rd), x(rn), x(c));
        ENCODES(&batch, bitfield(code, SBFM, a, b, i, imms), "sbfm %s, %s, %u, %u", x(a), x(b), i, imms);
        ENCODES(&batch, bitfield(code, UBFM, a, b, i, imms), "ubfm %s, %s, %u, %u", x(a), x(b), i, imms);
    }
    REFUSES(&batch, shifted_register(code, ADD, X0, X0, X0, 64));
    REFUSES(&batch, shifted_register(code, ADD, SP, X0, X0, 0));
    REFUSES(&batch, shifted_register(code, ADD, X0, SP, X0, 0));
    REFUSES(&batch, shifted_register(code, ADD, X0, X0, ZR + 1, 0));
    REFUSES(&batch, add_extended(code, ADD_EXTENDED, ZR, X0, X0));
    REFUSES(&batch, add_extended(code, ADD_EXTENDED, X0, X0, SP));
    REFUSES(&batch, bitfield(code, UBFM, X0, X0, 64, 0));
    REFUSES(&batch, bitfield(code, UBFM, X0, X0, 0, 64));
    assembler_compare(&batch);
}

TEST(every_bit_mask_is_encoded)
{
    tramp_buffer *code = open_batch();
    for (unsigned period = 2; period <= 64; period *= 2) {
        for (unsigned i = period; i < period * period; i++) {
            uint64_t mask = 0;
            for (unsigned bit = 0; bit < 64; bit++)
                mask |= (uint64_t)((bit + i) % period < i / period) << bit;
            tramp_reg rd = nth(i, 0), rn = nth_in('x', i, 1);
            ENCODES(&batch, logical_immediate(code, ORR_IMMEDIATE, rd, rn, mask), "orr %s, %s, %#" PRIx64, x(rd), x(rn),
                    mask);
        }
    }
    ENCODES(&batch, logical_immediate(code, AND_IMMEDIATE, SP, X1, ~UINT64_C(15)), "and sp, x1, -16");
    ENCODES(&batch, logical_immediate(code, ANDS_IMMEDIATE, ZR, X1, 6), "tst x1, 6");
    REFUSES(&batch, logical_immediate(code, ORR_IMMEDIATE, X0, X0, 0));
    REFUSES(&batch, logical_immediate(code, ORR_IMMEDIATE, X0, X0, UINT64_MAX));
    REFUSES(&batch, logical_immediate(code, ORR_IMMEDIATE, ZR, X0, 1));
    REFUSES(&batch, logical_immediate(code, ANDS_IMMEDIATE, SP, X0, 1));
    assembler_compare(&batch);
}

/* Elements of 2, 4, 8 and 16 bits give n * (n - 1) masks each. */
TEST(no_other_value_counts_as_a_bit_mask)
{
    unsigned masks = 0;
    for (uint64_t element = 0; element <= UINT16_MAX; element++)
        masks += bitmask_fields(element * UINT64_C(0x0001000100010001)) >= 0;
    CHECK_EQUAL(masks, 2 + 12 + 56 + 240);
    CHECK_EQUAL(bitmask_fields(UINT64_C(0x0000000100010001)), -1);
}

TEST(move_wide_reaches_each_half_word)
{
    tramp_buffer *code = open_batch();
    assembler_values values = assembler_unsigned(16);
    for (size_t i = 0; i < values.count; i++) {
        unsigned value = (unsigned)values.items[i], shift = (unsigned)i % 4 * 16;
        tramp_reg rd = nth_in('x', i, 0);
        EACH_OP (OPCODE(MOVZ), OPCODE(MOVN), OPCODE(MOVK))
            ENCODES(&batch, move_wide(code, op->code, rd, value, shift), "%s %s, %u, lsl %u", op->name, x(rd), value,
                    shift);
    }
    REFUSES(&batch, move_wide(code, MOVZ, X0, 65536, 0));
    REFUSES(&batch, move_wide(code, MOVZ, X0, 0, 64));
    REFUSES(&batch, move_wide(code, MOVZ, X0, 0, 8));
    REFUSES(&batch, move_wide(code, MOVZ, SP, 0, 0));
    assembler_compare(&batch);
}

TEST(pc_relative_addresses_reach_their_limits)
{
    tramp_buffer *code = open_batch();
    assembler_values values = assembler_signed(21);
    for (size_t i = 0; i < values.count; i++) {
        int64_t units = values.items[i];
        tramp_reg rd = nth_in('x', i, 0);
        ENCODES(&batch, adr(code, rd, units), "adr %s, #%" PRId64, x(rd), units);
        ENCODES(&batch, adrp(code, rd, 4096 * units), "adrp %s, #%" PRId64, x(rd), 4096 * units);
    }
    REFUSES(&batch, adr(code, X0, 1 << 20));
    REFUSES(&batch, adr(code, X0, -(1 << 20) - 1));
    REFUSES(&batch, adrp(code, X0, INT64_C(1) << 32));
    REFUSES(&batch, adrp(code, X0, -(INT64_C(1) << 32) - 4096));
    REFUSES(&batch, adrp(code, X0, 2048));
    assembler_compare(&batch);
}

TEST(scaled_and_register_offsets_serve_every_width)
{
    tramp_buffer *code = open_batch();
    assembler_values values = assembler_unsigned(12);
    for (const named *row = accesses; row < accesses + TRAMP_LENGTH(accesses); row++) {
        for (size_t i = 0; i < 32; i++) {
            int offset = row->size * (int)values.items[i % values.count];
            tramp_reg rt = nth_in(row->bank, i, 0), rn = nth(i, 1), rm = nth_in('x', i, 2);
            const char *name = spelt(row->bank, rt);
            CHECK(fits_unsigned_offset(row->op, offset), "%d fits", offset);
            ENCODES(&batch, unsigned_offset(code, row->op, rt, rn, offset), "%s %s, [%s, %d]", row->name, name, x(rn),
                    offset);
            ENCODES(&batch, register_offset(code, row->op, rt, rn, rm), "%s %s, [%s, %s]", row->name, name, x(rn),
                    x(rm));
        }
        REFUSES(&batch, unsigned_offset(code, row->op, X0, X1, INT64_C(4096) * row->size));
        REFUSES(&batch, unsigned_offset(code, row->op, X0, X1, -row->size));
        REFUSES(&batch, unsigned_offset(code, row->op, is_integer(row->bank) ? SP : 32, X1, 0));
    }
    REFUSES(&batch, unsigned_offset(code, LDR_X, X0, X1, 4));
    REFUSES(&batch, unsigned_offset(code, LDR_X, X0, ZR, 0));
    REFUSES(&batch, register_offset(code, LDR_X, X0, X1, SP));
    assembler_compare(&batch);
}

TEST(unscaled_offsets_may_write_back)
{
    tramp_buffer *code = open_batch();
    assembler_values values = assembler_signed(9);
    for (size_t i = 0; i < 32; i++) {
        for (const named *row = accesses; row < accesses + TRAMP_LENGTH(accesses); row++) {
            int offset = (int)values.items[i % values.count];
            tramp_reg rt = nth_in(row->bank, i, 0), rn = nth(i, 1);
            const char *operands = tramp_format(&batch.arena, "%s, [%s", spelt(row->bank, rt), x(rn));
            ENCODES(&batch, unscaled_offset(code, row->op, rt, rn, offset, PLAIN_OFFSET), "%.2su%s %s, %d]", row->name,
                    row->name + 2, operands, offset);
            ENCODES(&batch, unscaled_offset(code, row->op, rt, rn, offset, PRE_INDEX), "%s %s, %d]!", row->name,
                    operands, offset);
            ENCODES(&batch, unscaled_offset(code, row->op, rt, rn, offset, POST_INDEX), "%s %s], %d", row->name,
                    operands, offset);
        }
    }
    REFUSES(&batch, unscaled_offset(code, LDR_X, X0, X1, 256, PLAIN_OFFSET));
    REFUSES(&batch, unscaled_offset(code, LDR_X, X0, X1, -257, PLAIN_OFFSET));
    REFUSES(&batch, unscaled_offset(code, LDR_X, X1, X1, 8, POST_INDEX));
    assembler_compare(&batch);
}

TEST(pairs_take_seven_scaled_bits)
{
    static const named pairs[] = {{"stp", STP_X, 'x', 8}, {"ldp", LDP_X, 'x', 8},  {"stp", STP_D, 'd', 8},
                                  {"ldp", LDP_D, 'd', 8}, {"stp", STP_Q, 'q', 16}, {"ldp", LDP_Q, 'q', 16}};
    tramp_buffer *code = open_batch();
    assembler_values values = assembler_signed(7);
    for (const named *row = pairs; row < pairs + TRAMP_LENGTH(pairs); row++) {
        for (size_t i = 0; i < 32; i++) {
            int offset = row->size * (int)values.items[i % values.count];
            tramp_reg rt = nth_in(row->bank, i, 0), rt2 = nth_in(row->bank, i, 1), rn = nth(i, 2);
            const char *start = tramp_format(&batch.arena, "%s %s, %s, [%s", row->name, spelt(row->bank, rt),
                                             spelt(row->bank, rt2), x(rn));
            CHECK(fits_pair(row->op, offset), "%d fits", offset);
            ENCODES(&batch, register_pair(code, row->op, rt, rt2, rn, offset, PLAIN_OFFSET), "%s, %d]", start, offset);
            ENCODES(&batch, register_pair(code, row->op, rt, rt2, rn, offset, PRE_INDEX), "%s, %d]!", start, offset);
            ENCODES(&batch, register_pair(code, row->op, rt, rt2, rn, offset, POST_INDEX), "%s], %d", start, offset);
        }
        REFUSES(&batch, register_pair(code, row->op, X0, X1, SP, INT64_C(64) * row->size, PLAIN_OFFSET));
        REFUSES(&batch, register_pair(code, row->op, X0, X1, SP, INT64_C(-65) * row->size, PLAIN_OFFSET));
        REFUSES(&batch, register_pair(code, row->op, X0, X1, SP, row->size / 2, PLAIN_OFFSET));
    }
    REFUSES(&batch, register_pair(code, LDP_X, X0, X0, SP, 0, PLAIN_OFFSET));
    REFUSES(&batch, register_pair(code, STP_X, X0, X1, X1, 16, PRE_INDEX));
    assembler_compare(&batch);
}

TEST(branches_reach_their_limits)
{
    static const char conditions[][3] = {"eq", "ne", "hs", "lo", "mi", "pl", "vs",
                                         "vc", "hi", "ls", "ge", "lt", "gt", "le"};
    tramp_buffer *code = open_batch();
    assembler_values far = assembler_signed(26), middle = assembler_signed(19), near = assembler_signed(14);
    for (unsigned i = 0; i < 64; i++) {
        int imm26 = 4 * (int)far.items[i % far.count], imm19 = 4 * (int)middle.items[i % middle.count];
        int imm14 = 4 * (int)near.items[i % near.count];
        tramp_reg rt = nth_in('x', i, 1);
        ENCODES(&batch, branch_immediate(code, BRANCH, imm26), "b #%d", imm26);
        ENCODES(&batch, branch_immediate(code, BRANCH_LINK, imm26), "bl #%d", imm26);
        ENCODES(&batch, branch_conditional(code, i % (LE + 1), imm19), "b.%s #%d", conditions[i % (LE + 1)], imm19);
        ENCODES(&batch, compare_and_branch(code, CBZ, rt, imm19), "cbz %s, #%d", x(rt), imm19);
        ENCODES(&batch, compare_and_branch(code, CBNZ, rt, imm19), "cbnz %s, #%d", x(rt), imm19);
        ENCODES(&batch, load_literal(code, rt, imm19), "ldr %s, #%d", x(rt), imm19);
        ENCODES(&batch, test_and_branch(code, TBZ, rt, i, imm14), "tbz %s, %u, #%d", x(rt), i, imm14);
        ENCODES(&batch, test_and_branch(code, TBNZ, rt, i, imm14), "tbnz %s, %u, #%d", x(rt), i, imm14);
    }
    assembler_compare(&batch);
}

TEST(branches_refuse_one_step_more)
{
    tramp_buffer *code = open_batch();
    ENCODES(&batch, branch_immediate(code, BRANCH, 0), "b .");
    REFUSES(&batch, branch_immediate(code, BRANCH, 1 << 27));
    REFUSES(&batch, branch_immediate(code, BRANCH, -(1 << 27) - 4));
    REFUSES(&batch, branch_immediate(code, BRANCH, INT64_C(1) << 32));
    REFUSES(&batch, branch_immediate(code, BRANCH, 2));
    REFUSES(&batch, branch_conditional(code, EQ, 1 << 20));
    REFUSES(&batch, branch_conditional(code, EQ, -(1 << 20) - 4));
    REFUSES(&batch, branch_conditional(code, 16, 0));
    REFUSES(&batch, compare_and_branch(code, CBZ, X0, 1 << 20));
    REFUSES(&batch, compare_and_branch(code, CBZ, X0, -(1 << 20) - 4));
    REFUSES(&batch, load_literal(code, X0, 1 << 20));
    REFUSES(&batch, load_literal(code, X0, -(1 << 20) - 4));
    REFUSES(&batch, test_and_branch(code, TBZ, X0, 0, 1 << 15));
    REFUSES(&batch, test_and_branch(code, TBZ, X0, 0, -(1 << 15) - 4));
    REFUSES(&batch, test_and_branch(code, TBZ, X0, 64, 0));
    assembler_compare(&batch);
}

TEST(instructions_without_immediates_take_every_register)
{
    tramp_buffer *code = open_batch();
    for (size_t i = 0; i < 32; i++) {
        tramp_reg rd = nth(i, 0), rn = nth(i, 1), target = nth_in('x', i, 0);
        ENCODES(&batch, branch_register(code, BR, target), "br %s", x(target));
        ENCODES(&batch, branch_register(code, BLR, target), "blr %s", x(target));
        ENCODES(&batch, branch_register(code, RET, target), "ret %s", x(target));
        ENCODES(&batch, float_one_source(code, FMOV_D, rd, rn), "fmov d%u, d%u", rd, rn);
        ENCODES(&batch, float_one_source(code, FCVT_S_FROM_D, rd, rn), "fcvt s%u, d%u", rd, rn);
        ENCODES(&batch, float_one_source(code, FCVT_D_FROM_S, rd, rn), "fcvt d%u, s%u", rd, rn);
        ENCODES(&batch, move_vector(code, rd, rn), "mov v%u.16b, v%u.16b", rd, rn);
    }
    ENCODES(&batch, tramp_put32(code, NOP), "nop");
    ENCODES(&batch, tramp_put32(code, BTI_C), "bti c");
    ENCODES(&batch, tramp_put32(code, BTI_JC), "bti jc");
    ENCODES(&batch, tramp_put32(code, ISB), "isb");
    ENCODES(&batch, tramp_put32(code, BRK), "brk 0");
    REFUSES(&batch, branch_register(code, BR, SP));
    REFUSES(&batch, float_one_source(code, FMOV_D, 32, 0));
    REFUSES(&batch, float_one_source(code, FMOV_D, 0, 32));
    REFUSES(&batch, move_vector(code, 32, 0));
    assembler_compare(&batch);
}
