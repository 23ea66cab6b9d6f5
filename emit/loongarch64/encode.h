/* LA64 instruction formats, named as in the LoongArch Reference Manual, volume 1, 1.2 and appendix B. */
#ifndef TRAMP_EMIT_LOONGARCH64_ENCODE_H
#define TRAMP_EMIT_LOONGARCH64_ENCODE_H

#include "emit/buffer.h"

enum { ZERO, RA, TP, SP, A0, A1, A2, A3, T0 = 12, T1, T5 = 17, T7 = 19, T8, FP = 22 };

enum la_opcode {
    /* 2R */
    FCVT_S_D = 0x01191800,
    /* 3R */
    ADD_D = 0x00108000,
    OR = 0x00150000,
    /* 2RI12, signed */
    ADDI_D = 0x02c00000,
    LU52I_D = 0x03000000,
    LD_W = 0x28800000,
    LD_D = 0x28c00000,
    ST_B = 0x29000000,
    ST_H = 0x29400000,
    ST_W = 0x29800000,
    ST_D = 0x29c00000,
    LD_BU = 0x2a000000,
    LD_HU = 0x2a400000,
    FLD_S = 0x2b000000,
    FST_S = 0x2b400000,
    FLD_D = 0x2b800000,
    FST_D = 0x2bc00000,
    /* 2RI12, unsigned */
    ANDI = 0x03400000,
    ORI = 0x03800000,
    /* 1RI20 */
    LU12I_W = 0x14000000,
    LU32I_D = 0x16000000,
    PCADDU12I = 0x1c000000,
    PCADDU18I = 0x1e000000,
    /* 1RI21 */
    BEQZ = 0x40000000,
    BNEZ = 0x44000000,
    /* I26 */
    BRANCH = 0x50000000,
    BRANCH_LINK = 0x54000000,
    /* 2RI16 */
    JIRL = 0x4c000000,
    BNE = 0x5c000000,
    BLTU = 0x68000000,
    BGEU = 0x6c000000,

    NOP = ANDI
};

enum { INSTRUCTION = 4, LOW_BITS = 12, HIGH_BITS = 20, COMPARE_BITS = 16, ZERO_TEST_BITS = 21, BRANCH_BITS = 26 };

static inline uint32_t register_at(tramp_buffer *code, tramp_reg reg, unsigned shift)
{
    return require_unsigned(code, reg, 5, "register") << shift;
}

/* A branch counts instructions. The low 16 bits of that stand in the middle of the word, any others at its bottom. */
static inline uint32_t branch_offset(tramp_buffer *code, int64_t distance, unsigned bits)
{
    uint32_t field = require_signed(code, require_multiple(code, distance, INSTRUCTION, "distance"), bits, "offset");
    return low_bits(field, 16) << 10 | field >> 16;
}

static inline void format_2r(tramp_buffer *code, uint32_t op, tramp_reg rd, tramp_reg rj)
{
    tramp_put32(code, op | register_at(code, rj, 5) | register_at(code, rd, 0));
}

static inline void format_3r(tramp_buffer *code, uint32_t op, tramp_reg rd, tramp_reg rj, tramp_reg rk)
{
    format_2r(code, op | register_at(code, rk, 10), rd, rj);
}

static inline void format_2ri12(tramp_buffer *code, uint32_t op, tramp_reg rd, tramp_reg rj, int64_t si12)
{
    format_2r(code, op | require_signed(code, si12, LOW_BITS, "immediate") << 10, rd, rj);
}

static inline void format_2rui12(tramp_buffer *code, uint32_t op, tramp_reg rd, tramp_reg rj, uint64_t ui12)
{
    format_2r(code, op | require_unsigned(code, ui12, LOW_BITS, "immediate") << 10, rd, rj);
}

/* A comparison has rj on its left, and jirl jumps through it. */
static inline void format_2ri16(tramp_buffer *code, uint32_t op, tramp_reg rd, tramp_reg rj, int64_t distance)
{
    format_2r(code, op | branch_offset(code, distance, COMPARE_BITS), rd, rj);
}

static inline void format_1ri20(tramp_buffer *code, uint32_t op, tramp_reg rd, int64_t si20)
{
    tramp_put32(code, op | require_signed(code, si20, HIGH_BITS, "upper immediate") << 5 | register_at(code, rd, 0));
}

static inline void format_1ri21(tramp_buffer *code, uint32_t op, tramp_reg rj, int64_t distance)
{
    tramp_put32(code, op | branch_offset(code, distance, ZERO_TEST_BITS) | register_at(code, rj, 5));
}

static inline void format_i26(tramp_buffer *code, uint32_t op, int64_t distance)
{
    tramp_put32(code, op | branch_offset(code, distance, BRANCH_BITS));
}

/* Some bits of a value, as a signed immediate. */
static inline int64_t signed_part(uint64_t value, unsigned shift, unsigned bits)
{
    return (int64_t)(value << (64 - shift - bits)) >> (64 - bits);
}

/* What must be added, in units of its size, to a signed low part of this many bits. */
static inline int64_t high_part(int64_t value, unsigned bits)
{
    return (value >> bits) + (signed_part((uint64_t)value, 0, bits) < 0);
}

/* Two instructions, which reach about 2 GiB from the pc. */
static inline void load_relative(tramp_buffer *code, tramp_reg to, tramp_addr address)
{
    int64_t distance = tramp_distance(code, address);
    format_1ri20(code, PCADDU12I, to, high_part(distance, LOW_BITS));
    format_2ri12(code, LD_D, to, to, signed_part((uint64_t)distance, 0, LOW_BITS));
}

#endif
