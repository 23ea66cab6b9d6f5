/* A64 instruction classes, named as in the Arm Architecture Reference Manual, C4.1. Integer operations are 64-bit. */
#ifndef TRAMP_EMIT_AARCH64_ENCODE_H
#define TRAMP_EMIT_AARCH64_ENCODE_H

#include "emit/buffer.h"

/* A field's value 31 means sp or the zero register. They have a number each here, so that a mix-up is refused. */
enum { X0, X1, X8 = 8, X9, X15 = 15, X16, X17, X19 = 19, FP = 29, LR, SP, ZR };

typedef uint32_t a64_opcode;

/* Add/subtract (immediate) */
#define ADD_IMMEDIATE 0x91000000U
#define SUB_IMMEDIATE 0xd1000000U
#define ADDS_IMMEDIATE 0xb1000000U
#define SUBS_IMMEDIATE 0xf1000000U

/* Add/subtract (extended register) */
#define ADD_EXTENDED 0x8b206000U
#define SUB_EXTENDED 0xcb206000U
#define SUBS_EXTENDED 0xeb206000U

/* Add/subtract and logical (shifted register) */
#define ADD 0x8b000000U
#define SUB 0xcb000000U
#define SUBS 0xeb000000U
#define AND 0x8a000000U
#define ORR 0xaa000000U
#define ANDS 0xea000000U

/* Logical (immediate) */
#define AND_IMMEDIATE 0x92000000U
#define ORR_IMMEDIATE 0xb2000000U
#define ANDS_IMMEDIATE 0xf2000000U

/* Move wide (immediate) */
#define MOVN 0x92800000U
#define MOVZ 0xd2800000U
#define MOVK 0xf2800000U

/* Bitfield */
#define SBFM 0x93400000U
#define UBFM 0xd3400000U

/* Loads and stores, as their unscaled form. The other forms add bits to it. */
#define STRB 0x38000000U
#define LDRB 0x38400000U
#define LDRSB 0x38800000U
#define STRH 0x78000000U
#define LDRH 0x78400000U
#define LDRSH 0x78800000U
#define STR_W 0xb8000000U
#define LDR_W 0xb8400000U
#define LDRSW 0xb8800000U
#define STR_X 0xf8000000U
#define LDR_X 0xf8400000U
#define STR_S 0xbc000000U
#define LDR_S 0xbc400000U
#define STR_D 0xfc000000U
#define LDR_D 0xfc400000U
#define STR_Q 0x3c800000U
#define LDR_Q 0x3cc00000U

/* Load/store register pair */
#define STP_X 0xa8000000U
#define LDP_X 0xa8400000U
#define STP_D 0x6c000000U
#define LDP_D 0x6c400000U
#define STP_Q 0xac000000U
#define LDP_Q 0xac400000U

/* Branches */
#define BRANCH 0x14000000U
#define BRANCH_LINK 0x94000000U
#define CBZ 0xb4000000U
#define CBNZ 0xb5000000U
#define TBZ 0x36000000U
#define TBNZ 0x37000000U
#define BR 0xd61f0000U
#define BLR 0xd63f0000U
#define RET 0xd65f0000U

/* Floating-point data-processing (1 source) */
#define FMOV_D 0x1e604000U
#define FCVT_S_FROM_D 0x1e624000U
#define FCVT_D_FROM_S 0x1e22c000U

/* Whole instructions. A BTI is a hint, which a processor without the feature skips. */
#define NOP 0xd503201fU
#define BTI_C 0xd503245fU
#define BTI_JC 0xd50324dfU
#define ISB 0xd5033fdfU
#define BRK 0xd4200000U

enum a64_condition { EQ, NE, HS, LO, MI, PL, VS, VC, HI, LS, GE, LT, GT, LE, AL };
enum a64_indexing { POST_INDEX = 1, PLAIN_OFFSET, PRE_INDEX };
enum { BRANCH_BITS = 26, CONDITIONAL_BRANCH_BITS = 19, TEST_BRANCH_BITS = 14, PAGE_BITS = 12 };
enum { SETS_FLAGS = 1 << 29, IS_SIMD = 1 << 26 };

static inline uint32_t or_sp(tramp_buffer *code, tramp_reg reg)
{
    return require_unsigned(code, reg, 5, "register");
}

static inline uint32_t or_zero(tramp_buffer *code, tramp_reg reg)
{
    require_that(code, reg != SP, "this operand cannot be sp");
    return reg == ZR ? 31 : require_unsigned(code, reg, 5, "register");
}

static inline uint32_t simd(tramp_buffer *code, tramp_reg reg)
{
    return require_unsigned(code, reg, 5, "vector register");
}

/* A distance in bytes, as a signed field that counts instructions. */
static inline uint32_t word_displacement(tramp_buffer *code, int64_t distance, unsigned bits)
{
    return require_signed(code, require_multiple(code, distance, 4, "displacement"), bits, "word displacement");
}

static inline bool fits_add_immediate(uint64_t value)
{
    return fits_unsigned(value, 12) || (low_bits(value, 12) == 0 && fits_unsigned(value, 24));
}

