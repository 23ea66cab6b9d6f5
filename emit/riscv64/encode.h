/* RV64G's instruction formats, named as in the RISC-V Unprivileged ISA, 2.2 and 2.3. */
#ifndef TRAMP_EMIT_RISCV64_ENCODE_H
#define TRAMP_EMIT_RISCV64_ENCODE_H

#include "emit/buffer.h"

enum { ZERO, RA, SP, T0 = 5, T1, T2, S0, S1, A0, S2 = 18, T3 = 28, T4, FT0 = 0, FA0 = 10 };

enum { IMMEDIATE_BITS = 12, UPPER_BITS = 20, BRANCH_BITS = 13, JUMP_BITS = 21 };

/* The major opcode with its function fields. */
typedef enum riscv_opcode {
    /* R-type */
    ADD = 0x0033,
    FCVT_S_D = 0x40107053, /* in the current rounding mode; rs2 is part of the opcode */
    /* I-type */
    ADDI = 0x0013,
    SLLI = 0x1013,
    ANDI = 0x7013,
    ADDIW = 0x001b,
    LW = 0x2003,
    LD = 0x3003,
    LBU = 0x4003,
    LHU = 0x5003,
    FLW = 0x2007,
    FLD = 0x3007,
    JALR = 0x0067,
    /* S-type */
    SB = 0x0023,
    SH = 0x1023,
    SW = 0x2023,
    SD = 0x3023,
    FSW = 0x2027,
    FSD = 0x3027,
    /* B-type */
    BEQ = 0x0063,
    BNE = 0x1063,
    BLTU = 0x6063,
    BGEU = 0x7063,
    /* U-type */
    LUI = 0x0037,
    AUIPC = 0x0017,
    /* J-type */
    JAL = 0x006f,
    /* Whole instructions, of four bytes and of two */
    NOP = ADDI,
    C_NOP = 0x0001
} riscv_opcode;

static inline uint32_t register_at(tramp_buffer *code, tramp_reg reg, unsigned shift)
{
    return require_unsigned(code, reg, 5, "register") << shift;
}

/* value[high:low] */
static inline uint32_t slice(uint32_t value, unsigned high, unsigned low)
{
    return low_bits(value >> low, high - low + 1);
}

static inline void r_type(tramp_buffer *code, riscv_opcode op, tramp_reg rd, tramp_reg rs1, tramp_reg rs2)
{
    tramp_put32(code, op | register_at(code, rd, 7) | register_at(code, rs1, 15) | register_at(code, rs2, 20));
}

static inline void i_type(tramp_buffer *code, riscv_opcode op, tramp_reg rd, tramp_reg rs1, int64_t immediate)
{
    uint32_t field = op == SLLI ? require_unsigned(code, (uint64_t)immediate, 6, "shift")
                                : require_signed(code, immediate, IMMEDIATE_BITS, "immediate");
    tramp_put32(code, op | register_at(code, rd, 7) | register_at(code, rs1, 15) | field << 20);
}

static inline void s_type(tramp_buffer *code, riscv_opcode op, tramp_reg rs2, tramp_reg rs1, int64_t offset)
{
    uint32_t field = require_signed(code, offset, IMMEDIATE_BITS, "offset");
    tramp_put32(code, op | slice(field, 4, 0) << 7 | register_at(code, rs1, 15) | register_at(code, rs2, 20) |
                          slice(field, 11, 5) << 25);
}

static inline uint32_t even_distance(tramp_buffer *code, int64_t distance, unsigned bits)
{
    require_multiple(code, distance, 2, "distance");
    return require_signed(code, distance, bits, "distance");
}

static inline uint32_t b_immediate(tramp_buffer *code, int64_t distance)
{
    uint32_t field = even_distance(code, distance, BRANCH_BITS);
    return slice(field, 11, 11) << 7 | slice(field, 4, 1) << 8 | slice(field, 10, 5) << 25 | slice(field, 12, 12) << 31;
}

static inline void b_type(tramp_buffer *code, riscv_opcode op, tramp_reg rs1, tramp_reg rs2, int64_t distance)
{
    tramp_put32(code, op | register_at(code, rs1, 15) | register_at(code, rs2, 20) | b_immediate(code, distance));
}

/* `value` is what the instruction gives, or adds to the pc. */
static inline void u_type(tramp_buffer *code, riscv_opcode op, tramp_reg rd, int64_t value)
{
    int64_t upper = require_multiple(code, value, 1 << IMMEDIATE_BITS, "upper immediate");
    tramp_put32(code, op | register_at(code, rd, 7) | require_signed(code, upper, UPPER_BITS, "upper immediate") << 12);
}

static inline uint32_t j_immediate(tramp_buffer *code, int64_t distance)
{
    uint32_t field = even_distance(code, distance, JUMP_BITS);
    return slice(field, 19, 12) << 12 | slice(field, 11, 11) << 20 | slice(field, 10, 1) << 21 |
           slice(field, 20, 20) << 31;
}

static inline void j_type(tramp_buffer *code, riscv_opcode op, tramp_reg rd, int64_t distance)
{
    tramp_put32(code, op | register_at(code, rd, 7) | j_immediate(code, distance));
}

#endif
