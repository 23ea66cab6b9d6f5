/* Mono's generic trampoline: shows the caller's state to a C handler, then goes where the handler says. */
#include "emit/stubs/generic_frame.h"

static void save_argument(tramp_emitter *e, const tramp_generic *type, const tramp_generic_frame *frame)
{
    if (frame->argument_recorded)
        return;
    tramp_reg argument = type->argument == TRAMP_NO_REG ? OP(e)->receive(e) : tramp_framed(e, type->argument);
    OP(e)->store(e, argument, e->target->sp, frame->argument);
}

static void save_registers(tramp_emitter *e, const tramp_generic_frame *frame)
{
    if (e->target->flush_windows) {
        OP(e)->flush_windows(e);
        for (size_t i = 0; i < frame->recorded.count; i++)
            OP(e)->store_callers(e, frame->recorded.fields[i].reg, frame->recorded.fields[i].offset);
    } else {
        tramp_save(AT(e), &frame->recorded);
    }
    tramp_save(AT(e), &frame->unrecorded);
}

/* An argument in a temporary would not outlast the saving. One on the stack waits, so the scratch is saved intact. */
static void save_state(tramp_emitter *e, const tramp_generic *type, const tramp_generic_frame *frame)
{
    if (!e->frame.handed)
        save_argument(e, type, frame);
    save_registers(e, frame);
    if (e->frame.handed)
        save_argument(e, type, frame);
}

static tramp_reg zero(tramp_emitter *e, tramp_reg spare)
{
    e->target->constant(e, spare, 0);
    return spare;
}

/* Stores a value in each of the places, but for the one at `done`. */
static void fill(tramp_emitter *e, const tramp_places *places, tramp_reg (*value)(tramp_emitter *, tramp_reg),
                 int64_t done)
{
    tramp_reg reg = TRAMP_NO_REG;
    for (size_t i = 0; i < places->count; i++) {
        if (places->offsets[i] == done)
            continue;
        if (reg == TRAMP_NO_REG)
            reg = value(e, e->scratch);
        e->target->store(e, reg, e->target->sp, places->offsets[i]);
    }
}

static void fill_structures(tramp_emitter *e, const tramp_layout *layout, const tramp_generic_frame *frame)
{
    tramp_reg sp = e->target->sp;
    fill(AT(e), &frame->caller_sp, tramp_caller_sp, e->frame.caller_sp ? e->frame.caller_sp : TRAMP_ABSENT);
    fill(AT(e), &frame->return_address, tramp_return_address, e->frame.return_address);
    fill(AT(e), &frame->zero, zero, TRAMP_ABSENT);
    if (layout->lmf.regs != TRAMP_ABSENT && layout->regs_place != TRAMP_REGS_IN_LMF) {
        OP(e)->add(e, e->scratch, sp, frame->regs);
        OP(e)->store(e, e->scratch, sp, frame->lmf + layout->lmf.regs);
    }
}

/* The store to the head comes last, since a signal handler may walk the list at any instruction. */
static void link_lmf(tramp_emitter *e, const tramp_lmf_layout *lmf, const tramp_generic_frame *frame)
{
    tramp_reg sp = e->target->sp, head = e->target->result, link = e->target->arguments[1];
    OP(e)->store(e, head, sp, frame->head);
    OP(e)->load(e, link, head, 0);
    if (lmf->tag)
        OP(e)->add(e, link, link, lmf->tag);
    OP(e)->store(e, link, sp, frame->lmf + lmf->previous);
    OP(e)->add(e, link, sp, frame->lmf);
    OP(e)->store(e, link, head, 0);
}

/* Keeps the result register. */
static void unlink_lmf(tramp_emitter *e, const tramp_lmf_layout *lmf, const tramp_generic_frame *frame)
{
    tramp_reg sp = e->target->sp, link = e->target->arguments[1], head = e->target->arguments[2];
    OP(e)->load(e, head, sp, frame->head);
    OP(e)->load(e, link, sp, frame->lmf + lmf->previous);
    if (lmf->tag)
        OP(e)->add(e, link, link, -(int64_t)lmf->tag);
    OP(e)->store(e, link, head, 0);
}

