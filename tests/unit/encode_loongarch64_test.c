/* The LoongArch encoders agree with llvm-mc over their operand ranges, and refuse what lies outside. */
#include "emit/loongarch64/encode.h"
#include "tests/unit/assembler.h"

static assembler_batch batch;

static tramp_buffer *open_batch(void)
{
    return assembler_open(&batch, "-triple=loongarch64 -mattr=+d", false);
}

/* As `i` runs to 31, each operand takes every register while differing from the others. */
static tramp_reg nth(size_t i, unsigned operand)
{
    return (tramp_reg)(i + (size_t)11 * operand) % 32;
}

TEST(register_formats_take_every_register)
{
    tramp_buffer *code = open_batch();
    for (size_t i = 0; i < 32; i++) {
        tramp_reg rd = nth(i, 0), rj = nth(i, 1), rk = nth(i, 2);
        EACH_OP ({ADD_D, "add.d"}, {OR, "or"})
            ENCODES(&batch, format_3r(code, op->code, rd, rj, rk), "%s $r%u, $r%u, $r%u", op->name, rd, rj, rk);
        ENCODES(&batch, format_2r(code, FCVT_S_D, rd, rj), "fcvt.s.d $f%u, $f%u", rd, rj);
    }
    ENCODES(&batch, tramp_put32(code, NOP), "nop");
    REFUSES(&batch, format_3r(code, OR, 32, 0, 0));
    REFUSES(&batch, format_3r(code, OR, 0, 32, 0));
    REFUSES(&batch, format_3r(code, OR, 0, 0, 32));
    assembler_compare(&batch);
}

TEST(low_immediates_take_twelve_bits)
{
    tramp_buffer *code = open_batch();
    assembler_values with_sign = assembler_signed(12), without = assembler_unsigned(12);
    for (size_t i = 0; i < 32; i++) {
        tramp_reg rd = nth(i, 0), rj = nth(i, 1);
        int si12 = (int)with_sign.items[i % with_sign.count];
        unsigned ui12 = (unsigned)without.items[i % without.count];
        EACH_OP ({ADDI_D, "addi.d $r"}, {LU52I_D, "lu52i.d $r"}, {LD_BU, "ld.bu $r"}, {LD_HU, "ld.hu $r"},
                 {LD_W, "ld.w $r"}, {LD_D, "ld.d $r"}, {ST_B, "st.b $r"}, {ST_H, "st.h $r"}, {ST_W, "st.w $r"},
                 {ST_D, "st.d $r"}, {FLD_S, "fld.s $f"}, {FST_S, "fst.s $f"}, {FLD_D, "fld.d $f"}, {FST_D, "fst.d $f"})
            ENCODES(&batch, format_2ri12(code, op->code, rd, rj, si12), "%s%u, $r%u, %d", op->name, rd, rj, si12);
        EACH_OP ({ANDI, "andi"}, {ORI, "ori"})
            ENCODES(&batch, format_2rui12(code, op->code, rd, rj, ui12), "%s $r%u, $r%u, %u", op->name, rd, rj, ui12);
    }
    REFUSES(&batch, format_2ri12(code, LD_D, A0, A1, 2048));
    REFUSES(&batch, format_2ri12(code, LD_D, A0, A1, -2049));
    REFUSES(&batch, format_2rui12(code, ORI, A0, A1, 4096));
    REFUSES(&batch, format_2rui12(code, ORI, A0, A1, UINT64_MAX));
    assembler_compare(&batch);
}

