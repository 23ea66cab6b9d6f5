/* Flattens a signature's types to leaves, and has the target's convention place them. */
#include "oracles/passing/model.h"

#include <string.h>

#define CONVENTION(name) extern const tramp_convention tramp_##name##_convention;
#include "oracles/passing/conventions.def"
#undef CONVENTION

static const tramp_convention *const conventions[] = {
#define CONVENTION(name) &tramp_##name##_convention,
#include "oracles/passing/conventions.def"
#undef CONVENTION
};

static tramp_leaf leaf_of(const tramp_isa *isa, tramp_type_kind kind)
{
    tramp_leaf leaf = {.path = "", .kind = kind, .size = isa->word_size};
    if (kind >= TRAMP_TYPE_I8 && kind <= TRAMP_TYPE_U64) {
        leaf.size = 1U << (kind - TRAMP_TYPE_I8) / 2;
        leaf.is_signed = (kind - TRAMP_TYPE_I8) % 2 == 0;
    } else if (kind == TRAMP_TYPE_F32 || kind == TRAMP_TYPE_F64) {
        leaf.size = kind == TRAMP_TYPE_F32 ? 4 : 8;
        leaf.is_float = true;
    } else if (kind == TRAMP_TYPE_BOOL) {
        leaf.size = 1;
    }
    leaf.width = leaf.size;
    return leaf;
}

static void embed(tramp_arena *arena, tramp_passed *outer, const tramp_passed *field, const char *path, bool in_array)
{
    unsigned start = tramp_units(outer->size, field->alignment) * field->alignment;
    for (size_t i = 0; i < field->leaf_count; i++) {
        tramp_leaf *leaf = TRAMP_APPEND(arena, outer->leaves, outer->leaf_count);
        *leaf = field->leaves[i];
        leaf->path = tramp_format(arena, "%s%s", path, leaf->path);
        leaf->offset += start;
        leaf->in_array |= in_array;
    }
    outer->size = start + field->size;
    outer->alignment = field->alignment > outer->alignment ? field->alignment : outer->alignment;
}

static tramp_passed flatten(const tramp_model *model, const tramp_type *type)
{
    tramp_arena *arena = model->arena;
    tramp_passed value = {.is_struct = type->kind == TRAMP_TYPE_STRUCT, .alignment = 1};
    if (!value.is_struct && type->kind != TRAMP_TYPE_VOID) {
        *TRAMP_APPEND(arena, value.leaves, value.leaf_count) = leaf_of(model->isa, type->kind);
        value.size = value.alignment = value.leaves->size;
    }
    for (unsigned at = 1, number = 0; at < type->span; at += type[at].span, number++) {
        tramp_passed field = flatten(model, &type[at]);
        bool array = type[at].count > 1;
        for (unsigned i = 0; i < type[at].count; i++)
            embed(arena, &value, &field,
                  array ? tramp_format(arena, ".%u[%u]", number, i) : tramp_format(arena, ".%u", number), array);
    }
    value.size = tramp_units(value.size, value.alignment) * value.alignment;
    return value;
}

static tramp_passed named(const tramp_model *model, const tramp_type *type, const char *name, unsigned width)
{
    tramp_passed value = flatten(model, type);
    value.name = name;
    if (value.leaves && !value.is_struct && !value.leaves->is_float && value.size < width)
        value.size = value.leaves->width = width;
    return value;
}

static const tramp_type pointer = {TRAMP_TYPE_POINTER, 1, 1};

