/* Making a fixture. Engines do not report loads, so what a case reads is found by taking bytes away. */
#include "oracles/fixture.h"

#include "corpus/frames.h"
#include "corpus/subject.h"
#include "oracles/plan/judge.h"

#include <inttypes.h>
#include <string.h>

enum { SMALLEST_PIECE = 32 };

typedef struct ranges {
    tramp_range *items;
    size_t count;
} ranges;

typedef struct cutter {
    tramp_arena *arena;
    tramp_plan *plan;
    tramp_judge *judge;
    const tramp_subject *whole;
    tramp_subject tried; /* what the plan's cases see */
    ranges kept;
    tramp_table bound; /* addresses that roles are bound to */
    tramp_table named; /* symbols that bindings mention */
    const char **verdicts;
} cutter;

static void add_range(tramp_arena *arena, ranges *list, uint64_t address, uint64_t size)
{
    *TRAMP_APPEND(arena, list->items, list->count) = (tramp_range){address, size};
}

static const char *verdict_text(tramp_arena *arena, const tramp_result *result)
{
    const char *text = tramp_format(arena, "%s %" PRIu64 " %s", tramp_status_name(result->status), result->instructions,
                                    result->covered ? result->covered : "");
    for (const tramp_finding *at = result->findings; at < result->findings + result->finding_count; at++)
        text = tramp_format(arena, "%s\n%s %s %" PRIu64, text, at->rule, at->place, at->has_pc ? at->pc : 0);
    return text;
}

static bool gives_verdict(tramp_judge *judge, size_t index, const char *verdict)
{
    tramp_arena scratch = {0};
    tramp_error ignored = {0};
    tramp_result result;
    const char *pass = tramp_status_name(TRAMP_PASS);
    bool same = (strncmp(verdict, pass, strlen(pass)) == 0
                     ? tramp_judge_briefly(judge, index, NULL, &scratch, &result, &ignored)
                     : tramp_judge_fully(judge, index, &scratch, &result, &ignored)) &&
                strcmp(verdict_text(&scratch, &result), verdict) == 0;
    tramp_arena_clear(&scratch);
    return same;
}

static bool is_enough(cutter *at, size_t index, const ranges *more)
{
    tramp_arena scratch = {0};
    ranges all = {0};
    for (size_t i = 0; i < at->kept.count + more->count; i++)
        *TRAMP_APPEND(&scratch, all.items, all.count) =
            i < at->kept.count ? at->kept.items[i] : more->items[i - at->kept.count];
    at->tried = tramp_subject_part(&scratch, at->whole, all.items, all.count);
    bool enough = gives_verdict(at->judge, index, at->verdicts[index]);
    at->tried = *at->whole;
    tramp_arena_clear(&scratch);
    return enough;
}

/* Drops each piece that the case can do without, and halves each that it cannot. */
static void keep_needed(cutter *at, size_t index, ranges pieces)
{
    if (is_enough(at, index, &(ranges){0}))
        return;
    while (pieces.count) {
        tramp_range piece = pieces.items[--pieces.count];
        if (is_enough(at, index, &pieces))
            continue;
        if (piece.size <= SMALLEST_PIECE) {
            add_range(at->arena, &at->kept, piece.address, piece.size);
            continue;
        }
        add_range(at->arena, &pieces, piece.address, piece.size / 2);
        add_range(at->arena, &pieces, piece.address + piece.size / 2, piece.size / 2);
    }
}

static void note_bound(cutter *at, const tramp_callee *place)
{
    const char *key = tramp_format(at->arena, "%" PRIx64, place->function.entry);
    tramp_table_enter_text(at->arena, &at->bound, key)->value = at;
}

static void note_roles(cutter *at, const tramp_stage *stage)
{
    const tramp_roles *roles = &stage->mock.roles;
    for (size_t index = 0; index < roles->count; index++) {
        const tramp_role *role = &roles->items[index];
        for (const tramp_callee *place = role->callee.next; place; place = place->next)
            note_bound(at, place);
        note_bound(at, &role->callee);
        for (size_t i = 0; i < role->through_count; i++) {
            tramp_table_enter_text(at->arena, &at->named, role->through[i]->name)->value = at;
            add_range(at->arena, &at->kept, role->through[i]->start, stage->world.isa->word_size);
        }
    }
}

