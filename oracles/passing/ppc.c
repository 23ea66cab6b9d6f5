/* The PowerPC conventions. An FP register holds a single in the format of a double. */
#include "oracles/passing/model.h"

static void in_float_register(tramp_model *model, tramp_passed *value, size_t leaf, unsigned number)
{
    tramp_spot *spot = tramp_alone_in(model, value, leaf, tramp_numbered(model, "f", number));
    spot->form = spot->bits == 32 ? TRAMP_AS_DOUBLE : TRAMP_AS_IS;
    spot->bits = 64;
}

static void in_words(tramp_model *model, tramp_passed *value, unsigned first)
{
    unsigned word = model->isa->word_size;
    for (unsigned i = 0; word * i < value->size; i++)
        tramp_bytes_in(model, value, tramp_numbered(model, "r", first + i), word * i, word);
}

static void scalar_result(tramp_model *model, tramp_passed *value)
{
    if (value->leaves->is_float)
        in_float_register(model, value, 0, 1);
    else
        in_words(model, value, 3);
}

static void argument_32(tramp_model *model, tramp_passed *value)
{
    value = value->is_struct ? tramp_indirect(model, value) : value;
    bool is_float = value->leaves->is_float, is_long = value->size == 8;
    model->integers += !is_float && is_long && model->integers % 2;
    if (is_float ? model->floats == 8 : model->integers == 8) {
        model->owned_to += is_long ? model->owned_to % 8 : 0;
        tramp_push(model, value);
    } else if (is_float) {
        in_float_register(model, value, 0, ++model->floats);
    } else {
        in_words(model, value, 3 + model->integers);
        model->integers += value->size / 4;
    }
}

static void result_32(tramp_model *model, tramp_passed *value)
{
    if (value->is_struct)
        argument_32(model, tramp_indirect(model, value));
    else
        scalar_result(model, value);
}

/*
 * The arguments form one image, whose first 64 bytes are in r3 to r10. The first `floats` leaves go in FP registers
 * instead, while those last; but a general register that holds one leaf of a doubleword holds them all.
 */
static void in_image(tramp_model *model, tramp_passed *value, size_t floats)
{
    unsigned first = model->integers, span = model->isa->big_endian && value->size < 8 ? value->size : 8;
    model->integers += tramp_units(value->size, 8);
    size_t done = 0;
    for (; done < floats && model->floats < 13; done++)
        in_float_register(model, value, done, ++model->floats);
    for (size_t i = 0; done < value->leaf_count && i < value->leaf_count; i++) {
        unsigned doubleword = value->leaves[i].offset / 8;
        if (first + doubleword < 8 && doubleword >= value->leaves[done].offset / 8) {
            tramp_leaf_in(model, value, i, tramp_numbered(model, "r", 3 + first + doubleword), 8 * doubleword, span);
        } else if (i >= done) {
            tramp_leaf_at(model, value, i, model->owned_from + 8 * first + 8 - span);
            model->on_stack++;
        }
    }
}

static void argument_v1(tramp_model *model, tramp_passed *value)
{
    in_image(model, value, tramp_uniform_floats(value) == 1);
    model->owned_to = model->owned_from + 8 * model->integers;
}

static void result_v1(tramp_model *model, tramp_passed *value)
{
    if (value->is_struct)
        argument_v1(model, tramp_indirect(model, value));
    else
        scalar_result(model, value);
}

static size_t hfa_members(const tramp_passed *value)
{
    return value->leaf_count <= 8 ? tramp_uniform_floats(value) : 0;
}

/* The callee has the whole parameter area if anything at all is in memory, and otherwise none of it. */
static void argument_v2(tramp_model *model, tramp_passed *value)
{
    in_image(model, value, hfa_members(value));
    if (model->on_stack)
        model->owned_to = model->owned_from + 8 * model->integers;
}

static void result_v2(tramp_model *model, tramp_passed *value)
{
    size_t members = hfa_members(value);
    for (unsigned i = 0; i < members; i++)
        in_float_register(model, value, i, 1 + i);
    if (!members && value->size > 16)
        argument_v2(model, tramp_indirect(model, value));
    else if (!members)
        in_words(model, value, 3);
}

const tramp_convention tramp_ppc32_convention = {"ppc32", 4, 4, 8, result_32, argument_32};
const tramp_convention tramp_ppc64_convention = {"ppc64", 8, 8, 48, result_v1, argument_v1};
const tramp_convention tramp_ppc64le_convention = {"ppc64le", 8, 8, 32, result_v2, argument_v2};
