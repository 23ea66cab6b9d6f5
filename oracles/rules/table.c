/* The rules, in the order in which they are told of an event. */
#include "oracles/rules/rule.h"

static const tramp_rule *const rules[] = {
    &tramp_rule_exit,
    &tramp_rule_call,
    &tramp_rule_register,
    &tramp_rule_memory,
    &tramp_rule_stack_alignment,
    &tramp_rule_stack_bounds,
    &tramp_rule_lmf,
    &tramp_rule_linkage,
    &tramp_rule_unwind,
    &tramp_rule_patch_atomicity,
    &tramp_rule_icache,
    &tramp_rule_landing_pad,
    &tramp_rule_code_size,
    &tramp_rule_cpu_level,
};

_Static_assert(TRAMP_COUNT(rules) <= TRAMP_MOST_RULES, "a round has room for every rule");

const tramp_rule *tramp_rule_at(size_t index)
{
    return index < TRAMP_COUNT(rules) ? rules[index] : NULL;
}
