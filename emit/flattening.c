/* Argument passing where a struct of one or two scalars travels as those: RISC-V psABI, 2.1 and 2.2. */
#include "emit/flattening.h"

enum { WORD = 8, LARGEST_IN_REGISTERS = 2 * WORD, REGISTERS = 8 };

static tramp_reg take_register(tramp_call_plan *plan, bool is_float)
{
    return plan->target->scalar_arguments[is_float ? REGISTERS + plan->floats++ : plan->integers++];
}

/* One float, two, or one with an integer, if each finds a register. A pointer does not count as an integer. */
static bool can_flatten(const tramp_call_plan *plan, const tramp_value *value)
{
    unsigned floats = 0;
    for (const tramp_scalar *field = value->fields; field < value->fields + value->field_count; field++) {
        if (field->is_pointer)
            return false;
        floats += field->is_float;
    }
    return floats && value->field_count <= 2 && plan->floats + floats <= REGISTERS &&
           plan->integers + value->field_count - floats <= REGISTERS;
}

void tramp_flattening_place_argument(tramp_call_plan *plan, const tramp_value *value)
{
    if (can_flatten(plan, value)) {
        for (const tramp_scalar *field = value->fields; field < value->fields + value->field_count; field++)
            tramp_pass_in(plan, value, field->offset, field->size, take_register(plan, field->is_float));
        return;
    }
    if (value->size > LARGEST_IN_REGISTERS)
        value = tramp_pass_by_copy(plan, value);
    for (unsigned offset = 0; offset < value->size; offset += WORD) {
        if (plan->integers < REGISTERS) {
            tramp_pass_in(plan, value, offset, WORD, take_register(plan, false));
        } else {
            tramp_pass_on_stack(plan, value, offset, WORD, plan->outgoing);
            plan->outgoing += WORD;
        }
    }
}

/* A result comes back as a first argument would go. */
void tramp_flattening_place_result(tramp_call_plan *plan, const tramp_value *value)
{
    tramp_flattening_place_argument(plan, value->size > LARGEST_IN_REGISTERS ? tramp_return_in_memory(plan) : value);
    if (!plan->result_in_memory)
        plan->integers = plan->floats = 0;
}
