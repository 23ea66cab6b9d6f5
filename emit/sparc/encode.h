/* SPARC instruction formats, named as in the V9 manual, section 6.2. What V8 lacks is marked V9. */
#ifndef TRAMP_EMIT_SPARC_ENCODE_H
#define TRAMP_EMIT_SPARC_ENCODE_H

#include "emit/buffer.h"

/* clang-format off */
enum sparc_register {
    G0, G1, G2, G3, G4, G5, G6, G7, O0, O1, O2, O3, O4, O5, SP, O7,
    L0, L1, L2, L3, L4, L5, L6, L7, I0, I1, I2, I3, I4, I5, FP, I7,
};

/* Format 3: op in the top two of eight bits, then op3. */
enum sparc_op3 {
    ADD = 0x80, AND = 0x81, OR = 0x82, XOR = 0x83, SUB = 0x84, ANDN = 0x85, ADDCC = 0x90, ANDCC = 0x91, ORCC = 0x92,
    SUBCC = 0x94, JMPL = 0xb8, FLUSH = 0xbb, SAVE = 0xbc, RESTORE = 0xbd,
    LDUW = 0xc0, LDUB = 0xc1, LDUH = 0xc2, LDD = 0xc3, STW = 0xc4, STB = 0xc5, STH = 0xc6, STD = 0xc7, LDSB = 0xc9,
    LDSH = 0xca, LDF = 0xe0, LDDF = 0xe3, STF = 0xe4, STDF = 0xe7,
    RETURN = 0xb9, LDSW = 0xc8, LDX = 0xcb, STX = 0xce, /* V9 */
};

/* Those ending in X are V9's. They set the instruction's x bit, which here lies above op and op3. */
enum sparc_shift { SLL = 0xa5, SRL = 0xa6, SRA = 0xa7, SLLX = 0x1a5, SRLX = 0x1a6, SRAX = 0x1a7 };

/* The opf field of FPop1. FMOVD is V9's. */
enum sparc_opf { FMOVS = 0x001, FMOVD = 0x002, FDTOS = 0x0c6, FSTOD = 0x0c9 };

enum sparc_condition {
    NEVER, EQUAL, LESS_OR_EQUAL, LESS, BELOW_OR_EQUAL, BELOW, NEGATIVE, OVERFLOWED,
    ALWAYS, NOT_EQUAL, GREATER, GREATER_OR_EQUAL, ABOVE, ABOVE_OR_EQUAL, POSITIVE, NOT_OVERFLOWED,
};
/* clang-format on */

enum sparc_register_condition {
    IS_ZERO = 1,
    IS_NOT_POSITIVE,
    IS_NEGATIVE,
    IS_NOT_ZERO = 5,
    IS_POSITIVE,
    IS_NOT_NEGATIVE
};

/* Options of a branch, as its bits. ANNUL skips the delay slot unless a conditional branch is taken. */
enum { ANNUL = 1 << 29, ON_XCC = 1 << 21, PREDICT_TAKEN = 1 << 19 };

enum { IMMEDIATE_BIT = 1 << 13 };

static inline uint32_t register_field(tramp_buffer *code, tramp_reg reg)
{
    return require_unsigned(code, reg, 5, "register");
}

/* Doubles go by their even number. V9's d32 to d62 keep their sixth bit in the field's lowest. */
static inline uint32_t double_field(tramp_buffer *code, tramp_reg reg)
{
    require_multiple(code, reg, 2, "double register");
    uint32_t number = require_unsigned(code, reg, 6, "double register");
    return low_bits(number, 5) | number >> 5;
}

static inline uint32_t destination_field(tramp_buffer *code, enum sparc_op3 op, tramp_reg rd)
{
    if (op == LDDF || op == STDF)
        return double_field(code, rd);
    if (op == LDD || op == STD)
        require_multiple(code, rd, 2, "register pair");
    if (op == FLUSH || op == RETURN)
        require_that(code, rd == G0, "flush and return have no destination");
    return register_field(code, rd);
}

/* Relative operands count words from their own instruction. */
static inline uint32_t words(tramp_buffer *code, int64_t distance, unsigned bits)
{
    return require_signed(code, require_multiple(code, distance, 4, "distance"), bits, "distance in words");
}

static inline bool reaches(int64_t distance, unsigned bits)
{
    return distance % 4 == 0 && fits_signed(distance / 4, bits);
}

static inline void format1_call(tramp_buffer *code, int64_t distance)
{
    tramp_put32(code, UINT32_C(1) << 30 | words(code, distance, 30));
}

enum sparc_op2 { OP2_UNIMP, OP2_BPCC, OP2_BICC, OP2_BPR, OP2_SETHI };

static inline void format2(tramp_buffer *code, enum sparc_op2 op2, uint32_t rd, uint32_t rest)
{
    tramp_put32(code, rd << 25 | (uint32_t)op2 << 22 | rest);
}

