/* The last writer of a wrong value is innocent if it only moved a window, or read a slot that was overwritten. */
#include "oracles/explain/culprit.h"

static size_t index_of(const tramp_history *history, const tramp_change *change)
{
    return (size_t)(change - history->changes);
}

static bool by_instruction(const tramp_history *history, const tramp_change *change)
{
    return change && history->events[change->event].kind == TRAMP_EVENT_INSTRUCTION;
}

/* When a window moves, each value leaves one register as it arrives in another. */
static const tramp_change *before_window_moved(const tramp_history *history, const tramp_change *arrival,
                                               uint64_t expected)
{
    for (size_t i = history->events[arrival->event].first_change;
         i < history->change_count && history->changes[i].event == arrival->event; i++) {
        const tramp_change *departure = &history->changes[i];
        if (departure->in_memory || departure->before != arrival->after)
            continue;
        const tramp_change *write = tramp_history_register(history, i, departure->where, UINT64_MAX);
        if (by_instruction(history, write) && write->before == expected)
            return write;
    }
    return NULL;
}

/* A write to another part of a wide register, after `change`. */
static const tramp_change *partial_write(const tramp_history *history, const tramp_change *change)
{
    const tramp_isa *isa = history->isa;
    for (const tramp_register *reg = isa->registers; reg < isa->registers + isa->register_count; reg++) {
        if (reg->part || change->where - reg->word >= reg->bits / 64U)
            continue;
        for (unsigned word = 0; word < reg->bits / 64U; word++) {
            const tramp_change *later =
                tramp_history_register(history, history->change_count, reg->word + word, UINT64_MAX);
            if (by_instruction(history, later) && later > change)
                return later;
        }
    }
    return NULL;
}

/* A 32-bit target's memory is recorded in halves of what a floating-point register holds. */
static bool is_word_of(const tramp_isa *isa, uint64_t word, uint64_t value)
{
    return word == value || (isa->word_size == 4 && word == value >> 32);
}

/* The store of the right value into a slot where a helper or a signal then put the wrong one. */
static const tramp_change *lost_save(const tramp_history *history, const tramp_difference *difference, size_t end,
                                     const tramp_change **loss)
{
    const tramp_isa *isa = history->isa;
    while (end--) {
        const tramp_change *change = &history->changes[end];
        if (!change->in_memory || by_instruction(history, change) ||
            !is_word_of(isa, change->after, difference->actual))
            continue;
        while (change && !by_instruction(history, change)) {
            *loss = change;
            change = tramp_history_store(history, index_of(history, change), change->where, isa->word_size);
        }
        return change && is_word_of(isa, change->after, difference->expected) ? change : NULL;
    }
    return NULL;
}

static tramp_culprit blame_loss(tramp_round *round, const tramp_change *save, const tramp_change *loss)
{
    const tramp_event *store = &round->history->events[save->event];
    const tramp_event *intruder = &round->history->events[loss->event];
    bool signal = intruder->kind == TRAMP_EVENT_SIGNAL;
    return (tramp_culprit){signal ? intruder : store,
                           tramp_format(round->arena, "%s saved it at %s, which %s%s may overwrite",
                                        tramp_address_text(round, store->pc), tramp_address_text(round, save->where),
                                        signal ? "a signal after " : "",
                                        signal ? tramp_address_text(round, intruder->pc) : intruder->helper)};
}

static tramp_culprit blame_change(tramp_round *round, const tramp_change *change, const char *deed)
{
    const tramp_event *event = &round->history->events[change->event];
    return (tramp_culprit){event, tramp_format(round->arena, "%s %s", tramp_address_text(round, event->pc), deed)};
}

tramp_culprit tramp_find_culprit(tramp_round *round, const tramp_difference *difference, const tramp_change *last)
{
    const tramp_history *history = round->history;
    if (!last || history->events[last->event].kind == TRAMP_EVENT_ENTRY)
        return (tramp_culprit){0};

    const tramp_change *loss = NULL;
    const tramp_change *save = lost_save(history, difference, index_of(history, last) + 1, &loss);
    if (save)
        return blame_loss(round, save, loss);

    const tramp_change *other = NULL;
    if (!last->in_memory && !by_instruction(history, last) && (other = partial_write(history, last)))
        return blame_change(round, other, "restores only a part of the register");
    if (!last->in_memory && by_instruction(history, last) && history->isa->has_windows &&
        (other = before_window_moved(history, last, difference->expected)))
        return blame_change(round, other, "overwrote it, in the next window");
    return (tramp_culprit){&history->events[last->event], NULL};
}
