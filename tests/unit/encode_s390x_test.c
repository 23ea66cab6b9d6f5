/* The s390x encoders agree with llvm-mc, and refuse the first value outside each operand's range. */
#include "emit/s390x/encode.h"

#include "tests/unit/assembler.h"

#include <inttypes.h>

#define NONE TRAMP_NO_REG
#define BIT(n) (INT64_C(1) << (n))

static tramp_buffer *open_batch(assembler_batch *batch)
{
    return assembler_open(batch, "-triple=s390x -mcpu=z196", true);
}

/* Other operands vary with the one under test, each at its own pace. */
static tramp_reg any_register(size_t step)
{
    return (tramp_reg)(step % 16);
}

static tramp_reg any_base(size_t step)
{
    return (tramp_reg)(1 + step * 7 % 15);
}

TEST(register_formats_match)
{
    assembler_batch batch;
    tramp_buffer *code = open_batch(&batch);
    for (unsigned pair = 0; pair < 256; pair++) {
        tramp_reg a = pair / 16, b = pair % 16, c = (a + b) % 16;
        ENCODES(&batch, rr(code, BCR, a, b), "bcr %u, %u", a, b);
        EACH_OP (OPCODE(BASR), OPCODE(LDR), OPCODE(LER))
            ENCODES(&batch, rr(code, op->code, a, b), "%s %u, %u", op->name, a, b);
        EACH_OP (OPCODE(LDEBR), OPCODE(LEDBR), OPCODE(LDGR), OPCODE(LGDR), OPCODE(LTGR), OPCODE(LGR), OPCODE(LGBR),
                 OPCODE(LGHR), OPCODE(AGR), OPCODE(SGR), OPCODE(LGFR), OPCODE(LLGFR), OPCODE(CGR), OPCODE(CLGR),
                 OPCODE(NGR), OPCODE(OGR), OPCODE(XGR), OPCODE(LLGCR), OPCODE(LLGHR))
            ENCODES(&batch, rre(code, op->code, a, b), "%s %u, %u", op->name, a, b);
        EACH_OP (OPCODE(NGRK), OPCODE(OGRK), OPCODE(AGRK), OPCODE(SGRK))
            ENCODES(&batch, rrf_a(code, op->code, a, b, c), "%s %u, %u, %u", op->name, a, b, c);
    }
    REFUSES(&batch, rr(code, BASR, 16, 0));
    REFUSES(&batch, rr(code, BASR, 0, 16));
    REFUSES(&batch, rre(code, LGR, 16, 0));
    REFUSES(&batch, rre(code, LGR, 0, 16));
    REFUSES(&batch, rrf_a(code, AGRK, 16, 0, 0));
    REFUSES(&batch, rrf_a(code, AGRK, 0, 16, 0));
    REFUSES(&batch, rrf_a(code, AGRK, 0, 0, 16));
    assembler_compare(&batch);
}

TEST(half_word_immediates_match)
{
    assembler_batch batch;
    tramp_buffer *code = open_batch(&batch);
    assembler_values signed16 = assembler_signed(16), unsigned16 = assembler_unsigned(16);
    for (size_t i = 0; i < signed16.count; i++) {
        tramp_reg r = any_register(i);
        int64_t s = signed16.items[i], u = unsigned16.items[i];
        EACH_OP (OPCODE(LGHI), OPCODE(AGHI), OPCODE(CGHI))
            ENCODES(&batch, ri_signed(code, op->code, r, s), "%s %u, %" PRId64, op->name, r, s);
        EACH_OP (OPCODE(NILL), OPCODE(OILL), OPCODE(LLIHH), OPCODE(LLIHL), OPCODE(LLILH), OPCODE(LLILL), OPCODE(TMLL))
            ENCODES(&batch, ri_unsigned(code, op->code, r, (uint64_t)u), "%s %u, %" PRId64, op->name, r, u);
        EACH_OP (OPCODE(BRC), OPCODE(BRAS), OPCODE(BRCTG))
            ENCODES(&batch, ri_relative(code, op->code, r, 2 * s), "%s %u, .+%" PRId64, op->name, r, 2 * s);
    }
    REFUSES(&batch, ri_signed(code, LGHI, 16, 0));
    REFUSES(&batch, ri_signed(code, LGHI, 0, BIT(15)));
    REFUSES(&batch, ri_signed(code, LGHI, 0, -BIT(15) - 1));
    REFUSES(&batch, ri_unsigned(code, NILL, 16, 0));
    REFUSES(&batch, ri_unsigned(code, NILL, 0, BIT(16)));
    REFUSES(&batch, ri_unsigned(code, NILL, 0, UINT64_MAX));
    REFUSES(&batch, ri_relative(code, BRC, 16, 0));
    REFUSES(&batch, ri_relative(code, BRC, 0, 1));
    REFUSES(&batch, ri_relative(code, BRC, 0, BIT(16)));
    REFUSES(&batch, ri_relative(code, BRC, 0, -BIT(16) - 2));
    assembler_compare(&batch);
}

