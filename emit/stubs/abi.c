/* The stubs that need no runtime, only the C calling convention. */
#include "emit/frame.h"

bool tramp_emit_resolver(const tramp_site *site, tramp_function helper, bool vector_arguments, tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    if (!tramp_begin(e, site, NULL, TRAMP_C_FUNCTION, stub))
        return false;
    tramp_saved arguments;
    arguments.count = 0;
    tramp_saved_keep_arguments(e, &arguments, vector_arguments);
    tramp_saved_keep_all(e, &arguments, e->target->variadic_arguments);
    tramp_saved_place(e, &arguments);
    tramp_frame_seal(e, 0);

    tramp_enter(AT(e));
    OP(e)->open_frame(e);
    tramp_save(AT(e), &arguments);
    tramp_call(AT(e), "helper", helper);
    tramp_move(AT(e), e->scratch, e->target->result);
    tramp_restore(AT(e), &arguments);
    OP(e)->leave_and_jump(e);
    return tramp_finish(e);
}

bool tramp_emit_function(const tramp_site *site, tramp_function helper, tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    if (!tramp_begin(e, site, NULL, TRAMP_C_FUNCTION, stub))
        return false;
    tramp_frame_seal(e, 0);

    tramp_enter(AT(e));
    OP(e)->open_frame(e);
    tramp_call(AT(e), "helper", helper);
    OP(e)->leave_and_return(e);
    return tramp_finish(e);
}
