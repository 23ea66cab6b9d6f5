/* The PowerPC encoders agree with llvm-mc over their operand ranges, and refuse what lies outside. */
#include "emit/ppc/encode.h"
#include "tests/unit/assembler.h"

static tramp_buffer *open_batch(assembler_batch *batch)
{
    return assembler_open(batch, "-triple=powerpc64", true);
}

/* As `i` runs to 31, each operand takes every register while differing from the others. */
static tramp_reg nth(size_t i, unsigned operand)
{
    return (tramp_reg)(i + (size_t)11 * operand) % 32;
}

static tramp_reg as_base(tramp_reg reg)
{
    return reg == R0 ? NO_BASE : reg;
}

TEST(d_form_covers_its_displacements)
{
    assembler_batch batch;
    tramp_buffer *code = open_batch(&batch);
    assembler_values values = assembler_signed(16);
    for (size_t i = 0; i < values.count; i++) {
        int d = (int)values.items[i];
        tramp_reg rt = nth(i, 0), ra = nth(i, 1);
        EACH_OP (OPCODE(LWZ), OPCODE(LBZ), OPCODE(STW), OPCODE(STWU), OPCODE(STB), OPCODE(LHZ), OPCODE(LHA),
                 OPCODE(STH), OPCODE(LMW), OPCODE(STMW), OPCODE(LFS), OPCODE(STFS), OPCODE(LFD), OPCODE(STFD))
            ENCODES(&batch, d_form(code, op->code, rt, d, as_base(ra)), "%s %u, %d(%u)", op->name, rt, d, ra);
        ENCODES(&batch, d_form(code, ADDI, rt, d, as_base(ra)), "addi %u, %u, %d", rt, ra, d);
        ENCODES(&batch, d_form(code, ADDIS, rt, d, as_base(ra)), "addis %u, %u, %d", rt, ra, d);
    }
    REFUSES(&batch, d_form(code, LWZ, R3, 32768, R1));
    REFUSES(&batch, d_form(code, LWZ, R3, -32769, R1));
    REFUSES(&batch, d_form(code, LWZ, 32, 0, R1));
    REFUSES(&batch, d_form(code, LWZ, R3, 0, 32));
    REFUSES(&batch, d_form(code, LWZ, R3, 0, R0));
    assembler_compare(&batch);
}

TEST(ds_form_takes_multiples_of_four)
{
    assembler_batch batch;
    tramp_buffer *code = open_batch(&batch);
    assembler_values values = assembler_signed(14);
    for (size_t i = 0; i < 32; i++) {
        int d = 4 * (int)values.items[i % values.count];
        tramp_reg rt = nth(i, 0), ra = nth(i, 1);
        EACH_OP (OPCODE(LD), OPCODE(LWA), OPCODE(STD), OPCODE(STDU))
            ENCODES(&batch, ds_form(code, op->code, rt, d, as_base(ra)), "%s %u, %d(%u)", op->name, rt, d, ra);
    }
    REFUSES(&batch, ds_form(code, LD, R3, 32768, R1));
    REFUSES(&batch, ds_form(code, LD, R3, -32772, R1));
    REFUSES(&batch, ds_form(code, LD, R3, 2, R1));
    REFUSES(&batch, ds_form(code, LD, 32, 0, R1));
    REFUSES(&batch, ds_form(code, LD, R3, 0, R0));
    assembler_compare(&batch);
}

TEST(logical_immediates_are_unsigned)
{
    assembler_batch batch;
    tramp_buffer *code = open_batch(&batch);
    assembler_values values = assembler_unsigned(16);
    for (size_t i = 0; i < values.count; i++) {
        unsigned ui = (unsigned)values.items[i];
        tramp_reg ra = nth(i, 0), rs = nth(i, 1);
        EACH_OP (OPCODE(ORI), OPCODE(ORIS), OPCODE(XORIS), {ANDI_RECORD, "andi."})
            ENCODES(&batch, d_logical(code, op->code, ra, rs, ui), "%s %u, %u, %u", op->name, ra, rs, ui);
    }
    REFUSES(&batch, d_logical(code, ORI, R3, R3, 65536));
    REFUSES(&batch, d_logical(code, ORI, 32, R3, 0));
    REFUSES(&batch, d_logical(code, ORI, R3, 32, 0));
    assembler_compare(&batch);
}

