/* The `code-size` rule: a stub fits the space that was reserved for it, and the range that was reported for it. */
#include "oracles/rules/rule.h"

#include <inttypes.h>

static tramp_rule_use prepare(tramp_round *round, void **data)
{
    const tramp_symbol *stub = round->world->stub;
    uint64_t *reserved = *data = TRAMP_NEW(round->world->arena, uint64_t, 1);
    *reserved = tramp_named_constant(round->mock->scope, "reserved");
    if (*reserved && !stub->size)
        tramp_refuse(round->mock->scope->context, NULL,
                     "%s has no size to hold against 'reserved': give its symbol a .size", stub->name);
    *reserved = *reserved ? *reserved : stub->reserved;
    return *reserved && stub->size ? TRAMP_RULE_APPLIED : TRAMP_RULE_LACKS_INPUT;
}

static void check_size(tramp_round *round, const tramp_symbol *stub, uint64_t reserved)
{
    if (reserved && stub->size > reserved)
        tramp_report(round, "code-size", stub == round->world->stub ? "size" : stub->name,
                     "%s takes %" PRIu64 " bytes, and only %" PRIu64 " were reserved", stub->name, stub->size,
                     reserved);
}

static void enter(tramp_round *round, void *data)
{
    const tramp_subject *subject = round->world->subject;
    check_size(round, round->world->stub, *(const uint64_t *)data);
    for (size_t i = 1; !round->mock->scope->view->from_file && i < subject->symbol_count; i++)
        check_size(round, &subject->symbols[i], subject->symbols[i].reserved);
}

/* A file holds code that no symbol covers, but a provider reports all that it made. */
static void before(tramp_round *round, void *data, const tramp_sighting *next)
{
    (void)data;
    const tramp_subject *subject = round->world->subject;
    if (round->mock->scope->view->from_file)
        return;
    for (const tramp_symbol *stub = subject->symbols; stub < subject->symbols + subject->symbol_count; stub++)
        if (next->pc >= stub->start && next->pc + next->instruction.length <= stub->start + stub->size)
            return;
    tramp_blame(round,
                tramp_report(round, "code-size", "range", "this instruction is outside the range that was reported"),
                next->pc);
}

const tramp_rule tramp_rule_code_size = {
    .name = "code-size",
    .about = "The code fits the size that was reserved for it, and runs only within the range that was reported.",
    .input = "a size and a reserved size (--set reserved=BYTES)",
    .prepare = prepare,
    .enter = enter,
    .before = before,
};
