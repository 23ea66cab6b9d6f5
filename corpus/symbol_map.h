/* A subject's symbols by address. A runtime's perf map can have a million. */
#ifndef TRAMP_CORPUS_SYMBOL_MAP_H
#define TRAMP_CORPUS_SYMBOL_MAP_H

#include "base/arena.h"
#include "trampcheck_provider.h"

typedef struct tramp_symbol_map {
    struct tramp_symbol_place *places;
    size_t count;
} tramp_symbol_map;

/* It points into the subject's symbols, whose starts and sizes must not change afterwards. */
tramp_symbol_map tramp_symbol_map_of(tramp_arena *arena, const tramp_subject *subject);

/*
 * The name to give an address in a message, or null: the innermost symbol that covers it, else an unsized one that is
 * the last to start before it in the same segment of the subject.
 */
const tramp_symbol *tramp_symbol_at(const tramp_symbol_map *map, const tramp_subject *subject, tramp_addr address);

#endif
