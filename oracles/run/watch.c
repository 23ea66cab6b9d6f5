/* Seeing each instruction and what it changed. Stores are found by comparing memory, since hooks miss some. */
#include "oracles/run/round.h"

#include "corpus/subject.h"
#include "oracles/explain/history.h"
#include "oracles/rules/rule.h"

#include <inttypes.h>
#include <string.h>

enum { CHUNK = 128, MOST_STORES = 64 };

static tramp_range watched_part(const tramp_round *round, const tramp_region *region)
{
    bool whole = region == round->world->stack || round->pass.explained;
    return whole ? (tramp_range){0, region->size}
                 : (tramp_range){region->in_use.address - region->address, region->in_use.size};
}

static void note_store(tramp_watch *watch, uint64_t address)
{
    tramp_range *last = &watch->stores[watch->store_count ? watch->store_count - 1 : 0];
    if (watch->store_count && (last->address + last->size == address || watch->store_count == MOST_STORES))
        last->size = address >= last->address ? address + 1 - last->address : last->size;
    else
        watch->stores[watch->store_count++] = (tramp_range){address, 1};
}

/* Brings `seen` up to date. With `as_stores`, the changes are the last instruction's. */
static void compare(tramp_round *round, tramp_region *region, bool as_stores)
{
    tramp_range part = watched_part(round, region);
    uint64_t end = part.address + part.size;
    if (!part.size || memcmp(region->seen + part.address, region->live + part.address, part.size) == 0)
        return;
    for (uint64_t at = part.address; at < end && (as_stores || round->history); at += CHUNK) {
        size_t size = end - at < CHUNK ? end - at : CHUNK;
        if (memcmp(region->seen + at, region->live + at, size) == 0)
            continue;
        for (size_t i = 0; as_stores && i < size; i++)
            if (region->seen[at + i] != region->live[at + i])
                note_store(&round->watch, region->address + at + i);
        if (round->history)
            tramp_history_memory(round->history, region->address + at, region->seen + at, region->live + at, size);
        memcpy(region->seen + at, region->live + at, size);
    }
    if (!as_stores)
        memcpy(region->seen + part.address, region->live + part.address, part.size);
}

static void compare_all(tramp_round *round, bool as_stores)
{
    for (size_t i = 0; i < round->world->region_count; i++)
        compare(round, round->world->regions[i], as_stores);
}

void tramp_watch_begin(tramp_round *round)
{
    tramp_world *world = round->world;
    for (size_t i = 0; i < world->region_count; i++) {
        tramp_region *region = world->regions[i];
        tramp_range part = watched_part(round, region);
        if (!region->seen)
            region->seen = part.size ? tramp_allocate(world->arena, region->size, 1) : NULL;
        if (part.size)
            memcpy(region->seen + part.address, region->live + part.address, part.size);
    }
    tramp_watch *watch = &round->watch;
    watch->last = watch->own = watch->branch = (tramp_sighting){.pc = round->now.word[round->isa->pc]};
    watch->pending = watch->undecided = watch->returned = false;
    watch->previous_sp = tramp_round_sp(round);
    if (!watch->stores)
        watch->stores = TRAMP_NEW(world->arena, tramp_range, MOST_STORES);
    if (round->history)
        tramp_history_event(round->history, TRAMP_EVENT_ENTRY, watch->last.pc, NULL, &round->now);
}

void tramp_watch_absorb(tramp_round *round, const char *cause)
{
    if (round->history)
        tramp_history_event(round->history, cause ? TRAMP_EVENT_HELPER : TRAMP_EVENT_SIGNAL,
                            cause ? round->watch.branch.pc : round->watch.last.pc, cause, &round->now);
    compare_all(round, false);
    round->watch.returned |= cause != NULL;
    round->watch.previous_sp = tramp_round_sp(round);
}

static void cover(tramp_round *round, uint64_t pc, enum tramp_coverage what)
{
    const tramp_symbol *stub = round->world->stub;
    if (pc - stub->start < stub->size)
        round->survey.covered[pc - stub->start] |= (uint8_t)what;
}

