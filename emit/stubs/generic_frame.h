/* Where the generic trampoline keeps things, worked out before any code is written. */
#ifndef TRAMP_EMIT_STUBS_GENERIC_FRAME_H
#define TRAMP_EMIT_STUBS_GENERIC_FRAME_H

#include "emit/frame.h"

/* The fields that take one computed value: at most a named one and a register's, in each of the two structures. */
typedef struct tramp_places {
    size_t count;
    int32_t offsets[6];
} tramp_places;

/* Each number is a frame offset, or TRAMP_ABSENT for what this trampoline does not need. */
typedef struct tramp_generic_frame {
    int32_t lmf, regs;
    int32_t argument, head, result;
    bool argument_recorded; /* `argument` is one of the recorded registers */

    tramp_saved recorded; /* the caller's registers that the LMF and `regs` show to the runtime */
    tramp_places caller_sp, return_address, zero;
    tramp_saved unrecorded; /* the others that the handler's result will need */
    tramp_saved restored;   /* all that it will need */
} tramp_generic_frame;

/* Seals the frame. False if the layout makes no sense; the buffer then says why. */
bool tramp_plan_generic_frame(tramp_emitter *e, const tramp_layout *layout, const tramp_generic *type,
                              tramp_generic_frame *frame);

#endif
