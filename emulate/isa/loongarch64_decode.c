/* Decodes and lists LoongArch (LoongArch Reference Manual, volume 1, appendix B). */
#include "base/bytes.h"
#include "emulate/isa/details.h"
#include "emulate/isa/listing.h"
#include "emulate/isa/loongarch64.h"

#include <inttypes.h>

enum { LA64, LSX, LASX };

#define MAYBE_JUMPS .flow = TRAMP_FLOW_JUMP, .conditional = true

static const tramp_pattern patterns[] = {
    {0xffffffff, 0x4c000020, {.flow = TRAMP_FLOW_RETURN}},
    {0xfc00001f, 0x4c000000, {.flow = TRAMP_FLOW_JUMP, .indirect = true}},
    {0xfc000000, 0x4c000000, {.flow = TRAMP_FLOW_CALL, .indirect = true}},
    {0xfc000000, 0x50000000, {.flow = TRAMP_FLOW_JUMP}},
    {0xfc000000, 0x54000000, {.flow = TRAMP_FLOW_CALL}},
    {0xfc000000, 0x70000000, {.level = LSX, .exotic = true}},
    {0xfc000000, 0x74000000, {.level = LASX, .exotic = true}},
    {0xf8000000, 0x78000000, {.flow = TRAMP_FLOW_UNDEFINED}},
    {0xc0000000, 0x40000000, {MAYBE_JUMPS}},
    {0x80000000, 0x80000000, {.flow = TRAMP_FLOW_UNDEFINED}},
    {0xfffff000, 0x00000000, {.flow = TRAMP_FLOW_UNDEFINED}},
    {0xffff8000, 0x002b0000, {.flow = TRAMP_FLOW_SYSTEM_CALL}},
    {0xfffe0000, 0x002a0000, {.forbidden = true}},             /* break, dbcl, hvcl */
    {0xfc000000, 0x04000000, {.forbidden = true}},             /* the privileged instructions */
    {0xfffff000, 0x00006000, {.exotic = true}},                /* rdtime, cpucfg */
    {0xff800000, 0x2c000000, {.level = LSX, .exotic = true}},  /* vld, vst */
    {0xff800000, 0x2c800000, {.level = LASX, .exotic = true}}, /* xvld, xvst */
    {0xfe000000, 0x30000000, {.level = LSX, .exotic = true}},  /* single elements */
    {0xfe000000, 0x32000000, {.level = LASX, .exotic = true}},
    {0xfff80000, 0x38400000, {.level = LSX, .exotic = true}}, /* vldx, vstx */
    {0xfff80000, 0x38480000, {.level = LASX, .exotic = true}},
    {0, 0, {0}},
};

#define ALONE 0, 0

