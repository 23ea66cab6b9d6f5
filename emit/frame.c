/* Frames and saved registers, for every target. */
#include "emit/frame.h"

enum { LARGEST_FRAME = 1 << 20 };

static int64_t round_up(int64_t value, unsigned alignment)
{
    return (value + alignment - 1) & -(int64_t)alignment;
}

int32_t tramp_frame_slot(tramp_emitter *e, int64_t size, unsigned alignment)
{
    int64_t used = e->frame.size ? e->frame.size : e->target->minimal_frame;
    int64_t offset = round_up(used, alignment);
    if (size < 0 || offset + size > LARGEST_FRAME)
        tramp_buffer_fail(&e->code, "a frame cannot hold a structure of %lld bytes", (long long)size);
    else
        e->frame.size = offset + size;
    return (int32_t)(offset + e->target->stack_bias);
}

int32_t tramp_frame_word(tramp_emitter *e)
{
    return tramp_frame_slot(e, e->target->word_size, e->target->word_size);
}

int32_t tramp_frame_seal(tramp_emitter *e, int32_t pinned)
{
    const tramp_target *target = e->target;
    require_that(&e->code, !pinned || !target->pushed, "the return address lies where the frame should end");
    tramp_frame_slot(e, pinned + e->frame.handed, 1);
    e->frame.size = round_up(e->frame.size + target->pushed, target->stack_alignment) - target->pushed;
    return (int32_t)(target->stack_bias + e->frame.size - pinned);
}

tramp_reg tramp_framed(const tramp_emitter *e, tramp_reg reg)
{
    return e->target->framed ? e->target->framed(reg) : reg;
}

tramp_reg tramp_caller_sp(tramp_emitter *e, tramp_reg spare)
{
    const tramp_target *target = e->target;
    if (target->framed)
        return target->framed(target->sp);
    target->add(e, spare, target->sp, e->frame.size + target->pushed);
    return spare;
}

tramp_reg tramp_return_address(tramp_emitter *e, tramp_reg spare)
{
    const tramp_target *target = e->target;
    if (target->framed)
        return target->framed(target->link);
    target->load(e, spare, target->sp, e->frame.return_address);
    return spare;
}

unsigned tramp_register_size(const tramp_target *target, tramp_reg reg)
{
    unsigned bank = tramp_bank_of(reg);
    if (bank == TRAMP_SPECIAL && target->special_size)
        return target->special_size;
    return bank == TRAMP_VECTOR ? 16 : bank == TRAMP_FLOAT ? 8 : target->word_size;
}

void tramp_saved_add(tramp_emitter *e, tramp_saved *saved, tramp_reg reg, int32_t offset)
{
    if (saved->count == TRAMP_MOST_SAVED)
        tramp_buffer_fail(&e->code, "a frame cannot hold more than %d registers", TRAMP_MOST_SAVED);
    else
        saved->fields[saved->count++] = (tramp_register_field){reg, offset};
}

void tramp_saved_keep(tramp_emitter *e, tramp_saved *saved, tramp_reg reg)
{
    if (tramp_bank_of(reg) == TRAMP_INTEGER && e->target->kept >> reg & 1)
        return;
    for (size_t i = 0; i < saved->count; i++)
        if (saved->fields[i].reg == reg)
            return;
    tramp_saved_add(e, saved, reg, TRAMP_ABSENT);
}

void tramp_saved_keep_all(tramp_emitter *e, tramp_saved *saved, const tramp_reg *registers)
{
    for (; registers && *registers != TRAMP_NO_REG; registers++)
        tramp_saved_keep(e, saved, *registers);
}

void tramp_saved_keep_arguments(tramp_emitter *e, tramp_saved *saved, bool vectors)
{
    tramp_saved_keep_all(e, saved, vectors ? e->target->vector_arguments : e->target->scalar_arguments);
}

void tramp_saved_place(tramp_emitter *e, tramp_saved *saved)
{
    for (tramp_register_field *field = saved->fields; field < saved->fields + saved->count; field++) {
        unsigned size = tramp_register_size(e->target, field->reg);
        if (field->offset == TRAMP_ABSENT)
            field->offset = tramp_frame_slot(e, size, size);
    }
}

void tramp_access(tramp_emitter *e, bool load, tramp_reg base, const tramp_saved *saved)
{
    const tramp_target *target = e->target;
    for (size_t i = 0; i < saved->count;) {
        const tramp_register_field *field = &saved->fields[i];
        size_t done = target->access_several ? target->access_several(e, load, base, field, saved->count - i) : 0;
        if (!done)
            (load ? target->load : target->store)(e, field->reg, base, field->offset);
        i += done ? done : 1;
    }
}

void tramp_save(tramp_emitter *e, const tramp_saved *saved)
{
    tramp_access(e, false, e->target->sp, saved);
}

void tramp_describe_saved(tramp_emitter *e, tramp_register_field field)
{
    const tramp_target *target = e->target;
    unsigned usual = tramp_bank_of(field.reg) == TRAMP_INTEGER ? field.reg : 32 + tramp_number_of(field.reg);
    tramp_unwind_saved(&e->unwind, target->column ? target->column(field.reg) : usual,
                       field.offset - e->frame.size - target->unwind.cfa_offset);
}

void tramp_restore(tramp_emitter *e, const tramp_saved *saved)
{
    tramp_access(e, true, e->target->sp, saved);
}
