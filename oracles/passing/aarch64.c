/* The AArch64 convention. The bits above a narrow integer mean nothing. */
#include "oracles/passing/model.h"

static unsigned hfa_members(const tramp_passed *value)
{
    size_t count = tramp_uniform_floats(value);
    return count <= 4 ? (unsigned)count : 0;
}

static bool is_indirect(const tramp_passed *value)
{
    return !hfa_members(value) && value->size > 16;
}

static void in_registers(tramp_model *model, tramp_passed *value, unsigned first)
{
    unsigned members = hfa_members(value);
    for (unsigned i = 0; i < members; i++)
        tramp_alone_in(model, value, i, tramp_numbered(model, "d", first + i));
    for (unsigned i = 0; !members && 8 * i < value->size; i++)
        tramp_bytes_in(model, value, tramp_numbered(model, "x", first + i), 8 * i, 8);
}

static void argument(tramp_model *model, tramp_passed *value)
{
    value = is_indirect(value) ? tramp_indirect(model, value) : value;
    unsigned members = hfa_members(value), needed = members ? members : tramp_units(value->size, 8);
    unsigned *next = members ? &model->floats : &model->integers;
    if (*next + needed <= 8) {
        in_registers(model, value, *next);
        *next += needed;
    } else {
        *next = 8;
        tramp_push(model, value);
    }
}

static void result(tramp_model *model, tramp_passed *value)
{
    if (is_indirect(value))
        in_registers(model, tramp_indirect(model, value), 8);
    else
        in_registers(model, value, 0);
}

const tramp_convention tramp_aarch64_convention = {.target = "aarch64", .result = result, .argument = argument};