TEST(upper_immediates_take_twenty_bits)
{
    tramp_buffer *code = open_batch();
    assembler_values values = assembler_signed(20);
    for (size_t i = 0; i < values.count; i++) {
        tramp_reg rd = nth(i, 0);
        int si20 = (int)values.items[i];
        EACH_OP ({LU12I_W, "lu12i.w"}, {LU32I_D, "lu32i.d"}, {PCADDU12I, "pcaddu12i"}, {PCADDU18I, "pcaddu18i"})
            ENCODES(&batch, format_1ri20(code, op->code, rd, si20), "%s $r%u, %d", op->name, rd, si20);
    }
    REFUSES(&batch, format_1ri20(code, LU12I_W, A0, 1 << 19));
    REFUSES(&batch, format_1ri20(code, LU12I_W, A0, -(1 << 19) - 1));
    REFUSES(&batch, format_1ri20(code, LU12I_W, 32, 0));
    assembler_compare(&batch);
}

TEST(branches_reach_their_limits)
{
    tramp_buffer *code = open_batch();
    assembler_values far = assembler_signed(26), middle = assembler_signed(21), near = assembler_signed(16);
    for (size_t i = 0; i < far.count; i++) {
        int offs26 = 4 * (int)far.items[i], offs21 = 4 * (int)middle.items[i % middle.count];
        int offs16 = 4 * (int)near.items[i % near.count];
        tramp_reg rd = nth(i, 0), rj = nth(i, 1);
        EACH_OP ({BRANCH, "b"}, {BRANCH_LINK, "bl"})
            ENCODES(&batch, format_i26(code, op->code, offs26), "%s %d", op->name, offs26);
        EACH_OP ({BEQZ, "beqz"}, {BNEZ, "bnez"})
            ENCODES(&batch, format_1ri21(code, op->code, rj, offs21), "%s $r%u, %d", op->name, rj, offs21);
        EACH_OP ({BNE, "bne"}, {BLTU, "bltu"}, {BGEU, "bgeu"})
            ENCODES(&batch, format_2ri16(code, op->code, rd, rj, offs16), "%s $r%u, $r%u, %d", op->name, rj, rd,
                    offs16);
        ENCODES(&batch, format_2ri16(code, JIRL, rd, rj, offs16), "jirl $r%u, $r%u, %d", rd, rj, offs16);
    }
    assembler_compare(&batch);
}

TEST(branches_refuse_one_step_more)
{
    tramp_buffer *code = open_batch();
    ENCODES(&batch, format_i26(code, BRANCH, 0), "b 0");
    REFUSES(&batch, format_i26(code, BRANCH, 1 << 27));
    REFUSES(&batch, format_i26(code, BRANCH, -(1 << 27) - 4));
    REFUSES(&batch, format_i26(code, BRANCH, INT64_C(1) << 34));
    REFUSES(&batch, format_i26(code, BRANCH, 2));
    REFUSES(&batch, format_1ri21(code, BEQZ, A0, 1 << 22));
    REFUSES(&batch, format_1ri21(code, BEQZ, A0, -(1 << 22) - 4));
    REFUSES(&batch, format_1ri21(code, BEQZ, 32, 0));
    REFUSES(&batch, format_2ri16(code, JIRL, RA, A0, 1 << 17));
    REFUSES(&batch, format_2ri16(code, JIRL, RA, A0, -(1 << 17) - 4));
    REFUSES(&batch, format_2ri16(code, JIRL, RA, A0, 2));
    assembler_compare(&batch);
}

TEST(a_relative_load_carries_into_its_upper_part)
{
    static const struct {
        int64_t distance;
        int high, low;
    } loads[] = {{0x7ff, 0, 2047}, {0x800, 1, -2048}, {0x7ffff7ff, 524287, 2047}, {-0x80000800L, -524288, -2048}};
    tramp_buffer *code = open_batch();
    for (size_t i = 0; i < TRAMP_LENGTH(loads); i++)
        ENCODES(&batch, load_relative(code, A0, tramp_here(code) + (uint64_t)loads[i].distance),
                "pcaddu12i $a0, %d; ld.d $a0, $a0, %d", loads[i].high, loads[i].low);
    REFUSES(&batch, load_relative(code, A0, tramp_here(code) + 0x7ffff800));
    REFUSES(&batch, load_relative(code, A0, tramp_here(code) - 0x80000801));
    assembler_compare(&batch);
}