static bool cut_case(cutter *at, size_t index, tramp_error *error)
{
    tramp_arena scratch = {0};
    tramp_result result;
    ranges pages = {0};
    const tramp_stage *stage = tramp_judge_fully(at->judge, index, &scratch, &result, error);
    if (stage) {
        at->verdicts[index] = tramp_format(at->arena, "%s", verdict_text(&scratch, &result));
        note_roles(at, stage);
        if (!index || stage->planned[-1].recipe != stage->planned->recipe)
            add_range(at->arena, &at->kept, stage->world.stub->start, stage->world.stub->size);
        for (size_t i = 0; i < stage->world.region_count; i++)
            if (!stage->world.regions[i]->name)
                add_range(at->arena, &pages, stage->world.regions[i]->address, stage->world.regions[i]->size);
    }
    tramp_arena_clear(&scratch);
    if (stage)
        keep_needed(at, index, pages);
    return stage != NULL;
}

static bool is_judged(const tramp_plan *plan, const tramp_symbol *symbol)
{
    for (size_t i = 0; i < plan->count; i++)
        if (plan->cases[i].stub->start == symbol->start && strcmp(plan->cases[i].stub->name, symbol->name) == 0)
            return true;
    return false;
}

/* Other code stays only as a name: to be bound to, or for messages. Imports are in their slots already. */
static void choose_symbols(const cutter *at, tramp_subject *fixture)
{
    tramp_symbol *symbols = NULL;
    size_t count = 0;
    for (size_t i = 0; i < at->plan->count; i++)
        if (!i || at->plan->cases[i].recipe != at->plan->cases[i - 1].recipe)
            *TRAMP_APPEND(at->arena, symbols, count) = *at->plan->cases[i].recipe;
    for (const tramp_symbol *old = at->whole->symbols; old < at->whole->symbols + at->whole->symbol_count; old++) {
        bool bound = tramp_table_value(&at->bound, tramp_format(at->arena, "%" PRIx64, old->function.entry));
        bool held = tramp_subject_segment_at(fixture, old->start);
        if (old->kind == TRAMP_SYMBOL_IMPORT || !(bound || held || tramp_table_value(&at->named, old->name)) ||
            is_judged(at->plan, old))
            continue;
        bool code = old->kind == TRAMP_SYMBOL_FUNCTION || (old->kind == TRAMP_SYMBOL_STUB && (bound || old->size));
        *TRAMP_APPEND(at->arena, symbols, count) =
            (tramp_symbol){.name = old->name,
                           .kind = code ? TRAMP_SYMBOL_FUNCTION : TRAMP_SYMBOL_DATA,
                           .start = old->start,
                           .size = old->size,
                           .function = old->function,
                           .local_entry = old->local_entry};
    }
    fixture->symbols = symbols;
    fixture->symbol_count = count;
}

static bool confirm(const cutter *at, const tramp_subject *fixture, tramp_error *error)
{
    const tramp_options *given = at->plan->options;
    tramp_options *options = TRAMP_NEW(at->arena, tramp_options, 1);
    *options = (tramp_options){.subject = fixture,
                               .subject_name = "the fixture",
                               .required = given->required,
                               .seed = given->seed,
                               .rounds = given->rounds,
                               .engine = given->engine};
    const tramp_plan *plan = tramp_plan_open(at->arena, options, error);
    tramp_judge *judge = plan ? tramp_judge_open(at->arena, plan) : NULL;
    for (size_t i = 0, same = 0; plan && i < at->plan->count; i++) {
        const char *id = at->plan->cases[i].name.id;
        while (same < plan->count && strcmp(plan->cases[same].name.id, id) != 0)
            same++;
        if (same == plan->count || !gives_verdict(judge, same, at->verdicts[i]))
            return TRAMP_FAIL(error, given->subject_name, "a fixture would not give the same verdict on %s", id);
    }
    return plan != NULL;
}

bool tramp_fixture_make(tramp_arena *arena, const tramp_options *options, tramp_subject *fixture, tramp_error *error)
{
    cutter *at = TRAMP_NEW(arena, cutter, 1);
    *at = (cutter){.arena = arena, .plan = tramp_plan_open(arena, options, error)};
    if (!at->plan)
        return false;
    at->whole = at->plan->directory.subject;
    at->tried = *at->whole;
    at->plan->directory.subject = &at->tried;
    at->judge = tramp_judge_open(arena, at->plan);
    at->verdicts = TRAMP_NEW(arena, const char *, at->plan->count);
    for (size_t i = 0; i < at->plan->count; i++)
        if (!cut_case(at, i, error))
            return false;

    const tramp_view *view = at->plan->cases->view;
    *fixture = tramp_subject_part(arena, at->whole, at->kept.items, at->kept.count);
    fixture->target = view->isa->name;
    fixture->profile = view->profile ? tramp_document_name(view->profile) : NULL;
    tramp_frames_narrow(arena, fixture, view->isa->word_size, view->isa->big_endian);
    choose_symbols(at, fixture);
    return confirm(at, fixture, error);
}
