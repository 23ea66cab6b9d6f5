/* Where a wrong value came from. Noise is distinct, so its first appearance in the history tells. */
#include "oracles/explain/explain.h"

#include "base/bytes.h"
#include "oracles/explain/culprit.h"

#include <inttypes.h>

enum { NEARBY = 4096 };

static bool in_first_stack(const tramp_round *round, uint64_t value, uint64_t *address)
{
    const tramp_isa *isa = round->isa;
    const tramp_region *stack = round->world->stack;
    for (uint64_t at = 0; at < stack->size; at += isa->word_size) {
        const tramp_change *first = NULL;
        *address = stack->address + at;
        if (tramp_load(stack->live + at, isa->word_size, isa->big_endian) == value) {
            first = tramp_history_store(round->history, round->history->change_count, *address, isa->word_size);
            if (!first)
                return true;
        }
    }
    for (size_t i = 0; i < round->history->change_count; i++) {
        const tramp_change *change = &round->history->changes[i];
        *address = change->where;
        if (change->in_memory && change->before == value && !tramp_history_store(round->history, i, change->where, 1))
            return true;
    }
    return false;
}

static const char *source_text(tramp_round *round, const tramp_change *change)
{
    const tramp_event *event = &round->history->events[change->event];
    const char *place = change->in_memory ? tramp_address_text(round, change->where)
                                          : tramp_word_text(round, change->where, UINT64_MAX);
    switch (event->kind) {
    case TRAMP_EVENT_ENTRY:
        return tramp_format(round->arena, "%s at entry", place);
    case TRAMP_EVENT_HELPER:
        return tramp_format(round->arena, "what %s left %s %s", event->helper, change->in_memory ? "at" : "in", place);
    case TRAMP_EVENT_SIGNAL:
        return tramp_format(round->arena, "what a signal after %s left at %s", tramp_address_text(round, event->pc),
                            place);
    default:
        return NULL;
    }
}

/* Null if it is not known. */
static const char *origin_of(tramp_round *round, uint64_t value, uint64_t slack)
{
    const tramp_history *history = round->history;
    if (!tramp_is_telling(value))
        return NULL;
    const tramp_region *region = tramp_world_search(round->world, value);
    if (region)
        return slack ? NULL : tramp_format(round->arena, "the address of %s", tramp_address_text(round, value));
    for (size_t i = 0; i < history->change_count; i++) {
        const tramp_change *change = &history->changes[i];
        const char *source = change->after - value + slack <= 2 * slack ? source_text(round, change) : NULL;
        if (source)
            return source;
    }
    uint64_t address = 0;
    if (in_first_stack(round, value, &address))
        return tramp_format(round->arena, "what lay at %s before anything was stored there",
                            tramp_address_text(round, address));
    return NULL;
}

bool tramp_add_origin(tramp_round *round, tramp_finding *finding, uint64_t value)
{
    const char *origin = finding ? origin_of(round, value, NEARBY) : NULL;
    if (origin)
        tramp_add_detail(round, finding, "that address comes from %s", origin);
    return origin != NULL;
}

static const char *writer_text(tramp_round *round, const tramp_event *event)
{
    if (!event || event->kind == TRAMP_EVENT_ENTRY)
        return "never written";
    const char *where = tramp_address_text(round, event->pc);
    if (event->kind == TRAMP_EVENT_HELPER)
        return tramp_format(round->arena, "not restored after the call at %s", where);
    return tramp_format(round->arena,
                        event->kind == TRAMP_EVENT_SIGNAL ? "overwritten by a signal after %s" : "last written at %s",
                        where);
}

void tramp_explain(tramp_round *round, tramp_finding *finding, const tramp_difference *difference)
{
    if (!finding)
        return;
    const tramp_history *history = round->history;
    const tramp_change *change =
        difference->in_memory ? tramp_history_store(history, history->change_count, difference->where, difference->size)
                              : tramp_history_register(history, history->change_count, difference->where,
                                                       difference->mask << difference->shift);
    const tramp_event *event = change ? &history->events[change->event] : NULL;
    const char *origin = origin_of(round, difference->actual, 0);
    int digits = (67 - __builtin_clzll(difference->mask)) / 4;
    const char *meaning = difference->meaning;
    tramp_add_detail(round, finding, "expected 0x%0*" PRIx64 "%s%s%s", digits, difference->expected,
                     meaning ? "  (" : "", meaning ? meaning : "", meaning ? ")" : "");
    tramp_add_detail(round, finding, "actual   0x%0*" PRIx64 "  (%s%s%s)", digits, difference->actual,
                     writer_text(round, event), origin ? "; it is " : "", origin ? origin : "");
    tramp_culprit culprit = tramp_find_culprit(round, difference, change);
    if (culprit.story)
        tramp_add_detail(round, finding, "%s", culprit.story);
    if (culprit.event)
        tramp_blame(round, finding, culprit.event->pc);
    else
        tramp_blame_branch(round, finding);
}
