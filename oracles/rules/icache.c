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

/* What is wrong with running a byte now. */
typedef enum staleness { FRESH, EMITTED, PUBLISHED, PATCHED } staleness;

static staleness staleness_of(const tramp_round *round, uint64_t address)
{
    const tramp_patch_log *log = round->patches;
    const tramp_patched_byte *change = log ? tramp_patch_log_change(log, address) : NULL;
    if (!change)
        return flushed_when_made(round->world->subject, address) || (log && tramp_patch_log_flushed(log, address))
                   ? FRESH
                   : EMITTED;
    /* Between a live store and its flush, a thread may run the old instruction or the new. */
    if (change->flushed || (log->racing && change->had_run))
        return FRESH;
    return log->racing ? PUBLISHED : PATCHED;
}

static void report(tramp_round *round, staleness kind, uint64_t pc)
{
    static const struct {
        const char *place, *message;
    } texts[] = {[EMITTED] = {"emitted", "this instruction was emitted and never flushed"},
                 [PUBLISHED] = {"published", "a live patch leads to this new code before flushing it"},
                 [PATCHED] = {"patched", "a patch changed this instruction and did not flush it"}};
    if (kind != FRESH)
        tramp_blame(round, tramp_report(round, "icache", texts[kind].place, "%s", texts[kind].message), pc);
}

/* A patch that writes new code leaves some bytes as they were, so the last kind that applies is the cause. */
static void before(tramp_round *round, void *data, const tramp_sighting *next)
{
    (void)data;
    staleness worst = FRESH;
    for (uint64_t address = next->pc; address < next->pc + next->instruction.length; address++) {
        staleness kind = staleness_of(round, address);
        worst = kind > worst ? kind : worst;
    }
    report(round, worst, next->pc);
}

static void patched(tramp_round *round, void *data)
{
    (void)data;
    const tramp_patch_log *log = round->patches;
    for (const tramp_patched_byte *change = log->changes; change < log->changes + log->change_count; change++)
        if (change->had_run && !change->flushed)
            report(round, PATCHED, tramp_patch_log_instruction(log, change->address)->address);
}

const tramp_rule tramp_rule_icache = {
    .name = "icache",
    .about = "Code that was written or patched is flushed before it runs, and before the store that publishes it.",
    .input = "the flushes that its emitter made",
    .prepare = prepare,
    .before = before,
    .patched = patched,
};