static const tramp_family families[] = {
    {0xfff00000, 0x00100000, 15, 5,
     "add.w add.d sub.w sub.d slt sltu maskeqz masknez nor and or xor orn andn sll.w srl.w sra.w sll.d srl.d sra.d - - "
     "rotr.w rotr.d mul.w mulh.w mulh.wu mul.d mulh.d mulh.du",
     "djk"},
    {0xfffe0000, 0x002a0000, 15, 2, "break dbcl syscall", "c"},
    {0xfff38000, 0x00408000, 18, 2, "slli.w srli.w srai.w rotri.w", "djw"},
    {0xfff30000, 0x00410000, 18, 2, "slli.d srli.d srai.d rotri.d", "djh"},
    {0xfffff800, 0x00005800, 10, 1, "ext.w.h ext.w.b", "dj"},
    {0xff800000, 0x00800000, 22, 1, "bstrins.d bstrpick.d", "djmh"},
    {0xfffff000, 0x01149000, 10, 2, "- fmov.s fmov.d", "DJ"},
    {0xffffc000, 0x01190000, 10, 4, "- - - - - - fcvt.s.d - - fcvt.d.s", "DJ"},
    {0xfffff000, 0x0114a000, 10, 2, "- movgr2fr.w movgr2fr.d", "Dj"},
    {0xfffff000, 0x0114b000, 10, 2, "- movfr2gr.s movfr2gr.d", "dJ"},
    {0xfe000000, 0x02000000, 22, 3, "slti sltui addi.w addi.d lu52i.d", "dji"},
    {0xfe000000, 0x02000000, 22, 3, "- - - - - andi ori xori", "dju"},
    {0xf0000000, 0x10000000, 25, 3, "- - lu12i.w lu32i.d pcaddi pcalau12i pcaddu12i pcaddu18i", "dt"},
    {0xf8000000, 0x20000000, 24, 3, "ll.w sc.w ll.d sc.d ldptr.w stptr.w ldptr.d stptr.d", "djp"},
    {0xfc000000, 0x28000000, 22, 4, "ld.b ld.h ld.w ld.d st.b st.h st.w st.d ld.bu ld.hu ld.wu", "dji"},
    {0xff000000, 0x2b000000, 22, 2, "fld.s fst.s fld.d fst.d", "Dji"},
    {0xffc38000, 0x38000000, 18, 4, "ldx.b ldx.h ldx.w ldx.d stx.b stx.h stx.w stx.d ldx.bu ldx.hu ldx.wu", "djk"},
    {0xffff0000, 0x38720000, 15, 1, "dbar ibar", "c"},
    {0xf8000000, 0x40000000, 26, 1, "beqz bnez", "jz"},
    {0xffffffff, 0x4c000020, ALONE, "ret", ""},
    {0xfc000000, 0x4c000000, ALONE, "jirl", "djo"},
    {0xf8000000, 0x50000000, 26, 1, "b bl", "l"},
    {0xc0000000, 0x40000000, 26, 4, "- - - - - - beq bne blt bge bltu bgeu", "jdb"},
    {0},
};

/* A branch's offset has its low 16 bits in the middle of the word, and any others at the bottom. */
static uint64_t branch_offset(uint32_t word, unsigned bits)
{
    return 4 * tramp_sign_extend((uint64_t)word << 16 | (word >> 10 & 0xffff), bits);
}

static const char *operand(tramp_arena *arena, char letter, uint32_t word, uint64_t address)
{
    static const struct {
        char letter;
        uint8_t shift, bits, scale;
        bool is_signed;
    } numbers[] = {{'c', 0, 15, 1, false}, {'w', 10, 5, 1, false},  {'h', 10, 6, 1, false},
                   {'m', 16, 6, 1, false}, {'u', 10, 12, 1, false}, {'i', 10, 12, 1, true},
                   {'t', 5, 20, 1, true},  {'p', 10, 14, 4, true},  {'o', 10, 16, 4, true}};
    for (size_t i = 0; i < TRAMP_COUNT(numbers); i++) {
        uint64_t value = word >> numbers[i].shift & tramp_low_bits(numbers[i].bits);
        value = numbers[i].is_signed ? tramp_sign_extend(value, numbers[i].bits) : value;
        if (numbers[i].letter == letter)
            return tramp_format(arena, "%" PRId64, (int64_t)value * numbers[i].scale);
    }
    if (letter == 'b' || letter == 'z' || letter == 'l')
        return tramp_format(arena, "0x%" PRIx64,
                            address + branch_offset(word, letter == 'b'   ? 16
                                                          : letter == 'z' ? 21
                                                                          : 26));
    unsigned number = word >> (letter == 'k' ? 10 : letter == 'j' || letter == 'J' ? 5 : 0) & 31;
    return tramp_format(arena, "$%s",
                        tramp_isa_loongarch64.registers[(letter < 'a' ? LOONGARCH_F0 : LOONGARCH_R0) + number].name);
}

const char *tramp_loongarch64_list(tramp_arena *arena, const uint8_t *bytes, uint64_t address)
{
    return tramp_list_word(arena, families, operand, (uint32_t)tramp_load(bytes, 4, false), address);
}

tramp_instruction tramp_loongarch64_decode(const tramp_isa *isa, const uint8_t *bytes, uint64_t address)
{
    (void)isa, (void)address;
    tramp_instruction is = tramp_match(patterns, (uint32_t)tramp_load(bytes, 4, false));
    is.length = 4;
    return is;
}
