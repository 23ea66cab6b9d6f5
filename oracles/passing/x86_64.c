/* The x86-64 convention. Compilers extend a narrow argument to 32 bits, and clang's callees rely on that. */
#include "oracles/passing/model.h"

/* Bit n is set if the nth eightbyte has the class INTEGER. */
static unsigned integer_classes(const tramp_passed *value)
{
    unsigned classes = 0;
    for (size_t i = 0; i < value->leaf_count; i++)
        classes |= (unsigned)!value->leaves[i].is_float << value->leaves[i].offset / 8;
    return classes;
}

enum { INTEGER_REGISTERS = 6 };

static bool try_registers(tramp_model *model, tramp_passed *value, const char *const *names, unsigned *integers,
                          unsigned *floats)
{
    if (value->size > 16)
        return false;
    unsigned classes = integer_classes(value), count = tramp_units(value->size, 8);
    unsigned general = (unsigned)__builtin_popcount(classes);
    if (*integers + general > INTEGER_REGISTERS || *floats + count - general > 8)
        return false;
    for (unsigned i = 0; i < count; i++)
        tramp_bytes_in(model, value,
                       classes >> i & 1 ? tramp_isa_register(model->isa, names[(*integers)++])
                                        : tramp_numbered(model, "xmm", (*floats)++),
                       8 * i, 8);
    return true;
}

static void argument(tramp_model *model, tramp_passed *value)
{
    static const char *const names[INTEGER_REGISTERS] = {"rdi", "rsi", "rdx", "rcx", "r8", "r9"};
    if (!try_registers(model, value, names, &model->integers, &model->floats))
        tramp_push(model, value);
}

static void result(tramp_model *model, tramp_passed *value)
{
    static const char *const names[INTEGER_REGISTERS] = {"rax", "rdx"};
    if (try_registers(model, value, names, &(unsigned){0}, &(unsigned){0}))
        return;
    argument(model, tramp_indirect(model, value));
    model->returns_address_in = "rax";
}

const tramp_convention tramp_x86_64_convention = {
    .target = "x86_64", .argument_width = 4, .stack_start = 8, .result = result, .argument = argument};
