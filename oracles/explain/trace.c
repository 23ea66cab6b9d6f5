/* A round's history, told as a trace and as a picture of the stack frame. */
#include "oracles/explain/explain.h"

#include "oracles/explain/history.h"

#include <inttypes.h>

enum { LONGEST_TRACE = 2000, MOST_SHOWN = 12, MOST_SLOTS = 512 };

static const char *changes_text(tramp_round *round, size_t event)
{
    const tramp_history *history = round->history;
    tramp_strings parts = {0};
    for (size_t i = history->events[event].first_change;
         i < history->change_count && history->changes[i].event == event; i++) {
        const tramp_change *change = &history->changes[i];
        if (parts.count == MOST_SHOWN) {
            tramp_strings_add(round->arena, &parts, "...");
            break;
        }
        const char *place = change->in_memory
                                ? tramp_format(round->arena, "[%s]", tramp_address_text(round, change->where))
                                : tramp_word_text(round, change->where, change->before ^ change->after);
        tramp_strings_add(round->arena, &parts, tramp_format(round->arena, "%s=0x%" PRIx64, place, change->after));
    }
    return tramp_strings_join(round->arena, &parts, " ");
}

tramp_strings tramp_trace(tramp_round *round)
{
    const tramp_history *history = round->history;
    tramp_strings lines = {0};
    for (size_t i = 0; i < history->event_count && lines.count <= LONGEST_TRACE; i++) {
        const tramp_event *event = &history->events[i];
        const char *line = NULL;
        if (lines.count == LONGEST_TRACE) {
            line = tramp_format(round->arena, "... and %zu more", history->event_count - i);
        } else if (event->kind == TRAMP_EVENT_HELPER) {
            line = tramp_format(round->arena, "%-8s %s runs, and destroys all that it may", "", event->helper);
        } else if (event->kind == TRAMP_EVENT_INSTRUCTION) {
            const char *changes = changes_text(round, i);
            line = tramp_format(round->arena, "%-8s %-*s%s", tramp_address_text(round, event->pc), *changes ? 40 : 0,
                                event->text ? event->text : tramp_instruction_text(round, event->pc),
                                *changes ? tramp_format(round->arena, " %s", changes) : "");
        }
        if (line)
            tramp_strings_add(round->arena, &lines, line);
    }
    return lines;
}

static const char *contents_text(tramp_round *round, uint64_t value)
{
    const tramp_isa *isa = round->isa;
    for (size_t word = 0; value > UINT16_MAX && word < isa->state_words; word++) {
        uint64_t held = round->entry.word[word];
        if (held == value || (isa->word_size == 4 && (held >> 32 == value || (uint32_t)held == value)))
            return tramp_format(round->arena, "%s at entry", tramp_word_text(round, word, UINT64_MAX));
    }
    if (tramp_world_search(round->world, value))
        return tramp_format(round->arena, "address of %s", tramp_address_text(round, value));
    return value <= UINT16_MAX ? tramp_format(round->arena, "%" PRIu64, value) : NULL;
}

/* Each word of the stack that an instruction changed, with the first value that it was given, from the top down. */
void tramp_draw_frame(tramp_round *round, tramp_result *result)
{
    const tramp_history *history = round->history;
    const tramp_region *stack = round->world->stack;
    uint64_t word = round->isa->word_size;
    const tramp_change **first = TRAMP_NEW(round->arena, const tramp_change *, stack->size / word);
    for (size_t i = history->change_count; i-- > 0;) {
        const tramp_change *change = &history->changes[i];
        if (change->in_memory && change->where - stack->address < stack->size &&
            history->events[change->event].kind == TRAMP_EVENT_INSTRUCTION)
            first[(change->where - stack->address) / word] = change;
    }
    for (size_t i = stack->size / word; i-- > 0 && result->frame_count < MOST_SLOTS;)
        if (first[i])
            *TRAMP_APPEND(round->arena, result->frame, result->frame_count) = (tramp_frame_slot){
                (int64_t)(first[i]->where - stack->origin), word, contents_text(round, first[i]->after)};
}
