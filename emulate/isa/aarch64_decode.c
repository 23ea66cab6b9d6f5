/* Decodes AArch64 (Arm Architecture Reference Manual, chapter C4). */
#include "base/bytes.h"
#include "emulate/isa/aarch64.h"
#include "emulate/isa/details.h"

enum { V8_0, V8_1, V8_2, V8_3, V8_4, V8_5, V8_6, V8_7, V8_8, V9 };
enum { ANY_PAD = TRAMP_PAD_CALL | TRAMP_PAD_JUMP | TRAMP_PAD_VENEER };

#define JUMPS .flow = TRAMP_FLOW_JUMP
#define CALLS .flow = TRAMP_FLOW_CALL
#define RETURNS .flow = TRAMP_FLOW_RETURN
/* No engine signs pointers, so the forms that are not hints cannot be judged. */
#define AUTHENTICATES .level = V8_3, .exotic = true

static const tramp_pattern control[] = {
    {0xfc000000, 0x14000000, {JUMPS}},                                                  /* b */
    {0xfc000000, 0x94000000, {CALLS}},                                                  /* bl */
    {0xff00001e, 0x5400000e, {JUMPS}},                                                  /* b.al */
    {0xff000010, 0x54000000, {JUMPS, .conditional = true}},                             /* b.cond */
    {0xff000010, 0x54000010, {JUMPS, .conditional = true, .level = V8_8}},              /* bc.cond */
    {0x7c000000, 0x34000000, {JUMPS, .conditional = true}},                             /* cbz, cbnz, tbz, tbnz */
    {0xffffffdf, 0xd61f0200, {JUMPS, .indirect = true, .needs_pad = TRAMP_PAD_VENEER}}, /* br x16, br x17 */
    {0xfffffc1f, 0xd61f0000, {JUMPS, .indirect = true, .needs_pad = TRAMP_PAD_JUMP}},
    {0xfffffc1f, 0xd63f0000, {CALLS, .indirect = true, .needs_pad = TRAMP_PAD_CALL}},
    {0xfffffc1f, 0xd65f0000, {RETURNS}},
    {0xfefffbc0, 0xd61f0a00, {JUMPS, .indirect = true, .needs_pad = TRAMP_PAD_VENEER, AUTHENTICATES}},
    {0xfefff800, 0xd61f0800, {JUMPS, .indirect = true, .needs_pad = TRAMP_PAD_JUMP, AUTHENTICATES}},
    {0xfefff800, 0xd63f0800, {CALLS, .indirect = true, .needs_pad = TRAMP_PAD_CALL, AUTHENTICATES}},
    {0xfffffbff, 0xd65f0bff, {RETURNS, AUTHENTICATES}},
    {0xffe0001f, 0xd4000001, {.flow = TRAMP_FLOW_SYSTEM_CALL}},
    {0xff000000, 0xd4000000, {.forbidden = true}},                           /* brk, hlt, hvc, smc */
    {0xffdf0000, 0xd69f0000, {.forbidden = true}},                           /* eret, drps */
    {0xffffffff, 0xd503245f, {.is_pad = TRAMP_PAD_CALL | TRAMP_PAD_VENEER}}, /* bti c */
    {0xffffffff, 0xd503249f, {.is_pad = TRAMP_PAD_JUMP | TRAMP_PAD_VENEER}}, /* bti j */
    {0xffffffff, 0xd50324df, {.is_pad = ANY_PAD}},                           /* bti jc */
    {0xffffffbf, 0xd503233f, {.is_pad = TRAMP_PAD_CALL | TRAMP_PAD_VENEER}}, /* paciasp, pacibsp */
    {0xffffffff, 0xd503207f, {.exotic = true}},                              /* wfi */
    {0xffffffff, 0xd50330ff, {.level = V8_5}},                               /* sb */
    {0xffffe01f, 0xd503201f, {0}},                                           /* hints and barriers */
    {0xffffffff, 0xd500401f, {.level = V8_4}},                               /* cfinv */
    {0xffffff9f, 0xd500401f, {.level = V8_5}},                               /* xaflag, axflag */
    {0xffdfffe0, 0xd51b4200, {0}},                                           /* nzcv */
    {0xffdfffc0, 0xd51b4400, {0}},                                           /* fpcr, fpsr */
    {0xffdfffe0, 0xd51bd040, {0}},                                           /* tpidr_el0 */
    {0xffdfffe0, 0xd51b4220, {.forbidden = true}},                           /* daif */
    {0xfffff0df, 0xd50340df, {.forbidden = true}},                           /* daifset, daifclr */
    {0xfffffee0, 0xd50b7a20, {0}},                                           /* dc cvac, dc cvau */
    {0xffffffe0, 0xd50b7e20, {0}},                                           /* dc civac */
    {0xffffffe0, 0xd50b7520, {0}},                                           /* ic ivau */
    {0xffffffe0, 0xd53b0020, {0}},                                           /* ctr_el0 */
    {0xffc70000, 0xd5030000, {.exotic = true}},                              /* the rest of what EL0 may use */
    {0xfffff800, 0xd5380000, {.exotic = true}}, /* the identification registers, which Linux emulates */
    {0xffc00000, 0xd5000000, {.forbidden = true}},
    {0, 0, {.flow = TRAMP_FLOW_UNDEFINED}},
};

