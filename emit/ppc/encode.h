/* PowerPC instruction formats, named as in the Power ISA, Book I, 1.6. Operands come in the assembler's order. */
#ifndef TRAMP_EMIT_PPC_ENCODE_H
#define TRAMP_EMIT_PPC_ENCODE_H

#include "emit/buffer.h"

enum { R0, R1, R2, R3, R4, R5, R6, R7, R8, R9, R10, R11, R12, R13, R14, R30 = 30, R31 };

/* As a base, r0 reads as zero. Code that means that says so, and a real r0 is refused there. */
enum { NO_BASE = TRAMP_NO_REG };

typedef uint32_t ppc_opcode;
#define PRIMARY(number) ((uint32_t)(number) << 26)
#define EXTENDED(primary, number) (PRIMARY(primary) | (uint32_t)(number) << 1)

/* D-form */
#define ADDI PRIMARY(14)
#define ADDIS PRIMARY(15)
#define LWZ PRIMARY(32)
#define LBZ PRIMARY(34)
#define STW PRIMARY(36)
#define STWU PRIMARY(37)
#define STB PRIMARY(38)
#define LHZ PRIMARY(40)
#define LHA PRIMARY(42)
#define STH PRIMARY(44)
#define LMW PRIMARY(46)
#define STMW PRIMARY(47)
#define LFS PRIMARY(48)
#define LFD PRIMARY(50)
#define STFS PRIMARY(52)
#define STFD PRIMARY(54)

/* D-form, with an unsigned immediate */
#define ORI PRIMARY(24)
#define ORIS PRIMARY(25)
#define XORIS PRIMARY(27)
#define ANDI_RECORD PRIMARY(28)

/* DS-form */
#define LD PRIMARY(58)
#define LWA (PRIMARY(58) | 2)
#define STD PRIMARY(62)
#define STDU (PRIMARY(62) | 1)

/* X-form, indexed */
#define LDX EXTENDED(31, 21)
#define LWZX EXTENDED(31, 23)
#define LBZX EXTENDED(31, 87)
#define LVX EXTENDED(31, 103)
#define STDX EXTENDED(31, 149)
#define STWX EXTENDED(31, 151)
#define STDUX EXTENDED(31, 181)
#define STWUX EXTENDED(31, 183)
#define STBX EXTENDED(31, 215)
#define STVX EXTENDED(31, 231)
#define LHZX EXTENDED(31, 279)
#define LWAX EXTENDED(31, 341)
#define LHAX EXTENDED(31, 343)
#define STHX EXTENDED(31, 407)
#define LFSX EXTENDED(31, 535)
#define LFDX EXTENDED(31, 599)
#define STFSX EXTENDED(31, 663)
#define STFDX EXTENDED(31, 727)

/* X-form, logical and with one source */
#define AND EXTENDED(31, 28)
#define OR EXTENDED(31, 444)
#define EXTSH EXTENDED(31, 922)
#define EXTSB EXTENDED(31, 954)
#define EXTSW EXTENDED(31, 986)
#define FRSP EXTENDED(63, 12)
#define FMR EXTENDED(63, 72)

/* XO-form */
#define SUBF EXTENDED(31, 40)
#define ADD EXTENDED(31, 266)

/* I-form and XL-form */
#define BRANCH PRIMARY(18)
#define BRANCH_LINK (BRANCH | 1)
#define BCLR EXTENDED(19, 16)
#define BCLRL (BCLR | 1)
#define BCCTR EXTENDED(19, 528)
#define BCCTRL (BCCTR | 1)
#define CRXOR EXTENDED(19, 193)
#define CREQV EXTENDED(19, 289)

/* XFX-form */
#define MFSPR EXTENDED(31, 339)
#define MTSPR EXTENDED(31, 467)

/* MD-form */
#define RLDICL PRIMARY(30)
#define RLDICR (PRIMARY(30) | 1 << 2)

/* Whole instructions */
#define NOP ORI
#define TRAP (EXTENDED(31, 4) | 31 << 21)

enum ppc_special { SPR_LR = 8, SPR_CTR = 9 };
enum ppc_branch_option { IF_CLEAR = 4, IF_SET = 12, ALWAYS = 20 };
enum ppc_condition_bit { CR0_LT, CR0_GT, CR0_EQ, CR1_EQ = 6 };
enum { BRANCH_BITS = 26, CONDITIONAL_BRANCH_BITS = 16 };

static inline uint32_t register_at(tramp_buffer *code, tramp_reg reg, unsigned shift)
{
    return require_unsigned(code, reg, 5, "register") << shift;
}

static inline uint32_t base_field(tramp_buffer *code, tramp_reg ra)
{
    require_that(code, ra != R0, "r0 cannot be a base register");
    return ra == NO_BASE ? 0 : register_at(code, ra, 16);
}

/* A displacement in bytes whose low two bits belong to the opcode. */
static inline uint32_t word_displacement(tramp_buffer *code, int64_t displacement, unsigned bits)
{
    require_multiple(code, displacement, 4, "displacement");
    return require_signed(code, displacement, bits, "displacement") & ~UINT32_C(3);
}

static inline void d_form(tramp_buffer *code, ppc_opcode op, tramp_reg rt, int64_t d, tramp_reg ra)
{
    tramp_put32(code, op | register_at(code, rt, 21) | base_field(code, ra) | require_signed(code, d, 16, "immediate"));
}

static inline void d_logical(tramp_buffer *code, ppc_opcode op, tramp_reg ra, tramp_reg rs, uint64_t ui)
{
    uint32_t registers = register_at(code, rs, 21) | register_at(code, ra, 16);
    tramp_put32(code, op | registers | require_unsigned(code, ui, 16, "immediate"));
}

