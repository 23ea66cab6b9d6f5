/* Decodes x86-64 (Intel's Software Developer's Manual, volume 2, chapter 2 and appendix A). */
#include "base/bytes.h"
#include "emulate/isa/details.h"
#include "emulate/isa/x86_64.h"

/*
 * What follows an opcode. 'm' is a ModRM byte; 'M' is one and an 8-bit immediate, and 'Z' one and an immediate of the
 * operand's size. Alone, 'b', 'w', 'e' and 'd' are 1 to 4 bytes, 'z' an immediate of the operand's size, 'v' one that
 * can be 8 bytes, and 'a' an address. '-' is nothing, and '.' marks what is no opcode.
 */
static const char one_byte_forms[] = "mmmmbz..mmmmbz..mmmmbz..mmmmbz..mmmmbz..mmmmbz..mmmmbz..mmmmbz.."  /* 0x00 */
                                     "................----------------...m....zZbM----bbbbbbbbbbbbbbbb"  /* 0x40 */
                                     "MZ.Mmmmmmmmmmmmm----------.-----aaaa----bz------bbbbbbbbvvvvvvvv"  /* 0x80 */
                                     "MMw-..MZe-w--b.-mmmm...-mmmmmmmmbbbbbbbbdd.b----.-..--mm------mm"; /* 0xc0 */
static const char two_byte_forms[] = "mmmm.-----.-.m-Mmmmmmmmmmmmmmmmmmmmm....mmmmmmmm------.-........"  /* 0x00 */
                                     "mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmMMMMmmm-mm..mmmm"  /* 0x40 */
                                     "ddddddddddddddddmmmmmmmmmmmmmmmm---mMm..---mMmmmmmmmmmmmmmMmmmmm"  /* 0x80 */
                                     "mmMmMMMm--------mmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmmm"; /* 0xc0 */

enum { ONE_BYTE, MAP_0F, MAP_0F38, MAP_0F3A };
enum { PLAIN, P66, PF3, PF2 }; /* the prefix that selects among SSE instructions, numbered as VEX does */
enum { REX_B = 1, REX_X = 2, REX_W = 8, LONGEST = 15 };

typedef struct parts {
    const uint8_t *at;
    unsigned map, opcode, selector, rex, mode, reg, rm;
    bool short_operand, short_address, segment, no_track, locked, vex, evex, in_memory, from_rip;
    uint8_t vector_size;
    tramp_aligned_access address;
} parts;

static bool take_prefix(parts *found, uint8_t byte)
{
    switch (byte) {
    case 0x66:
        found->short_operand = true;
        found->selector = found->selector ? found->selector : P66;
        break;
    case 0x67:
        found->short_address = true;
        break;
    case 0xf2:
    case 0xf3:
        found->selector = byte == 0xf2 ? PF2 : PF3;
        break;
    case 0x64:
    case 0x65:
        found->segment = true;
        break;
    case 0x3e:
        found->no_track = true;
        break;
    case 0xf0:
        found->locked = true;
        break;
    default:
        if (byte != 0x26 && byte != 0x2e && byte != 0x36 && byte >> 4 != 4)
            return false;
    }
    found->rex = byte >> 4 == 4 ? byte : 0;
    return true;
}

bool tramp_x86_64_is_prefix(uint8_t byte)
{
    return take_prefix(&(parts){0}, byte);
}

static void take_vector_prefix(parts *found, uint8_t first)
{
    const uint8_t *at = found->at;
    bool is_short = first == 0xc5;
    found->vex = true;
    found->evex = first == 0x62;
    found->map = is_short ? MAP_0F : at[0] & (found->evex ? 7U : 0x1fU);
    found->rex = is_short ? 0 : (at[0] >> 5 & 3U) ^ 3;
    found->selector = at[!is_short] & 3;
    found->vector_size = at[!is_short] & 4 ? 32 : 16;
    found->at += is_short ? 1 : found->evex ? 3 : 2;
}