TEST(word_immediates_match)
{
    assembler_batch batch;
    tramp_buffer *code = open_batch(&batch);
    assembler_values signed32 = assembler_signed(32), unsigned32 = assembler_unsigned(32);
    for (size_t i = 0; i < signed32.count; i++) {
        tramp_reg r = any_register(i);
        int64_t s = signed32.items[i], u = unsigned32.items[i];
        EACH_OP (OPCODE(LGFI), OPCODE(AGFI), OPCODE(CGFI))
            ENCODES(&batch, ril_signed(code, op->code, r, s), "%s %u, %" PRId64, op->name, r, s);
        EACH_OP (OPCODE(IIHF), OPCODE(IILF), OPCODE(OILF), OPCODE(LLIHF), OPCODE(LLILF), OPCODE(CLGFI))
            ENCODES(&batch, ril_unsigned(code, op->code, r, (uint64_t)u), "%s %u, %" PRId64, op->name, r, u);
        EACH_OP (OPCODE(LARL), OPCODE(BRCL), OPCODE(BRASL), OPCODE(LGRL))
            ENCODES(&batch, ril_relative(code, op->code, r, 2 * s), "%s %u, .+%" PRId64, op->name, r, 2 * s);
    }
    REFUSES(&batch, ril_signed(code, LGFI, 16, 0));
    REFUSES(&batch, ril_signed(code, LGFI, 0, BIT(31)));
    REFUSES(&batch, ril_signed(code, LGFI, 0, -BIT(31) - 1));
    REFUSES(&batch, ril_unsigned(code, IILF, 16, 0));
    REFUSES(&batch, ril_unsigned(code, IILF, 0, BIT(32)));
    REFUSES(&batch, ril_unsigned(code, IILF, 0, UINT64_MAX));
    REFUSES(&batch, ril_relative(code, BRCL, 16, 0));
    REFUSES(&batch, ril_relative(code, BRCL, 0, 1));
    REFUSES(&batch, ril_relative(code, BRCL, 0, BIT(32)));
    REFUSES(&batch, ril_relative(code, BRCL, 0, -BIT(32) - 2));
    assembler_compare(&batch);
}

TEST(compare_and_branch_matches)
{
    assembler_batch batch;
    tramp_buffer *code = open_batch(&batch);
    assembler_values distances = assembler_signed(16), bytes = assembler_signed(8);
    for (size_t i = 0; i < distances.count; i++) {
        tramp_reg a = any_register(i), b = any_register(i * 3 + 1), mask = any_register(i * 5 + 2);
        int64_t distance = 2 * distances.items[i], byte = bytes.items[i % bytes.count];
        EACH_OP (OPCODE(CGRJ), OPCODE(CLGRJ))
            ENCODES(&batch, rie_b(code, op->code, a, b, mask, distance), "%s %u, %u, %u, .+%" PRId64, op->name, a, b,
                    mask, distance);
        ENCODES(&batch, cgij(code, a, byte, mask, distance), "cgij %u, %" PRId64 ", %u, .+%" PRId64, a, byte, mask,
                distance);
    }
    REFUSES(&batch, rie_b(code, CGRJ, 16, 0, 0, 0));
    REFUSES(&batch, rie_b(code, CGRJ, 0, 16, 0, 0));
    REFUSES(&batch, rie_b(code, CGRJ, 0, 0, 16, 0));
    REFUSES(&batch, rie_b(code, CGRJ, 0, 0, 0, BIT(16)));
    REFUSES(&batch, rie_b(code, CGRJ, 0, 0, 0, -BIT(16) - 2));
    REFUSES(&batch, cgij(code, 16, 0, 0, 0));
    REFUSES(&batch, cgij(code, 0, 128, 0, 0));
    REFUSES(&batch, cgij(code, 0, -129, 0, 0));
    REFUSES(&batch, cgij(code, 0, 0, 16, 0));
    REFUSES(&batch, cgij(code, 0, 0, 0, BIT(16)));
    REFUSES(&batch, cgij(code, 0, 0, 0, -BIT(16) - 2));
    assembler_compare(&batch);
}