static inline void ds_form(tramp_buffer *code, ppc_opcode op, tramp_reg rt, int64_t ds, tramp_reg ra)
{
    tramp_put32(code, op | register_at(code, rt, 21) | base_field(code, ra) | word_displacement(code, ds, 16));
}

/* Comparisons set cr0. `wide` compares 64 bits. */
static inline uint32_t compared(tramp_buffer *code, bool wide, tramp_reg ra)
{
    return (uint32_t)wide << 21 | register_at(code, ra, 16);
}

static inline void cmpi(tramp_buffer *code, bool wide, tramp_reg ra, int64_t si)
{
    tramp_put32(code, PRIMARY(11) | compared(code, wide, ra) | require_signed(code, si, 16, "immediate"));
}

static inline void cmpli(tramp_buffer *code, bool wide, tramp_reg ra, uint64_t ui)
{
    tramp_put32(code, PRIMARY(10) | compared(code, wide, ra) | require_unsigned(code, ui, 16, "immediate"));
}

static inline void cmpl(tramp_buffer *code, bool wide, tramp_reg ra, tramp_reg rb)
{
    tramp_put32(code, EXTENDED(31, 32) | compared(code, wide, ra) | register_at(code, rb, 11));
}

static inline void x_indexed(tramp_buffer *code, ppc_opcode op, tramp_reg rt, tramp_reg ra, tramp_reg rb)
{
    tramp_put32(code, op | register_at(code, rt, 21) | base_field(code, ra) | register_at(code, rb, 11));
}

/* Also the XL-form's condition-register operations, whose three bit numbers sit in the same fields. */
static inline void xo_form(tramp_buffer *code, ppc_opcode op, tramp_reg rt, tramp_reg ra, tramp_reg rb)
{
    tramp_put32(code, op | register_at(code, rt, 21) | register_at(code, ra, 16) | register_at(code, rb, 11));
}

static inline void x_logical(tramp_buffer *code, ppc_opcode op, tramp_reg ra, tramp_reg rs, tramp_reg rb)
{
    xo_form(code, op, rs, ra, rb);
}

static inline void x_extend(tramp_buffer *code, ppc_opcode op, tramp_reg ra, tramp_reg rs)
{
    xo_form(code, op, rs, ra, 0);
}

static inline void x_float(tramp_buffer *code, ppc_opcode op, tramp_reg frt, tramp_reg frb)
{
    xo_form(code, op, frt, 0, frb);
}

static inline void i_form(tramp_buffer *code, ppc_opcode op, int64_t distance)
{
    tramp_put32(code, op | word_displacement(code, distance, BRANCH_BITS));
}

static inline uint32_t branch_condition(tramp_buffer *code, enum ppc_branch_option bo, unsigned bi)
{
    return require_unsigned(code, bo, 5, "branch option") << 21 | require_unsigned(code, bi, 5, "condition bit") << 16;
}

static inline void b_form(tramp_buffer *code, enum ppc_branch_option bo, unsigned bi, int64_t distance)
{
    uint32_t bd = word_displacement(code, distance, CONDITIONAL_BRANCH_BITS);
    tramp_put32(code, PRIMARY(16) | branch_condition(code, bo, bi) | bd);
}

/* bcl 20, 31, .+4: the one call that a return predictor knows to ignore. */
static inline void link_to_next(tramp_buffer *code)
{
    enum { LINK = 1, NEXT = 4 };
    tramp_put32(code, PRIMARY(16) | branch_condition(code, ALWAYS, 31) | NEXT | LINK);
}

static inline void xl_branch(tramp_buffer *code, ppc_opcode op, enum ppc_branch_option bo, unsigned bi)
{
    tramp_put32(code, op | branch_condition(code, bo, bi));
}

/* The two halves of a special register's number are swapped. */
static inline void xfx_form(tramp_buffer *code, ppc_opcode op, tramp_reg rt, enum ppc_special special)
{
    uint32_t spr = require_unsigned(code, special, 10, "special register");
    xo_form(code, op, rt, spr & 31, spr >> 5);
}

static inline void mfcr(tramp_buffer *code, tramp_reg rt)
{
    xo_form(code, EXTENDED(31, 19), rt, 0, 0);
}

/* The highest bit of `fields` stands for cr0. */
static inline void mtcrf(tramp_buffer *code, unsigned fields, tramp_reg rs)
{
    uint32_t fxm = require_unsigned(code, fields, 8, "field mask");
    tramp_put32(code, EXTENDED(31, 144) | register_at(code, rs, 21) | fxm << 12);
}

static inline void rlwinm(tramp_buffer *code, tramp_reg ra, tramp_reg rs, unsigned sh, unsigned mb, unsigned me)
{
    uint32_t mask = require_unsigned(code, mb, 5, "mask bit") << 6 | require_unsigned(code, me, 5, "mask bit") << 1;
    xo_form(code, PRIMARY(21) | mask, rs, ra, require_unsigned(code, sh, 5, "shift"));
}

/* Both six-bit fields keep their highest bit apart. */
static inline void md_form(tramp_buffer *code, ppc_opcode op, tramp_reg ra, tramp_reg rs, unsigned shift, unsigned bit)
{
    uint32_t sh = require_unsigned(code, shift, 6, "shift");
    uint32_t mb = require_unsigned(code, bit, 6, "mask bit");
    xo_form(code, op | (mb & 31) << 6 | (mb & 32) | sh >> 5 << 1, rs, ra, sh & 31);
}

/* vor, with both sources the same. */
static inline void vmr(tramp_buffer *code, tramp_reg vrt, tramp_reg vra)
{
    xo_form(code, PRIMARY(4) | 1156, vrt, vra, vra);
}

#endif