static inline void add_immediate(tramp_buffer *code, a64_opcode op, tramp_reg rd, tramp_reg rn, uint64_t value)
{
    uint32_t shifted = value != 0 && low_bits(value, 12) == 0;
    uint32_t imm12 = require_unsigned(code, value >> 12 * shifted, 12, "immediate");
    uint32_t target = op & SETS_FLAGS ? or_zero(code, rd) : or_sp(code, rd);
    tramp_put32(code, op | shifted << 22 | imm12 << 10 | or_sp(code, rn) << 5 | target);
}

/* With UXTX and no shift: the form that takes sp. */
static inline void add_extended(tramp_buffer *code, a64_opcode op, tramp_reg rd, tramp_reg rn, tramp_reg rm)
{
    uint32_t target = op & SETS_FLAGS ? or_zero(code, rd) : or_sp(code, rd);
    tramp_put32(code, op | or_zero(code, rm) << 16 | or_sp(code, rn) << 5 | target);
}

/* `rm` is shifted left. */
static inline void shifted_register(tramp_buffer *code, a64_opcode op, tramp_reg rd, tramp_reg rn, tramp_reg rm,
                                    unsigned shift)
{
    uint32_t imm6 = require_unsigned(code, shift, 6, "shift");
    tramp_put32(code, op | or_zero(code, rm) << 16 | imm6 << 10 | or_zero(code, rn) << 5 | or_zero(code, rd));
}

static inline uint64_t rotate_right(uint64_t value, unsigned count)
{
    return value >> (count & 63) | value << (-count & 63);
}

/* N:immr:imms for a value that repeats one rotated run of ones, or -1 for any other. */
static inline int32_t bitmask_fields(uint64_t value)
{
    if (value == 0 || value == UINT64_MAX)
        return -1;
    unsigned run_start = (unsigned)__builtin_ctzll(value & ~rotate_right(value, 63));
    uint64_t aligned = rotate_right(value, run_start);
    unsigned ones = (unsigned)__builtin_ctzll(~aligned);
    unsigned period = ones + (unsigned)__builtin_clzll(aligned);
    if (rotate_right(value, period) != value)
        return -1;
    return (int32_t)((period & 64) << 6 | (-run_start & (period - 1)) << 6 | ((-(2 * period) | (ones - 1)) & 63));
}

static inline void logical_immediate(tramp_buffer *code, a64_opcode op, tramp_reg rd, tramp_reg rn, uint64_t value)
{
    int32_t fields = bitmask_fields(value);
    require_that(code, fields >= 0, "the immediate is not a bit mask");
    uint32_t target = op == ANDS_IMMEDIATE ? or_zero(code, rd) : or_sp(code, rd);
    tramp_put32(code, op | low_bits((uint32_t)fields, 13) << 10 | or_zero(code, rn) << 5 | target);
}

static inline void move_wide(tramp_buffer *code, a64_opcode op, tramp_reg rd, uint64_t imm16, unsigned shift)
{
    uint32_t hw = require_unsigned(code, (uint64_t)require_multiple(code, shift, 16, "shift"), 2, "half-word");
    tramp_put32(code, op | hw << 21 | require_unsigned(code, imm16, 16, "immediate") << 5 | or_zero(code, rd));
}

static inline void bitfield(tramp_buffer *code, a64_opcode op, tramp_reg rd, tramp_reg rn, unsigned immr, unsigned imms)
{
    uint32_t bits = require_unsigned(code, immr, 6, "rotation") << 16 | require_unsigned(code, imms, 6, "bit") << 10;
    tramp_put32(code, op | bits | or_zero(code, rn) << 5 | or_zero(code, rd));
}

static inline void pc_relative(tramp_buffer *code, a64_opcode op, tramp_reg rd, int64_t units)
{
    uint32_t field = require_signed(code, units, 21, "pc-relative distance");
    tramp_put32(code, op | (field & 3) << 29 | field >> 2 << 5 | or_zero(code, rd));
}

static inline void adr(tramp_buffer *code, tramp_reg rd, int64_t distance)
{
    pc_relative(code, 0x10000000U, rd, distance);
}

/* `distance` runs from this instruction's page to another page. */
static inline void adrp(tramp_buffer *code, tramp_reg rd, int64_t distance)
{
    pc_relative(code, 0x90000000U, rd, require_multiple(code, distance, 1 << PAGE_BITS, "page distance"));
}

static inline int64_t access_size(a64_opcode op)
{
    return op == STR_Q || op == LDR_Q ? 16 : 1 << (op >> 30);
}

static inline uint32_t transferred(tramp_buffer *code, a64_opcode op, tramp_reg rt)
{
    return op & IS_SIMD ? simd(code, rt) : or_zero(code, rt);
}

static inline uint32_t access_registers(tramp_buffer *code, a64_opcode op, tramp_reg rt, tramp_reg rn)
{
    return or_sp(code, rn) << 5 | transferred(code, op, rt);
}

static inline bool fits_unsigned_offset(a64_opcode op, int64_t offset)
{
    return offset % access_size(op) == 0 && fits_unsigned((uint64_t)(offset / access_size(op)), 12);
}

