/* Lays out a signature's types, and has the target's classifier place them. */
#include "emit/passing.h"

static const tramp_scalar pointers[] = {{.size = 4, .is_pointer = true}, {.size = 8, .is_pointer = true}};

static unsigned scalar_size(const tramp_target *target, tramp_type_kind kind)
{
    static const uint8_t sizes[TRAMP_TYPE_STRUCT] = {
        [TRAMP_TYPE_BOOL] = 1, [TRAMP_TYPE_I8] = 1,  [TRAMP_TYPE_U8] = 1,  [TRAMP_TYPE_I16] = 2,
        [TRAMP_TYPE_U16] = 2,  [TRAMP_TYPE_I32] = 4, [TRAMP_TYPE_U32] = 4, [TRAMP_TYPE_F32] = 4,
        [TRAMP_TYPE_I64] = 8,  [TRAMP_TYPE_U64] = 8, [TRAMP_TYPE_F64] = 8};
    return sizes[kind] ? sizes[kind] : target->word_size;
}

/* On every target a scalar is aligned to its size. */
static unsigned alignment_of(const tramp_target *target, const tramp_type *type)
{
    unsigned most = 1;
    for (const tramp_type *part = type; part < type + type->span; part++)
        if (part->kind != TRAMP_TYPE_STRUCT && scalar_size(target, part->kind) > most)
            most = scalar_size(target, part->kind);
    return most;
}

/* Adds the scalars of one element of `type`, at or after `offset`. Gives its end. */
static unsigned lay_out(tramp_call_plan *plan, const tramp_type *type, unsigned offset, bool in_array)
{
    unsigned alignment = alignment_of(plan->target, type);
    offset = tramp_aligned(offset, alignment);
    if (type->kind != TRAMP_TYPE_STRUCT) {
        bool is_float = type->kind == TRAMP_TYPE_F32 || type->kind == TRAMP_TYPE_F64;
        plan->scalars[plan->scalar_count++] =
            (tramp_scalar){(uint16_t)offset, (uint8_t)alignment, is_float, type->kind == TRAMP_TYPE_POINTER, in_array};
        return offset + alignment;
    }
    for (const tramp_type *field = type + 1; field < type + type->span; field += field->span)
        for (unsigned i = 0; i < field->count; i++)
            offset = lay_out(plan, field, offset, in_array || field->count > 1);
    return tramp_aligned(offset, alignment);
}

static tramp_value value_of(tramp_call_plan *plan, const tramp_type *type, unsigned entry)
{
    tramp_type_kind kind = type->kind;
    if (kind == TRAMP_TYPE_VOID)
        return (tramp_value){0};
    unsigned first = plan->scalar_count, size = lay_out(plan, type, 0, false);
    return (tramp_value){.size = size,
                         .alignment = alignment_of(plan->target, type),
                         .is_struct = kind == TRAMP_TYPE_STRUCT,
                         .is_float = kind == TRAMP_TYPE_F32 || kind == TRAMP_TYPE_F64,
                         .is_signed = kind == TRAMP_TYPE_I8 || kind == TRAMP_TYPE_I16 || kind == TRAMP_TYPE_I32,
                         .fields = plan->scalars + first,
                         .field_count = plan->scalar_count - first,
                         .entry = entry};
}

static tramp_value pointer_from(const tramp_call_plan *plan, tramp_origin origin)
{
    unsigned word = plan->target->word_size;
    return (tramp_value){
        .size = word, .alignment = word, .fields = &pointers[word == 8], .field_count = 1, .origin = origin};
}

void tramp_plan_call(tramp_call_plan *plan, const tramp_target *target, const tramp_signature *signature)
{
    plan->target = target;
    plan->result_in_memory = false;
    plan->argument_count = plan->copy_count = plan->scalar_count = plan->piece_count = 0;
    plan->integers = plan->floats = plan->stack = plan->outgoing = 0;

    const tramp_type *type = signature->types;
    plan->result = value_of(plan, type, 0);
    if (signature->has_this)
        plan->arguments[plan->argument_count++] = pointer_from(plan, TRAMP_FROM_THIS);
    for (unsigned i = 0; i < signature->parameter_count; i++) {
        type += type->span;
        plan->arguments[plan->argument_count++] = value_of(plan, type, i);
    }
    if (plan->result.size)
        target->passing->place_result(plan, &plan->result);
    for (unsigned i = 0; i < plan->argument_count; i++)
        target->passing->place_argument(plan, &plan->arguments[i]);
}

tramp_piece *tramp_pass_in(tramp_call_plan *plan, const tramp_value *value, unsigned offset, unsigned size,
                           tramp_reg reg)
{
    tramp_piece *piece = &plan->pieces[plan->piece_count++];
    *piece = (tramp_piece){.value = value,
                           .offset = offset,
                           .size = size < value->size - offset ? size : value->size - offset,
                           .reg = reg};
    return piece;
}

void tramp_pass_on_stack(tramp_call_plan *plan, const tramp_value *value, unsigned offset, unsigned size,
                         unsigned stack)
{
    tramp_pass_in(plan, value, offset, size, TRAMP_NO_REG)->stack = stack;
}

void tramp_pass_fields(tramp_call_plan *plan, const tramp_value *value, unsigned count, tramp_reg first)
{
    for (unsigned i = 0; i < count; i++)
        tramp_pass_in(plan, value, value->fields[i].offset, value->fields[i].size, first + i);
}

void tramp_pass_words(tramp_call_plan *plan, const tramp_value *value, tramp_reg first)
{
    unsigned word = plan->target->word_size;
    for (unsigned offset = 0; offset < value->size; offset += word)
        tramp_pass_in(plan, value, offset, word, first++);
}

const tramp_value *tramp_pass_by_copy(tramp_call_plan *plan, const tramp_value *value)
{
    tramp_value *address = &plan->copies[plan->copy_count++];
    *address = pointer_from(plan, TRAMP_FROM_COPY);
    address->original = value;
    return address;
}

const tramp_value *tramp_return_in_memory(tramp_call_plan *plan)
{
    plan->result_in_memory = true;
    plan->result_address = pointer_from(plan, TRAMP_FROM_RESULT_BUFFER);
    return &plan->result_address;
}

bool tramp_is_homogeneous(const tramp_value *value, unsigned most)
{
    for (unsigned i = 0; i < value->field_count; i++)
        if (!value->fields[i].is_float || value->fields[i].size != value->fields[0].size)
            return false;
    return value->field_count <= most;
}

unsigned tramp_right_justified(const tramp_call_plan *plan, const tramp_value *value)
{
    unsigned word = plan->target->word_size;
    return plan->target->big_endian && !tramp_is_integer(value) && value->size < word ? word - value->size : 0;
}
