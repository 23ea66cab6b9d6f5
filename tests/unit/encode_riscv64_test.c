/* The RISC-V encoders agree with llvm-mc over their operand ranges, and refuse what lies outside. */
#include "emit/riscv64/sequences.h"
#include "tests/unit/assembler.h"

#include <inttypes.h>

static assembler_batch batch;

static tramp_buffer *open_batch(void)
{
    return assembler_open(&batch, "-triple=riscv64 -mattr=+d", false);
}

/* As `i` runs to 31, each operand takes every field value while differing from the others. */
static tramp_reg nth(size_t i, unsigned operand)
{
    return (tramp_reg)(i + (size_t)11 * operand) % 32;
}

TEST(r_type_takes_every_register)
{
    tramp_buffer *code = open_batch();
    for (size_t i = 0; i < 32; i++) {
        tramp_reg rd = nth(i, 0), rs1 = nth(i, 1), rs2 = nth(i, 2);
        ENCODES(&batch, r_type(code, ADD, rd, rs1, rs2), "add x%u, x%u, x%u", rd, rs1, rs2);
        ENCODES(&batch, r_type(code, FCVT_S_D, rd, rs1, ZERO), "fcvt.s.d f%u, f%u", rd, rs1);
    }
    ENCODES(&batch, tramp_put32(code, NOP), "nop");
    ENCODES(&batch, tramp_put(code, C_NOP, 2), ".option rvc; c.nop; .option norvc");
    REFUSES(&batch, r_type(code, ADD, 32, 0, 0));
    REFUSES(&batch, r_type(code, ADD, 0, 32, 0));
    REFUSES(&batch, r_type(code, ADD, 0, 0, 32));
    assembler_compare(&batch);
}

TEST(i_type_and_s_type_take_twelve_signed_bits)
{
    tramp_buffer *code = open_batch();
    assembler_values values = assembler_signed(12);
    for (size_t i = 0; i < 2 * values.count; i++) {
        int value = (int)values.items[i % values.count];
        tramp_reg r = nth(i, 0), rs1 = nth(i, 1);
        EACH_OP (OPCODE(ADDI), OPCODE(ADDIW), OPCODE(ANDI))
            ENCODES(&batch, i_type(code, op->code, r, rs1, value), "%s x%u, x%u, %d", op->name, r, rs1, value);
        EACH_OP (OPCODE(LBU), OPCODE(LHU), OPCODE(LW), OPCODE(LD), OPCODE(JALR))
            ENCODES(&batch, i_type(code, op->code, r, rs1, value), "%s x%u, %d(x%u)", op->name, r, value, rs1);
        EACH_OP (OPCODE(FLW), OPCODE(FLD))
            ENCODES(&batch, i_type(code, op->code, r, rs1, value), "%s f%u, %d(x%u)", op->name, r, value, rs1);
        EACH_OP (OPCODE(SB), OPCODE(SH), OPCODE(SW), OPCODE(SD))
            ENCODES(&batch, s_type(code, op->code, r, rs1, value), "%s x%u, %d(x%u)", op->name, r, value, rs1);
        EACH_OP (OPCODE(FSW), OPCODE(FSD))
            ENCODES(&batch, s_type(code, op->code, r, rs1, value), "%s f%u, %d(x%u)", op->name, r, value, rs1);
    }
    REFUSES(&batch, i_type(code, ADDI, A0, A0, 2048));
    REFUSES(&batch, i_type(code, ADDI, A0, A0, -2049));
    REFUSES(&batch, i_type(code, LD, 32, A0, 0));
    REFUSES(&batch, i_type(code, LD, A0, 32, 0));
    REFUSES(&batch, s_type(code, SD, A0, A0, 2048));
    REFUSES(&batch, s_type(code, SD, A0, A0, -2049));
    REFUSES(&batch, s_type(code, SD, 32, A0, 0));
    REFUSES(&batch, s_type(code, SD, A0, 32, 0));
    assembler_compare(&batch);
}

