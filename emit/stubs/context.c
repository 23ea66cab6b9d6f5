/* The stubs that run code on the registers of a saved context. */
#include "emit/structure.h"

static bool check_context(tramp_emitter *e, const tramp_context_layout *context)
{
    const tramp_state_layout *state = &context->state;
    tramp_structure structure;
    tramp_check_state(e, &structure, "context", state);
    tramp_check_field(e, &structure, "has_floats", context->has_floats, e->target->word_size);
    require_that(&e->code, state->sp != TRAMP_ABSENT && state->pc != TRAMP_ABSENT, "a context needs an sp and a pc");
    require_that(&e->code, !e->target->framed || !state->register_count,
                 "with register windows, a context's registers come from its frame");
    for (size_t i = 0; i < state->register_count; i++) {
        tramp_reg reg = state->registers[i].reg;
        if (tramp_bank_of(reg) != TRAMP_FLOAT)
            tramp_require_role(e, reg, "context's");
        require_that(&e->code, reg != e->target->arguments[1], "the second argument cannot come from the context");
    }
    return !tramp_buffer_failed(&e->code);
}

/* Loads one bank's registers, less the one that points to the context. */
static void load_bank(tramp_emitter *e, const tramp_state_layout *state, unsigned bank)
{
    tramp_reg base = e->target->arguments[0];
    tramp_saved fields;
    fields.count = 0;
    for (const tramp_register_field *field = state->registers; field < state->registers + state->register_count;
         field++)
        if (tramp_bank_of(field->reg) == bank && field->reg != base)
            tramp_saved_add(e, &fields, field->reg, field->offset);
    tramp_access(e, true, base, &fields);
}

/* May destroy the scratch. */
static void load_registers(tramp_emitter *e, const tramp_context_layout *context)
{
    tramp_label no_floats = {0};
    load_bank(AT(e), &context->state, TRAMP_INTEGER);
    if (context->has_floats != TRAMP_ABSENT) {
        OP(e)->load(e, e->scratch, e->target->arguments[0], context->has_floats);
        OP(e)->branch_if_zero(e, e->scratch, true, &no_floats);
    }
    load_bank(AT(e), &context->state, TRAMP_FLOAT);
    tramp_bind(&e->code, &no_floats);
}

static bool is_listed(const tramp_handler_rules *handler, tramp_reg reg)
{
    for (size_t i = 0; i < handler->destroyed_count; i++)
        if (handler->destroys[i] == reg)
            return true;
    return false;
}

static void plan_filter_frame(tramp_emitter *e, const tramp_state_layout *context, const tramp_handler_rules *handler,
                              tramp_saved *own)
{
    for (size_t i = 0; i < context->register_count; i++) {
        tramp_reg reg = context->registers[i].reg;
        if (tramp_bank_of(reg) == TRAMP_INTEGER && e->target->kept >> reg & 1 && !is_listed(handler, reg))
            tramp_buffer_fail(&e->code, "%s comes from the context, so it must be one that a block may destroy",
                              tramp_register_name(e->target, reg));
    }
    own->count = 0;
    for (size_t i = 0; i < handler->destroyed_count; i++) {
        require_that(&e->code, tramp_register_name(e->target, handler->destroys[i]), "a block destroys no register");
        tramp_saved_add(e, own, handler->destroys[i], TRAMP_ABSENT);
    }
    tramp_saved_place(e, own);
    tramp_frame_seal(e, 0);
    require_that(&e->code, !handler->misalignment || handler->misalignment == e->target->pushed,
                 "this target cannot enter a block with that alignment");
    e->frame.size += handler->misalignment;
}

static void load_base(tramp_emitter *e, const tramp_register_field *field)
{
    if (field)
        OP(e)->load(e, field->reg, field->reg, field->offset);
}

/* The field of the register that points to the context, which must be loaded last. Null if there is none. */
static const tramp_register_field *base_field(const tramp_emitter *e, const tramp_state_layout *state)
{
    for (size_t i = 0; i < state->register_count; i++)
        if (state->registers[i].reg == e->target->arguments[0])
            return &state->registers[i];
    return NULL;
}

static void call_filter(tramp_emitter *e, const tramp_context_layout *context, const tramp_handler_rules *handler)
{
    tramp_saved own;
    plan_filter_frame(e, &context->state, handler, &own);

    OP(e)->open_frame(e);
    tramp_save(AT(e), &own);
    tramp_unwind_remember(&e->unwind);
    for (size_t i = 0; i < own.count; i++)
        tramp_describe_saved(e, own.fields[i]);
    load_registers(e, context);
    load_base(e, base_field(e, &context->state));
    OP(e)->call(e, &(tramp_destination){.kind = TRAMP_TO_REGISTER, .bare = true, .reg = e->target->arguments[1]});
    tramp_restore(AT(e), &own);
    tramp_unwind_recall(&e->unwind);
    OP(e)->leave_and_return(e);
}

bool tramp_emit_call_filter(const tramp_site *site, const tramp_context_layout *context,
                            const tramp_handler_rules *handler, tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    tramp_begin(e, site, NULL, TRAMP_C_FUNCTION, stub);
    if (!check_context(e, context))
        return tramp_finish(e);
    tramp_enter(AT(e));
    if (e->target->call_filter)
        e->target->call_filter(e, &context->state);
    else
        call_filter(e, context, handler);
    return tramp_finish(e);
}

/* The context lies in a frame that is being dropped, so a signal may overwrite it as soon as sp has moved. */
static void restore_context(tramp_emitter *e, const tramp_context_layout *context)
{
    const tramp_register_field *own = base_field(e, &context->state);
    tramp_reg base = e->target->arguments[0], sp = own ? e->target->arguments[1] : e->target->sp;
    tramp_unwind_undefined(&e->unwind, e->target->unwind.return_address);
    load_registers(e, context);
    OP(e)->load(e, e->scratch, base, context->state.pc);
    OP(e)->load(e, sp, base, context->state.sp);
    load_base(e, own);
    tramp_move(AT(e), e->target->sp, sp);
    OP(e)->jump(e, &(tramp_destination){.kind = TRAMP_TO_REGISTER, .bare = true, .reg = e->scratch});
}

bool tramp_emit_restore_context(const tramp_site *site, const tramp_context_layout *context, tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    tramp_begin(e, site, NULL, TRAMP_C_FUNCTION, stub);
    if (!check_context(e, context))
        return tramp_finish(e);
    tramp_enter(AT(e));
    if (e->target->restore_context)
        e->target->restore_context(e, &context->state);
    else
        restore_context(e, context);
    return tramp_finish(e);
}
