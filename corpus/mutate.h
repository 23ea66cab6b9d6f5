/* Small changes to one instruction, for measuring how much a contract lets through. */
#ifndef TRAMP_CORPUS_MUTATE_H
#define TRAMP_CORPUS_MUTATE_H

#include "base/arena.h"
#include "trampcheck_provider.h"

enum { TRAMP_MOST_MUTATIONS = 8, TRAMP_MUTATION_ROOM = 16 };

typedef struct tramp_mutation {
    const char *change; /* "no-op", "register", "offset", "width" or "condition" */
    tramp_addr address;
    uint8_t bytes[TRAMP_MUTATION_ROOM];
    size_t size;
} tramp_mutation;

/*
 * The mutations of the instruction in `original`, of which some may be no instruction at all. A no-op has none. A
 * target without a table has none either.
 */
size_t tramp_mutations(const char *target, const tramp_mutation *original, tramp_mutation out[TRAMP_MOST_MUTATIONS]);

/* Changes the subject, and not the bytes that it shares with others. */
void tramp_mutate(tramp_arena *arena, tramp_subject *subject, const tramp_mutation *mutation);

#endif
