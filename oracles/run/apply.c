/* Running the step `apply`: the provider works on the guest's memory, and a live patch is raced after each store. */
#include "oracles/run/round.h"

#include "base/bytes.h"
#include "oracles/mock/request.h"
#include "oracles/rules/rule.h"
#include "oracles/spec/application.h"

#include <inttypes.h>

enum { WRITE_SIZE = 8 };

typedef struct session {
    tramp_round *round;
    tramp_step *step;
    size_t stores;    /* that changed something */
    bool took_effect; /* the code no longer does what it did before */
} session;

/* The run that comes last before the step, or with a `direction` of 1 the first after it. Null if there is none. */
static tramp_step *nearest_run(const session *at, ptrdiff_t direction)
{
    const tramp_script *script = at->round->script;
    for (ptrdiff_t i = at->step - script->steps + direction; i >= 0 && i < (ptrdiff_t)script->step_count;
         i += direction)
        if (script->steps[i].kind == TRAMP_STEP_RUN)
            return &script->steps[i];
    return NULL;
}

/* Runs a step as another thread would. Gives what went wrong, which is no finding yet, or null. */
static const tramp_finding *try_run(const session *at, tramp_step *run)
{
    tramp_round *round = at->round;
    tramp_finding *findings = round->findings;
    size_t finding_count = round->finding_count;
    round->findings = NULL;
    round->finding_count = 0;
    round->step = run;
    round->patches->racing = true;
    tramp_round_run_code(round);
    const tramp_finding *fault = round->finding_count ? round->findings : NULL;
    round->patches->racing = false;
    round->step = at->step;
    round->findings = findings;
    round->finding_count = finding_count;
    round->over = round->again || round->unchecked;
    return fault;
}

static void race(session *at, tramp_patch_store *store)
{
    tramp_round *round = at->round;
    tramp_step *earlier = nearest_run(at, -1);
    tramp_step *later = nearest_run(at, 1);
    const tramp_finding *fault = earlier ? try_run(at, earlier) : NULL;
    store->took_effect = fault && !at->took_effect;
    at->took_effect = fault != NULL;
    if (fault && later && !round->over)
        fault = try_run(at, later);
    if (!round->over)
        tramp_report_race(round, store, at->stores, fault);
}

static bool is_licensed(const session *at, uint64_t address)
{
    const tramp_subject *subject = at->round->world->subject;
    tramp_licence licence = at->step->application->licence;
    for (const tramp_segment *segment = subject->segments; segment < subject->segments + subject->segment_count;
         segment++)
        if (address - segment->address < segment->size)
            return licence == TRAMP_CHANGES_ANYTHING ||
                   (licence == TRAMP_CHANGES_DATA && !(segment->access & TRAMP_EXECUTE));
    return tramp_step_names_byte(at->round, address);
}

static bool read_bytes(void *context, tramp_addr address, uint8_t *bytes, size_t size)
{
    const session *at = context;
    return !at->round->lost && tramp_world_read(at->round->world, address, false, bytes, size) == size;
}

/* Logs what a store is about to change. False if it must not be made. */
static bool admit(session *at, const uint8_t *bytes, tramp_patch_store *store)
{
    tramp_round *round = at->round;
    tramp_patch_log *log = round->patches;
    const char *name = at->step->application->operation.name;
    for (size_t i = 0; i < store->range.size && !round->over; i++) {
        uint64_t address = store->range.address + i;
        uint8_t before = 0;
        bool mapped = read_bytes(at, address, &before, 1);
        if (mapped && before == bytes[i])
            continue;
        if (!mapped || !is_licensed(at, address)) {
            tramp_report(round, "memory", name, "'%s' stores to %s, which it must leave alone", name,
                         tramp_address_text(round, address));
            round->over = true;
        } else if (log->change_count == TRAMP_MOST_CHANGES) {
            round->unchecked = tramp_format(round->arena, "the patches change more than %d bytes", TRAMP_MOST_CHANGES);
            round->over = true;
        } else {
            log->changes[log->change_count++] =
                (tramp_patched_byte){address, before, .had_run = tramp_patch_log_instruction(log, address) != NULL};
            store->change_count++;
        }
    }
    return !round->over;
}