static const tramp_model *build(tramp_model *model, const tramp_convention *convention,
                                const tramp_signature *signature)
{
    tramp_arena *arena = model->arena;
    const tramp_type *type = signature->types;
    model->has_this = signature->has_this;
    model->owned_from = model->owned_to = convention->stack_start;
    model->result = named(model, type, "the result", convention->result_width);
    if (signature->has_this)
        *TRAMP_APPEND(arena, model->arguments, model->argument_count) = named(model, &pointer, "this", 0);
    for (unsigned i = 1; i <= signature->parameter_count; i++)
        *TRAMP_APPEND(arena, model->arguments, model->argument_count) =
            named(model, type += type->span, tramp_format(arena, "parameter %u", i), convention->argument_width);
    if (model->result.leaf_count)
        convention->result(model, &model->result);
    for (size_t i = 0; i < model->argument_count; i++)
        convention->argument(model, &model->arguments[i]);
    return model;
}

const tramp_model *tramp_model_of(tramp_arena *arena, const tramp_isa *isa, const tramp_signature *signature)
{
    tramp_model *model = TRAMP_NEW(arena, tramp_model, 1);
    *model = (tramp_model){.arena = arena, .isa = isa};
    for (size_t i = 0; i < TRAMP_COUNT(conventions); i++)
        if (strcmp(conventions[i]->target, isa->name) == 0)
            return build(model, conventions[i], signature);
    return NULL;
}

const tramp_register *tramp_numbered(const tramp_model *model, const char *prefix, unsigned number)
{
    return tramp_isa_register(model->isa, tramp_format(model->arena, "%s%u", prefix, number));
}

void tramp_leaf_in(tramp_model *model, tramp_passed *value, size_t leaf, const tramp_register *reg, unsigned from,
                   unsigned span)
{
    unsigned start = value->leaves[leaf].offset, end = start + value->leaves[leaf].width;
    unsigned first = start > from ? start : from, last = end < from + span ? end : from + span;
    bool big = model->isa->big_endian;
    if (first < last)
        *TRAMP_APPEND(model->arena, value->spots, value->spot_count) =
            (tramp_spot){.leaf = leaf,
                         .dropped = 8 * (big ? end - last : first - start),
                         .bits = 8 * (last - first),
                         .reg = reg,
                         .shift = 8 * (big ? from + span - last : first - from)};
}

void tramp_bytes_in(tramp_model *model, tramp_passed *value, const tramp_register *reg, unsigned from, unsigned span)
{
    for (size_t i = 0; i < value->leaf_count; i++)
        tramp_leaf_in(model, value, i, reg, from, span);
}

tramp_spot *tramp_alone_in(tramp_model *model, tramp_passed *value, size_t leaf, const tramp_register *reg)
{
    tramp_leaf_in(model, value, leaf, reg, value->leaves[leaf].offset, value->leaves[leaf].width);
    return &value->spots[value->spot_count - 1];
}

void tramp_leaf_at(tramp_model *model, tramp_passed *value, size_t leaf, unsigned start)
{
    *TRAMP_APPEND(model->arena, value->spots, value->spot_count) =
        (tramp_spot){.leaf = leaf, .bits = 8 * value->leaves[leaf].width, .stack = start + value->leaves[leaf].offset};
}

void tramp_value_at(tramp_model *model, tramp_passed *value, unsigned start)
{
    for (size_t i = 0; i < value->leaf_count; i++)
        tramp_leaf_at(model, value, i, start);
}

void tramp_push(tramp_model *model, tramp_passed *value)
{
    unsigned word = model->isa->word_size, start = model->owned_to;
    model->owned_to += tramp_units(value->size, word) * word;
    tramp_value_at(model, value, model->isa->big_endian ? model->owned_to - value->size : start);
}

tramp_passed *tramp_indirect(tramp_model *model, tramp_passed *value)
{
    value->address = TRAMP_NEW(model->arena, tramp_passed, 1);
    *value->address = named(model, &pointer, tramp_format(model->arena, "the address of %s", value->name), 0);
    return value->address;
}

size_t tramp_uniform_floats(const tramp_passed *value)
{
    size_t count = 0;
    while (count < value->leaf_count && value->leaves[count].kind == value->leaves->kind)
        count++;
    return count == value->leaf_count && value->leaves->is_float ? count : 0;
}
