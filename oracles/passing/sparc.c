/* The SPARC conventions. Every argument has slots on the stack, though registers stand for the first six. */
#include "oracles/passing/model.h"

static void in_float_register(tramp_model *model, tramp_passed *value, size_t leaf, unsigned number)
{
    tramp_alone_in(model, value, leaf, tramp_numbered(model, value->leaves[leaf].size == 8 ? "d" : "f", number));
}

static void scalar_result(tramp_model *model, tramp_passed *value)
{
    unsigned word = model->isa->word_size;
    if (value->leaves->is_float)
        in_float_register(model, value, 0, 0);
    for (unsigned i = 0; !value->leaves->is_float && word * i < value->size; i++)
        tramp_bytes_in(model, value, tramp_numbered(model, "o", i), word * i, word);
}

/* The two halves of a 64-bit value can be in o5 and on the stack. */
static void argument_v8(tramp_model *model, tramp_passed *value)
{
    value = value->is_struct ? tramp_indirect(model, value) : value;
    for (unsigned from = 0; from < value->size; from += 4, model->owned_to += 4) {
        unsigned slot = model->integers++;
        tramp_leaf_in(model, value, 0, slot < 6 ? tramp_numbered(model, "o", slot) : NULL, from, 4);
        value->spots[value->spot_count - 1].stack = model->owned_to;
    }
}

static void result_v8(tramp_model *model, tramp_passed *value)
{
    model->marks_call = value->is_struct;
    if (value->is_struct)
        tramp_value_at(model, tramp_indirect(model, value), 64);
    else
        scalar_result(model, value);
}

/* `start` counts bytes from the first slot. A float in an array travels as an integer, as with GCC up to 13. */
static void in_slots(tramp_model *model, tramp_passed *value, unsigned start)
{
    for (size_t i = 0; i < value->leaf_count; i++) {
        const tramp_leaf *leaf = &value->leaves[i];
        unsigned position = start + leaf->offset;
        if (leaf->is_float && !leaf->in_array && position < 16 * 8)
            in_float_register(model, value, i, position / 4);
        else if (position < 6 * 8)
            tramp_leaf_in(model, value, i, tramp_numbered(model, "o", position / 8), leaf->offset / 8 * 8, 8);
        else
            tramp_leaf_at(model, value, i, model->owned_from + start);
    }
}

/* A struct starts where its slot does, and a lone single ends where its slot does. */
static void argument_v9(tramp_model *model, tramp_passed *value)
{
    value = value->size > 16 ? tramp_indirect(model, value) : value;
    in_slots(model, value, model->owned_to - model->owned_from + (value->is_struct ? 0 : 8 - value->size));
    model->owned_to += 8 * tramp_units(value->size, 8);
}

static void result_v9(tramp_model *model, tramp_passed *value)
{
    if (value->size > 32)
        argument_v9(model, tramp_indirect(model, value));
    else if (value->is_struct)
        in_slots(model, value, 0);
    else
        scalar_result(model, value);
}

const tramp_convention tramp_sparc32_convention = {"sparc32", 4, 4, 68, result_v8, argument_v8};
const tramp_convention tramp_sparc64_convention = {"sparc64", 8, 8, 128, result_v9, argument_v9};
