/* Decodes RISC-V (The RISC-V Instruction Set Manual, volume I, the listings of RV64G and of the C extension). */
#include "base/bytes.h"
#include "emulate/isa/details.h"
#include "emulate/isa/riscv64.h"

enum { RV64G, RV64GC, RVA22, RVA23 };
enum { EBREAK = 0x00100073, ALTERNATE = 0x400 /* in the top twelve bits: sub for add, sra for srl */ };

/* Gathers an immediate. Each character gives the place of one bit, from bit 12 down to bit 2; 'a' is 10, and so on. */
static uint32_t gather(uint32_t half, const char *places)
{
    uint32_t value = 0;
    for (unsigned bit = 12; *places; places++, bit--)
        if (*places != '-')
            value |= (half >> bit & 1) << (*places >= 'a' ? *places - 'a' + 10 : *places - '0');
    return value;
}

static uint32_t gather_signed(uint32_t half, const char *places)
{
    return gather(half, places) - 2 * gather(half & 1 << 12, places);
}

static uint32_t i_type(uint32_t opcode, uint32_t function, uint32_t rd, uint32_t rs1, uint32_t immediate)
{
    return immediate << 20 | rs1 << 15 | function << 12 | rd << 7 | opcode;
}

static uint32_t s_type(uint32_t opcode, uint32_t function, uint32_t rs1, uint32_t rs2, uint32_t immediate)
{
    return i_type(opcode, function, immediate & 0x1f, rs1, (immediate & 0xfe0) | rs2);
}

/* Three of each quadrant's four functions load or store: a double, a word and a doubleword. */
static uint32_t expand_access(uint32_t half, uint32_t base, uint32_t data, const char *const places[2])
{
    uint32_t kind = half >> 13 & 3, width = kind == 2 ? 2 : 3, offset = gather(half, places[width - 2]);
    if (half >> 15)
        return s_type(kind == 1 ? RISCV_STORE_FP : RISCV_STORE, width, base, data, offset);
    return kind != 1 && data == 0 ? 0 : i_type(kind == 1 ? RISCV_LOAD_FP : RISCV_LOAD, width, data, base, offset);
}

static uint32_t expand_quadrant0(uint32_t half)
{
    uint32_t data = 8 + (half >> 2 & 7), offset = gather(half, "54987623");
    if (half >> 13 & 3)
        return expand_access(half, 8 + (half >> 7 & 7), data, (const char *[]){"543---26", "543---76"});
    return half >> 15 || !offset ? 0 : i_type(RISCV_IMMEDIATE, 0, data, RISCV_SP, offset);
}

static uint32_t expand_arithmetic(uint32_t half, uint32_t immediate)
{
    static const uint8_t functions[] = {0, 4, 6, 7}; /* sub, xor, or, and */
    uint32_t rd = 8 + (half >> 7 & 7), kind = half >> 10 & 3, which = half >> 5 & 3;
    uint32_t operand = (which ? 0 : ALTERNATE) | (8 + (half >> 2 & 7));
    if (kind < 2)
        return i_type(RISCV_IMMEDIATE, 5, rd, rd, (immediate & 0x3f) | kind * ALTERNATE);
    if (kind == 2)
        return i_type(RISCV_IMMEDIATE, 7, rd, rd, immediate);
    if (half >> 12 & 1)
        return which < 2 ? i_type(RISCV_OP_32, 0, rd, rd, operand) : 0;
    return i_type(RISCV_OP, functions[which], rd, rd, operand);
}

static uint32_t expand_quadrant1(uint32_t half)
{
    uint32_t rd = half >> 7 & 31, immediate = gather_signed(half, "5-----43210"), offset;
    switch (half >> 13) {
    case 0:
    case 2:
        return i_type(RISCV_IMMEDIATE, 0, rd, half >> 13 ? 0 : rd, immediate);
    case 1:
        return rd ? i_type(RISCV_IMMEDIATE_32, 0, rd, rd, immediate) : 0;
    case 3:
        if (rd == RISCV_SP && immediate)
            return i_type(RISCV_IMMEDIATE, 0, rd, rd, gather_signed(half, "9-----46875"));
        return immediate ? immediate << 12 | rd << 7 | RISCV_LUI : 0;
    case 4:
        return expand_arithmetic(half, immediate);
    case 5:
        offset = gather_signed(half, "b498a673215");
        return (offset & 0x800ff000) | (offset & 0x7fe) << 20 | (offset & 0x800) << 9 | RISCV_JAL;
    default:
        offset = gather_signed(half, "843---76215");
        return s_type(RISCV_BRANCH, half >> 13 & 1, 8 + (rd & 7), 0, offset | offset >> 31);
    }
}

static uint32_t expand_quadrant2(uint32_t half)
{
    uint32_t rd = half >> 7 & 31, rs2 = half >> 2 & 31, links = half >> 12 & 1;
    if (half >> 13 == 0)
        return i_type(RISCV_IMMEDIATE, 1, rd, rd, gather(half, "5-----43210"));
    if (half >> 13 < 4)
        return expand_access(half, RISCV_SP, rd, (const char *[]){"5-----43276", "5-----43876"});
    if (half >> 13 > 4)
        return expand_access(half, RISCV_SP, rs2, (const char *[]){"543276", "543876"});
    if (rs2)
        return i_type(RISCV_OP, 0, rd, links ? rd : 0, rs2);
    return rd ? i_type(RISCV_JALR, 0, links, rd, 0) : links ? EBREAK : 0;
}

