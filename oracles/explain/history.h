/* Everything that changed in a round, and who changed it. */
#ifndef TRAMP_ORACLES_EXPLAIN_HISTORY_H
#define TRAMP_ORACLES_EXPLAIN_HISTORY_H

#include "emulate/isa.h"

typedef enum tramp_event_kind {
    TRAMP_EVENT_ENTRY,
    TRAMP_EVENT_INSTRUCTION,
    TRAMP_EVENT_HELPER,
    TRAMP_EVENT_SIGNAL
} tramp_event_kind;

typedef struct tramp_event {
    tramp_event_kind kind;
    uint64_t pc; /* the instruction, the call to the helper, or the last instruction before the signal */
    const char *helper;
    size_t first_change;
    const char *text; /* of the instruction as it was then, where a patch may change it later; else null */
} tramp_event;

/* A word of the state, or an aligned word of memory. */
typedef struct tramp_change {
    uint32_t event;
    bool in_memory;
    uint64_t where;
    uint64_t before, after;
} tramp_change;

typedef struct tramp_history {
    tramp_arena *arena;
    const tramp_isa *isa;
    tramp_event *events;
    size_t event_count;
    tramp_change *changes;
    size_t change_count;
    tramp_state state;
} tramp_history;

tramp_history *tramp_history_open(tramp_arena *arena, const tramp_isa *isa);
/* Adds an event, with the changes to the registers that `state` shows. */
void tramp_history_event(tramp_history *history, tramp_event_kind kind, uint64_t pc, const char *helper,
                         const tramp_state *state);
/* Adds changes of whole, aligned words of memory to the last event. */
void tramp_history_memory(tramp_history *history, uint64_t address, const uint8_t *before, const uint8_t *after,
                          size_t size);

/* The last change before `end` to some bits of a word of the state, or to some bytes of memory. Null if none. */
const tramp_change *tramp_history_register(const tramp_history *history, size_t end, uint64_t word, uint64_t bits);
const tramp_change *tramp_history_store(const tramp_history *history, size_t end, uint64_t address, uint64_t size);

#endif
