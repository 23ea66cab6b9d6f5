/* The `icache` rule. An emulator runs unflushed code as if all were well, so this follows the flushes themselves. */
#include "oracles/rules/rule.h"

static tramp_rule_use prepare(tramp_round *round, void **data)
{
    (void)data;
    if (tramp_named_constant(round->mock->scope, "coherent_code"))
        return TRAMP_RULE_IRRELEVANT;
    return round->world->subject->knows_flushes || round->patches ? TRAMP_RULE_APPLIED : TRAMP_RULE_LACKS_INPUT;
}

static bool flushed_when_made(const tramp_subject *subject, uint64_t address)
{
    for (size_t i = 0; i < subject->flush_count; i++)
        if (address - subject->flushes[i].address < subject->flushes[i].size)
            return true;
    return !subject->knows_flushes;
}

static void report_unflushed(tramp_round *round, uint64_t pc)
{
    tramp_blame(round,
                tramp_report(round, "icache", "patched", "a patch changed this instruction and did not flush it"), pc);
}

static void before(tramp_round *round, void *data, const tramp_sighting *next)
{
    (void)data;
    const tramp_patch_log *log = round->patches;
    for (uint64_t address = next->pc; address < next->pc + next->instruction.length; address++) {
        const tramp_patched_byte *change = log ? tramp_patch_log_change(log, address) : NULL;
        if (!change && !flushed_when_made(round->world->subject, address))
            tramp_blame(round,
                        tramp_report(round, "icache", "emitted", "this instruction was emitted and never flushed"),
                        next->pc);
        else if (change && !change->flushed && !log->racing)
            report_unflushed(round, next->pc);
        else if (change && !change->flushed && !change->had_run)
            tramp_blame(
                round,
                tramp_report(round, "icache", "published", "a live patch leads to this new code before flushing it"),
                next->pc);
    }
}

static void patched(tramp_round *round, void *data)
{
    (void)data;
    const tramp_patch_log *log = round->patches;
    for (const tramp_patched_byte *change = log->changes; change < log->changes + log->change_count; change++)
        if (change->had_run && !change->flushed)
            report_unflushed(round, tramp_patch_log_instruction(log, change->address)->address);
}

const tramp_rule tramp_rule_icache = {
    .name = "icache",
    .about = "Code that was written or patched is flushed before it runs, and before the store that publishes it.",
    .input = "the flushes that its emitter made",
    .prepare = prepare,
    .before = before,
    .patched = patched,
};
