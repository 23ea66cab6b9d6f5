/* The `lmf` rule at each instruction: the contract's invariants. At calls and the exit, protocols name it as their
 * rule. */
#include "oracles/rules/rule.h"

enum { MOST_NAMED = 6 };

/* The rule's data says of each invariant whether it has held since it became active. */
static tramp_rule_use prepare(tramp_round *round, void **data)
{
    size_t most = 0;
    for (size_t i = 0; i < round->script->step_count; i++)
        if (round->script->steps[i].invariant_count > most)
            most = round->script->steps[i].invariant_count;
    *data = TRAMP_NEW(round->world->arena, bool, most);
    return most ? TRAMP_RULE_APPLIED : TRAMP_RULE_IRRELEVANT;
}

static void enter(tramp_round *round, void *data)
{
    bool *held = data;
    for (size_t i = 0; i < round->step->invariant_count; i++)
        held[i] = false;
}

static void report(tramp_round *round, const tramp_claims *claims, const char *message)
{
    tramp_strings wrong = {0};
    for (size_t i = 0; i < claims->count && wrong.count <= MOST_NAMED; i++)
        if (!tramp_claim_holds(round, &claims->items[i]))
            tramp_strings_add(round->arena, &wrong,
                              wrong.count == MOST_NAMED ? "and more"
                                                        : tramp_claim_place(round->arena, &claims->items[i]));
    tramp_finding *finding = tramp_report(round, "lmf", message, "%s", message);
    tramp_add_detail(round, finding, "not right after this instruction: %s",
                     tramp_strings_join(round->arena, &wrong, ", "));
    tramp_blame_last(round, finding);
}

static void after(tramp_round *round, void *data)
{
    bool *held = data;
    for (size_t i = 0; i < round->step->invariant_count; i++) {
        const tramp_invariant *invariant = &round->step->invariants[i];
        round->load_failed = false;
        if (!tramp_evaluate(round, invariant->active)) {
            held[i] = false;
            continue;
        }
        const tramp_claims *claims = tramp_best_variant(round, &invariant->holds);
        if (tramp_claims_hold(round, claims))
            held[i] = true;
        else
            report(round, claims, held[i] ? invariant->broken : invariant->too_early);
    }
}

const tramp_rule tramp_rule_lmf = {
    .name = "lmf",
    .about = "The LMF is complete whenever the thread's list leads to it, and is unlinked afterwards.",
    .prepare = prepare,
    .enter = enter,
    .after = after,
};
