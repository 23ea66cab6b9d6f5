/* Running code without rules, to see where it goes outside itself. */
#include "oracles/plan/discover.h"

#include "base/bytes.h"
#include "base/text.h"
#include "corpus/subject.h"
#include "oracles/plan/judge.h"
#include "oracles/run/verdict.h"

#include <inttypes.h>

enum { NEAR_NULL = 0x10000, MOST_GLANCES = 64, MOST_FOUND = 128 };

typedef struct scout {
    tramp_stage *stage;
    tramp_machine *machine;
    bool looked; /* the stage has run, so it is not fit to judge with */
} scout;

/* Somewhere outside the stub that it went to. */
typedef struct place {
    const char *where; /* as --bind takes it; null if there is none */
    const char *exact; /* the same, by address */
    const char *told;  /* for a message */
    size_t calls_before;
    const tramp_callee *instead_of;
} place;

static void glance(scout *at, uint64_t number)
{
    at->looked = true;
    if (!at->stage->round.lost)
        tramp_trial_glance(&(tramp_trial){.round = &at->stage->round, .stepping = at->machine}, number);
}

static bool has_arrived(const tramp_stop *stop)
{
    return stop->kind == TRAMP_STOP_TRAP || stop->kind == TRAMP_STOP_FETCH_FAULT;
}

/* The address that the last run went to or read from in vain. All ones if it ended otherwise. */
static uint64_t dead_end(const tramp_round *round)
{
    if (has_arrived(&round->stop))
        return round->stop.pc;
    return round->stop.kind == TRAMP_STOP_READ_FAULT ? round->stop.address : UINT64_MAX;
}

/* Fills each empty word of the subject's variables with an unmapped address that tells which word it is. */
static void mark_empty_words(tramp_world *world, size_t index, uint64_t marks)
{
    tramp_region *page = world->regions[index];
    size_t word = world->isa->word_size;
    for (uint64_t at = 0; !page->name && page->access & TRAMP_PAGE_WRITE && at < page->size; at += word)
        if (tramp_load(page->image + at, word, false) == 0 && tramp_world_is_private(world, page->address + at))
            tramp_store(page->image + at, word, world->isa->big_endian, marks + index * TRAMP_PAGE_SIZE + at);
}

/* After a run that followed a null pointer: the GOT slot or variable that it came from. */
static place find_empty_slot(scout *at, uint64_t number)
{
    tramp_world *world = &at->stage->world;
    uint64_t offset = dead_end(&at->stage->round);
    uint64_t marks = tramp_world_place(world, (uint64_t)TRAMP_MOST_REGIONS * TRAMP_PAGE_SIZE);
    size_t count = world->region_count;
    tramp_world_rewind(world);
    for (size_t i = 0; marks && i < count; i++)
        mark_empty_words(world, i, marks);
    glance(at, number);
    uint64_t mark = dead_end(&at->stage->round) - offset - marks;
    if (!marks || mark / TRAMP_PAGE_SIZE >= count)
        return (place){0};
    uint64_t slot = world->regions[mark / TRAMP_PAGE_SIZE]->address + mark % TRAMP_PAGE_SIZE;
    const char *where = tramp_format(world->arena, TRAMP_BY_SLOT "0x%" PRIx64, slot);
    return (place){where, where, tramp_format(world->arena, "through the empty slot at 0x%" PRIx64, slot),
                   at->stage->round.calls_served, tramp_round_awaited(&at->stage->round)};
}

static place first_stray(scout *at)
{
    const tramp_round *round = &at->stage->round;
    glance(at, 0);
    tramp_stray stray = round->watch.stray;
    if (dead_end(round) < NEAR_NULL && (!stray.seen || (!stray.name && stray.calls_before == round->calls_served)))
        return find_empty_slot(at, 0);
    if (!stray.seen)
        return (place){0};
    const char *exact = tramp_format(round->arena, "0x%" PRIx64, stray.address);
    const char *where = stray.name ? stray.name : exact;
    return (place){where, exact, tramp_format(round->arena, "to %s", where), stray.calls_before, stray.instead_of};
}

static bool find_by_order(scout *at, tramp_setting *found)
{
    const tramp_roles *roles = &at->stage->mock.roles;
    uint64_t orders = 0;
    for (size_t i = 0; i < roles->count; i++)
        orders |= roles->items[i].mentioned ? roles->items[i].orders : 0;
    place stray = orders ? first_stray(at) : (place){0};
    for (size_t i = 0; stray.where && stray.calls_before < TRAMP_LAST_ORDER && i < roles->count; i++) {
        if (roles->items[i].mentioned && roles->items[i].orders >> stray.calls_before & 1) {
            *found = (tramp_setting){roles->items[i].callee.name, stray.exact};
            return true;
        }
    }
    return false;
}

