/* Decodes SPARC (The SPARC Architecture Manual, Version 9, appendix E, and Version 8, appendix F). */
#include "base/bytes.h"
#include "emulate/isa/details.h"
#include "emulate/isa/sparc.h"

enum { OP_BRANCH, OP_CALL, OP_ARITHMETIC, OP_MEMORY };
enum { ILLTRAP, BPCC, BICC, BPR, SETHI, FBPFCC, FBFCC };
enum { NEVER = 0, ALWAYS = 8 };

tramp_sparc_branch tramp_sparc_branch_of(uint32_t word)
{
    unsigned format = word >> 22 & 7, condition = word >> 25 & 0xf;
    if (word >> 30 == OP_CALL)
        return (tramp_sparc_branch){.is_relative = true, .always = true, .displacement = (int32_t)(word << 2)};
    if (word >> 30 != OP_BRANCH || format == ILLTRAP || format == SETHI || format > FBFCC)
        return (tramp_sparc_branch){0};
    uint64_t words = format == BPR ? tramp_sign_extend((word >> 6 & 0xc000) | (word & 0x3fff), 16)
                                   : tramp_sign_extend(word, format == BICC || format == FBFCC ? 22 : 19);
    return (tramp_sparc_branch){.is_relative = true,
                                .always = condition == ALWAYS,
                                .never = condition == NEVER,
                                .annuls = word >> 29 & 1,
                                .displacement = (int64_t)(words * 4)};
}

/*
 * One character for each value of op3: '8' if V8 and V9 have it, '9' if only V9 does, 'v' for VIS, 'f' for the fused
 * multiplications that came with VIS 3, 'p' if it is privileged, and '.' if it is not assigned.
 */
static const char arithmetic_classes[] = "8888888889888988888888888.888.88888888888pp999998ppp88vf898888p.";
static const char memory_classes[] = "8888888898899898999999999999999988888888.....9..9.999.99....999.";

enum { SLL = 0x25, SRA = 0x27, READ_STATE = 0x28, WRITE_STATE = 0x30, FPOP1 = 0x34, FPOP2 = 0x35, JMPL = 0x38 };
enum { MOVR = 0x2f, RETURN = 0x39, TICC = 0x3a, LDFSR = 0x21, STFSR = 0x25 };
enum { STATE_Y = 0, STATE_CCR = 2, STATE_PC = 5, STATE_BARRIER = 15 };
enum { FLUSH_WINDOWS = 3, O7 = 15, I7 = 31, IMMEDIATE = 1 << 13, EXTENDED = 1 << 12 };

bool tramp_sparc_lacks_register_condition(uint32_t word)
{
    unsigned operation = word >> 19 & 0x3f;
    if (word >> 30 == OP_BRANCH)
        return (word >> 22 & 7) == BPR && (word >> 25 & 3) == 0;
    bool is_float_move = operation == FPOP2 && (word >> 7 & 7) == 1 && (word >> 5 & 3) != 0;
    return word >> 30 == OP_ARITHMETIC && (operation == MOVR || is_float_move) && (word >> 10 & 3) == 0;
}

/* SPARC T4 put cbcond where a branch on a register has bit 28 set. It has a use for condition 4, but none for 0. */
bool tramp_sparc_is_compare_and_branch(uint32_t word)
{
    return word >> 30 == OP_BRANCH && (word >> 22 & 7) == BPR && word >> 28 & 1 && (word >> 25 & 7) != 0;
}

static char classify_branch(uint32_t word, tramp_instruction *is)
{
    unsigned format = word >> 22 & 7;
    tramp_sparc_branch branch = tramp_sparc_branch_of(word);
    is->forbidden = format == ILLTRAP;
    is->exotic = tramp_sparc_is_compare_and_branch(word);
    if (branch.is_relative) {
        is->flow = TRAMP_FLOW_JUMP;
        is->conditional = !branch.always;
        is->delayed = true;
    }
    if (format > FBFCC)
        return '.';
    return (char)(format == BPCC || format == BPR || format == FBPFCC ? '9' : '8');
}

