/* The one way in which every shape is recognised and changed. */
#include "emit/patch/edit.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

static uint64_t number_in(const tramp_target *target, const uint8_t *bytes, unsigned size)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value = value << 8 | bytes[target->big_endian ? i : size - 1 - i];
    return value;
}

uint64_t tramp_instance_bits(const tramp_instance *it, unsigned offset, unsigned size)
{
    return number_in(it->target, it->bytes + offset, size);
}

void tramp_read_field(tramp_instance *it)
{
    it->value = tramp_instance_bits(it, it->shape->field.offset, it->shape->field.size);
}

bool tramp_patcher_refuse(tramp_patcher *patcher, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(patcher->error, sizeof patcher->error, format, arguments);
    va_end(arguments);
    return false;
}

const tramp_shapes *tramp_patcher_begin(tramp_patcher *patcher)
{
    patcher->error[0] = 0;
    if (!patcher->target || !patcher->memory.read)
        tramp_patcher_refuse(patcher, "the patcher has no target, or no way to read memory");
    else if (!patcher->target->shapes)
        tramp_patcher_refuse(patcher, "%s has no patchable code", patcher->target->name);
    return patcher->error[0] ? NULL : patcher->target->shapes;
}

bool tramp_patcher_load(tramp_patcher *patcher, tramp_addr address, unsigned size, uint64_t *value)
{
    uint8_t bytes[sizeof *value];
    if (!patcher->memory.read(patcher->memory.context, address, bytes, size))
        return tramp_patcher_refuse(patcher, "there is no memory at 0x%" PRIx64, address);
    *value = number_in(patcher->target, bytes, size);
    return true;
}

bool tramp_instance_encode(tramp_instance *it)
{
    if (!it->shape->size || it->value != tramp_as_word(it->target, it->value))
        return false;
    tramp_buffer code;
    tramp_buffer_open(&code, it->bytes, it->shape->size, it->address, it->target->big_endian);
    it->shape->write(&code, it);
    return !tramp_buffer_failed(&code) && tramp_offset(&code) == it->shape->size;
}

bool tramp_instance_fetch(const tramp_patcher *patcher, const tramp_shape *shape, tramp_addr address,
                          tramp_instance *it)
{
    *it = (tramp_instance){patcher->target, shape, address, .reg = patcher->target->scratch[0]};
    return shape->size && address % patcher->target->code_alignment == 0 &&
           patcher->memory.read(patcher->memory.context, address, it->bytes, shape->size);
}

bool tramp_instance_decode(tramp_instance *it)
{
    it->shape->read(it);
    it->value = tramp_as_word(it->target, it->value);
    tramp_instance again = *it;
    return tramp_instance_encode(&again) && memcmp(again.bytes, it->bytes, it->shape->size) == 0;
}

bool tramp_instance_find(const tramp_patcher *patcher, const tramp_shape *shape, tramp_addr address, tramp_instance *it)
{
    return tramp_instance_fetch(patcher, shape, address, it) && tramp_instance_decode(it);
}

bool tramp_instance_operand(tramp_patcher *patcher, const tramp_instance *it, uint64_t *operand)
{
    *operand = it->value;
    return !it->shape->slot || tramp_patcher_load(patcher, it->value, it->target->word_size, operand);
}

const char *tramp_shape_operand(const tramp_target *target, const tramp_shape *shape, tramp_function callee,
                                uint64_t *operand)
{
    *operand = shape->described ? callee.pointer : callee.entry;
    if (callee.entry % target->code_alignment || *operand != tramp_as_word(target, *operand))
        return "no code can be at the callee's address";
    if (shape->described && callee.pointer == callee.entry)
        return "this code goes through a descriptor, and the callee has none";
    return callee.toc && !shape->links ? "this code cannot set up the callee's TOC" : NULL;
}

static bool require_atomic(tramp_patcher *patcher, const tramp_edit *edit)
{
    return patcher->stopped || edit->address % edit->size == 0 ||
           tramp_patcher_refuse(patcher,
                                "the %u bytes at 0x%" PRIx64 " are not aligned, so they cannot be patched live",
                                edit->size, edit->address);
}

bool tramp_plan_number(tramp_patcher *patcher, tramp_addr address, unsigned size, uint64_t value, tramp_edit *edit)
{
    *edit = (tramp_edit){.address = address, .size = size};
    tramp_buffer code;
    tramp_buffer_open(&code, edit->bytes, sizeof edit->bytes, address, patcher->target->big_endian);
    tramp_put_data(&code, value, size);
    return require_atomic(patcher, edit);
}

bool tramp_plan_rewrite(tramp_patcher *patcher, const tramp_instance *old, const tramp_instance *new, tramp_edit *edit)
{
    const tramp_shape *shape = new->shape;
    *edit = (tramp_edit){0};
    if (!shape->field.size && !patcher->stopped)
        return tramp_patcher_refuse(patcher, "the code at 0x%" PRIx64 " cannot be patched live, in one aligned store",
                                    old->address);
    if (memcmp(old->bytes, new->bytes, shape->size) == 0)
        return true;
    tramp_span span = shape->field.size ? shape->field : (tramp_span){0, shape->size};
    *edit = (tramp_edit){new->address + span.offset, span.size, .code = !shape->literal};
    memcpy(edit->bytes, new->bytes + span.offset, span.size);
    return require_atomic(patcher, edit);
}

bool tramp_plan_operand(tramp_patcher *patcher, const tramp_instance *old, uint64_t operand, tramp_edit *edit)
{
    tramp_instance new = *old;
    new.value = operand;
    if (old->shape->slot ? operand != tramp_as_word(old->target, operand) : !tramp_instance_encode(&new))
        return tramp_patcher_refuse(patcher, "the code at 0x%" PRIx64 " cannot hold 0x%" PRIx64, old->address, operand);
    return old->shape->slot ? tramp_plan_number(patcher, old->value, old->target->word_size, operand, edit)
                            : tramp_plan_rewrite(patcher, old, &new, edit);
}

bool tramp_commit(tramp_patcher *patcher, const tramp_edit *edit)
{
    const tramp_memory *memory = &patcher->memory;
    if (!edit->size)
        return true;
    if (edit->code && !memory->flush && !patcher->target->shapes->coherent)
        return tramp_patcher_refuse(patcher, "code on %s must be flushed, and the patcher has no way to do that",
                                    patcher->target->name);
    if (!memory->store || !memory->store(memory->context, edit->address, edit->bytes, edit->size))
        return tramp_patcher_refuse(patcher, "nothing can be stored at 0x%" PRIx64, edit->address);
    if (edit->code && memory->flush)
        memory->flush(memory->context, edit->address, edit->size);
    return true;
}

bool tramp_patch_callee(tramp_patcher *patcher, const tramp_instance *old, tramp_function callee)
{
    uint64_t operand = 0;
    const char *problem = tramp_shape_operand(old->target, old->shape, callee, &operand);
    if (problem)
        return tramp_patcher_refuse(patcher, "%s", problem);
    tramp_edit edit = {0};
    return tramp_plan_operand(patcher, old, operand, &edit) && tramp_commit(patcher, &edit);
}