TEST(comparisons_have_both_widths)
{
    assembler_batch batch;
    tramp_buffer *code = open_batch(&batch);
    assembler_values values = assembler_unsigned(16);
    for (size_t i = 0; i < 2 * values.count; i++) {
        unsigned ui = (unsigned)values.items[i / 2];
        int si = (int)ui - 32768;
        bool wide = i % 2;
        char width = wide ? 'd' : 'w';
        tramp_reg ra = nth(i / 2, 0), rb = nth(i / 2, 1);
        ENCODES(&batch, cmpi(code, wide, ra, si), "cmp%ci %u, %d", width, ra, si);
        ENCODES(&batch, cmpli(code, wide, ra, ui), "cmpl%ci %u, %u", width, ra, ui);
        ENCODES(&batch, cmpl(code, wide, ra, rb), "cmpl%c %u, %u", width, ra, rb);
    }
    REFUSES(&batch, cmpi(code, true, R3, 32768));
    REFUSES(&batch, cmpi(code, true, R3, -32769));
    REFUSES(&batch, cmpli(code, true, R3, 65536));
    REFUSES(&batch, cmpl(code, true, 32, R3));
    REFUSES(&batch, cmpl(code, true, R3, 32));
    assembler_compare(&batch);
}

TEST(indexed_accesses_take_every_register)
{
    assembler_batch batch;
    tramp_buffer *code = open_batch(&batch);
    for (size_t i = 0; i < 32; i++) {
        tramp_reg rt = nth(i, 0), ra = nth(i, 1), rb = nth(i, 2);
        EACH_OP (OPCODE(LDX), OPCODE(LWZX), OPCODE(LBZX), OPCODE(LVX), OPCODE(STDX), OPCODE(STWX), OPCODE(STDUX),
                 OPCODE(STWUX), OPCODE(STBX), OPCODE(STVX), OPCODE(LHZX), OPCODE(LWAX), OPCODE(LHAX), OPCODE(STHX),
                 OPCODE(LFSX), OPCODE(LFDX), OPCODE(STFSX), OPCODE(STFDX))
            ENCODES(&batch, x_indexed(code, op->code, rt, as_base(ra), rb), "%s %u, %u, %u", op->name, rt, ra, rb);
    }
    REFUSES(&batch, x_indexed(code, LDX, 32, R1, R3));
    REFUSES(&batch, x_indexed(code, LDX, R3, R0, R3));
    REFUSES(&batch, x_indexed(code, LDX, R3, R1, 32));
    assembler_compare(&batch);
}

TEST(register_operations_take_every_register)
{
    assembler_batch batch;
    tramp_buffer *code = open_batch(&batch);
    for (size_t i = 0; i < 32; i++) {
        tramp_reg a = nth(i, 0), b = nth(i, 1), c = nth(i, 2);
        EACH_OP (OPCODE(ADD), OPCODE(SUBF), OPCODE(CRXOR), OPCODE(CREQV))
            ENCODES(&batch, xo_form(code, op->code, a, b, c), "%s %u, %u, %u", op->name, a, b, c);
        EACH_OP (OPCODE(EXTSB), OPCODE(EXTSH), OPCODE(EXTSW))
            ENCODES(&batch, x_extend(code, op->code, a, b), "%s %u, %u", op->name, a, b);
        ENCODES(&batch, x_logical(code, AND, a, b, c), "and %u, %u, %u", a, b, c);
        ENCODES(&batch, x_logical(code, OR, a, b, c), "or %u, %u, %u", a, b, c);
        ENCODES(&batch, x_float(code, FMR, a, b), "fmr %u, %u", a, b);
        ENCODES(&batch, x_float(code, FRSP, a, b), "frsp %u, %u", a, b);
        ENCODES(&batch, vmr(code, a, b), "vmr %u, %u", a, b);
        ENCODES(&batch, mfcr(code, a), "mfcr %u", a);
    }
    REFUSES(&batch, xo_form(code, ADD, 32, R3, R3));
    REFUSES(&batch, xo_form(code, ADD, R3, 32, R3));
    REFUSES(&batch, xo_form(code, ADD, R3, R3, 32));
    assembler_compare(&batch);
}

TEST(special_registers_are_moved_both_ways)
{
    assembler_batch batch;
    tramp_buffer *code = open_batch(&batch);
    for (unsigned spr = 0; spr < 1024; spr++) {
        tramp_reg rt = nth(spr, 1);
        ENCODES(&batch, xfx_form(code, MFSPR, rt, spr), "mfspr %u, %u", rt, spr);
        ENCODES(&batch, xfx_form(code, MTSPR, rt, spr), "mtspr %u, %u", spr, rt);
        ENCODES(&batch, mtcrf(code, spr % 256, rt), "mtcrf %u, %u", spr % 256, rt);
    }
    ENCODES(&batch, xfx_form(code, MFSPR, R0, SPR_LR), "mflr 0");
    ENCODES(&batch, xfx_form(code, MTSPR, R12, SPR_CTR), "mtctr 12");
    REFUSES(&batch, xfx_form(code, MFSPR, R0, 1024));
    REFUSES(&batch, mtcrf(code, 256, R0));
    REFUSES(&batch, mtcrf(code, 0, 32));
    assembler_compare(&batch);
}