/* Reads the opcode and gives its form. */
static char take_opcode(parts *found)
{
    uint8_t first = *found->at++;
    found->vector_size = 16;
    if (first == 0xc4 || first == 0xc5 || first == 0x62) {
        take_vector_prefix(found, first);
    } else if (first == 0x0f) {
        found->map = *found->at == 0x38 ? MAP_0F38 : *found->at == 0x3a ? MAP_0F3A : MAP_0F;
        found->at += found->map != MAP_0F;
    } else {
        found->opcode = first;
        return one_byte_forms[first];
    }
    found->opcode = *found->at++;
    if (found->map == MAP_0F && (!found->vex || two_byte_forms[found->opcode] == 'M' || found->opcode == 0x77))
        return two_byte_forms[found->opcode];
    if (found->map == ONE_BYTE || (found->map > MAP_0F3A && !found->evex))
        return '.';
    return found->map == MAP_0F3A ? 'M' : 'm';
}

static void take_operand(parts *found)
{
    uint8_t modrm = *found->at++;
    found->mode = modrm >> 6;
    found->reg = modrm >> 3 & 7;
    found->rm = modrm & 7;
    found->in_memory = found->mode != 3;
    if (!found->in_memory)
        return;
    unsigned base = found->rm;
    if (base == X86_RSP) {
        uint8_t sib = *found->at++;
        base = sib & 7;
        found->address.index = (uint16_t)((sib >> 3 & 7) | (found->rex & REX_X ? 8 : 0));
        found->address.scale = (uint8_t)(found->address.index == X86_RSP ? 0 : 1 << (sib >> 6));
    }
    found->address.has_base = found->mode != 0 || base != 5;
    found->address.base = (uint16_t)(base | (found->rex & REX_B ? 8 : 0));
    found->from_rip = found->mode == 0 && found->rm == 5;
    unsigned size = found->mode == 1 ? 1 : found->mode == 2 || !found->address.has_base ? 4 : 0;
    if (size)
        found->address.displacement = (int64_t)tramp_sign_extend(tramp_load(found->at, size, false), 8 * size);
    found->at += size;
}

static unsigned immediate_size(const parts *found, char form)
{
    unsigned operand = found->short_operand && !(found->rex & REX_W) ? 2 : 4;
    bool is_test = found->map == ONE_BYTE && (found->opcode | 1) == 0xf7 && found->reg < 2;
    if (form == 'b' || form == 'M' || (is_test && found->opcode == 0xf6))
        return 1;
    if (form == 'z' || form == 'Z' || is_test)
        return operand;
    if (form == 'v')
        return found->rex & REX_W ? 8 : operand;
    if (form == 'a')
        return found->short_address ? 4 : 8;
    return form == 'w' ? 2 : form == 'e' ? 3 : form == 'd' ? 4 : 0;
}

static bool among(unsigned opcode, const char *opcodes)
{
    return opcode && strchr(opcodes, (int)opcode);
}

static void classify_one_byte(const parts *found, tramp_instruction *is)
{
    unsigned opcode = found->opcode, group5 = opcode == 0xff ? found->reg : 0;
    is->conditional = opcode >> 4 == 7 || opcode >> 2 == 0xe0 >> 2;
    is->indirect = group5 >= 2 && group5 <= 5;
    if (is->conditional || opcode == 0xe9 || opcode == 0xeb || group5 == 4 || group5 == 5)
        is->flow = TRAMP_FLOW_JUMP;
    else if (opcode == 0xe8 || is->indirect)
        is->flow = TRAMP_FLOW_CALL;
    else if (among(opcode, "\xc2\xc3\xca\xcb\xcf"))
        is->flow = TRAMP_FLOW_RETURN;
    else if (opcode == 0xcd && found->at[-1] == 0x80)
        is->flow = TRAMP_FLOW_SYSTEM_CALL;
    else if (group5 == 7)
        is->flow = TRAMP_FLOW_UNDEFINED;
    else /* port input and output, interrupts, hlt, cli and sti */
        is->forbidden = among(opcode, "\x6c\x6d\x6e\x6f\xcc\xcd\xe4\xe5\xe6\xe7\xec\xed\xee\xef\xf1\xf4\xfa\xfb");
    if (is->indirect && !found->no_track)
        is->needs_pad = is->flow == TRAMP_FLOW_CALL ? TRAMP_PAD_CALL : TRAMP_PAD_JUMP;
    /* Segment registers, far transfers and transactions. */
    is->exotic = among(opcode, "\x8e\xca\xcb\xcf") || group5 == 3 || group5 == 5 || (opcode == 0xc7 && found->reg == 7);
    /* sahf, lahf and fisttp. */
    if (among(opcode, "\x9e\x9f") || (among(opcode, "\xdb\xdd\xdf") && found->in_memory && found->reg == 1))
        is->level = X86_V2;
}

