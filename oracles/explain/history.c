/* Keeping and searching the history of a round. */
#include "oracles/explain/history.h"

#include "base/bytes.h"

/* A long loop can change more than is worth keeping. Its start then explains what it can. */
enum { MOST_CHANGES = 1 << 19 };

tramp_history *tramp_history_open(tramp_arena *arena, const tramp_isa *isa)
{
    tramp_history *history = TRAMP_NEW(arena, tramp_history, 1);
    history->arena = arena;
    history->isa = isa;
    return history;
}

static void add_change(tramp_history *history, bool in_memory, uint64_t where, uint64_t before, uint64_t after)
{
    if (before != after && history->change_count < MOST_CHANGES)
        *TRAMP_APPEND(history->arena, history->changes, history->change_count) =
            (tramp_change){(uint32_t)history->event_count - 1, in_memory, where, before, after};
}

void tramp_history_event(tramp_history *history, tramp_event_kind kind, uint64_t pc, const char *helper,
                         const tramp_state *state)
{
    *TRAMP_APPEND(history->arena, history->events, history->event_count) =
        (tramp_event){kind, pc, helper, history->change_count, NULL};
    for (size_t i = 0; i < history->isa->state_words; i++) {
        if (i != history->isa->pc)
            add_change(history, false, i, history->state.word[i], state->word[i]);
        history->state.word[i] = state->word[i];
    }
}

void tramp_history_memory(tramp_history *history, uint64_t address, const uint8_t *before, const uint8_t *after,
                          size_t size)
{
    const tramp_isa *isa = history->isa;
    for (size_t at = 0; at + isa->word_size <= size; at += isa->word_size)
        add_change(history, true, address + at, tramp_load(before + at, isa->word_size, isa->big_endian),
                   tramp_load(after + at, isa->word_size, isa->big_endian));
}

const tramp_change *tramp_history_register(const tramp_history *history, size_t end, uint64_t word, uint64_t bits)
{
    while (end--) {
        const tramp_change *change = &history->changes[end];
        if (!change->in_memory && change->where == word && (change->before ^ change->after) & bits)
            return change;
    }
    return NULL;
}

const tramp_change *tramp_history_store(const tramp_history *history, size_t end, uint64_t address, uint64_t size)
{
    while (end--) {
        const tramp_change *change = &history->changes[end];
        if (change->in_memory && change->where < address + size && address < change->where + history->isa->word_size)
            return change;
    }
    return NULL;
}
