/* Argument passing on s390x: ELF ABI supplement, "Parameter Passing". */
#include "emit/passing.h"
#include "emit/s390x/encode.h"

enum { WORD = 8, INTEGER_REGISTERS = 5, FLOAT_REGISTERS = 4 };

static void place_argument(tramp_call_plan *plan, const tramp_value *value)
{
    if (value->size > WORD || __builtin_popcount(value->size) != 1)
        value = tramp_pass_by_copy(plan, value);
    bool is_float = tramp_is_homogeneous(value, 1);
    if (is_float && plan->floats < FLOAT_REGISTERS) {
        tramp_pass_words(plan, value, TRAMP_FLOAT + 2 * plan->floats++);
    } else if (!is_float && plan->integers < INTEGER_REGISTERS) {
        tramp_pass_words(plan, value, R2 + plan->integers++);
    } else {
        unsigned slot = plan->target->minimal_frame + plan->outgoing;
        tramp_pass_on_stack(plan, value, 0, WORD, slot + tramp_right_justified(plan, value));
        plan->outgoing += WORD;
    }
}

static void place_result(tramp_call_plan *plan, const tramp_value *value)
{
    if (value->is_struct)
        place_argument(plan, tramp_return_in_memory(plan));
    else
        tramp_pass_words(plan, value, value->is_float ? TRAMP_FLOAT : R2);
}

static void load(tramp_emitter *e, tramp_reg to, unsigned size, bool is_signed, tramp_reg base, int64_t offset)
{
    static const enum s390x_rxy loads[][2] = {{LLGC, LGB}, {LLGH, LGH}, {LLGF, LGF}};
    if (size == WORD)
        e->target->load(e, to, base, offset);
    else
        rxy(&e->code, tramp_bank_of(to) == TRAMP_FLOAT ? LEY : loads[__builtin_ctz(size)][is_signed],
            tramp_number_of(to), TRAMP_NO_REG, base, offset);
}

/* No frame of a call is beyond the short displacement's reach. */
static void store(tramp_emitter *e, tramp_reg from, unsigned size, tramp_reg base, int64_t offset)
{
    static const enum s390x_rx stores[] = {STC, STH, ST};
    if (size == WORD)
        e->target->store(e, from, base, offset);
    else
        rx(&e->code, tramp_bank_of(from) == TRAMP_FLOAT ? STE : stores[__builtin_ctz(size)], tramp_number_of(from),
           TRAMP_NO_REG, base, offset);
}

static void load_rounded(tramp_emitter *e, tramp_reg to, tramp_reg base, int64_t offset)
{
    e->target->load(e, to, base, offset);
    rre(&e->code, LEDBR, tramp_number_of(to), tramp_number_of(to));
}

/* The frame has saved r14, so it is free until the call. */
const struct tramp_passing tramp_s390x_passing = {
    .place_result = place_result,
    .place_argument = place_argument,
    .callee = R1,
    .pointer = R14,
    .data = R0,
    .float_temporary = TRAMP_FLOAT + 1,
    .load = load,
    .store = store,
    .load_rounded = load_rounded,
};