static inline void unsigned_offset(tramp_buffer *code, a64_opcode op, tramp_reg rt, tramp_reg rn, int64_t offset)
{
    int64_t units = require_multiple(code, offset, access_size(op), "offset");
    uint32_t imm12 = require_unsigned(code, (uint64_t)units, 12, "scaled offset");
    tramp_put32(code, op | 1 << 24 | imm12 << 10 | access_registers(code, op, rt, rn));
}

/* The manual leaves it unpredictable what a write-back to a transferred register does. */
static inline void require_distinct_base(tramp_buffer *code, a64_opcode op, tramp_reg rt, tramp_reg rn,
                                         enum a64_indexing indexing)
{
    require_that(code, indexing == PLAIN_OFFSET || op & IS_SIMD || rt != rn, "write-back to a transferred register");
}

static inline void unscaled_offset(tramp_buffer *code, a64_opcode op, tramp_reg rt, tramp_reg rn, int64_t offset,
                                   enum a64_indexing indexing)
{
    require_distinct_base(code, op, rt, rn, indexing);
    uint32_t mode = indexing == PLAIN_OFFSET ? 0 : indexing;
    uint32_t imm9 = require_signed(code, offset, 9, "offset");
    tramp_put32(code, op | imm9 << 12 | mode << 10 | access_registers(code, op, rt, rn));
}

static inline void register_offset(tramp_buffer *code, a64_opcode op, tramp_reg rt, tramp_reg rn, tramp_reg rm)
{
    enum { UNSHIFTED_INDEX = 0x00206800 };
    tramp_put32(code, op | UNSHIFTED_INDEX | or_zero(code, rm) << 16 | access_registers(code, op, rt, rn));
}

static inline int64_t pair_unit(a64_opcode op)
{
    return op == STP_Q || op == LDP_Q ? 16 : 8;
}

static inline bool fits_pair(a64_opcode op, int64_t offset)
{
    return offset % pair_unit(op) == 0 && fits_signed(offset / pair_unit(op), 7);
}

static inline void register_pair(tramp_buffer *code, a64_opcode op, tramp_reg rt, tramp_reg rt2, tramp_reg rn,
                                 int64_t offset, enum a64_indexing indexing)
{
    enum { IS_LOAD = 1 << 22 };
    require_that(code, !(op & IS_LOAD) || rt != rt2, "a pair is loaded into one register");
    require_distinct_base(code, op, rt, rn, indexing);
    require_distinct_base(code, op, rt2, rn, indexing);
    uint32_t imm7 = require_signed(code, require_multiple(code, offset, pair_unit(op), "offset"), 7, "scaled offset");
    uint32_t registers = transferred(code, op, rt2) << 10 | access_registers(code, op, rt, rn);
    tramp_put32(code, op | (uint32_t)indexing << 23 | imm7 << 15 | registers);
}

static inline void load_literal(tramp_buffer *code, tramp_reg rt, int64_t distance)
{
    tramp_put32(code,
                0x58000000U | word_displacement(code, distance, CONDITIONAL_BRANCH_BITS) << 5 | or_zero(code, rt));
}

static inline void branch_immediate(tramp_buffer *code, a64_opcode op, int64_t distance)
{
    tramp_put32(code, op | word_displacement(code, distance, BRANCH_BITS));
}

static inline void branch_conditional(tramp_buffer *code, enum a64_condition condition, int64_t distance)
{
    uint32_t imm19 = word_displacement(code, distance, CONDITIONAL_BRANCH_BITS);
    tramp_put32(code, 0x54000000U | imm19 << 5 | require_unsigned(code, condition, 4, "condition"));
}

static inline void compare_and_branch(tramp_buffer *code, a64_opcode op, tramp_reg rt, int64_t distance)
{
    tramp_put32(code, op | word_displacement(code, distance, CONDITIONAL_BRANCH_BITS) << 5 | or_zero(code, rt));
}

static inline void test_and_branch(tramp_buffer *code, a64_opcode op, tramp_reg rt, unsigned bit, int64_t distance)
{
    uint32_t number = require_unsigned(code, bit, 6, "bit");
    uint32_t imm14 = word_displacement(code, distance, TEST_BRANCH_BITS);
    tramp_put32(code, op | number >> 5 << 31 | (number & 31) << 19 | imm14 << 5 | or_zero(code, rt));
}

static inline void branch_register(tramp_buffer *code, a64_opcode op, tramp_reg rn)
{
    tramp_put32(code, op | or_zero(code, rn) << 5);
}

static inline void float_one_source(tramp_buffer *code, a64_opcode op, tramp_reg rd, tramp_reg rn)
{
    tramp_put32(code, op | simd(code, rn) << 5 | simd(code, rd));
}

/* ORR of all 16 bytes, with both sources the same. */
static inline void move_vector(tramp_buffer *code, tramp_reg rd, tramp_reg rn)
{
    tramp_put32(code, 0x4ea01c00U | simd(code, rn) << 16 | simd(code, rn) << 5 | simd(code, rd));
}

#endif