uint32_t tramp_riscv64_word(const uint8_t *bytes)
{
    uint32_t half = (uint32_t)tramp_load(bytes, 2, false);
    switch (half & 3) {
    case 0:
        return expand_quadrant0(half);
    case 1:
        return expand_quadrant1(half);
    case 2:
        return expand_quadrant2(half);
    default:
        return (uint32_t)tramp_load(bytes, 4, false);
    }
}

#define UNDEFINED .flow = TRAMP_FLOW_UNDEFINED
#define VECTOR .level = RVA23, .exotic = true

static const tramp_pattern control[] = {
    {0x0000607f, 0x00002063, {UNDEFINED}},
    {0x0000007f, 0x00000063, {.flow = TRAMP_FLOW_JUMP, .conditional = true}},
    /* Only a link in ra or t0 makes a call. A PLT entry's jump leaves its own address in t1. */
    {0x00000dff, 0x000000ef, {.flow = TRAMP_FLOW_CALL}},
    {0x0000007f, 0x0000006f, {.flow = TRAMP_FLOW_JUMP}},
    {0xffffffff, 0x00008067, {.flow = TRAMP_FLOW_RETURN}},
    {0x00007dff, 0x000000e7, {.flow = TRAMP_FLOW_CALL, .indirect = true}},
    {0x0000707f, 0x00000067, {.flow = TRAMP_FLOW_JUMP, .indirect = true}},
    {0xffffffff, 0x00000073, {.flow = TRAMP_FLOW_SYSTEM_CALL}},
    {0x0000307f, 0x00000073, {.forbidden = true}}, /* ebreak, and the privileged instructions */
    {0xffffffff, 0xc0001073, {.forbidden = true}}, /* unimp */
    {0xffc0007f, 0x00000073, {0}},                 /* fflags, frm, fcsr */
    {0x3000007f, 0x00000073, {.exotic = true}},    /* the other CSRs of user mode */
    {0x0000007f, 0x00000073, {.forbidden = true}},
    {0x0000007f, 0x00000057, {VECTOR}},
    {0x0000007f, 0x00000053, {0}}, /* floating point */
    {0x00000073, 0x00000043, {0}}, /* fused multiplication */
    {0, 0, {UNDEFINED}},
};

static const tramp_pattern others[] = {
    {0x0000707f, 0x00007003, {UNDEFINED}},
    {0x0000007f, 0x00000003, {0}}, /* loads */
    {0x0000407f, 0x00000023, {0}}, /* stores */
    {0x0000005f, 0x00000017, {0}}, /* auipc, lui */
    {0xfc00707f, 0x00001013, {0}}, /* slli */
    {0xbc00707f, 0x00005013, {0}}, /* srli, srai */
    {0xfe00307f, 0x0000101b, {0}}, /* slliw, srliw */
    {0xfe00707f, 0x4000501b, {0}}, /* sraiw */
    {0x00003077, 0x00001013, {.level = RVA22}},
    {0x0000007f, 0x00000013, {0}},              /* other arithmetic with an immediate */
    {0x0000707f, 0x0000001b, {0}},              /* addiw */
    {0xfc000077, 0x00000033, {0}},              /* arithmetic, with multiplication and division */
    {0xfe007077, 0x40000033, {0}},              /* sub */
    {0xfe007077, 0x40005033, {0}},              /* sra */
    {0xfe00507f, 0x0e005033, {.level = RVA23}}, /* czero */
    {0x80000077, 0x00000033, {.level = RVA22}}, /* bit manipulation */
    {0x0000605f, 0x00002007, {0}},              /* flw, fld, fsw, fsd */
    {0x0000705f, 0x00001007, {.level = RVA22}}, /* flh, fsh */
    {0x0000005f, 0x00000007, {VECTOR}},
    {0x0000607f, 0x0000000f, {0}},                              /* fences */
    {0x0000707f, 0x0000200f, {.level = RVA22, .exotic = true}}, /* cache blocks */
    {0x0000607f, 0x0000202f, {0}},                              /* atomics */
    {0, 0, {UNDEFINED}},
};

tramp_instruction tramp_riscv64_decode(const tramp_isa *isa, const uint8_t *bytes, uint64_t address)
{
    (void)isa, (void)address;
    uint32_t word = tramp_riscv64_word(bytes);
    tramp_instruction is = tramp_match(word & 0x40 ? control : others, word);
    is.length = (bytes[0] & 3) == 3 ? 4 : 2;
    if (is.length == 2)
        is.level = RV64GC;
    if ((word & 0x607f) == 0x202f)
        is.access =
            (tramp_aligned_access){.alignment = word >> 12 & 1 ? 8 : 4, .has_base = true, .base = word >> 15 & 31};
    return is;
}
