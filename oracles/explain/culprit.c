/* A wrong value's last writer is innocent if it read a slot that was overwritten, or is a call or a window move. */
#include "oracles/explain/culprit.h"

enum { WINDOW_CHANGES = 8 }; /* no other instruction changes so many registers */

static size_t index_of(const tramp_history *history, const tramp_change *change)
{
    return (size_t)(change - history->changes);
}

static bool by_instruction(const tramp_history *history, const tramp_change *change)
{
    return change && history->events[change->event].kind == TRAMP_EVENT_INSTRUCTION;
}

static bool moves_window(const tramp_history *history, const tramp_change *change)
{
    if (!history->isa->has_windows || !by_instruction(history, change))
        return false;
    size_t last = history->events[change->event].first_change + WINDOW_CHANGES - 1;
    return last < history->change_count && history->changes[last].event == change->event &&
           !history->changes[last].in_memory;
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

/* The first instruction that put the right value into another register, where it still is. */
static const tramp_change *misplaced(const tramp_history *history, const tramp_difference *difference)
{
    for (size_t i = 0; tramp_is_telling(difference->expected) && i < history->change_count; i++) {
        const tramp_change *change = &history->changes[i];
        if (!change->in_memory && change->after == difference->expected && by_instruction(history, change) &&
            history->state.word[change->where] == change->after && !moves_window(history, change))
            return change;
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

static tramp_culprit blame_for_register(tramp_round *round, const tramp_difference *difference,
                                        const tramp_change *last)
{
    const tramp_history *history = round->history;
    bool moved = moves_window(history, last);
    const tramp_change *other = NULL;
    if (moved && (other = before_window_moved(history, last, difference->expected)))
        return blame_change(round, other, "overwrote it, in the next window");
    if (by_instruction(history, last) && !moved)
        return (tramp_culprit){0};
    if (last && !moved && (other = partial_write(history, last)))
        return blame_change(round, other, "writes only a part of the register");
    if ((other = misplaced(history, difference)))
        return blame_change(
            round, other,
            tramp_format(round->arena, "put the right value in %s", tramp_word_text(round, other->where, UINT64_MAX)));
    return (tramp_culprit){0};
}

tramp_culprit tramp_find_culprit(tramp_round *round, const tramp_difference *difference, const tramp_change *last)
{
    const tramp_history *history = round->history;
    const tramp_change *loss = NULL;
    const tramp_change *save = last ? lost_save(history, difference, index_of(history, last) + 1, &loss) : NULL;
    if (save)
        return blame_loss(round, save, loss);
    tramp_culprit culprit = difference->in_memory ? (tramp_culprit){0} : blame_for_register(round, difference, last);
    if (!culprit.event && last && history->events[last->event].kind != TRAMP_EVENT_ENTRY)
        culprit.event = &history->events[last->event];
    return culprit;
}
