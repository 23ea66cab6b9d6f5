/* The `cpu-level` rule. */
#include "oracles/rules/rule.h"

static bool fits(const tramp_isa *isa, const tramp_abi *abi)
{
    (void)abi;
    return isa->level_count > 1;
}

static void before(tramp_round *round, void *data, const tramp_sighting *next)
{
    (void)data;
    const tramp_isa *isa = round->isa;
    size_t level = next->instruction.level;
    if (level <= round->abi->cpu_level)
        return;
    tramp_blame(round,
                tramp_report(round, "cpu-level", isa->levels[level],
                             "this instruction needs %s, and the code is for %s", isa->levels[level],
                             isa->levels[round->abi->cpu_level]),
                next->pc);
    round->over = level >= isa->level_count - isa->foreign_levels;
}

const tramp_rule tramp_rule_cpu_level = {
    .name = "cpu-level",
    .about = "Every instruction that runs exists at the stated CPU level (--set cpu_level=NAME).",
    .fits = fits,
    .before = before,
};
