/* The LP64D convention of RISC-V and LoongArch, which pass a small struct with a float in it member by member. */
#include "oracles/passing/model.h"

enum { REGISTERS = 8 };

/* How many FP registers it takes if it travels member by member, or else zero. */
static unsigned float_members(const tramp_passed *value)
{
    if (value->leaf_count > 2)
        return 0;
    const tramp_leaf *first = value->leaves, *last = first + value->leaf_count - 1;
    if (first->is_float && last->is_float)
        return (unsigned)value->leaf_count;
    return first->is_float != last->is_float && (first->is_float ? last : first)->kind != TRAMP_TYPE_POINTER;
}

static void by_members(tramp_model *model, tramp_passed *value, tramp_form single)
{
    for (size_t i = 0; i < value->leaf_count; i++) {
        const tramp_register *reg = value->leaves[i].is_float ? tramp_numbered(model, "fa", model->floats++)
                                                              : tramp_numbered(model, "a", model->integers++);
        tramp_spot *spot = tramp_alone_in(model, value, i, reg);
        if (value->leaves[i].kind == TRAMP_TYPE_F32 && single != TRAMP_AS_IS) {
            spot->form = single;
            spot->bits = 64;
        }
    }
}

/* Two words may be split between the last register and the stack. */
static void by_words(tramp_model *model, tramp_passed *value)
{
    unsigned from = 0;
    for (; from < value->size && model->integers < REGISTERS; from += 8)
        tramp_bytes_in(model, value, tramp_numbered(model, "a", model->integers++), from, 8);
    for (size_t i = 0; i < value->leaf_count; i++)
        if (value->leaves[i].offset >= from)
            tramp_leaf_at(model, value, i, model->owned_to - from);
    model->owned_to += 8 * tramp_units(value->size, 8) - from;
    if (!value->is_struct && value->leaves->kind == TRAMP_TYPE_U32)
        value->spots->form = TRAMP_AS_SIGNED;
}

static void place(tramp_model *model, tramp_passed *value, tramp_form single)
{
    unsigned floats = float_members(value);
    if (floats && model->floats + floats <= REGISTERS && model->integers + value->leaf_count - floats <= REGISTERS)
        by_members(model, value, single);
    else
        by_words(model, value->size > 16 ? tramp_indirect(model, value) : value);
}

/* Only the address of a result in memory takes a register from the arguments. */
static void place_result(tramp_model *model, tramp_passed *value, tramp_form single)
{
    place(model, value, single);
    model->floats = 0;
    model->integers = value->address != NULL;
}

static void boxing_argument(tramp_model *model, tramp_passed *value)
{
    place(model, value, TRAMP_AS_BOXED);
}

static void boxing_result(tramp_model *model, tramp_passed *value)
{
    place_result(model, value, TRAMP_AS_BOXED);
}

const tramp_convention tramp_riscv64_convention = {
    .target = "riscv64", .argument_width = 8, .result_width = 8, .result = boxing_result, .argument = boxing_argument};

/* LoongArch leaves the upper half of an f32's register undefined. */
static void plain_argument(tramp_model *model, tramp_passed *value)
{
    place(model, value, TRAMP_AS_IS);
}

static void plain_result(tramp_model *model, tramp_passed *value)
{
    place_result(model, value, TRAMP_AS_IS);
}

const tramp_convention tramp_loongarch64_convention = {.target = "loongarch64",
                                                       .argument_width = 8,
                                                       .result_width = 8,
                                                       .result = plain_result,
                                                       .argument = plain_argument};