static const tramp_pattern memory[] = {
    {0x3fa07c00, 0x08a07c00, {.level = V8_1}},                 /* cas */
    {0xbfa07c00, 0x08207c00, {.level = V8_1}},                 /* casp */
    {0x3fa08000, 0x08800000, {.level = V8_1}},                 /* ldlar, stllr */
    {0x3ffffc00, 0x38bfc000, {.level = V8_3}},                 /* ldapr */
    {0x3f200c00, 0x38200000, {.level = V8_1}},                 /* atomic operations */
    {0xff200400, 0xf8200400, {AUTHENTICATES}},                 /* ldraa, ldrab */
    {0x3f200c00, 0x19000000, {.level = V8_4}},                 /* ldapur, stlur */
    {0xff200000, 0xd9200000, {.level = V8_5, .exotic = true}}, /* memory tags */
    {0x3b200c00, 0x19000400, {.level = V8_8, .exotic = true}}, /* cpy, set */
    {0, 0, {0}},
};

static const tramp_pattern others[] = {
    {0xffff0000, 0x00000000, {.forbidden = true}},             /* udf */
    {0x1e000000, 0x04000000, {.level = V9, .exotic = true}},   /* SVE */
    {0x9e000000, 0x80000000, {.level = V9, .exotic = true}},   /* SME */
    {0x18000000, 0x00000000, {.flow = TRAMP_FLOW_UNDEFINED}},  /* reserved */
    {0xbfc00000, 0x91800000, {.level = V8_5, .exotic = true}}, /* addg, subg */
    {0xdfe0e800, 0x9ac00000, {.level = V8_5, .exotic = true}}, /* subp, irg, gmi */
    {0xffff0000, 0xdac10000, {AUTHENTICATES}},
    {0xffe0fc00, 0x9ac03000, {AUTHENTICATES}}, /* pacga */
    {0x7fe0e000, 0x1ac04000, {.level = V8_1}}, /* crc32 */
    {0xffe07c10, 0xba000400, {.level = V8_4}}, /* rmif */
    {0xffffbc1f, 0x3a00080d, {.level = V8_4}}, /* setf8, setf16 */
    {0xfffffc00, 0x1e7e0000, {.level = V8_3}}, /* fjcvtzs */
    {0xffbe7c00, 0x1e284000, {.level = V8_5}}, /* frint32, frint64 */
    {0xffff7c00, 0x1ee24000, {0}},             /* fcvt from half precision */
    {0x5ec00000, 0x1ec00000, {.level = V8_2}}, /* arithmetic in half precision */
    {0xff000000, 0xce000000, {.level = V8_2}}, /* SHA-3, SHA-512, SM3 and SM4 */
    {0xbf20f400, 0x2e008400, {.level = V8_1}}, /* sqrdmlah, sqrdmlsh */
    {0x9f20fc00, 0x0e009400, {.level = V8_2}}, /* sdot, udot */
    {0, 0, {0}},
};

/* Linux has the CPU check sp whenever it is a base. Exclusive and atomic accesses are aligned to their size. */
static tramp_aligned_access demand_of(uint32_t word)
{
    bool is_literal = (word & 0x3b000000) == 0x18000000, is_prefetch = (word & 0xfec00000) == 0xf8800000;
    bool is_exclusive = (word & 0x3f000000) == 0x08000000, is_atomic = (word & 0x3f200c00) == 0x38200000;
    uint16_t base = word >> 5 & 31;
    if (is_literal || is_prefetch || (base != AARCH64_SP && !is_exclusive && !is_atomic))
        return (tramp_aligned_access){0};
    bool is_pair = is_exclusive && (word & 0x00a00000) == 0x00200000;
    unsigned size = base == AARCH64_SP ? 16 : is_pair ? 8U << (word >> 30 & 1) : 1U << (word >> 30);
    return (tramp_aligned_access){.alignment = (uint8_t)size, .has_base = true, .base = base};
}

bool tramp_aarch64_is_unallocated_half(uint32_t word)
{
    /* By U, a and the opcode: 'v' has a vector form, 's' a scalar one, and 'b' both. */
    static const char forms[] = "........................vvbbbb..............bbbv........vvbb.b.s"
                                "........................vvbbbb..............bb.v.........vbb.b.v";
    bool is_vector = (word & 0x9f7e0c00) == 0x0e780800, is_scalar = (word & 0xdf7e0c00) == 0x5e780800;
    if (!is_vector && !is_scalar)
        return false;
    char form = forms[(word >> 23 & 0x40) | (word >> 18 & 0x20) | (word >> 12 & 0x1f)];
    return form != 'b' && form != (is_vector ? 'v' : 's');
}

tramp_instruction tramp_aarch64_decode(const tramp_isa *isa, const uint8_t *bytes, uint64_t address)
{
    (void)isa, (void)address;
    uint32_t word = (uint32_t)tramp_load(bytes, 4, false);
    bool is_control = (word & 0x1c000000) == 0x14000000, is_memory = (word & 0x0a000000) == 0x08000000;
    tramp_instruction is = tramp_match(is_control ? control : is_memory ? memory : others, word);
    is.length = 4;
    is.forbidden |= tramp_aarch64_is_unallocated_half(word);
    if (is_memory)
        is.access = demand_of(word);
    return is;
}
