/* Running a round: set the machine up, serve each stop, and tell the rules. */
#include "oracles/run/round.h"

#include "oracles/explain/history.h"
#include "oracles/rules/rule.h"

#include <inttypes.h>
#include <string.h>

enum {
    FRESH_CALLERS_STACK = 256, /* beyond what the ABI gives a callee */
    DEAD_STACK_MARGIN = 32,
    MOST_CALLS = 10000
};

static void refresh(tramp_round *round, tramp_region *region, uint64_t address, uint64_t size)
{
    uint64_t offset = address - region->address;
    tramp_noise_fill(round->world->noise, tramp_round_draw(round), region->image + offset, size);
    memcpy(region->live + offset, region->image + offset, size);
}

static void refresh_memory(tramp_round *round)
{
    tramp_world *world = round->world;
    tramp_region *stack = world->stack;
    uint64_t size = 0;
    for (size_t i = 0; i < round->abi->callee_area_count; i++)
        if (round->abi->callee_areas[i].offset + round->abi->callee_areas[i].size > size)
            size = round->abi->callee_areas[i].offset + round->abi->callee_areas[i].size;
    uint64_t room = stack->address + stack->size - stack->origin;
    stack->in_use = (tramp_range){stack->origin, size + FRESH_CALLERS_STACK < room ? size + FRESH_CALLERS_STACK : room};
    stack->refreshed = true;
    for (size_t i = 0; i < world->region_count; i++)
        if (world->regions[i]->refreshed)
            refresh(round, world->regions[i], world->regions[i]->in_use.address, world->regions[i]->in_use.size);

    uint64_t lowest = round->survey.lowest_sp - round->abi->red_zone - DEAD_STACK_MARGIN;
    lowest = lowest > stack->address ? lowest : stack->address;
    tramp_noise_fill(world->noise, tramp_round_draw(round), stack->live + (lowest - stack->address),
                     stack->origin - lowest);
}

/* The first round runs watched and then plain, so one round is enough to see each flag both set and clear. */
static void invert_flags(tramp_round *round)
{
    const tramp_isa *isa = round->isa;
    tramp_state flags = {{0}};
    for (const tramp_register *reg = isa->registers; reg < isa->registers + isa->register_count; reg++)
        if (reg->kind == TRAMP_REGISTER_FLAGS)
            tramp_register_mark(reg, &flags);
    for (size_t i = 0; i < isa->state_words; i++)
        round->now.word[i] ^= flags.word[i] & round->free_bits->word[i];
}

void tramp_round_spoil(tramp_round *round, const tramp_state *bits)
{
    size_t words = round->isa->state_words;
    tramp_noise_blend(round->world->noise, tramp_round_draw(round), round->now.word, bits->word, words);
    for (size_t i = 0; round->pass.blank && i < words; i++)
        round->now.word[i] &= ~bits->word[i];
}

static void enter(tramp_round *round)
{
    size_t words = round->isa->state_words;
    const tramp_condition *given = &round->step->given;
    bool afresh = round->step->kind != TRAMP_STEP_RESUME;
    if (afresh) {
        memcpy(round->now.word, round->initial->word, words * sizeof(uint64_t));
        tramp_round_spoil(round, round->free_bits);
        if (round->pass.number == 0 && !round->pass.contrary)
            invert_flags(round);
    }
    memcpy(round->entry.word, round->now.word, words * sizeof(uint64_t));
    const tramp_claims *claims = &given->variants[round->pass.variant % given->count];
    tramp_claims_set(round, claims);
    round->survey.synthetic |= claims->synthetic;
    if (round->load_failed) {
        round->over = true;
        round->again = tramp_world_supply(round->world, round->unreadable);
        round->unchecked = tramp_format(
            round->arena, "the given state needs memory at 0x%" PRIx64 ", where there is none", round->unreadable);
        return;
    }
    memcpy(round->entry.word, round->now.word, words * sizeof(uint64_t));
    round->next_call = 0;
    (afresh ? round->engine->operations->start : round->engine->operations->set_state)(round->engine, &round->now);
    if (round->pass.watched) {
        tramp_watch_begin(round);
        TRAMP_EACH_RULE(round, enter, round, data);
    }
}