TEST(short_displacements_match)
{
    assembler_batch batch;
    tramp_buffer *code = open_batch(&batch);
    assembler_values displacements = assembler_unsigned(12), bytes = assembler_unsigned(8);
    assembler_values halves = assembler_signed(16);
    for (size_t i = 0; i < halves.count; i++) {
        tramp_reg r = any_register(i), base = any_base(i), index = any_base(i * 2 + 1);
        int64_t d = displacements.items[i % displacements.count], half = halves.items[i];
        uint64_t byte = (uint64_t)bytes.items[i % bytes.count];
        EACH_OP (OPCODE(STH), OPCODE(LA), OPCODE(STC), OPCODE(BC), OPCODE(ST), OPCODE(STD), OPCODE(LD), OPCODE(STE),
                 OPCODE(LE))
            ENCODES(&batch, rx(code, op->code, r, index, base, d), "%s %u, %" PRId64 "(%u,%u)", op->name, r, d, index,
                    base);
        EACH_OP (OPCODE(TM), OPCODE(MVI), OPCODE(CLI))
            ENCODES(&batch, si(code, op->code, base, d, byte), "%s %" PRId64 "(%u), %" PRIu64, op->name, d, base, byte);
        EACH_OP (OPCODE(MVHHI), OPCODE(MVGHI), OPCODE(MVHI))
            ENCODES(&batch, sil(code, op->code, base, d, half), "%s %" PRId64 "(%u), %" PRId64, op->name, d, base,
                    half);
        EACH_OP (OPCODE(MVC), OPCODE(XC))
            ENCODES(&batch, ss_a(code, op->code, byte + 1, base, d, index, 4095 - d),
                    "%s %" PRId64 "(%" PRIu64 ",%u), %" PRId64 "(%u)", op->name, d, byte + 1, base, 4095 - d, index);
    }
    ENCODES(&batch, rx(code, LA, R1, NONE, NONE, 8), "la %%r1, 8");
    assembler_compare(&batch);
}

TEST(short_displacements_refuse_what_does_not_fit)
{
    assembler_batch batch;
    tramp_buffer *code = open_batch(&batch);
    const struct {
        tramp_reg base;
        int64_t displacement;
    } addresses[] = {{R0, 0}, {16, 0}, {R1, -1}, {R1, 4096}};
    for (size_t i = 0; i < TRAMP_LENGTH(addresses); i++) {
        tramp_reg base = addresses[i].base;
        int64_t d = addresses[i].displacement;
        REFUSES(&batch, rx(code, LA, R1, NONE, base, d));
        REFUSES(&batch, rx(code, LA, R1, base, R1, d));
        REFUSES(&batch, si(code, TM, base, d, 0));
        REFUSES(&batch, stam(code, 0, 1, base, d));
        REFUSES(&batch, stfpc(code, base, d));
        REFUSES(&batch, sil(code, MVGHI, base, d, 0));
        REFUSES(&batch, ss_a(code, MVC, 1, base, d, R1, 0));
        REFUSES(&batch, ss_a(code, MVC, 1, R1, 0, base, d));
        REFUSES(&batch, vrx(code, VL, 0, NONE, base, d));
        REFUSES(&batch, vrx(code, VL, 0, base, R1, d));
        REFUSES(&batch, vrs_a(code, VLM, 0, 1, base, d));
    }
    REFUSES(&batch, rx(code, LA, 16, NONE, R1, 0));
    REFUSES(&batch, si(code, TM, R1, 0, 256));
    REFUSES(&batch, sil(code, MVGHI, R1, 0, BIT(15)));
    REFUSES(&batch, sil(code, MVGHI, R1, 0, -BIT(15) - 1));
    REFUSES(&batch, ss_a(code, MVC, 0, R1, 0, R1, 0));
    REFUSES(&batch, ss_a(code, MVC, 257, R1, 0, R1, 0));
    ENCODES(&batch, rx(code, LA, R15, R15, R15, 4095), "la %%r15, 4095(%%r15,%%r15)");
    assembler_compare(&batch);
}

