/* Checks the layouts that a runtime gives. */
#include "emit/structure.h"

void tramp_check_field(tramp_emitter *e, tramp_structure *structure, const char *name, int64_t offset, int64_t size)
{
    if (offset == TRAMP_ABSENT)
        return;
    if (offset < 0 || offset + size > structure->size)
        tramp_buffer_fail(&e->code, "%s.%s at offset %d lies outside the structure's %d bytes", structure->name, name,
                          (int)offset, structure->size);
    for (const struct tramp_checked_field *other = structure->fields; other < structure->fields + structure->count;
         other++)
        if (offset < other->end && other->start < offset + size)
            tramp_buffer_fail(&e->code, "%s.%s overlaps %s.%s", structure->name, name, structure->name, other->name);
    if (structure->count < TRAMP_LENGTH(structure->fields))
        structure->fields[structure->count++] = (struct tramp_checked_field){name, offset, offset + size};
}

void tramp_check_state(tramp_emitter *e, tramp_structure *structure, const char *name, const tramp_state_layout *state)
{
    const tramp_target *target = e->target;
    structure->name = name;
    structure->size = state->size;
    structure->count = 0;
    tramp_check_field(e, structure, "sp", state->sp, target->word_size);
    tramp_check_field(e, structure, "pc", state->pc, target->word_size);
    for (size_t i = 0; i < state->register_count; i++) {
        tramp_register_field field = state->registers[i];
        const char *reg = tramp_register_name(target, field.reg);
        bool named_twice = (field.reg == target->sp && field.offset == state->sp) ||
                           (field.reg == target->link && field.offset == state->pc);
        if (!reg || field.offset == TRAMP_ABSENT)
            tramp_buffer_fail(&e->code, "field %zu of %s lacks a register of %s or an offset", i, name, target->name);
        else if (!named_twice)
            tramp_check_field(e, structure, reg, field.offset, tramp_register_size(target, field.reg));
    }
}
