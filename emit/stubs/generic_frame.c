/* Checks a runtime's layout and turns it into the generic trampoline's frame. */
#include "emit/stubs/generic_frame.h"

#include "emit/structure.h"

enum { STRUCTURE_ALIGNMENT = 16 };

static void check_structures(tramp_emitter *e, const tramp_layout *layout)
{
    const tramp_lmf_layout *lmf = &layout->lmf;
    unsigned word = e->target->word_size;
    tramp_structure structure;
    tramp_check_state(e, &structure, "regs", &layout->regs);
    tramp_check_state(e, &structure, "lmf", &lmf->state);
    require_that(&e->code, lmf->previous != TRAMP_ABSENT, "the LMF has no field `previous`");
    tramp_check_field(e, &structure, "previous", lmf->previous, word);
    tramp_check_field(e, &structure, "head", lmf->head, word);
    tramp_check_field(e, &structure, "method", lmf->method, word);
    if (layout->regs_place == TRAMP_REGS_IN_LMF)
        require_that(&e->code, lmf->regs >= 0 && (int64_t)lmf->regs + layout->regs.size <= lmf->state.size,
                     "the saved registers lie outside the LMF");
    else
        tramp_check_field(e, &structure, "regs", lmf->regs, word);
}

static bool check_layout(tramp_emitter *e, const tramp_layout *layout, const tramp_generic *type)
{
    check_structures(e, layout);
    require_that(&e->code,
                 layout->regs_place != TRAMP_REGS_AT_CALLER_SP || layout->regs.size <= (int)e->target->minimal_frame,
                 "the saved registers do not fit the part of the caller's frame that a callee owns");
    require_that(&e->code, !layout->passes_trampoline || e->target->load_trampoline,
                 "on this target the generic trampoline cannot tell which specific one it came from");
    if (layout->rgctx_register != TRAMP_NO_REG)
        tramp_require_role(e, layout->rgctx_register, "rgctx");
    if (type->argument != TRAMP_NO_REG)
        tramp_require_role(e, type->argument, "argument");
    return !tramp_buffer_failed(&e->code);
}

/* The offset of `reg` in the structure. */
static int32_t field_of(const tramp_state_layout *state, tramp_reg reg)
{
    for (size_t i = 0; i < state->register_count; i++)
        if (state->registers[i].reg == reg)
            return state->registers[i].offset;
    return TRAMP_ABSENT;
}

static bool is_recorded(const tramp_layout *layout, tramp_reg reg)
{
    return field_of(&layout->regs, reg) != TRAMP_ABSENT || field_of(&layout->lmf.state, reg) != TRAMP_ABSENT;
}

static int32_t recorded_at(const tramp_layout *layout, const tramp_generic_frame *frame, tramp_reg reg)
{
    int32_t offset = field_of(&layout->regs, reg);
    return offset != TRAMP_ABSENT ? frame->regs + offset : frame->lmf + field_of(&layout->lmf.state, reg);
}

static void add_place(tramp_emitter *e, tramp_places *places, int32_t structure, int32_t field)
{
    if (field == TRAMP_ABSENT)
        return;
    for (size_t i = 0; i < places->count; i++)
        if (places->offsets[i] == structure + field)
            return;
    if (places->count == TRAMP_LENGTH(places->offsets))
        tramp_buffer_fail(&e->code, "the layout lists a register several times");
    else
        places->offsets[places->count++] = structure + field;
}

static bool holds(const tramp_saved *saved, tramp_reg reg, int32_t offset)
{
    for (size_t i = 0; i < saved->count; i++)
        if (saved->fields[i].offset == offset && saved->fields[i].reg == reg)
            return true;
    return false;
}

/* `regs` may lie inside the LMF, and then the two name the same words. */
static void record_state(tramp_emitter *e, const tramp_generic *type, const tramp_state_layout *state, int32_t at,
                         tramp_generic_frame *frame)
{
    add_place(e, &frame->caller_sp, at, state->sp);
    add_place(e, type->has_caller ? &frame->return_address : &frame->zero, at, state->pc);
    for (size_t i = 0; i < state->register_count; i++) {
        tramp_register_field field = state->registers[i];
        if (field.reg == e->target->sp)
            add_place(e, &frame->caller_sp, at, field.offset);
        else if (field.reg == e->target->link)
            add_place(e, &frame->return_address, at, field.offset);
        else if (!holds(&frame->recorded, field.reg, at + field.offset))
            tramp_saved_add(e, &frame->recorded, field.reg, at + field.offset);
    }
}