/* 0f ae: saving and restoring state, fences, and the segments' bases. */
static void classify_group15(const parts *found, tramp_instruction *is)
{
    bool is_xsave = found->in_memory && found->selector == PLAIN && found->reg >= 4 && found->reg <= 6;
    is->exotic = is_xsave || found->selector != PLAIN;
    is->level = is_xsave ? X86_V3 : X86_BASELINE;
    is->access.alignment = is_xsave ? 64 : found->reg < 2 ? 16 : 0;
}

/* 0f c7: wide exchanges, more of the xsave family, and random numbers. */
static void classify_group9(const parts *found, tramp_instruction *is)
{
    bool is_exchange = found->reg == 1, is_wide = found->rex & REX_W;
    is->exotic = !is_exchange;
    is->forbidden = found->in_memory && !is_exchange && found->reg != 4;
    is->level = !is_exchange ? X86_V3 : is_wide ? X86_V2 : X86_BASELINE;
    is->access.alignment = !is_exchange ? 64 : is_wide ? 16 : 0;
}

static void classify_two_byte(const parts *found, tramp_instruction *is)
{
    unsigned opcode = found->opcode;
    is->conditional = opcode >> 4 == 8;
    is->flow = is->conditional ? TRAMP_FLOW_JUMP : among(opcode, "\x05\x34") ? TRAMP_FLOW_SYSTEM_CALL : TRAMP_FLOW_NEXT;
    is->forbidden = among(opcode, "\x06\x07\x08\x09\x0b\x20\x21\x22\x23\x30\x32\x33\x35\x37\xaa\xb9\xff");
    /* Descriptor tables, xgetbv, 3DNow!, the time-stamp counter, VMX or SSE4a, and loads of segment registers. */
    is->exotic = opcode <= 3 || among(opcode, "\x0e\x0f\x31\x78\x79\xa1\xa9\xb2\xb4\xb5");
    if (opcode == 0x1e && found->selector == PF3 && found->at[-1] == 0xfa && !found->in_memory)
        is->is_pad = TRAMP_PAD_CALL | TRAMP_PAD_JUMP | TRAMP_PAD_VENEER;
    /* SSE3 and popcnt. Older CPUs run tzcnt as bsf, which compilers rely on, but lzcnt gives another result there. */
    if (among(opcode, "\x7c\x7d\xb8\xd0\xf0") || (among(opcode, "\x12\x16") && found->selector >= PF3))
        is->level = X86_V2;
    if (opcode == 0xbd && found->selector == PF3)
        is->level = X86_V3;
    if (opcode == 0xae)
        classify_group15(found, is);
    if (opcode == 0xc7)
        classify_group9(found, is);
}

static void classify_three_byte(const parts *found, tramp_instruction *is)
{
    bool is_movbe = found->map == MAP_0F38 && (found->opcode | 1) == 0xf1 && found->selector != PF2;
    is->level = is_movbe ? X86_V3 : X86_V2;
    /* Past SSE4 lie cryptography and other extensions that belong to no level. */
    is->exotic = found->opcode >= 0x80 && !(found->map == MAP_0F38 && (found->opcode | 1) == 0xf1);
}

