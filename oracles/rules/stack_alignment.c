/* The `stack-alignment` rule, which includes the aligned accesses that hardware checks and emulators do not. */
#include "oracles/rules/rule.h"

#include <inttypes.h>

static void report(tramp_round *round, uint64_t excess, const char *moment)
{
    tramp_blame_register(round,
                         tramp_report(round, "stack-alignment", "sp",
                                      "the stack is %" PRIu64 " bytes off its %" PRIu64 "-byte alignment %s", excess,
                                      round->abi->stack_alignment, moment),
                         round->isa->sp, round->abi->pushed_by_call != 0);
}

static void call(tramp_round *round, void *data, const tramp_call *expected, const tramp_callee *callee)
{
    (void)data;
    uint64_t excess = (tramp_round_sp(round) + round->abi->pushed_by_call) & (round->abi->stack_alignment - 1);
    if (excess && expected->aligned)
        report(round, excess, tramp_format(round->arena, "at the call to %s", callee->name));
}

static void after(tramp_round *round, void *data)
{
    (void)data;
    uint64_t excess = tramp_round_sp(round) & (round->abi->stack_alignment - 1);
    if (excess && round->abi->always_aligned && tramp_round_sp(round) != round->watch.previous_sp)
        report(round, excess, "after this instruction");
}

static void before(tramp_round *round, void *data, const tramp_sighting *next)
{
    (void)data;
    const tramp_aligned_access *access = &next->instruction.access;
    if (!access->alignment)
        return;
    uint64_t address = (access->has_base ? round->now.word[access->base] : 0) +
                       round->now.word[access->index] * access->scale + (uint64_t)access->displacement;
    if (address % access->alignment)
        tramp_blame(round,
                    tramp_report(round, "stack-alignment", "access",
                                 "this access needs %u-byte alignment, and %s is %" PRIu64 " bytes off",
                                 access->alignment, tramp_address_text(round, address), address % access->alignment),
                    next->pc);
}

const tramp_rule tramp_rule_stack_alignment = {
    .name = "stack-alignment",
    .about = "The stack pointer is aligned at each call, and wherever else the ABI or the hardware demands it.",
    .before = before,
    .after = after,
    .call = call,
};