static const tramp_callee *entry_of(const tramp_call *call, uint64_t pc)
{
    const tramp_callee *callee = call->callee;
    while (callee && !tramp_callee_has_entry(callee, pc))
        callee = callee->next;
    return callee;
}

/* The call that an arrival at `pc` is: the last one again, or the next, passing over optional ones. */
static tramp_call *match_call(tramp_round *round, uint64_t pc)
{
    const tramp_step *step = round->step;
    size_t first = round->next_call - (round->next_call && step->calls[round->next_call - 1].repeats);
    for (size_t i = first; i < step->call_count; i++) {
        if (entry_of(&step->calls[i], pc)) {
            round->next_call = i + 1;
            return &step->calls[i];
        }
        if (i >= round->next_call && !step->calls[i].optional)
            break;
    }
    return NULL;
}

const tramp_callee *tramp_round_awaited(const tramp_round *round)
{
    for (size_t i = round->next_call; i < round->step->call_count; i++)
        if (!round->step->calls[i].optional)
            return round->step->calls[i].callee;
    return round->step->exit_callee;
}

static bool is_exit(tramp_round *round)
{
    const tramp_condition *then = &round->step->then;
    bool leaves = round->step->exit != TRAMP_EXIT_STAYS && round->step->exit != TRAMP_EXIT_FAULTS;
    for (size_t i = 0; i < then->count && leaves; i++) {
        for (size_t j = 0; j < then->variants[i].count; j++) {
            const tramp_claim *claim = &then->variants[i].items[j];
            if (!claim->base && claim->word == round->isa->pc && claim->mask && tramp_claim_holds(round, claim))
                return true;
        }
    }
    return false;
}

static bool is_awaited_fault(tramp_round *round, uint64_t address)
{
    const tramp_step *step = round->step;
    return step->exit == TRAMP_EXIT_FAULTS && address - tramp_evaluate(round, step->fault_address) < step->fault_size;
}

/* What the ABI or the contract lets the stub change is taken as it is, so that all the rest must be as it was. */
static void accept_changes(tramp_round *round)
{
    tramp_region *stack = round->world->stack;
    for (size_t i = 0; i < round->outcome->count; i++) {
        const tramp_claim *claim = &round->outcome->items[i];
        if (claim->base)
            tramp_world_accept(round->world, tramp_claim_address(round, claim), claim->size);
    }
    for (size_t i = 0; i <= round->abi->callee_area_count; i++) {
        tramp_stack_area area =
            i ? round->abi->callee_areas[i - 1] : (tramp_stack_area){0, round->abi->window_save_area};
        uint64_t offset = stack->origin + area.offset - stack->address;
        if (area.size && offset + area.size <= stack->size)
            memcpy(stack->image + offset, stack->live + offset, area.size);
    }
}

/* Signals may have overwritten the part of the caller's stack that the stub unwound. What follows needs it whole. */
static void revive_stack(tramp_round *round)
{
    tramp_region *stack = round->world->stack;
    uint64_t from = stack->origin - stack->address, to = tramp_round_sp(round) - stack->address;
    if (from < to && to <= stack->size)
        memcpy(stack->live + from, stack->image + from, to - from);
}

static void leave(tramp_round *round)
{
    round->outcome = tramp_best_variant(round, &round->step->then);
    round->survey.synthetic |= round->outcome->synthetic;
    TRAMP_EACH_RULE(round, leave, round, data);
    if (round->step->demand_count)
        tramp_check_demands(round);
    if (round->over)
        return;
    accept_changes(round);
    TRAMP_EACH_RULE(round, quiet, round, data);
    revive_stack(round);
}