/* Sets bits 10 to 31 of `rd`, and clears the others. */
static inline void sethi(tramp_buffer *code, tramp_reg rd, uint64_t imm22)
{
    format2(code, OP2_SETHI, register_field(code, rd), require_unsigned(code, imm22, 22, "immediate"));
}

static inline void nop(tramp_buffer *code)
{
    sethi(code, G0, 0);
}

static inline void unimp(tramp_buffer *code, uint64_t const22)
{
    format2(code, OP2_UNIMP, 0, require_unsigned(code, const22, 22, "immediate"));
}

static inline uint32_t branch_options(tramp_buffer *code, uint32_t options, uint32_t allowed)
{
    require_that(code, (options & ~allowed) == 0, "this kind of branch lacks the option");
    return options;
}

static inline void bicc(tramp_buffer *code, enum sparc_condition condition, uint32_t options, int64_t distance)
{
    format2(code, OP2_BICC, require_unsigned(code, condition, 4, "condition"),
            branch_options(code, options, ANNUL) | words(code, distance, 22));
}

/* V9. */
static inline void bpcc(tramp_buffer *code, enum sparc_condition condition, uint32_t options, int64_t distance)
{
    format2(code, OP2_BPCC, require_unsigned(code, condition, 4, "condition"),
            branch_options(code, options, ANNUL | ON_XCC | PREDICT_TAKEN) | words(code, distance, 19));
}

/* BPr's d16hi and d16lo. */
static inline uint32_t split_words(tramp_buffer *code, int64_t distance)
{
    uint32_t bits = words(code, distance, 16);
    return bits >> 14 << 20 | low_bits(bits, 14);
}

/* V9: branch on the contents of a register. */
static inline void bpr(tramp_buffer *code, enum sparc_register_condition condition, uint32_t options, tramp_reg rs1,
                       int64_t distance)
{
    require_that(code, condition % 4 != 0, "this register condition is reserved");
    format2(code, OP2_BPR, require_unsigned(code, condition, 3, "condition"),
            branch_options(code, options, ANNUL | PREDICT_TAKEN) | register_field(code, rs1) << 14 |
                split_words(code, distance));
}

static inline void put_format3(tramp_buffer *code, uint32_t op, uint32_t rd, uint32_t rs1, uint32_t rest)
{
    tramp_put32(code, op >> 6 << 30 | rd << 25 | low_bits(op, 6) << 19 | rs1 << 14 | rest);
}

/* `rd` is the result, or what a store writes. An address is rs1 + rs2. */
static inline void format3(tramp_buffer *code, enum sparc_op3 op, tramp_reg rd, tramp_reg rs1, tramp_reg rs2)
{
    put_format3(code, op, destination_field(code, op, rd), register_field(code, rs1), register_field(code, rs2));
}

static inline void format3_immediate(tramp_buffer *code, enum sparc_op3 op, tramp_reg rd, tramp_reg rs1, int64_t simm13)
{
    put_format3(code, op, destination_field(code, op, rd), register_field(code, rs1),
                IMMEDIATE_BIT | require_signed(code, simm13, 13, "immediate"));
}

static inline void format3_shift(tramp_buffer *code, enum sparc_shift op, tramp_reg rd, tramp_reg rs1, uint64_t count)
{
    uint32_t extended = op >> 8;
    put_format3(code, low_bits(op, 8), register_field(code, rd), register_field(code, rs1),
                IMMEDIATE_BIT | extended << 12 | require_unsigned(code, count, 5 + extended, "shift count"));
}

static inline void fpop1(tramp_buffer *code, enum sparc_opf opf, tramp_reg rd, tramp_reg rs2)
{
    enum { FPOP1 = 0xb4 };
    uint32_t to = opf == FMOVD || opf == FSTOD ? double_field(code, rd) : register_field(code, rd);
    uint32_t from = opf == FMOVD || opf == FDTOS ? double_field(code, rs2) : register_field(code, rs2);
    put_format3(code, FPOP1, to, 0, (uint32_t)opf << 5 | from);
}

/* V9. */
static inline void flushw(tramp_buffer *code)
{
    enum { FLUSHW = 0xab };
    put_format3(code, FLUSHW, 0, 0, 0);
}

/* V9: the address of this instruction. */
static inline void rdpc(tramp_buffer *code, tramp_reg rd)
{
    enum { RDASR = 0xa8, ASR_PC = 5 };
    put_format3(code, RDASR, register_field(code, rd), ASR_PC, 0);
}

/* Ticc, with the condition "always". */
static inline void trap_always(tramp_buffer *code, uint64_t number)
{
    enum { TICC = 0xba };
    put_format3(code, TICC, ALWAYS, G0, IMMEDIATE_BIT | require_unsigned(code, number, 7, "trap number"));
}

#endif
