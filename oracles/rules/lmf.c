/* The `lmf` rule at each instruction: the contract's invariants. At calls and the exit, protocols name it as their
 * rule. */
#include "oracles/rules/rule.h"

#include "base/text.h"

#include <string.h>

enum { MOST_NAMED = 6 };

/* How an invariant has fared since it became active. */
typedef struct record {
    bool held;
    uint64_t pc;         /* the instruction after which it first failed */
    tramp_strings wrong; /* the places that were not right then */
} record;

static tramp_rule_use prepare(tramp_round *round, void **data)
{
    size_t most = 0;
    for (size_t i = 0; i < round->script->step_count; i++)
        if (round->script->steps[i].invariant_count > most)
            most = round->script->steps[i].invariant_count;
    *data = TRAMP_NEW(round->world->arena, record, most);
    return most ? TRAMP_RULE_APPLIED : TRAMP_RULE_IRRELEVANT;
}

static void enter(tramp_round *round, void *data)
{
    record *records = data;
    for (size_t i = 0; i < round->step->invariant_count; i++)
        records[i] = (record){0};
}

static void note_failure(tramp_round *round, const tramp_claims *claims, record *at)
{
    at->pc = round->watch.last.pc;
    for (const tramp_claim *claim = claims->items; claim < claims->items + claims->count; claim++) {
        const char *place = tramp_claim_holds(round, claim) ? NULL : tramp_claim_place(round->arena, claim);
        if (place && !tramp_strings_have(&at->wrong, place))
            tramp_strings_add(round->arena, &at->wrong, place);
    }
}

static bool is_reported(const tramp_round *round, const char *place)
{
    for (size_t i = 0; i < round->finding_count; i++)
        if (strcmp(round->findings[i].place, place) == 0)
            return true;
    return false;
}

/* A field that was still wrong at a call has a finding of its own, and was not just filled late. */
static void report(tramp_round *round, const tramp_invariant *invariant, record *at)
{
    tramp_strings rest = {0};
    for (size_t i = 0; i < at->wrong.count; i++)
        if (at->held || !is_reported(round, at->wrong.items[i]))
            tramp_strings_add(round->arena, &rest, at->wrong.items[i]);
    at->wrong = (tramp_strings){0};
    if (rest.count == 0)
        return;
    const char *message = at->held ? invariant->broken : invariant->too_early;
    tramp_finding *finding = tramp_report(round, "lmf", message, "%s", message);
    tramp_add_detail(round, finding, "not right after this instruction: %s",
                     tramp_short_list(round->arena, &rest, MOST_NAMED));
    tramp_blame(round, finding, at->pc);
}

static void after(tramp_round *round, void *data)
{
    record *records = data;
    for (size_t i = 0; i < round->step->invariant_count; i++) {
        const tramp_invariant *invariant = &round->step->invariants[i];
        record *at = &records[i];
        bool active = tramp_evaluate(round, invariant->active) != 0;
        const tramp_claims *claims = active ? tramp_best_variant(round, &invariant->holds) : NULL;
        bool broken = active && !tramp_claims_hold(round, claims);
        if (broken && at->wrong.count == 0)
            note_failure(round, claims, at);
        if (!broken || at->held)
            report(round, invariant, at);
        at->held = broken ? at->held : active;
    }
}

static void leave(tramp_round *round, void *data)
{
    record *records = data;
    for (size_t i = 0; round->pass.watched && i < round->step->invariant_count; i++)
        report(round, &round->step->invariants[i], &records[i]);
}

const tramp_rule tramp_rule_lmf = {
    .name = "lmf",
    .about = "The LMF is complete whenever the thread's list leads to it, and is unlinked afterwards.",
    .prepare = prepare,
    .enter = enter,
    .after = after,
    .leave = leave,
};