static void note_way(tramp_round *round)
{
    const tramp_sighting *branch = &round->watch.branch;
    uint64_t past = round->now.word[round->isa->pc] - branch->pc;
    uint64_t slot = branch->instruction.delayed ? branch->instruction.length : 0;
    if (past == slot && slot)
        return;
    cover(round, branch->pc, past == branch->instruction.length + slot ? TRAMP_NOT_TAKEN : TRAMP_TAKEN);
    round->watch.undecided = false;
}

void tramp_watch_settle(tramp_round *round)
{
    tramp_watch *watch = &round->watch;
    watch->store_count = 0;
    if (!watch->pending)
        return;
    watch->pending = false;
    if (round->history)
        tramp_history_event(round->history, TRAMP_EVENT_INSTRUCTION, watch->last.pc, NULL, &round->now);
    if (round->history && round->patches)
        round->history->events[round->history->event_count - 1].text = tramp_instruction_text(round, watch->last.pc);
    compare_all(round, true);
    if (watch->undecided)
        note_way(round);
    uint64_t sp = tramp_round_sp(round);
    if (sp < round->survey.lowest_sp && sp >= round->world->stack->address)
        round->survey.lowest_sp = sp;
    TRAMP_EACH_RULE(round, after, round, data);
}

void tramp_watch_arrival(tramp_round *round, uint64_t pc)
{
    const tramp_symbol *stub = round->world->stub;
    const tramp_watch *watch = &round->watch;
    tramp_stray *stray = &round->watch.stray;
    if (stray->settled || !round->mock->lacks_roles || pc == watch->last.pc + watch->last.instruction.length)
        return;
    stray->settled = stray->seen && watch->branch.instruction.flow != TRAMP_FLOW_JUMP;
    if (stray->settled || pc - stub->start < stub->size)
        return;
    const tramp_symbol *symbol = tramp_world_symbol_at(round->world, pc);
    if (symbol && symbol->function.entry == stub->function.entry && tramp_subject_segment_at(round->world->subject, pc))
        return;
    bool named = symbol && (pc == symbol->function.entry || pc == symbol->local_entry);
    if (named || !stray->seen)
        *stray = (tramp_stray){.seen = true,
                               .settled = named,
                               .address = named ? symbol->function.entry : pc,
                               .name = named ? symbol->name : NULL,
                               .calls_before = round->calls_served,
                               .instead_of = tramp_round_awaited(round)};
}

bool tramp_watch_instruction(void *context, uint64_t pc)
{
    tramp_round *round = context;
    tramp_watch *watch = &round->watch;
    round->engine->operations->get_state(round->engine, &round->now);
    round->now.word[round->isa->pc] = pc;
    tramp_watch_settle(round);
    if (round->pass.signals && !round->over)
        tramp_act_as_signal(round);
    if (round->over)
        return false;

    uint8_t bytes[TRAMP_LONGEST_INSTRUCTION];
    size_t size = tramp_world_read(round->world, pc, false, bytes, sizeof bytes);
    tramp_sighting next = {pc, tramp_decode(round->decoder, bytes, size, pc)};
    cover(round, pc, TRAMP_RAN);
    tramp_watch_arrival(round, pc);
    TRAMP_EACH_RULE(round, before, round, data, &next);
    if (round->patches)
        tramp_patch_log_run(round->patches, round->world->arena, (tramp_range){pc, next.instruction.length});
    const tramp_instruction *branch = &watch->branch.instruction;
    round->survey.forked |=
        next.instruction.conditional || (branch->indirect && branch->flow != TRAMP_FLOW_RETURN && !watch->returned);
    if (watch->returned)
        watch->branch = (tramp_sighting){.pc = watch->branch.pc};
    watch->returned = false;
    watch->last = next;
    if (pc - round->world->stub->start < round->world->stub->size)
        watch->own = next;
    if (next.instruction.flow != TRAMP_FLOW_NEXT)
        watch->branch = next;
    watch->undecided |= next.instruction.conditional;
    watch->previous_sp = tramp_round_sp(round);
    watch->pending = true;
    watch->count++;
    return !round->over;
}