/* True if the stub goes on. */
static bool serve_call(tramp_round *round, tramp_call *call, uint64_t pc)
{
    const tramp_callee *callee = entry_of(call, pc);
    round->calls_served++;
    TRAMP_EACH_RULE(round, call, round, data, call, callee);
    if (!round->over && round->step->exit == TRAMP_EXIT_STAYS && round->next_call == round->step->call_count) {
        leave(round);
        return false;
    }
    if (!round->over)
        tramp_act_as_callee(round, call, callee);
    if (round->over)
        return false;
    round->engine->operations->set_state(round->engine, &round->now);
    if (round->pass.watched)
        tramp_watch_absorb(round, callee->name);
    return true;
}

static bool serve_stop(tramp_round *round, const tramp_stop *stop)
{
    bool arrived = stop->kind == TRAMP_STOP_TRAP || stop->kind == TRAMP_STOP_FETCH_FAULT;
    bool faulted = stop->kind == TRAMP_STOP_FETCH_FAULT || stop->kind == TRAMP_STOP_READ_FAULT ||
                   stop->kind == TRAMP_STOP_WRITE_FAULT;
    round->stop = *stop;
    if (arrived && round->pass.watched)
        tramp_check_end(round, stop->pc);
    if (round->over)
        return false;
    if (arrived)
        tramp_mock_adopt(round->mock, stop->pc);
    tramp_call *call = arrived ? match_call(round, stop->pc) : NULL;
    if (call)
        return serve_call(round, call, stop->pc);
    if (arrived ? is_exit(round) : faulted && is_awaited_fault(round, stop->address)) {
        leave(round);
        return false;
    }
    if (arrived && round->pass.watched && !tramp_mock_callee_at(round->mock, stop->pc))
        tramp_watch_arrival(round, stop->pc);
    round->over = true;
    round->again = faulted && tramp_world_supply(round->world, stop->address);
    if (stop->kind == TRAMP_STOP_UNSUPPORTED)
        round->unchecked = tramp_format(round->arena, "at %s: %s", tramp_address_text(round, stop->pc), stop->reason);
    if (!round->again)
        tramp_report_stop(round, stop);
    return false;
}

void tramp_round_run_code(tramp_round *round)
{
    tramp_engine *engine = round->engine;
    const tramp_watcher watcher = {tramp_watch_instruction, round};
    enter(round);
    for (size_t calls = 0; !round->over; calls++) {
        tramp_stop stop =
            engine->operations->run(engine, round->abi->instruction_limit, round->pass.watched ? &watcher : NULL);
        if (stop.kind == TRAMP_STOP_LOST) {
            round->unchecked = tramp_format(round->arena, "%s", stop.reason);
            round->lost = round->over = true;
        }
        if (round->over)
            return;
        engine->operations->get_state(engine, &round->now);
        round->now.word[round->isa->pc] = stop.pc;
        if (round->pass.watched)
            tramp_watch_settle(round);
        if (calls == MOST_CALLS || round->watch.count > round->abi->instruction_limit)
            stop.kind = TRAMP_STOP_LIMIT;
        if (round->over || !serve_stop(round, &stop))
            return;
    }
}

void tramp_round_run(tramp_round *round)
{
    round->engine = round->world->machine->engine;
    round->key = tramp_mix(round->world->key, round->pass.number);
    round->draws = 0;
    round->findings = NULL;
    round->finding_count = 0;
    round->unchecked = NULL;
    round->over = round->again = false;
    round->watch.count = 0;
    round->watch.stray = (tramp_stray){0};
    round->calls_served = 0;
    round->stop = (tramp_stop){.kind = TRAMP_STOP_WATCHER};
    round->history = round->pass.explained ? tramp_history_open(round->arena, round->isa) : NULL;
    if (round->patches)
        tramp_patch_log_clear(round->patches);
    tramp_world_rewind(round->world);
    refresh_memory(round);
    for (size_t i = 0; i < round->script->step_count && !round->over; i++) {
        round->step = &round->script->steps[i];
        if (round->step->kind == TRAMP_STEP_APPLY)
            tramp_round_apply(round);
        else if (round->step->kind == TRAMP_STEP_SET)
            tramp_round_set(round);
        else
            tramp_round_run_code(round);
    }
    if (round->world->reprotected)
        tramp_round_restore_access(round);
}