static bool has_called_away(tramp_stage *stage)
{
    const tramp_watch *watch = &stage->round.watch;
    uint64_t pc = stage->round.stop.pc;
    const tramp_region *region = tramp_world_search(&stage->world, pc);
    return has_arrived(&stage->round.stop) && watch->branch.instruction.flow == TRAMP_FLOW_CALL &&
           pc != watch->last.pc + watch->last.instruction.length &&
           watch->last.pc - watch->branch.pc <=
               (watch->branch.instruction.delayed ? watch->last.instruction.length : 0) &&
           pc % stage->world.isa->instruction_alignment == 0 && !tramp_subject_segment_at(&stage->subject, pc) &&
           !(region && region->name) && !tramp_mock_callee_at(&stage->mock, pc);
}

/* An indirect call counts only if it goes to the same place with other values: a lost register never does. */
static bool find_outside_call(scout *at, tramp_setting *found)
{
    tramp_stage *stage = at->stage;
    const tramp_round *round = &stage->round;
    const tramp_role *role = stage->mock.outside;
    tramp_table seen = {0};
    uint64_t rounds = role && !role->chosen ? tramp_rounds_on(stage, at->machine->engine) : 0;
    for (uint64_t number = 0; (number < rounds || seen.count) && number < MOST_GLANCES; number++) {
        glance(at, number);
        if (round->unchecked || round->stop.kind == TRAMP_STOP_LIMIT || round->lost)
            return false;
        if (has_arrived(&round->stop) && round->stop.pc == 0) {
            *found = (tramp_setting){role->callee.name, find_empty_slot(at, number).exact};
            return found->value != NULL;
        }
        if (!has_called_away(stage) || round->stop.pc < NEAR_NULL)
            continue;
        *found = (tramp_setting){role->callee.name, tramp_format(round->arena, "0x%" PRIx64, round->stop.pc)};
        tramp_table_entry *entry = tramp_table_enter_text(round->arena, &seen, found->value);
        if (entry->value || !round->watch.branch.instruction.indirect)
            return true;
        entry->value = entry;
    }
    return false;
}

static const tramp_callee *missing_role(const tramp_stage *stage)
{
    const tramp_script *script = &stage->script;
    for (size_t i = 0; i < stage->mock.roles.count; i++) {
        const tramp_role *role = &stage->mock.roles.items[i];
        bool needed = role->mentioned && role->callee.unbound && !role->orders;
        for (const tramp_step *step = script->steps; step < script->steps + script->step_count; step++)
            for (size_t j = 0; j < step->call_count; j++)
                needed &= step->calls[j].callee != &role->callee || !step->calls[j].optional;
        if (needed)
            return &role->callee;
    }
    return NULL;
}

/* What the code went to instead is probably what the user wants to bind. */
static void refuse_unbound(scout *at, const tramp_callee *missing, tramp_error *error)
{
    tramp_stage *stage = at->stage;
    tramp_arena *arena = stage->context.arena;
    place stray = first_stray(at);
    bool instead = stray.where && stray.instead_of == missing;
    const char *binding = tramp_format(arena, "%s=%s", missing->name, instead ? stray.where : "SYMBOL");
    tramp_error_set(error, stage->plan->directory.file, "%s%s has nothing bound to the role '%s': add --bind %s",
                    instead ? tramp_format(arena, "%s goes %s, and ", stage->world.stub->name, stray.told) : "",
                    stage->planned->name.oracle, missing->name, tramp_shell_word(arena, binding));
}

tramp_stage *tramp_discover(tramp_stage *stage, tramp_machine *machine, tramp_error *error)
{
    for (;;) {
        scout at = {stage, machine, false};
        tramp_setting found = {0};
        bool more = stage->found_count < MOST_FOUND && (find_by_order(&at, &found) || find_outside_call(&at, &found));
        if (stage->round.lost)
            return stage;
        if (at.looked && !(stage = tramp_stage_again(stage, more ? &found : NULL, error)))
            return NULL;
        if (!more)
            break;
    }
    const tramp_callee *missing = missing_role(stage);
    if (missing)
        refuse_unbound(&(scout){stage, machine, false}, missing, error);
    return missing ? NULL : stage;
}
