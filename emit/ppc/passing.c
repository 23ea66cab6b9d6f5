/* Argument passing on PowerPC: 32-bit System V as on Linux, and 64-bit ELFv1 and ELFv2. */
#include "emit/passing.h"
#include "emit/ppc/sequences.h"

enum { INTEGER_REGISTERS = 8, F1 = TRAMP_FLOAT + 1, FLOAT_REGISTERS_32 = 8, FLOAT_REGISTERS_64 = 13 };
enum { DOUBLEWORD = 8, V1_PARAMETER_AREA = 48, V2_PARAMETER_AREA = 32, V2_LONGEST_HFA = 8, V2_LARGEST_RESULT = 16 };

/* A 64-bit integer takes a pair that starts at an odd register. */
static void place_argument_32(tramp_call_plan *plan, const tramp_value *value)
{
    if (value->is_struct)
        value = tramp_pass_by_copy(plan, value);
    unsigned size = tramp_aligned(value->size, 4);
    if (value->is_float && plan->floats < FLOAT_REGISTERS_32) {
        tramp_pass_fields(plan, value, 1, F1 + plan->floats++);
        return;
    }
    if (!value->is_float) {
        unsigned first = tramp_aligned(plan->integers, size / 4);
        plan->integers = first + size / 4;
        if (plan->integers <= INTEGER_REGISTERS) {
            tramp_pass_words(plan, value, R3 + first);
            return;
        }
    }
    plan->outgoing = tramp_aligned(plan->outgoing, size);
    tramp_pass_on_stack(plan, value, 0, size, plan->target->minimal_frame + plan->outgoing);
    plan->outgoing += size;
}

/* Each argument has doublewords in the parameter area, of which r3 to r10 stand for the first eight. */
static void place_doublewords(tramp_call_plan *plan, const tramp_value *value, unsigned longest_hfa, unsigned area)
{
    unsigned slot = plan->integers, offset = 0;
    plan->integers += tramp_aligned(value->size, DOUBLEWORD) / DOUBLEWORD;
    if (tramp_is_homogeneous(value, longest_hfa)) {
        unsigned left = FLOAT_REGISTERS_64 - plan->floats;
        unsigned count = value->field_count < left ? value->field_count : left;
        tramp_pass_fields(plan, value, count, F1 + plan->floats);
        plan->floats += count;
        offset = count * value->fields->size;
    }
    for (; offset < value->size && slot + offset / DOUBLEWORD < INTEGER_REGISTERS; offset += DOUBLEWORD) {
        offset -= offset % DOUBLEWORD;
        tramp_piece *piece = tramp_pass_in(plan, value, offset, DOUBLEWORD, R3 + slot + offset / DOUBLEWORD);
        piece->above = plan->target->big_endian && offset ? DOUBLEWORD - piece->size : 0;
    }
    if (offset < value->size) {
        tramp_pass_on_stack(plan, value, offset, value->size,
                            area + DOUBLEWORD * slot + offset + tramp_right_justified(plan, value));
        plan->stack += value->size - offset;
    }
}

static void place_argument_v1(tramp_call_plan *plan, const tramp_value *value)
{
    place_doublewords(plan, value, 1, V1_PARAMETER_AREA);
    plan->outgoing = plan->integers > INTEGER_REGISTERS ? DOUBLEWORD * (plan->integers - INTEGER_REGISTERS) : 0;
}

/* There is a parameter area only if something travels in it. */
static void place_argument_v2(tramp_call_plan *plan, const tramp_value *value)
{
    place_doublewords(plan, value, V2_LONGEST_HFA, V2_PARAMETER_AREA);
    plan->outgoing = plan->stack ? DOUBLEWORD * plan->integers : 0;
}

static void place_result(tramp_call_plan *plan, const tramp_value *value)
{
    if (value->is_struct)
        plan->target->passing->place_argument(plan, tramp_return_in_memory(plan));
    else if (value->is_float)
        tramp_pass_fields(plan, value, 1, F1);
    else
        tramp_pass_words(plan, value, R3);
}

static void place_result_v2(tramp_call_plan *plan, const tramp_value *value)
{
    if (tramp_is_homogeneous(value, V2_LONGEST_HFA))
        tramp_pass_fields(plan, value, value->field_count, F1);
    else if (value->size <= V2_LARGEST_RESULT)
        tramp_pass_words(plan, value, R3);
    else
        place_result(plan, value);
}

static void load(tramp_emitter *e, tramp_reg to, unsigned size, bool is_signed, tramp_reg base, int64_t offset)
{
    static const ppc_access loads[] = {{LBZ, LBZX}, {LHZ, LHZX}, {LWZ, LWZX}, {LD, LDX}, {LFS, LFSX}, {LFD, LFDX}};
    bool wide = e->target->word_size == 8;
    ppc_access op = loads[__builtin_ctz(size) + (tramp_bank_of(to) == TRAMP_FLOAT ? 2 : 0)];
    tramp_ppc_access(&e->code, wide, wide && is_signed ? (ppc_access){LWA, LWAX} : op, tramp_number_of(to), base,
                     offset);
}

static void store(tramp_emitter *e, tramp_reg from, unsigned size, tramp_reg base, int64_t offset)
{
    static const ppc_access stores[] = {{STB, STBX}, {STH, STHX},   {STW, STWX},
                                        {STD, STDX}, {STFS, STFSX}, {STFD, STFDX}};
    ppc_access op = stores[__builtin_ctz(size) + (tramp_bank_of(from) == TRAMP_FLOAT ? 2 : 0)];
    tramp_ppc_access(&e->code, e->target->word_size == 8, op, tramp_number_of(from), base, offset);
}

static void load_rounded(tramp_emitter *e, tramp_reg to, tramp_reg base, int64_t offset)
{
    e->target->load(e, to, base, offset);
    x_float(&e->code, FRSP, tramp_number_of(to), tramp_number_of(to));
}

#define PASSING(result, argument)                                                                          \
    {                                                                                                      \
        .place_result = (result), .place_argument = (argument), .callee = R12, .pointer = R11, .data = R0, \
        .float_temporary = TRAMP_FLOAT, .load = load, .store = store, .load_rounded = load_rounded         \
    }

const struct tramp_passing tramp_ppc32_passing = PASSING(place_result, place_argument_32);
const struct tramp_passing tramp_ppc64_passing = PASSING(place_result, place_argument_v1);
const struct tramp_passing tramp_ppc64le_passing = PASSING(place_result_v2, place_argument_v2);
