/* SPARC's call-filter and restore-context. A frame's registers are not in its context, but in its window save area. */
#include "emit/sparc/exceptions.h"

#include "emit/frame.h"
#include "emit/sparc/encode.h"

/* V8 loads an even register and the next with one instruction. */
static void load_window(tramp_emitter *e, tramp_reg sp)
{
    unsigned word = e->target->word_size;
    for (tramp_reg reg = L0; reg <= I7; reg += 8 / word)
        format3_immediate(&AT(e)->code, word == 8 ? LDX : LDD, reg, sp, e->target->stack_bias + (reg - L0) * word);
}

/*
 * The block runs in this stub's window, filled with the owner's locals and ins. That changes fp, which is the caller's
 * sp, so the caller's window must be in memory first: a later spill would put it in the wrong frame.
 */
void tramp_sparc_call_filter(tramp_emitter *e, const tramp_state_layout *context)
{
    int32_t fp = tramp_frame_word(e), return_address = tramp_frame_word(e);
    tramp_frame_seal(e, 0);

    OP(e)->open_frame(e);
    OP(e)->flush_windows(e);
    OP(e)->store(e, FP, SP, fp);
    OP(e)->store(e, I7, SP, return_address);
    tramp_unwind_cfa(&e->unwind, SP, e->frame.size + e->target->stack_bias);
    tramp_describe_saved(e, (tramp_register_field){O7, return_address});

    OP(e)->load(e, O0, I0, context->sp);
    OP(e)->move(e, O1, I1);
    load_window(e, O0);
    OP(e)->call(e, &(tramp_destination){.kind = TRAMP_TO_REGISTER, .bare = true, .reg = O1});

    OP(e)->load(e, FP, SP, fp);
    OP(e)->load(e, I7, SP, return_address);
    OP(e)->move(e, I0, O0);
    OP(e)->leave_and_return(e);
}

/* After the flush no caller's window is live, so `restore` fills one from wherever fp points, at any depth. */
void tramp_sparc_restore_context(tramp_emitter *e, const tramp_state_layout *context)
{
    tramp_frame_seal(e, 0);
    OP(e)->open_frame(e);
    OP(e)->flush_windows(e);
    tramp_unwind_undefined(&e->unwind, O7);
    OP(e)->load(e, e->scratch, I0, context->pc);
    OP(e)->load(e, FP, I0, context->sp);
    OP(e)->leave_and_jump(e);
}

void tramp_sparc_step_link_back(tramp_emitter *e, tramp_reg count)
{
    format3_shift(&e->code, SLL, count, count, 2);
    format3(&e->code, SUB, O7, O7, count);
}
