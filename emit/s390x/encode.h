/* z/Architecture instruction formats, named as in the Principles of Operation, chapter 5. */
#ifndef TRAMP_EMIT_S390X_ENCODE_H
#define TRAMP_EMIT_S390X_ENCODE_H

#include "emit/buffer.h"

enum s390x_register { R0, R1, R2, R3, R4, R5, R6, R7, R8, R9, R10, R11, R12, R13, R14, R15 };

/* Opcodes are as the manual prints them. There is a type for each format, so the compiler catches a mix-up. */
/* clang-format off */
enum s390x_rr { BCR = 0x07, BASR = 0x0d, LDR = 0x28, LER = 0x38 };
enum s390x_rre {
    LDEBR = 0xb304, LEDBR = 0xb344, LDGR = 0xb3c1, LGDR = 0xb3cd, LTGR = 0xb902, LGR = 0xb904, LGBR = 0xb906,
    LGHR = 0xb907, AGR = 0xb908, SGR = 0xb909, LGFR = 0xb914, LLGFR = 0xb916, CGR = 0xb920, CLGR = 0xb921,
    NGR = 0xb980, OGR = 0xb981, XGR = 0xb982, LLGCR = 0xb984, LLGHR = 0xb985,
};
enum s390x_rrf_a { NGRK = 0xb9e4, OGRK = 0xb9e6, AGRK = 0xb9e8, SGRK = 0xb9e9 };
enum s390x_ri_signed { LGHI = 0xa79, AGHI = 0xa7b, CGHI = 0xa7f };
enum s390x_ri_unsigned {
    NILL = 0xa57, OILL = 0xa5b, LLIHH = 0xa5c, LLIHL = 0xa5d, LLILH = 0xa5e, LLILL = 0xa5f, TMLL = 0xa71,
};
enum s390x_ri_relative { BRC = 0xa74, BRAS = 0xa75, BRCTG = 0xa77 };
enum s390x_ril_signed { LGFI = 0xc01, AGFI = 0xc28, CGFI = 0xc2c };
enum s390x_ril_unsigned { IIHF = 0xc08, IILF = 0xc09, OILF = 0xc0d, LLIHF = 0xc0e, LLILF = 0xc0f, CLGFI = 0xc2e };
enum s390x_ril_relative { LARL = 0xc00, BRCL = 0xc04, BRASL = 0xc05, LGRL = 0xc48 };
enum s390x_rie_b { CGRJ = 0xec64, CLGRJ = 0xec65 };
enum s390x_rx { STH = 0x40, LA = 0x41, STC = 0x42, BC = 0x47, ST = 0x50, STD = 0x60, LD = 0x68, STE = 0x70, LE = 0x78 };
enum s390x_rxy {
    LTG = 0xe302, LG = 0xe304, AG = 0xe308, LGF = 0xe314, LGH = 0xe315, LLGF = 0xe316, CLG = 0xe321, STG = 0xe324,
    STY = 0xe350, STHY = 0xe370, LAY = 0xe371, STCY = 0xe372, LGB = 0xe377, LLGC = 0xe390, LLGH = 0xe391,
    LEY = 0xed64, LDY = 0xed65, STEY = 0xed66, STDY = 0xed67,
};
enum s390x_rsy { LMG = 0xeb04, SRAG = 0xeb0a, SRLG = 0xeb0c, SLLG = 0xeb0d, STMG = 0xeb24 };
enum s390x_si { TM = 0x91, MVI = 0x92, CLI = 0x95 };
enum s390x_siy { TMY = 0xeb51, MVIY = 0xeb52, CLIY = 0xeb55 };
enum s390x_sil { MVHHI = 0xe544, MVGHI = 0xe548, MVHI = 0xe54c };
enum s390x_ss_a { MVC = 0xd2, XC = 0xd7 };
enum s390x_vrx { VL = 0xe706, VST = 0xe70e };
enum s390x_vrs_a { VLM = 0xe736, VSTM = 0xe73e };
/* clang-format on */

/* A branch mask has a bit for each condition code. The names are those that follow a comparison. */
enum s390x_mask {
    MASK_NEVER = 0,
    MASK_HIGH = 2,
    MASK_LOW = 4,
    MASK_EQUAL = 8, /* after a test, zero */
    MASK_ALWAYS = 15,
    MASK_NOT_EQUAL = MASK_ALWAYS ^ MASK_EQUAL,
};

/* A register or a mask. */
static inline uint64_t nibble(tramp_buffer *code, unsigned value)
{
    return require_unsigned(code, value, 4, "register or mask");
}

/* A base or an index, or TRAMP_NO_REG. The hardware reads r0 there as none, so it is refused. */
static inline uint64_t address_register(tramp_buffer *code, tramp_reg reg)
{
    require_that(code, reg != R0, "r0 cannot be a base or an index");
    return reg == TRAMP_NO_REG ? 0 : nibble(code, reg);
}