TEST(rotations_cover_every_shift_and_mask)
{
    assembler_batch batch;
    tramp_buffer *code = open_batch(&batch);
    for (unsigned shift = 0; shift < 64; shift++) {
        unsigned bit = (shift * 5 + 3) % 64, sh = shift % 32, mb = bit % 32, me = nth(shift, 2);
        tramp_reg ra = nth(shift, 1), rs = nth(shift, 3);
        ENCODES(&batch, md_form(code, RLDICL, ra, rs, shift, bit), "rldicl %u, %u, %u, %u", ra, rs, shift, bit);
        ENCODES(&batch, md_form(code, RLDICR, ra, rs, shift, bit), "rldicr %u, %u, %u, %u", ra, rs, shift, bit);
        ENCODES(&batch, rlwinm(code, ra, rs, sh, mb, me), "rlwinm %u, %u, %u, %u, %u", ra, rs, sh, mb, me);
    }
    REFUSES(&batch, md_form(code, RLDICL, R3, R3, 64, 0));
    REFUSES(&batch, md_form(code, RLDICL, R3, R3, 0, 64));
    REFUSES(&batch, rlwinm(code, R3, R3, 32, 0, 0));
    REFUSES(&batch, rlwinm(code, R3, R3, 0, 32, 0));
    REFUSES(&batch, rlwinm(code, R3, R3, 0, 0, 32));
    assembler_compare(&batch);
}

TEST(branches_reach_their_limits)
{
    assembler_batch batch;
    tramp_buffer *code = open_batch(&batch);
    assembler_values far = assembler_signed(24), near = assembler_signed(14);
    for (size_t i = 0; i < far.count; i++) {
        int li = 4 * (int)far.items[i], bd = 4 * (int)near.items[i % near.count];
        unsigned bi = nth(i, 0);
        ENCODES(&batch, i_form(code, BRANCH, li), "b .%+d", li);
        ENCODES(&batch, i_form(code, BRANCH_LINK, li), "bl .%+d", li);
        ENCODES(&batch, b_form(code, IF_SET, bi, bd), "bt %u, .%+d", bi, bd);
        ENCODES(&batch, b_form(code, IF_CLEAR, bi, bd), "bf %u, .%+d", bi, bd);
        ENCODES(&batch, xl_branch(code, BCLR, IF_SET, bi), "btlr %u", bi);
    }
    REFUSES(&batch, i_form(code, BRANCH, 1 << 25));
    REFUSES(&batch, i_form(code, BRANCH, -(1 << 25) - 4));
    REFUSES(&batch, i_form(code, BRANCH, INT64_C(1) << 32));
    REFUSES(&batch, i_form(code, BRANCH, 2));
    REFUSES(&batch, b_form(code, IF_SET, CR0_EQ, 32768));
    REFUSES(&batch, b_form(code, IF_SET, CR0_EQ, -32772));
    REFUSES(&batch, b_form(code, IF_SET, 32, 0));
    REFUSES(&batch, xl_branch(code, BCLR, 32, 0));
    assembler_compare(&batch);
}

TEST(fixed_instructions_come_in_little_endian_order_too)
{
    assembler_batch batch;
    tramp_buffer *code = assembler_open(&batch, "-triple=powerpc64le", false);
    ENCODES(&batch, xl_branch(code, BCLR, ALWAYS, 0), "blr");
    ENCODES(&batch, xl_branch(code, BCLRL, ALWAYS, 0), "blrl");
    ENCODES(&batch, xl_branch(code, BCCTR, ALWAYS, 0), "bctr");
    ENCODES(&batch, xl_branch(code, BCCTRL, ALWAYS, 0), "bctrl");
    ENCODES(&batch, b_form(code, IF_SET, CR0_LT, 8), "blt .+8");
    ENCODES(&batch, b_form(code, IF_CLEAR, CR0_GT, 8), "ble .+8");
    ENCODES(&batch, b_form(code, IF_SET, CR0_EQ, 8), "beq .+8");
    ENCODES(&batch, b_form(code, IF_SET, CR1_EQ, 8), "beq 1, .+8");
    ENCODES(&batch, link_to_next(code), "bcl 20, 31, .+4");
    ENCODES(&batch, tramp_put32(code, NOP), "nop");
    ENCODES(&batch, tramp_put32(code, TRAP), "trap");
    assembler_compare(&batch);
}