/* handler(regs, the caller's address, argument, specific trampoline) */
static void call_handler(tramp_emitter *e, const tramp_layout *layout, const tramp_generic *type,
                         const tramp_generic_frame *frame)
{
    const tramp_reg *arguments = e->target->arguments;
    tramp_reg sp = e->target->sp;
    OP(e)->add(e, arguments[0], sp, frame->regs);
    tramp_reg caller = (type->has_caller ? tramp_return_address : zero)(AT(e), arguments[1]);
    tramp_move(AT(e), arguments[1], caller);
    OP(e)->load(e, arguments[2], sp, frame->argument);
    if (layout->passes_trampoline)
        OP(e)->load_trampoline(e, arguments[3]);
    tramp_call(AT(e), "handler", type->handler);
    if (frame->result != TRAMP_ABSENT)
        OP(e)->store(e, e->target->result, sp, frame->result);
}

static void fetch_result(tramp_emitter *e, const tramp_generic_frame *frame, tramp_reg to)
{
    if (frame->result == TRAMP_ABSENT)
        tramp_move(e, to, e->target->result);
    else
        e->target->load(e, to, e->target->sp, frame->result);
}

static void leave(tramp_emitter *e, const tramp_generic *type, const tramp_generic_frame *frame)
{
    if (type->returns) {
        if (type->returns_value)
            fetch_result(AT(e), frame, tramp_framed(e, e->target->result));
        OP(e)->leave_and_return(e);
    } else {
        fetch_result(AT(e), frame, e->scratch);
        tramp_restore(AT(e), &frame->restored);
        OP(e)->leave_and_jump(e);
    }
}

/* An exception is thrown as if the caller had called the rethrowing stub itself. */
static void leave_or_throw(tramp_emitter *e, const tramp_generic *type, const tramp_generic_frame *frame)
{
    tramp_label pending = {0};
    tramp_call(AT(e), "checkpoint", type->checkpoint);
    OP(e)->branch_if_zero(e, e->target->result, false, &pending);
    tramp_unwind_remember(&e->unwind);
    leave(e, type, frame);
    tramp_unwind_recall(&e->unwind);

    tramp_bind(&e->code, &pending);
    tramp_move(AT(e), tramp_framed(e, e->target->arguments[0]), e->target->result);
    tramp_load_address(AT(e), e->scratch, "rethrow_variable", type->rethrow_variable);
    OP(e)->load(e, e->scratch, e->scratch, 0);
    OP(e)->leave_and_jump(e);
}

bool tramp_emit_generic(const tramp_site *site, const tramp_layout *layout, const tramp_generic *type, tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    tramp_generic_frame frame;
    if (!tramp_begin(e, site, layout, TRAMP_BARE, stub))
        return false;
    if (!tramp_plan_generic_frame(e, layout, type, &frame))
        return tramp_finish(e);

    (e->target->enter_generic ? e->target->enter_generic : tramp_enter)(AT(e));
    OP(e)->open_frame(e);
    save_state(e, type, &frame);
    fill_structures(e, layout, &frame);
    tramp_call(AT(e), "get_lmf_addr", type->get_lmf_addr);
    link_lmf(e, &layout->lmf, &frame);
    call_handler(e, layout, type, &frame);
    if (layout->checkpoint == TRAMP_CHECKPOINT_LINKED)
        tramp_call(AT(e), "checkpoint", type->checkpoint);
    unlink_lmf(e, &layout->lmf, &frame);
    if (layout->checkpoint == TRAMP_CHECKPOINT_UNLINKED)
        leave_or_throw(e, type, &frame);
    else
        leave(e, type, &frame);
    return tramp_finish(e);
}