/* B and D: 16 bits. */
static inline uint64_t short_address(tramp_buffer *code, tramp_reg base, int64_t displacement)
{
    return address_register(code, base) << 12 | require_unsigned(code, (uint64_t)displacement, 12, "displacement");
}

/* B, DL and DH: 24 bits. */
static inline uint64_t long_address(tramp_buffer *code, tramp_reg base, int64_t displacement)
{
    uint32_t bits = require_signed(code, displacement, 20, "displacement");
    return address_register(code, base) << 20 | low_bits(bits, 12) << 8 | bits >> 12;
}

/* Relative operands count half-words from the start of their instruction. */
static inline uint64_t half_words(tramp_buffer *code, int64_t distance, unsigned bits)
{
    return require_signed(code, require_multiple(code, distance, 2, "distance"), bits, "distance in half-words");
}

static inline bool reaches(int64_t distance, unsigned bits)
{
    return distance % 2 == 0 && fits_signed(distance / 2, bits);
}

/* A 12-bit opcode lies on both sides of the first operand. */
static inline uint64_t opcode_around(tramp_buffer *code, unsigned op, unsigned r1)
{
    return (uint64_t)(op >> 4) << 8 | nibble(code, r1) << 4 | low_bits(op, 4);
}

/* A 16-bit opcode in the first and last of six bytes. */
static inline void put_split(tramp_buffer *code, unsigned op, uint64_t operands)
{
    tramp_put(code, (uint64_t)(op >> 8) << 40 | operands << 8 | low_bits(op, 8), 6);
}

static inline void rr(tramp_buffer *code, enum s390x_rr op, unsigned r1, tramp_reg r2)
{
    tramp_put(code, op << 8 | nibble(code, r1) << 4 | nibble(code, r2), 2);
}

static inline void rre(tramp_buffer *code, enum s390x_rre op, tramp_reg r1, tramp_reg r2)
{
    tramp_put(code, (uint64_t)op << 16 | nibble(code, r1) << 4 | nibble(code, r2), 4);
}

static inline void rrf_a(tramp_buffer *code, enum s390x_rrf_a op, tramp_reg r1, tramp_reg r2, tramp_reg r3)
{
    tramp_put(code, (uint64_t)op << 16 | nibble(code, r3) << 12 | nibble(code, r1) << 4 | nibble(code, r2), 4);
}

/* RI-a, for the instructions that extend their immediate's sign. */
static inline void ri_signed(tramp_buffer *code, enum s390x_ri_signed op, tramp_reg r1, int64_t value)
{
    tramp_put(code, opcode_around(code, op, r1) << 16 | require_signed(code, value, 16, "immediate"), 4);
}

/* RI-a, for the logical instructions. */
static inline void ri_unsigned(tramp_buffer *code, enum s390x_ri_unsigned op, tramp_reg r1, uint64_t value)
{
    tramp_put(code, opcode_around(code, op, r1) << 16 | require_unsigned(code, value, 16, "immediate"), 4);
}

/* RI-b and RI-c: a register or a mask, and a distance in bytes. */
static inline void ri_relative(tramp_buffer *code, enum s390x_ri_relative op, unsigned r1, int64_t distance)
{
    tramp_put(code, opcode_around(code, op, r1) << 16 | half_words(code, distance, 16), 4);
}

/* RIL-a, for the instructions that extend their immediate's sign. */
static inline void ril_signed(tramp_buffer *code, enum s390x_ril_signed op, tramp_reg r1, int64_t value)
{
    tramp_put(code, opcode_around(code, op, r1) << 32 | require_signed(code, value, 32, "immediate"), 6);
}

/* RIL-a, for the logical instructions. */
static inline void ril_unsigned(tramp_buffer *code, enum s390x_ril_unsigned op, tramp_reg r1, uint64_t value)
{
    tramp_put(code, opcode_around(code, op, r1) << 32 | require_unsigned(code, value, 32, "immediate"), 6);
}

/* RIL-b and RIL-c: a register or a mask, and a distance in bytes. */
static inline void ril_relative(tramp_buffer *code, enum s390x_ril_relative op, unsigned r1, int64_t distance)
{
    tramp_put(code, opcode_around(code, op, r1) << 32 | half_words(code, distance, 32), 6);
}

/* RIE-b: compare two registers and branch. */
static inline void rie_b(tramp_buffer *code, enum s390x_rie_b op, tramp_reg r1, tramp_reg r2, unsigned mask,
                         int64_t distance)
{
    uint64_t registers = nibble(code, r1) << 4 | nibble(code, r2);
    put_split(code, op, registers << 24 | half_words(code, distance, 16) << 8 | nibble(code, mask) << 4);
}