static void choose_restored(tramp_emitter *e, const tramp_layout *layout, const tramp_generic *type,
                            tramp_generic_frame *frame)
{
    if (type->returns)
        return;
    tramp_saved_keep_arguments(e, &frame->restored, layout->vector_arguments);
    if (layout->rgctx_register != TRAMP_NO_REG)
        tramp_saved_keep(e, &frame->restored, layout->rgctx_register);
    for (size_t i = 0; i < frame->restored.count; i++)
        if (!is_recorded(layout, frame->restored.fields[i].reg))
            tramp_saved_add(e, &frame->unrecorded, frame->restored.fields[i].reg, TRAMP_ABSENT);
    tramp_saved_place(e, &frame->unrecorded);
}

static void locate_restored(const tramp_layout *layout, tramp_generic_frame *frame)
{
    const tramp_register_field *unrecorded = frame->unrecorded.fields;
    for (size_t i = 0; i < frame->restored.count; i++) {
        tramp_register_field *field = &frame->restored.fields[i];
        field->offset = is_recorded(layout, field->reg) ? recorded_at(layout, frame, field->reg) : unrecorded++->offset;
    }
}

static int32_t word_if(tramp_emitter *e, bool needed)
{
    return needed ? tramp_frame_word(e) : TRAMP_ABSENT;
}

static void place_structures(tramp_emitter *e, const tramp_layout *layout, tramp_generic_frame *frame)
{
    const tramp_lmf_layout *lmf = &layout->lmf;
    if (layout->regs_place == TRAMP_REGS_IN_FRAME)
        frame->regs = tramp_frame_slot(e, layout->regs.size, STRUCTURE_ALIGNMENT);
    if (lmf->at_caller_sp) {
        frame->lmf = tramp_frame_seal(e, lmf->state.size);
    } else {
        frame->lmf = tramp_frame_slot(e, lmf->state.size, STRUCTURE_ALIGNMENT);
        tramp_frame_seal(e, 0);
    }
    if (layout->regs_place == TRAMP_REGS_AT_CALLER_SP)
        frame->regs = (int32_t)(e->target->stack_bias + e->frame.size);
    else if (layout->regs_place == TRAMP_REGS_IN_LMF)
        frame->regs = frame->lmf + lmf->regs;
}

bool tramp_plan_generic_frame(tramp_emitter *e, const tramp_layout *layout, const tramp_generic *type,
                              tramp_generic_frame *frame)
{
    const tramp_lmf_layout *lmf = &layout->lmf;
    if (!check_layout(e, layout, type))
        return false;
    e->frame.handed = e->target->handed;
    frame->recorded.count = frame->unrecorded.count = frame->restored.count = 0;
    frame->caller_sp.count = frame->return_address.count = frame->zero.count = 0;

    /* A value that one of the structures holds anyway gets no slot of its own. */
    bool argument_in_lmf = type->lmf_has_method && lmf->method != TRAMP_ABSENT;
    frame->argument_recorded = !argument_in_lmf && is_recorded(layout, type->argument);
    frame->argument = word_if(e, !argument_in_lmf && !frame->argument_recorded);
    frame->head = word_if(e, lmf->head == TRAMP_ABSENT);
    frame->result = word_if(e, layout->checkpoint != TRAMP_CHECKPOINT_NONE && (!type->returns || type->returns_value));
    choose_restored(e, layout, type, frame);
    place_structures(e, layout, frame);
    if (tramp_buffer_failed(&e->code))
        return false;

    if (argument_in_lmf)
        frame->argument = frame->lmf + lmf->method;
    else
        add_place(e, &frame->zero, frame->lmf, lmf->method);
    if (frame->argument_recorded)
        frame->argument = recorded_at(layout, frame, type->argument);
    if (lmf->head != TRAMP_ABSENT)
        frame->head = frame->lmf + lmf->head;
    record_state(e, type, &layout->regs, frame->regs, frame);
    record_state(e, type, &lmf->state, frame->lmf, frame);
    locate_restored(layout, frame);
    return !tramp_buffer_failed(&e->code);
}
