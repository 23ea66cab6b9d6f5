/* x86-64 encoders, named by the operand encodings of Intel's manual, volume 2. */
#ifndef TRAMP_EMIT_X86_64_ENCODE_H
#define TRAMP_EMIT_X86_64_ENCODE_H

#include "emit/buffer.h"

enum x86_register { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15 };

/* An opcode is its last byte, with these flags and, for a group, the digit that goes in ModRM's reg field. */
enum { X86_WIDE = 0x100, X86_ESCAPE = 0x200, X86_PREFIX_F2 = 0x400, X86_PREFIX_F3 = 0x800, X86_PREFIX_66 = 0x8000 };
#define X86_DIGIT(digit) ((digit) << 12)

enum x86_opcode {
    X86_CMP = X86_WIDE | 0x39,
    X86_CMP_LOAD = X86_WIDE | 0x3b,
    X86_XOR = X86_WIDE | 0x31,
    X86_TEST32 = 0x85,
    X86_TEST = X86_WIDE | 0x85,
    X86_MOV_STORE = X86_WIDE | 0x89,
    X86_MOV_LOAD = X86_WIDE | 0x8b,
    X86_MOV_LOAD32 = 0x8b,
    X86_LEA = X86_WIDE | 0x8d,
    X86_MOVUPS_LOAD = X86_ESCAPE | 0x10,
    X86_MOVUPS_STORE = X86_ESCAPE | 0x11,
    X86_MOVSD_LOAD = X86_PREFIX_F2 | X86_ESCAPE | 0x10,
    X86_MOVSD_STORE = X86_PREFIX_F2 | X86_ESCAPE | 0x11,
    X86_MOVSS_LOAD = X86_PREFIX_F3 | X86_ESCAPE | 0x10,
    X86_MOVSS_STORE = X86_PREFIX_F3 | X86_ESCAPE | 0x11,
    X86_CVTSD2SS = X86_PREFIX_F2 | X86_ESCAPE | 0x5a,
    X86_CVTTSD2SI = X86_PREFIX_F2 | X86_WIDE | X86_ESCAPE | 0x2c,
    X86_MOVZX_BYTE = X86_ESCAPE | 0xb6,
    X86_MOVZX_WORD = X86_ESCAPE | 0xb7,
    X86_MOV_STORE8 = 0x88,
    X86_MOV_STORE16 = X86_PREFIX_66 | 0x89,
    X86_MOV_STORE32 = 0x89,

    X86_CALL_INDIRECT = X86_DIGIT(2) | 0xff,
    X86_JMP_INDIRECT = X86_DIGIT(4) | 0xff,

    X86_CMP_BYTE = X86_DIGIT(7) | 0x80,
    X86_TEST_BYTE = X86_DIGIT(0) | 0xf6,

    X86_ADD_IMM8 = X86_DIGIT(0) | X86_WIDE | 0x83,
    X86_ADD_IMM32 = X86_DIGIT(0) | X86_WIDE | 0x81,
    X86_SAR_IMM8 = X86_DIGIT(7) | X86_WIDE | 0xc1,
    X86_BTR_IMM8 = X86_DIGIT(6) | X86_WIDE | X86_ESCAPE | 0xba,

    X86_PUSH = 0x50,
    X86_POP = 0x58,
    X86_MOV_IMM32 = 0xb8,
    X86_MOV_IMM64 = X86_WIDE | 0xb8,

    X86_CALL = 0xe8,
    X86_JMP = 0xe9,
    X86_JB = X86_ESCAPE | 0x82,
    X86_JAE = X86_ESCAPE | 0x83,
    X86_JE = X86_ESCAPE | 0x84,
    X86_JNE = X86_ESCAPE | 0x85,
    X86_JA = X86_ESCAPE | 0x87,
    X86_JNE_SHORT = 0x75,
    X86_JA_SHORT = 0x77,
    X86_JE_SHORT = 0x74,
    X86_JMP_SHORT = 0xeb,