TEST(long_displacements_match)
{
    assembler_batch batch;
    tramp_buffer *code = open_batch(&batch);
    assembler_values displacements = assembler_signed(20), bytes = assembler_unsigned(8);
    for (size_t i = 0; i < displacements.count; i++) {
        tramp_reg r = any_register(i), r3 = any_register(i * 3 + 1), base = any_base(i), index = any_base(i * 2 + 1);
        int64_t d = displacements.items[i];
        uint64_t byte = (uint64_t)bytes.items[i % bytes.count];
        EACH_OP (OPCODE(LTG), OPCODE(LG), OPCODE(AG), OPCODE(LGF), OPCODE(LGH), OPCODE(LLGF), OPCODE(CLG), OPCODE(STG),
                 OPCODE(STY), OPCODE(STHY), OPCODE(LAY), OPCODE(STCY), OPCODE(LGB), OPCODE(LLGC), OPCODE(LLGH),
                 OPCODE(LEY), OPCODE(LDY), OPCODE(STEY), OPCODE(STDY))
            ENCODES(&batch, rxy(code, op->code, r, index, base, d), "%s %u, %" PRId64 "(%u,%u)", op->name, r, d, index,
                    base);
        EACH_OP (OPCODE(LMG), OPCODE(SRAG), OPCODE(SRLG), OPCODE(SLLG), OPCODE(STMG))
            ENCODES(&batch, rsy(code, op->code, r, r3, base, d), "%s %u, %u, %" PRId64 "(%u)", op->name, r, r3, d,
                    base);
        EACH_OP (OPCODE(TMY), OPCODE(MVIY), OPCODE(CLIY))
            ENCODES(&batch, siy(code, op->code, base, d, byte), "%s %" PRId64 "(%u), %" PRIu64, op->name, d, base,
                    byte);
    }
    const int64_t outside[] = {BIT(19), -BIT(19) - 1};
    for (size_t i = 0; i < TRAMP_LENGTH(outside); i++) {
        REFUSES(&batch, rxy(code, LG, R1, NONE, R1, outside[i]));
        REFUSES(&batch, rsy(code, LMG, R1, R2, R1, outside[i]));
        REFUSES(&batch, siy(code, TMY, R1, outside[i], 0));
    }
    REFUSES(&batch, rxy(code, LG, 16, NONE, R1, 0));
    REFUSES(&batch, rxy(code, LG, R1, R0, R1, 0));
    REFUSES(&batch, rxy(code, LG, R1, 16, R1, 0));
    REFUSES(&batch, rxy(code, LG, R1, NONE, R0, 0));
    REFUSES(&batch, rxy(code, LG, R1, NONE, 16, 0));
    REFUSES(&batch, rsy(code, LMG, 16, R2, R1, 0));
    REFUSES(&batch, rsy(code, LMG, R1, 16, R1, 0));
    REFUSES(&batch, siy(code, TMY, R1, 0, 256));
    assembler_compare(&batch);
}

TEST(stores_of_control_state_match)
{
    assembler_batch batch;
    tramp_buffer *code = assembler_open(&batch, "-triple=s390x -mcpu=z13", true);
    assembler_values displacements = assembler_unsigned(12);
    for (unsigned first = 0; first < 16; first++) {
        tramp_reg base = any_base(first);
        int64_t d = displacements.items[first % displacements.count];
        ENCODES(&batch, stam(code, first, 15 - first, base, d), "stam %u, %u, %" PRId64 "(%u)", first, 15 - first, d,
                base);
        ENCODES(&batch, stfpc(code, base, d), "stfpc %" PRId64 "(%u)", d, base);
    }
    assembler_compare(&batch);
}

TEST(vector_formats_match)
{
    assembler_batch batch;
    tramp_buffer *code = assembler_open(&batch, "-triple=s390x -mcpu=z13", true);
    assembler_values displacements = assembler_unsigned(12);
    for (tramp_reg v = 0; v < 32; v++) {
        tramp_reg base = any_base(v), index = any_base(v * 2 + 1);
        int64_t d = displacements.items[v % displacements.count];
        EACH_OP (OPCODE(VL), OPCODE(VST))
            ENCODES(&batch, vrx(code, op->code, v, index, base, d), "%s %u, %" PRId64 "(%u,%u)", op->name, v, d, index,
                    base);
        for (tramp_reg last = v; last < 32 && last < v + 16; last++)
            EACH_OP (OPCODE(VLM), OPCODE(VSTM))
                ENCODES(&batch, vrs_a(code, op->code, v, last, base, d), "%s %u, %u, %" PRId64 "(%u)", op->name, v,
                        last, d, base);
    }
    REFUSES(&batch, vrx(code, VL, 32, NONE, R1, 0));
    REFUSES(&batch, vrs_a(code, VLM, 31, 32, R1, 0));
    REFUSES(&batch, vrs_a(code, VLM, 0, 16, R1, 0));
    REFUSES(&batch, vrs_a(code, VLM, 1, 0, R1, 0));
    assembler_compare(&batch);
}
