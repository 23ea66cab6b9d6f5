/* The `linkage` rule: the registers that a C function needs in order to find its own data. */
#include "oracles/rules/rule.h"

static bool fits(const tramp_isa *isa, const tramp_abi *abi)
{
    (void)isa;
    return abi->linkage != TRAMP_LINKAGE_PLAIN;
}

static void expect(tramp_round *round, const tramp_register *reg, uint64_t value, const tramp_callee *callee,
                   const char *what)
{
    if (round->now.word[reg->word] == value)
        return;
    tramp_difference difference = {.where = reg->word,
                                   .mask = UINT64_MAX,
                                   .expected = value,
                                   .actual = round->now.word[reg->word],
                                   .meaning = tramp_format(round->arena, "the %s of %s", what, callee->name)};
    tramp_explain(round,
                  tramp_report(round, "linkage", tramp_format(round->arena, "%s for %s", reg->name, callee->name),
                               "%s does not hold the %s of %s on the way there", reg->name, what, callee->name),
                  &difference);
}

/* Whether the branch was direct shows only in a watched round. */
static void check(tramp_round *round, const tramp_callee *callee)
{
    const tramp_abi *abi = round->abi;
    uint64_t pc = round->now.word[round->isa->pc];
    if (!callee->has_linkage || !round->pass.watched)
        return;
    if (abi->linkage == TRAMP_LINKAGE_DESCRIPTOR || pc == callee->local_entry) {
        if (callee->function.toc)
            expect(round, &abi->toc_register, callee->function.toc, callee, "TOC");
    } else if (round->watch.branch.instruction.indirect || callee->local_entry) {
        expect(round, &abi->entry_register, callee->function.entry, callee, "entry address");
    }
}

static void call(tramp_round *round, void *data, const tramp_call *expected, const tramp_callee *callee)
{
    (void)data;
    (void)expected;
    check(round, callee);
}

static void leave(tramp_round *round, void *data)
{
    (void)data;
    if (round->step->exit == TRAMP_EXIT_JUMPS && round->step->exit_callee)
        check(round, round->step->exit_callee);
}

const tramp_rule tramp_rule_linkage = {
    .name = "linkage",
    .about = "A C function is entered with its TOC in r2 (ELFv1), or its address in r12 (ELFv2).",
    .fits = fits,
    .call = call,
    .leave = leave,
};