static void classify_jump(uint32_t word, tramp_instruction *is)
{
    unsigned link = word >> 25 & 31, base = word >> 14 & 31;
    bool returns = (word >> 19 & 0x3f) == RETURN || (link == 0 && (base == O7 || base == I7) && word & IMMEDIATE);
    is->flow = returns ? TRAMP_FLOW_RETURN : link ? TRAMP_FLOW_CALL : TRAMP_FLOW_JUMP;
    is->indirect = !returns;
    is->delayed = true;
}

/* Traps below 0x10 are for checks and debuggers. The others, and any whose number is in a register, ask for a service.
 */
static void classify_trap(uint32_t word, tramp_instruction *is)
{
    unsigned condition = word >> 25 & 0xf, number = word & 0x7f;
    bool is_known = word & IMMEDIATE && (word >> 14 & 31) == 0;
    if (condition == NEVER || (is_known && number == FLUSH_WINDOWS))
        return;
    is->conditional = condition != ALWAYS;
    if (!is_known || number == 0x10 || number >= 0x6d)
        is->flow = TRAMP_FLOW_SYSTEM_CALL;
    else
        is->forbidden = !is->conditional;
}

/* V9 added moves, negations and absolute values of doubles and quads, 64-bit conversions, and more condition codes. */
static bool is_v9_float(uint32_t word)
{
    unsigned operation = word >> 5 & 0x1ff;
    if ((word >> 19 & 0x3f) == FPOP2)
        return operation >> 3 != 0x50 >> 3 || (word >> 25 & 3) != 0;
    return (operation < 0x10 && (operation & 3) != 1) || operation >> 4 == 8;
}

static char classify_arithmetic(uint32_t word, tramp_instruction *is)
{
    unsigned operation = word >> 19 & 0x3f;
    bool needs_v9 = false;
    if (operation == JMPL || operation == RETURN) {
        classify_jump(word, is);
    } else if (operation == TICC) {
        classify_trap(word, is);
    } else if (operation == READ_STATE || operation == WRITE_STATE) {
        unsigned which = word >> (operation == READ_STATE ? 14 : 25) & 31;
        needs_v9 = which != STATE_Y && (which != STATE_BARRIER || word & IMMEDIATE);
        is->exotic = which != STATE_Y && which != STATE_CCR && which != STATE_PC && which != STATE_BARRIER;
    } else if (operation == FPOP1 || operation == FPOP2) {
        needs_v9 = is_v9_float(word);
    } else {
        needs_v9 = operation >= SLL && operation <= SRA && word & EXTENDED;
    }
    if (needs_v9)
        return '9';
    return arithmetic_classes[operation];
}

static char classify_memory(uint32_t word)
{
    unsigned operation = word >> 19 & 0x3f;
    if ((operation == LDFSR || operation == STFSR) && (word >> 25 & 31) == 1)
        return '9';
    return memory_classes[operation];
}

tramp_instruction tramp_sparc_decode(const tramp_isa *isa, const uint8_t *bytes, uint64_t address)
{
    (void)address;
    uint32_t word = (uint32_t)tramp_load(bytes, 4, true);
    if (word >> 30 == OP_CALL)
        return (tramp_instruction){.length = 4, .flow = TRAMP_FLOW_CALL, .delayed = true};
    tramp_instruction is = {.length = 4};
    int class = word >> 30 == OP_BRANCH   ? classify_branch(word, &is)
                : word >> 30 == OP_MEMORY ? classify_memory(word)
                                          : classify_arithmetic(word, &is);
    if (class == '.')
        is.flow = TRAMP_FLOW_UNDEFINED;
    else if (class == 'p' || (tramp_sparc_lacks_register_condition(word) && !tramp_sparc_is_compare_and_branch(word)))
        is.forbidden = true;
    else
        is.level = isa->word_size == 4 ? class != '8' : class == 'v' ? 1 : class == 'f' ? 2 : 0;
    return is;
}