    X86_RET = 0xc3
};

enum x86_mode { X86_NO_DISPLACEMENT, X86_DISPLACEMENT8, X86_DISPLACEMENT32, X86_DIRECT };
enum { X86_REX = 0x40, X86_SIB_NO_INDEX = 0x24, X86_ENDBR64_SIZE = 4, X86_CALL_SIZE = 5, X86_SHORT_BRANCH_SIZE = 2 };

/* The part of an instruction before its displacement and immediate, first byte lowest. At most 6 bytes. */
typedef struct x86_head {
    uint64_t bytes;
    unsigned size;
} x86_head;

static inline x86_head x86_append(x86_head head, unsigned byte)
{
    return (x86_head){head.bytes | (uint64_t)byte << 8 * head.size, head.size + 1};
}

static inline x86_head x86_opcode(tramp_buffer *code, enum x86_opcode op, tramp_reg reg, tramp_reg rm)
{
    require_unsigned(code, reg | rm, 4, "register");
    unsigned rex = (op & X86_WIDE ? 8U : 0U) | (reg >> 3 & 1) << 2 | (rm >> 3 & 1);
    x86_head head = {0, 0};
    if (op & (X86_PREFIX_F2 | X86_PREFIX_F3 | X86_PREFIX_66))
        head = x86_append(head, op & X86_PREFIX_F2 ? 0xf2 : op & X86_PREFIX_F3 ? 0xf3 : 0x66);
    if (rex)
        head = x86_append(head, X86_REX | rex);
    if (op & X86_ESCAPE)
        head = x86_append(head, 0x0f);
    return x86_append(head, op & 0xffU);
}

static inline x86_head x86_modrm(tramp_buffer *code, enum x86_opcode op, enum x86_mode mode, tramp_reg reg,
                                 tramp_reg rm)
{
    return x86_append(x86_opcode(code, op, reg, rm), (unsigned)mode << 6 | (reg & 7) << 3 | (rm & 7));
}

static inline tramp_reg x86_digit(enum x86_opcode op)
{
    return (unsigned)op >> 12 & 7;
}

/* An instruction of up to 16 bytes. With room to spare it is two whole stores, whatever its length. */
static inline void x86_put(tramp_buffer *code, x86_head head, uint64_t tail, unsigned tail_size)
{
    uint8_t *at = code->cursor;
    if (TRAMP_UNLIKELY(code->fast_end - at < 16 || __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)) {
        tramp_put_slowly(code, head.bytes, head.size);
        tramp_put_data(code, tail, tail_size);
        return;
    }
    memcpy(at, &head.bytes, 8);
    memcpy(at + head.size, &tail, 8);
    code->cursor = at + head.size + tail_size;
}

/* ZO: no operands. */
static inline void x86_zo(tramp_buffer *code, enum x86_opcode op)
{
    x86_put(code, x86_opcode(code, op, 0, 0), 0, 0);
}

static inline void x86_endbr64(tramp_buffer *code)
{
    tramp_put(code, 0xfa1e0ff3, X86_ENDBR64_SIZE);
}

static inline void x86_vzeroupper(tramp_buffer *code)
{
    tramp_put(code, 0x77f8c5, 3);
}

/* O: a register in the opcode's low bits. */
static inline void x86_o(tramp_buffer *code, enum x86_opcode op, tramp_reg reg)
{
    x86_put(code, x86_opcode(code, (enum x86_opcode)(op | (reg & 7)), 0, reg), 0, 0);
}

/* MI on a register, with a signed immediate of 1 or 4 bytes. */
static inline void x86_ri(tramp_buffer *code, enum x86_opcode op, tramp_reg reg, int64_t immediate, unsigned size)
{
    x86_put(code, x86_modrm(code, op, X86_DIRECT, x86_digit(op), reg),
            require_signed(code, immediate, 8 * size, "immediate"), size);
}

