/* The `linkage` rule: the registers that a C function needs in order to find its own data, and the back chain. */
#include "oracles/rules/rule.h"

#include "base/bytes.h"

static bool fits(const tramp_isa *isa, const tramp_abi *abi)
{
    (void)isa;
    return abi->linkage != TRAMP_LINKAGE_PLAIN || abi->back_chain;
}

static tramp_rule_use prepare(tramp_round *round, void **data)
{
    uint64_t *other_frame = *data = TRAMP_NEW(round->world->arena, uint64_t, 1);
    *other_frame = tramp_named_constant(round->mock->scope, "other_frame");
    return TRAMP_RULE_APPLIED;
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
    if (abi->linkage == TRAMP_LINKAGE_PLAIN || !callee->has_linkage || !round->pass.watched)
        return;
    if (abi->linkage == TRAMP_LINKAGE_DESCRIPTOR || pc == callee->local_entry) {
        if (callee->function.toc)
            expect(round, &abi->toc_register, callee->function.toc, callee, "TOC");
    } else if (round->watch.branch.instruction.indirect || callee->local_entry) {
        expect(round, &abi->entry_register, callee->function.entry, callee, "entry address");
    }
}

/* Debuggers, profilers and stack walkers follow it from any callee. Each link leads up, and one to the caller's frame.
 */
static void check_back_chain(tramp_round *round, const tramp_callee *callee, uint64_t other_frame)
{
    const tramp_region *stack = round->world->stack;
    uint64_t word = round->isa->word_size;
    for (uint64_t frame = tramp_round_sp(round), next = 0; frame >= stack->address && frame < stack->origin;
         frame = next) {
        next = tramp_load(stack->live + (frame - stack->address), word, round->isa->big_endian);
        if (next > frame && (next <= stack->origin || next == other_frame))
            continue;
        tramp_difference difference = {.in_memory = true,
                                       .where = frame,
                                       .size = (uint8_t)word,
                                       .mask = tramp_low_bits(8 * (unsigned)word),
                                       .expected = stack->origin,
                                       .actual = next,
                                       .meaning = "the caller's sp"};
        tramp_explain(round,
                      tramp_report(round, "linkage", "back chain",
                                   "the back chain does not lead to the caller's frame at the call to %s",
                                   callee->name),
                      &difference);
        return;
    }
}

static void call(tramp_round *round, void *data, const tramp_call *expected, const tramp_callee *callee)
{
    const uint64_t *other_frame = data;
    (void)expected;
    check(round, callee);
    if (round->abi->back_chain)
        check_back_chain(round, callee, *other_frame);
}

static void leave(tramp_round *round, void *data)
{
    (void)data;
    if (round->step->exit == TRAMP_EXIT_JUMPS && round->step->exit_callee)
        check(round, round->step->exit_callee);
}

const tramp_rule tramp_rule_linkage = {
    .name = "linkage",
    .about =
        "A PowerPC function is entered with a whole back chain, and its TOC in r2 (ELFv1) or address in r12 (ELFv2).",
    .fits = fits,
    .prepare = prepare,
    .call = call,
    .leave = leave,
};
