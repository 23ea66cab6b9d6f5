/* Expressions, among the names of a generic trampoline's case. */
#include "tests/fuzz/fuzz.h"

#include "tests/unit/expression_promises.h"

static const tramp_plan *plan;

void fuzz_start(tramp_arena *arena)
{
    plan = generic_plan(arena, "ppc64");
    fuzz_seed_text("u8[[sp] + 1] | ~-3 << word % 0 ? entry.arg9 : i16(r3) / size(lmf)");
    fuzz_seed_text("as(arg0, regs).saved_registers");
    fuzz_seed_text("linkage == 'descriptor' && !type.returns || &lmf.previous >= handler.toc");
    fuzz_seed_text("bytes(new(16), 32) ^ thread.head * caller.sp - fresh & any");
}

void fuzz_one(tramp_input *input)
{
    tramp_term term;
    const char *text = tramp_copy(input->arena, input->contents.at, tramp_span_size(input->contents));
    bool taken = try_expression(input->arena, plan, text, &term, input->error);
    fuzz_fail_on(taken == input->error->failed ? "the outcome and the error disagree" : NULL);
    fuzz_fail_on(!taken && !*input->error->message ? "a refusal gives no reason" : NULL);
}