/* OI: a register in the opcode's low bits, and an immediate of `size` bytes: 4 (unsigned) or 8. */
static inline void x86_oi(tramp_buffer *code, enum x86_opcode op, tramp_reg reg, uint64_t immediate, unsigned size)
{
    if (size == 4)
        require_unsigned(code, immediate, 32, "immediate");
    x86_put(code, x86_opcode(code, (enum x86_opcode)(op | (reg & 7)), 0, reg), immediate, size);
}

/* RM, MR and M between registers. */
static inline void x86_rr(tramp_buffer *code, enum x86_opcode op, tramp_reg reg, tramp_reg rm)
{
    x86_put(code, x86_modrm(code, op, X86_DIRECT, reg, rm), 0, 0);
}

/* A memory operand in its shortest form, then an immediate of 0 or 1 bytes. */
static inline void x86_memory(tramp_buffer *code, enum x86_opcode op, tramp_reg reg, tramp_reg base,
                              int64_t displacement, uint64_t immediate, unsigned immediate_size)
{
    uint32_t bits = require_signed(code, displacement, 32, "displacement");
    /* As a base with no displacement, rbp and r13 mean rip; rsp and r12 always mean that a SIB byte follows. */
    bool none = displacement == 0 && (base & 7) != RBP, small = fits_signed(displacement, 8);
    unsigned size = none ? 0 : small ? 1 : 4;
    enum x86_mode mode = none ? X86_NO_DISPLACEMENT : small ? X86_DISPLACEMENT8 : X86_DISPLACEMENT32;
    x86_head head = x86_modrm(code, op, mode, reg, base);
    if ((base & 7) == RSP)
        head = x86_append(head, X86_SIB_NO_INDEX);
    x86_put(code, head, low_bits(bits, 8 * size) | immediate << 8 * size, size + immediate_size);
}

/* RM, MR and M with a base and a displacement. */
static inline void x86_rm(tramp_buffer *code, enum x86_opcode op, tramp_reg reg, tramp_reg base, int64_t displacement)
{
    x86_memory(code, op, reg, base, displacement, 0, 0);
}

/* MI with a signed 8-bit immediate. */
static inline void x86_mi(tramp_buffer *code, enum x86_opcode op, tramp_reg base, int64_t displacement,
                          int64_t immediate)
{
    x86_memory(code, op, x86_digit(op), base, displacement, require_signed(code, immediate, 8, "immediate"), 1);
}

/* Ends an instruction with `size` bytes that lead from its end to `target`. */
static inline void x86_put_relative(tramp_buffer *code, x86_head head, tramp_addr target, unsigned size)
{
    int64_t distance = tramp_distance(code, target - head.size - size);
    x86_put(code, head, require_signed(code, distance, 8 * size, "distance"), size);
}

/* RM, MR and M, relative to rip. */
static inline void x86_rip(tramp_buffer *code, enum x86_opcode op, tramp_reg reg, tramp_addr target)
{
    x86_put_relative(code, x86_modrm(code, op, X86_NO_DISPLACEMENT, reg, RBP), target, 4);
}

/* D: a branch with a displacement of 1 or 4 bytes. */
static inline void x86_d(tramp_buffer *code, enum x86_opcode op, tramp_addr target, unsigned size)
{
    x86_put_relative(code, x86_opcode(code, op, 0, 0), target, size);
}

static inline void x86_fix_short(tramp_buffer *code, size_t site, int64_t distance)
{
    tramp_merge(code, site + 1, require_signed(code, distance - X86_SHORT_BRANCH_SIZE, 8, "distance"), 1);
}

static inline void x86_branch_short(tramp_buffer *code, enum x86_opcode op, tramp_label *label)
{
    size_t site = tramp_offset(code);
    x86_d(code, op, tramp_here(code) + X86_SHORT_BRANCH_SIZE, 1);
    tramp_refer(code, label, site, x86_fix_short);
}

#endif
