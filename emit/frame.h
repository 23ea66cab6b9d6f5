/* Laying out a frame, and keeping registers in it. Offsets count from the sp register inside the frame. */
#ifndef TRAMP_EMIT_FRAME_H
#define TRAMP_EMIT_FRAME_H

#include "emit/emitter.h"

/* Sets bytes aside, before the frame is sealed. */
int32_t tramp_frame_slot(tramp_emitter *e, int64_t size, unsigned alignment);
int32_t tramp_frame_word(tramp_emitter *e);
/* Fixes the frame's size, with `pinned` more bytes at its very top. Gives their offset. */
int32_t tramp_frame_seal(tramp_emitter *e, int32_t pinned);

/* What the caller's `reg` is called inside the frame. */
tramp_reg tramp_framed(const tramp_emitter *e, tramp_reg reg);
/* Inside the frame, these give a register that holds the value: `spare`, unless another holds it already. */
tramp_reg tramp_caller_sp(tramp_emitter *e, tramp_reg spare);
tramp_reg tramp_return_address(tramp_emitter *e, tramp_reg spare);

unsigned tramp_register_size(const tramp_target *target, tramp_reg reg);

enum { TRAMP_MOST_SAVED = 192 };

/* Registers, each with a frame offset. Start it with a count of zero. */
typedef struct tramp_saved {
    size_t count;
    tramp_register_field fields[TRAMP_MOST_SAVED];
} tramp_saved;

void tramp_saved_add(tramp_emitter *e, tramp_saved *saved, tramp_reg reg, int32_t offset);
/* Adds `reg` with the offset TRAMP_ABSENT, unless it is there already or outlasts a call anyway. */
void tramp_saved_keep(tramp_emitter *e, tramp_saved *saved, tramp_reg reg);
/* The same for a list that TRAMP_NO_REG ends, or null. */
void tramp_saved_keep_all(tramp_emitter *e, tramp_saved *saved, const tramp_reg *registers);
void tramp_saved_keep_arguments(tramp_emitter *e, tramp_saved *saved, bool vectors);
/* Gives each field whose offset is absent a slot. */
void tramp_saved_place(tramp_emitter *e, tramp_saved *saved);
/* With offsets from another base than sp, which a load must not include. */
void tramp_access(tramp_emitter *e, bool load, tramp_reg base, const tramp_saved *saved);
void tramp_save(tramp_emitter *e, const tramp_saved *saved);
/* Tells the unwinder that a preserved register lies at this offset of the frame. */
void tramp_describe_saved(tramp_emitter *e, tramp_register_field field);
void tramp_restore(tramp_emitter *e, const tramp_saved *saved);

#endif