static bool store_bytes(void *context, tramp_addr address, const uint8_t *bytes, size_t size)
{
    session *at = context;
    tramp_round *round = at->round;
    tramp_patch_store store = {{address, size}, round->patches->changes + round->patches->change_count, 0, false};
    if (!admit(at, bytes, &store))
        return false;
    if (!store.change_count)
        return true;
    for (size_t done = 0; done < size; done += WRITE_SIZE)
        tramp_world_write(round->world, address + done, bytes + done,
                          size - done < WRITE_SIZE ? size - done : WRITE_SIZE);
    at->stores++;
    if (at->step->application->operation.live && round->pass.watched) {
        race(at, &store);
        TRAMP_EACH_RULE(round, live_store, round, data, &store);
    }
    return true;
}

static void flush_bytes(void *context, tramp_addr address, size_t size)
{
    const session *at = context;
    tramp_patch_log_flush(at->round->patches, at->round->world->arena, (tramp_range){address, size});
}

static void judge_refusal(const session *at, const char *reason)
{
    tramp_round *round = at->round;
    const tramp_application *application = at->step->application;
    const char *name = application->operation.name;
    if (at->stores)
        tramp_report(round, "memory", name, "'%s' refused, but had changed memory by then: %s", name, reason);
    else if (!application->may_refuse && !application->must_refuse)
        tramp_report(round, "exit", name, "'%s' refused: %s", name, reason);
    /* The steps that follow a refusal which was merely allowed describe a patch that has not been made. */
    round->over = at->stores || !application->must_refuse;
}

static void judge_success(const session *at, uint64_t result)
{
    tramp_round *round = at->round;
    const tramp_application *application = at->step->application;
    const char *name = application->operation.name;
    uint64_t expected = application->result ? tramp_evaluate(round, application->result) : result;
    if (application->must_refuse) {
        tramp_report(round, "exit", name, "'%s' went ahead; it should refuse", name);
        round->over = true;
        return;
    }
    if (result != expected)
        tramp_report(round, "exit", name, "'%s' gave 0x%" PRIx64 "; it should give 0x%" PRIx64 "%s", name, result,
                     expected, application->meaning ? tramp_format(round->arena, " (%s)", application->meaning) : "");
    const tramp_claims *then = tramp_best_variant(round, &at->step->then);
    if (!tramp_claims_hold(round, then))
        tramp_report_claims(round, then, NULL, tramp_format(round->arena, "after '%s'", name));
    TRAMP_EACH_RULE(round, patched, round, data);
}

/* False if the step cannot go on. */
static bool prepare(tramp_round *round)
{
    const tramp_step *step = round->step;
    tramp_application *application = step->application;
    tramp_claims_set(round, &step->given.variants[round->pass.variant % step->given.count]);
    for (size_t i = 0; i < application->operation.operand_count; i++)
        application->operands[i].value = tramp_evaluate(round, application->values[i]);
    if (round->load_failed)
        tramp_report_unreadable(round, "memory", application->operation.name);
    return !round->over;
}

void tramp_round_apply(tramp_round *round)
{
    const tramp_application *application = round->step->application;
    const tramp_provider *provider = round->provider;
    session at = {.round = round, .step = round->step};
    if (!prepare(round))
        return;
    const tramp_memory memory = {read_bytes, store_bytes, flush_bytes, &at};
    tramp_answer answer = {0};
    tramp_outcome outcome =
        provider && provider->apply
            ? tramp_request_operation(round->mock->scope, provider, &round->mock->roles, application->address,
                                      &application->operation, &memory, &answer)
            : TRAMP_MISSING;
    if (round->over)
        return;
    answer.reason = answer.reason ? answer.reason : "it gave no reason";
    if (outcome == TRAMP_MADE) {
        judge_success(&at, answer.result);
    } else if (outcome == TRAMP_REFUSED) {
        judge_refusal(&at, answer.reason);
    } else if (outcome == TRAMP_BROKEN) {
        tramp_report(round, TRAMP_PROVIDER_RULE, application->operation.name, "asked for '%s', %s %s",
                     application->operation.name, provider->name, answer.reason);
        round->over = true;
    } else {
        if (provider)
            round->missing = tramp_format(round->world->arena, "%s (the operation '%s')",
                                          round->mock->scope->view->stub, application->operation.name);
        round->unchecked = tramp_format(round->arena, "%s does not provide the operation '%s'",
                                        provider ? provider->name : "a file", application->operation.name);
        round->over = true;
    }
}
