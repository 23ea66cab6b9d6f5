/* The frame operations of a target that has a link register, and no instruction that both stores and moves sp. */
#ifndef TRAMP_EMIT_PLAIN_FRAME_H
#define TRAMP_EMIT_PLAIN_FRAME_H

#include "emit/backend.h"

/* The target's `minimal_frame` must be a word, and its `add` must change sp in one instruction, the last. */
void tramp_plain_open_frame(tramp_emitter *e);
void tramp_plain_leave_and_return(tramp_emitter *e);
void tramp_plain_leave_and_jump(tramp_emitter *e);

#endif
