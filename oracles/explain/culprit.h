/* Following a wrong value back from its last writer, which is often innocent, to the instruction that has to change. */
#ifndef TRAMP_ORACLES_EXPLAIN_CULPRIT_H
#define TRAMP_ORACLES_EXPLAIN_CULPRIT_H

#include "oracles/explain/explain.h"
#include "oracles/explain/history.h"

typedef struct tramp_culprit {
    const tramp_event *event; /* null if no instruction is more to blame than the one that left */
    const char *story;        /* why that one, if it is not the last writer; else null */
} tramp_culprit;

/* A value with fewer than 24 significant bits could be anything's. */
static inline bool tramp_is_telling(uint64_t value)
{
    return value >> 24 && ~value >> 24;
}

/* `last` is the last change to the place, or null. */
tramp_culprit tramp_find_culprit(tramp_round *round, const tramp_difference *difference, const tramp_change *last);

#endif
