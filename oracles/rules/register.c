/* The `register` rule. It also reports the memory that `then` names, since the two share alternatives. */
#include "oracles/rules/rule.h"

static void leave(tramp_round *round, void *data)
{
    (void)data;
    if (!tramp_claims_hold(round, round->outcome))
        tramp_report_claims(round, round->outcome, NULL, "at the exit");
    if (!round->over)
        tramp_check_kept(round, &round->step->keeps, "register", NULL);
}

const tramp_rule tramp_rule_register = {
    .name = "register",
    .about = "At the exit, registers hold what the contract says, and the kept ones are as at entry.",
    .leave = leave,
};
