/* Argument passing on SPARC V8 and V9. Here a FLOAT register goes by its number as a single, so it may be odd. */
#include "emit/passing.h"
#include "emit/sparc/encode.h"

enum { INTEGER_SLOTS = 6, V8_SLOT = 4, V8_RESULT_WORD = 64, V8_PARAMETERS = 68, V8_SIZE_BITS = 12 };
enum { V9_SLOT = 8, V9_FLOAT_SLOTS = 16, V9_PARAMETERS = 128, V9_LARGEST_ARGUMENT = 16, V9_LARGEST_RESULT = 32 };

static void reach(tramp_call_plan *plan, unsigned end)
{
    plan->outgoing = end > plan->target->minimal_frame ? end - plan->target->minimal_frame : 0;
}

static void place_scalar_result(tramp_call_plan *plan, const tramp_value *value)
{
    if (value->is_float)
        tramp_pass_fields(plan, value, 1, TRAMP_FLOAT);
    else
        tramp_pass_words(plan, value, O0);
}

static void place_argument_v8(tramp_call_plan *plan, const tramp_value *value)
{
    if (value->is_struct)
        value = tramp_pass_by_copy(plan, value);
    for (unsigned offset = 0; offset < value->size; offset += V8_SLOT, plan->integers++) {
        if (plan->integers < INTEGER_SLOTS)
            tramp_pass_in(plan, value, offset, V8_SLOT, O0 + plan->integers);
        else
            tramp_pass_on_stack(plan, value, offset, V8_SLOT, V8_PARAMETERS + V8_SLOT * plan->integers);
    }
    reach(plan, V8_PARAMETERS + V8_SLOT * plan->integers);
}

static void place_result_v8(tramp_call_plan *plan, const tramp_value *value)
{
    if (value->is_struct)
        tramp_pass_on_stack(plan, tramp_return_in_memory(plan), 0, V8_SLOT, V8_RESULT_WORD);
    else
        place_scalar_result(plan, value);
}

/* The floats of a slot take its FP registers, unless they are in an array. What is left goes as an integer. */
static void place_slot(tramp_call_plan *plan, const tramp_value *value, unsigned offset, unsigned slot)
{
    unsigned pad = value->is_struct ? 0 : tramp_right_justified(plan, value);
    unsigned from = offset + V9_SLOT, to = offset;
    for (const tramp_scalar *field = value->fields; field < value->fields + value->field_count; field++) {
        if (field->offset / V9_SLOT != offset / V9_SLOT)
            continue;
        if (field->is_float && !field->in_array && slot < V9_FLOAT_SLOTS) {
            tramp_pass_in(plan, value, field->offset, field->size,
                          TRAMP_FLOAT + 2 * slot + (pad + field->offset - offset) / 4);
        } else {
            from = from < field->offset ? from : field->offset;
            to = (unsigned)field->offset + field->size;
        }
    }
    if (from < to && slot < INTEGER_SLOTS)
        tramp_pass_in(plan, value, from, to - from, O0 + slot)->above = value->is_struct ? offset + V9_SLOT - to : 0;
    else if (from < to)
        tramp_pass_on_stack(plan, value, from, to - from, V9_PARAMETERS + V9_SLOT * slot + pad + from - offset);
}

static void place_argument_v9(tramp_call_plan *plan, const tramp_value *value)
{
    if (value->size > V9_LARGEST_ARGUMENT)
        value = tramp_pass_by_copy(plan, value);
    for (unsigned offset = 0; offset < value->size; offset += V9_SLOT)
        place_slot(plan, value, offset, plan->integers++);
    reach(plan, V9_PARAMETERS + V9_SLOT * plan->integers);
}

static void place_result_v9(tramp_call_plan *plan, const tramp_value *value)
{
    if (!value->is_struct) {
        place_scalar_result(plan, value);
    } else if (value->size > V9_LARGEST_RESULT) {
        place_argument_v9(plan, tramp_return_in_memory(plan));
    } else {
        for (unsigned offset = 0; offset < value->size; offset += V9_SLOT)
            place_slot(plan, value, offset, offset / V9_SLOT);
    }
}

static void access(tramp_emitter *e, enum sparc_op3 op, tramp_reg reg, tramp_reg base, int64_t offset)
{
    if (fits_signed(offset, 13)) {
        format3_immediate(&e->code, op, tramp_number_of(reg), base, offset);
        return;
    }
    e->target->constant(e, G5, (uint64_t)offset);
    format3(&e->code, op, tramp_number_of(reg), base, G5);
}

static void load(tramp_emitter *e, tramp_reg to, unsigned size, bool is_signed, tramp_reg base, int64_t offset)
{
    static const enum sparc_op3 loads[] = {LDUB, LDUH, LDUW, LDX, LDF, LDDF};
    enum sparc_op3 op = loads[__builtin_ctz(size) + (tramp_bank_of(to) == TRAMP_FLOAT ? 2 : 0)];
    access(e, is_signed && size < e->target->word_size ? LDSW : op, to, base, offset);
}

static void store(tramp_emitter *e, tramp_reg from, unsigned size, tramp_reg base, int64_t offset)
{
    static const enum sparc_op3 stores[] = {STB, STH, STW, STX, STF, STDF};
    access(e, stores[__builtin_ctz(size) + (tramp_bank_of(from) == TRAMP_FLOAT ? 2 : 0)], from, base, offset);
}

static void load_rounded(tramp_emitter *e, tramp_reg to, tramp_reg base, int64_t offset)
{
    tramp_reg pair = tramp_number_of(to) & ~1U;
    access(e, LDDF, pair, base, offset);
    fpop1(&e->code, FDTOS, tramp_number_of(to), pair);
}

/* An `unimp`, which is all zeros but for its operand. The callee may check it, and returns past it. */
static void mark_struct_call(tramp_emitter *e, unsigned size)
{
    tramp_put_data(&e->code, low_bits(size, V8_SIZE_BITS), 4);
}

#define BOTH_TARGETS                                                                                                 \
    .callee = L0, .pointer = L1, .data = L2, .float_temporary = TRAMP_FLOAT, .strict_alignment = true, .load = load, \
    .store = store, .load_rounded = load_rounded

const struct tramp_passing tramp_sparc32_passing = {.place_result = place_result_v8,
                                                    .place_argument = place_argument_v8,
                                                    .mark_struct_call = mark_struct_call,
                                                    BOTH_TARGETS};
const struct tramp_passing tramp_sparc64_passing = {
    .place_result = place_result_v9, .place_argument = place_argument_v9, BOTH_TARGETS};
