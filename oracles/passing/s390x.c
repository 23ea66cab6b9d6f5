/* The s390x convention. */
#include "oracles/passing/model.h"

/* A single fills the top half of its register. */
static void in_float_register(tramp_model *model, tramp_passed *value, unsigned number)
{
    tramp_bytes_in(model, value, tramp_numbered(model, "f", number), 0, 8);
}

static void argument(tramp_model *model, tramp_passed *value)
{
    if (value->size != 1 && value->size != 2 && value->size != 4 && value->size != 8)
        value = tramp_indirect(model, value);
    bool is_float = tramp_uniform_floats(value) == 1;
    if (is_float ? model->floats == 4 : model->integers == 5)
        tramp_push(model, value);
    else if (is_float)
        in_float_register(model, value, 2 * model->floats++);
    else
        tramp_bytes_in(model, value, tramp_numbered(model, "r", 2 + model->integers++), 0, value->size);
}

static void result(tramp_model *model, tramp_passed *value)
{
    if (value->is_struct)
        argument(model, tramp_indirect(model, value));
    else if (value->leaves->is_float)
        in_float_register(model, value, 0);
    else
        tramp_alone_in(model, value, 0, tramp_numbered(model, "r", 2));
}

const tramp_convention tramp_s390x_convention = {"s390x", 8, 8, 160, result, argument};
