/* A frame made of a target's other operations. The return address lies at its bottom, past any stack arguments. */
#include "emit/plain_frame.h"

void tramp_plain_open_frame(tramp_emitter *e)
{
    const tramp_target *target = e->target;
    e->frame.return_address = e->frame.outgoing;
    target->add(e, target->sp, target->sp, -e->frame.size);
    tramp_unwind_cfa_offset(&e->unwind, e->frame.size);
    target->store(e, target->link, target->sp, e->frame.return_address);
    tramp_unwind_saved(&e->unwind, target->unwind.return_address, e->frame.return_address - e->frame.size);
}

static void leave(tramp_emitter *e)
{
    const tramp_target *target = e->target;
    target->load(e, target->link, target->sp, e->frame.return_address);
    target->add(e, target->sp, target->sp, e->frame.size);
    tramp_unwind_restored(&e->unwind, target->unwind.return_address);
    tramp_unwind_cfa_offset(&e->unwind, 0);
}

void tramp_plain_leave_and_return(tramp_emitter *e)
{
    leave(e);
    e->target->return_to_caller(e);
}

void tramp_plain_leave_and_jump(tramp_emitter *e)
{
    leave(e);
    e->target->jump(e, &(tramp_destination){.kind = TRAMP_TO_REGISTER, .reg = e->scratch});
}
