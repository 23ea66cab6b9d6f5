/* Checking a runtime's layout of a structure. Each fails the buffer if a field lies outside it, or on another. */
#ifndef TRAMP_EMIT_STRUCTURE_H
#define TRAMP_EMIT_STRUCTURE_H

#include "emit/frame.h"

/* The fields of one structure that have been checked so far. */
typedef struct tramp_structure {
    const char *name;
    int32_t size;
    size_t count;
    struct tramp_checked_field {
        const char *name;
        int64_t start, end;
    } fields[TRAMP_MOST_SAVED];
} tramp_structure;

/* Starts the structure afresh. */
void tramp_check_state(tramp_emitter *e, tramp_structure *structure, const char *name, const tramp_state_layout *state);
/* The field may be absent. */
void tramp_check_field(tramp_emitter *e, tramp_structure *structure, const char *name, int64_t offset, int64_t size);

#endif
