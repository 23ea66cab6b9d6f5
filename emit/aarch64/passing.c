/* Argument passing on AArch64: AAPCS64, 6.8.2. */
#include "emit/passing.h"
#include "emit/aarch64/sequences.h"

enum { WORD = 8, LARGEST_IN_REGISTERS = 16, LONGEST_HFA = 4, REGISTERS = 8 };

/* Once a value has not fitted, its class of registers stays closed. */
static void place_argument(tramp_call_plan *plan, const tramp_value *value)
{
    bool floats = tramp_is_homogeneous(value, LONGEST_HFA);
    if (!floats && value->size > LARGEST_IN_REGISTERS)
        value = tramp_pass_by_copy(plan, value);
    unsigned size = tramp_aligned(value->size, WORD);
    unsigned *taken = floats ? &plan->floats : &plan->integers, first = *taken;
    *taken += floats ? value->field_count : size / WORD;
    if (*taken > REGISTERS) {
        tramp_pass_on_stack(plan, value, 0, size, plan->outgoing);
        plan->outgoing += size;
    } else if (floats) {
        tramp_pass_fields(plan, value, value->field_count, TRAMP_FLOAT + first);
    } else {
        tramp_pass_words(plan, value, X0 + first);
    }
}

static void place_result(tramp_call_plan *plan, const tramp_value *value)
{
    if (tramp_is_homogeneous(value, LONGEST_HFA))
        tramp_pass_fields(plan, value, value->field_count, TRAMP_FLOAT);
    else if (value->size <= LARGEST_IN_REGISTERS)
        tramp_pass_words(plan, value, X0);
    else
        tramp_pass_words(plan, tramp_return_in_memory(plan), X8);
}

/* The callee widens a narrow integer, so `is_signed` makes no difference. */
static void load(tramp_emitter *e, tramp_reg to, unsigned size, bool is_signed, tramp_reg base, int64_t offset)
{
    static const a64_opcode loads[] = {LDRB, LDRH, LDR_W, LDR_X};
    (void)is_signed;
    a64_opcode op = loads[__builtin_ctz(size)] | (tramp_bank_of(to) == TRAMP_FLOAT ? IS_SIMD : 0U);
    tramp_aarch64_access(&e->code, op, tramp_number_of(to), base, offset);
}

static void store(tramp_emitter *e, tramp_reg from, unsigned size, tramp_reg base, int64_t offset)
{
    static const a64_opcode stores[] = {STRB, STRH, STR_W, STR_X};
    a64_opcode op = stores[__builtin_ctz(size)] | (tramp_bank_of(from) == TRAMP_FLOAT ? IS_SIMD : 0U);
    tramp_aarch64_access(&e->code, op, tramp_number_of(from), base, offset);
}

static void load_rounded(tramp_emitter *e, tramp_reg to, tramp_reg base, int64_t offset)
{
    load(e, to, WORD, false, base, offset);
    float_one_source(&e->code, FCVT_S_FROM_D, tramp_number_of(to), tramp_number_of(to));
}

const struct tramp_passing tramp_aarch64_passing = {
    .place_result = place_result,
    .place_argument = place_argument,
    .callee = X16,
    .pointer = X9,
    .data = X15,
    .float_temporary = TRAMP_FLOAT + 16,
    .load = load,
    .store = store,
    .load_rounded = load_rounded,
};