TEST(a_shift_takes_six_bits)
{
    tramp_buffer *code = open_batch();
    for (unsigned i = 0; i < 64; i++)
        ENCODES(&batch, i_type(code, SLLI, nth(i, 0), nth(i, 1), i), "slli x%u, x%u, %u", nth(i, 0), nth(i, 1), i);
    REFUSES(&batch, i_type(code, SLLI, A0, A0, 64));
    REFUSES(&batch, i_type(code, SLLI, A0, A0, -1));
    assembler_compare(&batch);
}

TEST(b_type_reaches_four_kibibytes)
{
    tramp_buffer *code = open_batch();
    assembler_values values = assembler_signed(12);
    for (size_t i = 0; i < 2 * values.count; i++) {
        int distance = 2 * (int)values.items[i % values.count];
        tramp_reg a = nth(i, 0), b = nth(i, 1);
        EACH_OP (OPCODE(BEQ), OPCODE(BNE), OPCODE(BLTU), OPCODE(BGEU))
            ENCODES(&batch, b_type(code, op->code, a, b, distance), "%s x%u, x%u, %d", op->name, a, b, distance);
    }
    REFUSES(&batch, b_type(code, BEQ, A0, A0, 4096));
    REFUSES(&batch, b_type(code, BEQ, A0, A0, -4098));
    REFUSES(&batch, b_type(code, BEQ, A0, A0, 1));
    REFUSES(&batch, b_type(code, BEQ, 32, A0, 0));
    REFUSES(&batch, b_type(code, BEQ, A0, 32, 0));
    assembler_compare(&batch);
}

TEST(u_type_and_j_type_take_twenty_signed_bits)
{
    tramp_buffer *code = open_batch();
    assembler_values values = assembler_signed(20);
    for (size_t i = 0; i < values.count; i++) {
        int64_t value = values.items[i];
        tramp_reg rd = nth(i, 0);
        EACH_OP (OPCODE(LUI), OPCODE(AUIPC))
            ENCODES(&batch, u_type(code, op->code, rd, value * 4096), "%s x%u, %" PRId64 " & 0xfffff", op->name, rd,
                    value);
        ENCODES(&batch, j_type(code, JAL, rd, 2 * value), "jal x%u, %" PRId64, rd, 2 * value);
    }
    REFUSES(&batch, u_type(code, LUI, A0, INT64_C(1) << 31));
    REFUSES(&batch, u_type(code, LUI, A0, -(INT64_C(1) << 31) - 4096));
    REFUSES(&batch, u_type(code, LUI, A0, 2048));
    REFUSES(&batch, u_type(code, LUI, 32, 0));
    REFUSES(&batch, j_type(code, JAL, RA, 1 << 20));
    REFUSES(&batch, j_type(code, JAL, RA, -(1 << 20) - 2));
    REFUSES(&batch, j_type(code, JAL, RA, 1));
    REFUSES(&batch, j_type(code, JAL, 32, 0));
    assembler_compare(&batch);
}

TEST(a_slot_is_reached_as_far_as_auipc_goes)
{
    tramp_buffer *code = open_batch();
    ENCODES(&batch, tramp_riscv64_load_relative(code, T1, tramp_here(code) + 0x7ffff7ff),
            "auipc t1, 0x7ffff; ld t1, 2047(t1)");
    ENCODES(&batch, tramp_riscv64_load_relative(code, T1, tramp_here(code) - 0x80000800),
            "auipc t1, 0x80000; ld t1, -2048(t1)");
    REFUSES(&batch, tramp_riscv64_load_relative(code, T1, tramp_here(code) + 0x7ffff800));
    REFUSES(&batch, tramp_riscv64_load_relative(code, T1, tramp_here(code) - 0x80000801));
    assembler_compare(&batch);
}

TEST(a_wide_operand_is_refused_while_t3_is_in_use)
{
    tramp_buffer *code = open_batch();
    ENCODES(&batch, tramp_riscv64_store(code, A0, 8, SP, 2048), "lui t3, 1; add t3, sp, t3; sd a0, -2048(t3)");
    REFUSES(&batch, tramp_riscv64_store(code, T3, 8, SP, 2048));
    REFUSES(&batch, tramp_riscv64_load(code, A0, 8, T3, 2048));
    REFUSES(&batch, tramp_riscv64_add(code, A0, T3, 2048));
    assembler_compare(&batch);
}
