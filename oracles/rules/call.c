/* The `call` rule: the helpers are called in order, each with the state that it expects. */
#include "oracles/rules/rule.h"

static void call(tramp_round *round, void *data, const tramp_call *expected, const tramp_callee *callee)
{
    (void)data;
    const tramp_claims *claims = tramp_best_variant(round, &expected->expect);
    if (!tramp_claims_hold(round, claims))
        tramp_report_claims(round, claims, "call", tramp_format(round->arena, "at the call to %s", callee->name));
    if (!round->over)
        tramp_check_kept(round, round->abi->silent, "call", callee);
}

static void leave(tramp_round *round, void *data)
{
    (void)data;
    const tramp_step *step = round->step;
    for (size_t i = round->next_call; i < step->call_count && !round->over; i++) {
        if (step->calls[i].optional)
            continue;
        const char *name = step->calls[i].callee->name;
        tramp_blame_branch(round, tramp_report(round, "call", name, "it left without calling %s", name));
        round->over = true;
    }
}

const tramp_rule tramp_rule_call = {
    .name = "call",
    .about = "Helpers are called in the contract's order, with the right arguments, and nothing else is called.",
    .call = call,
    .leave = leave,
};