/* A whole vector in memory must be aligned for nearly every SSE instruction, but under VEX only for the moves. */
static bool needs_aligned_vector(const parts *found)
{
    unsigned opcode = found->opcode, selector = found->selector;
    if (found->map == MAP_0F && (selector == P66 ? among(opcode, "\x28\x29\x2b\x6f\x7f\xe7")
                                                 : selector == PLAIN && among(opcode, "\x28\x29\x2b")))
        return true;
    if (found->vex || found->map == ONE_BYTE)
        return false;
    if (found->map == MAP_0F38)
        return selector == P66 && opcode <= 0x41 && (opcode | 0x10) - 0x30 > 5;
    if (found->map == MAP_0F3A)
        return selector == P66 && among(opcode, "\x08\x09\x0c\x0d\x0e\x0f\x40\x41\x42");
    if (selector >= PF3)
        return among(opcode, selector == PF3 ? "\x12\x16\x5b\x70" : "\x70\x7c\x7d\xd0\xe6");
    if (opcode > 0x50 && opcode < 0x60)
        return opcode != 0x5a || selector == P66;
    return among(opcode, "\x14\x15\xc2\xc6") ||
           (selector == P66 &&
            ((opcode >= 0x60 && opcode <= 0x7d && opcode != 0x6e) || (opcode >= 0xd0 && opcode != 0xd6)));
}

/* Only an instruction that reads, changes and writes memory may have a lock prefix. */
static bool can_be_locked(const parts *found)
{
    unsigned opcode = found->opcode, reg = found->reg;
    if (!found->in_memory || found->vex || found->map > MAP_0F)
        return false;
    if (found->map == MAP_0F)
        return among(opcode, "\xab\xb0\xb1\xb3\xbb\xc0\xc1") || (opcode == 0xba && reg >= 5) ||
               (opcode == 0xc7 && reg == 1);
    return (opcode < 0x38 && (opcode & 7) < 2) || (among(opcode, "\x80\x81\x83") && reg != 7) ||
           among(opcode, "\x86\x87") || (among(opcode, "\xf6\xf7") && (reg == 2 || reg == 3)) ||
           (among(opcode, "\xfe\xff") && reg < 2);
}

/* A far call or jump takes its pointer from memory. */
static bool has_impossible_operand(const parts *found)
{
    bool is_far = found->map == ONE_BYTE && found->opcode == 0xff && (found->reg == 3 || found->reg == 5);
    return (is_far && !found->in_memory) || (found->locked && !can_be_locked(found));
}

static void classify(const parts *found, tramp_instruction *is)
{
    if (found->vex) {
        is->exotic = true;
        /* The instructions on AVX-512's mask registers have VEX prefixes. */
        bool on_masks = found->map == MAP_0F && (found->opcode >> 4 == 4 || found->opcode >> 4 == 9);
        is->level = found->evex || on_masks ? X86_V4 : X86_V3;
    } else if (found->map == ONE_BYTE) {
        classify_one_byte(found, is);
    } else if (found->map == MAP_0F) {
        classify_two_byte(found, is);
    } else {
        classify_three_byte(found, is);
    }
    if (needs_aligned_vector(found))
        is->access.alignment = found->vector_size;
}

tramp_instruction tramp_x86_64_decode(const tramp_isa *isa, const uint8_t *bytes, uint64_t address)
{
    (void)isa;
    uint8_t padded[2 * TRAMP_LONGEST_INSTRUCTION] = {0};
    memcpy(padded, bytes, LONGEST);
    parts found = {.at = padded};
    while (take_prefix(&found, *found.at))
        found.at++;
    char form = take_opcode(&found);
    if (form == 'm' || form == 'M' || form == 'Z')
        take_operand(&found);
    found.at += immediate_size(&found, form);
    if (form == '.' || found.at - padded > LONGEST)
        return (tramp_instruction){.length = 1, .flow = TRAMP_FLOW_UNDEFINED};

    tramp_instruction is = {.length = (uint8_t)(found.at - padded), .access = found.address};
    if (has_impossible_operand(&found))
        return (tramp_instruction){.length = is.length, .forbidden = true};
    classify(&found, &is);
    if (found.from_rip)
        is.access.displacement = (int64_t)(address + is.length + (uint64_t)is.access.displacement);
    /* EVEX scales its displacement, and a segment adds a base. */
    if (!found.in_memory || !is.access.alignment || found.evex || found.segment)
        is.access = (tramp_aligned_access){0};
    return is;
}
