/* Decodes z/Architecture (Principles of Operation, chapter 7 and appendix B). */
#include "base/bytes.h"
#include "emulate/isa/details.h"
#include "emulate/isa/s390x.h"

#define JUMPS .flow = TRAMP_FLOW_JUMP
#define CALLS .flow = TRAMP_FLOW_CALL
#define RETURNS .flow = TRAMP_FLOW_RETURN
#define MAYBE .conditional = true
#define INDIRECT .indirect = true

/* Matched against the first two bytes, then a zero, then the sixth. */
static const tramp_pattern patterns[] = {
    {0xfc0f0000, 0x04000000, {0}},       /* balr, bctr and bcr with r0 do not branch */
    {0xff0f0000, 0x0d000000, {0}},       /* nor does basr */
    {0xbff00000, 0x07000000, {0}},       /* nor bcr and bc with an empty mask */
    {0xffff0000, 0x07fe0000, {RETURNS}}, /* br %r14 */
    {0xff0f0000, 0x070e0000, {RETURNS, MAYBE}},
    {0xbff00000, 0x07f00000, {JUMPS, INDIRECT}},        /* br, b */
    {0xbe000000, 0x06000000, {JUMPS, INDIRECT, MAYBE}}, /* bctr, bcr, bct, bc */
    {0xb7000000, 0x05000000, {CALLS, INDIRECT}},        /* balr, basr, bal, bas */
    {0xff000000, 0x0a000000, {.flow = TRAMP_FLOW_SYSTEM_CALL}},
    {0xff000000, 0x0b000000, {JUMPS, INDIRECT, .exotic = true}}, /* bsm */
    {0xff000000, 0x0c000000, {CALLS, INDIRECT, .exotic = true}}, /* bassm */
    {0xfffe0000, 0x010c0000, {.exotic = true}},                  /* sam24, sam31 */
    {0xfe000000, 0x84000000, {JUMPS, MAYBE}},                    /* brxh, brxle */
    {0xfe000000, 0x86000000, {JUMPS, INDIRECT, MAYBE}},          /* bxh, bxle */
    {0xffff0000, 0xa7040000, {0}},
    {0xffff0000, 0xa7f40000, {JUMPS}},        /* j */
    {0xff0f0000, 0xa7050000, {CALLS}},        /* bras */
    {0xff0c0000, 0xa7040000, {JUMPS, MAYBE}}, /* brc, brct, brctg */
    {0xffff0000, 0xc0040000, {0}},
    {0xffff0000, 0xc0f40000, {JUMPS}},                  /* jg */
    {0xff0f0000, 0xc0040000, {JUMPS, MAYBE}},           /* brcl */
    {0xff0f0000, 0xc0050000, {CALLS}},                  /* brasl */
    {0xff0f0000, 0xcc060000, {JUMPS, MAYBE}},           /* brcth */
    {0xffff0000, 0xb2050000, {.exotic = true}},         /* stck */
    {0xfffb0000, 0xb2780000, {.exotic = true}},         /* stcke, stckf */
    {0xffff0000, 0xb9460000, {JUMPS, INDIRECT, MAYBE}}, /* bctgr */
    {0xfff000ff, 0xe3f00047, {JUMPS, INDIRECT}},        /* bi */
    {0xff0000fe, 0xe3000046, {JUMPS, INDIRECT, MAYBE}}, /* bctg, bic */
    {0xff0000fe, 0xeb000044, {JUMPS, INDIRECT, MAYBE}}, /* bxhg, bxleg */
    {0xff0000de, 0xec000044, {JUMPS, MAYBE}},           /* brxhg, brxlg, cgrj, clgrj */
    {0xff0000fe, 0xec000076, {JUMPS, MAYBE}},           /* crj, clrj */
    {0xff0000fc, 0xec00007c, {JUMPS, MAYBE}},           /* the same with an immediate */
    {0xff0000e0, 0xec0000e0, {JUMPS, INDIRECT, MAYBE}}, /* compare and branch, through a base */
    {0, 0, {0}},
};

enum { LOAD_RELATIVE = 0xc4, COMPARE_RELATIVE = 0xc6, BCTGR = 0xb946 };

/* The relative-long loads, stores and comparisons want natural alignment, which QEMU 5 does not check. */
static tramp_aligned_access demand_of(const uint8_t *bytes, uint64_t address)
{
    unsigned operation = bytes[1] & 0xf;
    if ((bytes[0] != LOAD_RELATIVE && bytes[0] != COMPARE_RELATIVE) || operation < 8)
        return (tramp_aligned_access){0};
    uint64_t target = address + 2 * tramp_sign_extend(tramp_load(bytes + 2, 4, true), 32);
    return (tramp_aligned_access){.alignment = operation < 12 ? 8 : 4, .displacement = (int64_t)target};
}

tramp_instruction tramp_s390x_decode(const tramp_isa *isa, const uint8_t *bytes, uint64_t address)
{
    (void)isa;
    char class = tramp_s390x_opcode_class(bytes);
    uint32_t first = (uint32_t)tramp_load(bytes, 2, true);
    tramp_instruction is = {.flow = class == '.' ? TRAMP_FLOW_UNDEFINED : TRAMP_FLOW_NEXT, .forbidden = class == 'p'};
    if (class >= '0' && class <= '9' && !(first == BCTGR && (bytes[3] & 0xf) == 0)) {
        is = tramp_match(patterns, first << 16 | bytes[5]);
        is.level = (uint8_t)(class - '0');
        is.access = demand_of(bytes, address);
    }
    is.length = (uint8_t)(((bytes[0] >> 6) + 3) & 6);
    return is;
}