/* RIE-c: compare a register with a signed byte and branch. */
static inline void cgij(tramp_buffer *code, tramp_reg r1, int64_t value, unsigned mask, int64_t distance)
{
    enum { CGIJ = 0xec7c };
    uint64_t first = nibble(code, r1) << 4 | nibble(code, mask);
    put_split(code, CGIJ,
              first << 24 | half_words(code, distance, 16) << 8 | require_signed(code, value, 8, "immediate"));
}

/* RX-a and RX-b: an unsigned 12-bit displacement. */
static inline void rx(tramp_buffer *code, enum s390x_rx op, unsigned r1, tramp_reg index, tramp_reg base,
                      int64_t displacement)
{
    uint64_t first = op << 8 | nibble(code, r1) << 4 | address_register(code, index);
    tramp_put(code, first << 16 | short_address(code, base, displacement), 4);
}

enum { STAM = 0x9b, STFPC = 0xb29c };

/* RS-a: stores a range of access registers. */
static inline void stam(tramp_buffer *code, unsigned first, unsigned last, tramp_reg base, int64_t displacement)
{
    tramp_put(
        code,
        (STAM << 8 | nibble(code, first) << 4 | nibble(code, last)) << 16 | short_address(code, base, displacement), 4);
}

/* S: stores the floating-point control register. */
static inline void stfpc(tramp_buffer *code, tramp_reg base, int64_t displacement)
{
    tramp_put(code, (uint64_t)STFPC << 16 | short_address(code, base, displacement), 4);
}

/* RXY-a: a signed 20-bit displacement. */
static inline void rxy(tramp_buffer *code, enum s390x_rxy op, tramp_reg r1, tramp_reg index, tramp_reg base,
                       int64_t displacement)
{
    uint64_t registers = nibble(code, r1) << 4 | address_register(code, index);
    put_split(code, op, registers << 24 | long_address(code, base, displacement));
}

/* RSY-a: a range of registers, or a shift whose count is the address. */
static inline void rsy(tramp_buffer *code, enum s390x_rsy op, tramp_reg r1, tramp_reg r3, tramp_reg base,
                       int64_t displacement)
{
    put_split(code, op, nibble(code, r1) << 28 | nibble(code, r3) << 24 | long_address(code, base, displacement));
}

static inline void si(tramp_buffer *code, enum s390x_si op, tramp_reg base, int64_t displacement, uint64_t byte)
{
    uint64_t first = op << 8 | require_unsigned(code, byte, 8, "immediate");
    tramp_put(code, first << 16 | short_address(code, base, displacement), 4);
}

static inline void siy(tramp_buffer *code, enum s390x_siy op, tramp_reg base, int64_t displacement, uint64_t byte)
{
    put_split(code, op, require_unsigned(code, byte, 8, "immediate") << 24 | long_address(code, base, displacement));
}

static inline void sil(tramp_buffer *code, enum s390x_sil op, tramp_reg base, int64_t displacement, int64_t value)
{
    uint64_t first = (uint64_t)op << 16 | short_address(code, base, displacement);
    tramp_put(code, first << 16 | require_signed(code, value, 16, "immediate"), 6);
}

/* SS-a: 1 to 256 bytes, from the second address to the first. */
static inline void ss_a(tramp_buffer *code, enum s390x_ss_a op, uint64_t length, tramp_reg base1, int64_t displacement1,
                        tramp_reg base2, int64_t displacement2)
{
    uint64_t first = op << 8 | require_unsigned(code, length - 1, 8, "length less one");
    uint64_t addresses = short_address(code, base1, displacement1) << 16 | short_address(code, base2, displacement2);
    tramp_put(code, first << 32 | addresses, 6);
}

/* The vector formats are z13's. A register's fifth bit lies apart, in RXB. `position` counts fields from the left. */
static inline uint64_t vector_register(tramp_buffer *code, tramp_reg reg, unsigned position)
{
    uint64_t number = require_unsigned(code, reg, 5, "vector register");
    return (uint64_t)low_bits(number, 4) << (28 - 4 * position) | number >> 4 << (3 - position);
}

static inline void vrx(tramp_buffer *code, enum s390x_vrx op, tramp_reg v1, tramp_reg index, tramp_reg base,
                       int64_t displacement)
{
    uint64_t address = address_register(code, index) << 16 | short_address(code, base, displacement);
    put_split(code, op, vector_register(code, v1, 0) | address << 8);
}

static inline void vrs_a(tramp_buffer *code, enum s390x_vrs_a op, tramp_reg first, tramp_reg last, tramp_reg base,
                         int64_t displacement)
{
    require_that(code, last - first < 16, "a range of vector registers must ascend, and holds at most 16");
    uint64_t registers = vector_register(code, first, 0) | vector_register(code, last, 1);
    put_split(code, op, registers | short_address(code, base, displacement) << 8);
}

#endif
