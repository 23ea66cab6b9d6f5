/* The `landing-pad` rule: BTI and IBT, which no engine here enforces. */
#include "oracles/rules/rule.h"

static bool fits(const tramp_isa *isa, const tramp_abi *abi)
{
    (void)abi;
    return isa->has_landing_pads;
}

/* The rule's data is the kinds of branch that the pad of a compiled function accepts. */
static tramp_rule_use prepare(tramp_round *round, void **data)
{
    tramp_scope *scope = round->mock->scope;
    if (!round->world->subject->landing_pads && !tramp_named_constant(scope, "landing_pads"))
        return scope->view->from_file ? TRAMP_RULE_NOT_ASKED : TRAMP_RULE_IRRELEVANT;
    unsigned *accepted = *data = TRAMP_NEW(round->world->arena, unsigned, 1);
    *accepted = TRAMP_PAD_CALL | TRAMP_PAD_VENEER |
                (tramp_named_constant(scope, "functions_accept_jumps") ? TRAMP_PAD_JUMP : 0);
    return TRAMP_RULE_APPLIED;
}

static void before(tramp_round *round, void *data, const tramp_sighting *next)
{
    (void)data;
    const tramp_watch *watch = &round->watch;
    const tramp_instruction *last = &watch->last.instruction;
    bool arrived = last->needs_pad && !watch->returned;
    if (last->length == 0 && round->step->kind != TRAMP_STEP_RESUME && !(next->instruction.is_pad & TRAMP_PAD_CALL))
        tramp_blame(round, tramp_report(round, "landing-pad", "entry", "the entry is not a landing pad for calls"),
                    next->pc);
    else if (arrived && !(next->instruction.is_pad & last->needs_pad))
        tramp_blame(round,
                    tramp_report(round, "landing-pad", tramp_address_text(round, next->pc),
                                 "an indirect branch arrives here, and this is not a landing pad for it"),
                    next->pc);
}

static void leave(tramp_round *round, void *data)
{
    const tramp_callee *callee = round->step->exit_callee;
    unsigned needed = round->watch.last.instruction.needs_pad;
    if (round->pass.watched && round->step->exit == TRAMP_EXIT_JUMPS && callee && needed &&
        !(needed & *(unsigned *)data))
        tramp_blame_last(
            round, tramp_report(round, "landing-pad", callee->name,
                                "the landing pad of %s, a function's, does not accept a jump through this register",
                                callee->name));
}

const tramp_rule tramp_rule_landing_pad = {
    .name = "landing-pad",
    .about =
        "Where BTI or IBT is asked for, the entry and every indirect branch's destination is a fitting landing pad.",
    .input = "the property for BTI or IBT (--set landing_pads=1)",
    .fits = fits,
    .prepare = prepare,
    .before = before,
    .leave = leave,
};
