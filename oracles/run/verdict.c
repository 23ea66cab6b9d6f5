/* The order of a case's rounds, the replays that explain a failure, and one finding for each cause. */
#include "oracles/run/verdict.h"

#include "base/text.h"
#include "oracles/explain/explain.h"

#include <string.h>

enum {
    ROUNDS_AFTER_FAILURE = 16,
    WATCHED_TURNS = 100, /* of more than these, only a sample is watched and the rest are just run */
    SAMPLED_TURNS = 8,
    WATCHED_FORKS = 16, /* rounds that are watched where a file's code chooses its way */
    BLANK_PERIOD = 16,
    FIRST_BLANK = 4,
    MOST_ALIKE = 12
};

typedef struct runner {
    const tramp_trial *trial;
    tramp_round *round;
    tramp_result seen;      /* each fault as a plain round reported it */
    tramp_result explained; /* and as a replay did */
    bool spoilt;            /* a round has left memory other than it should be */
    bool failed;
    tramp_pass shown; /* for the trace and the frame: the first that failed, or else the first */
    const char *unchecked;
} runner;

static void run_pass(runner *at, tramp_pass pass)
{
    tramp_round *round = at->round;
    tramp_machine *machine = pass.watched ? at->trial->stepping : at->trial->quick;
    round->pass = pass;
    do {
        if ((at->spoilt || round->world->machine != machine) && !tramp_world_load(round->world, machine)) {
            round->finding_count = 0;
            round->history = NULL;
            round->unchecked = round->world->trouble;
            break;
        }
        tramp_round_run(round);
        at->spoilt = round->over || round->finding_count;
    } while (round->again && !round->lost);
    at->unchecked = at->unchecked ? at->unchecked : round->unchecked;
}

static bool add_new(tramp_arena *arena, tramp_result *list, const tramp_finding *finding)
{
    if (tramp_result_fault(list, finding))
        return false;
    *TRAMP_APPEND(arena, list->findings, list->finding_count) = *finding;
    return true;
}

static bool has_rule(const tramp_finding *findings, size_t count, const char *rule)
{
    for (size_t i = 0; i < count; i++)
        if (strcmp(findings[i].rule, rule) == 0)
            return true;
    return false;
}

/* What goes wrong only when signals arrive has one cause: something was kept where a handler may write.
 * Unwind data that points there is a fault of its own. */
static void blame_signals(runner *at, const tramp_result *without)
{
    tramp_round *round = at->round;
    for (size_t i = 0; i < round->finding_count; i++) {
        tramp_finding finding = round->findings[i];
        bool own_fault = strcmp(finding.rule, "unwind") == 0;
        if (tramp_result_fault(without, &finding) ||
            (!own_fault && has_rule(at->explained.findings, at->explained.finding_count, "stack-bounds")))
            continue;
        if (strcmp(finding.rule, "stack-bounds") != 0)
            finding.message = tramp_format(round->arena, "when a signal arrives, %s", finding.message);
        finding.rule = own_fault ? finding.rule : "stack-bounds";
        add_new(round->arena, &at->explained, &finding);
    }
}

static void explain_failure(runner *at, tramp_pass pass)
{
    tramp_round *round = at->round;
    const tramp_result plain = {.findings = round->findings, .finding_count = round->finding_count};
    bool signals = pass.signals;
    pass.watched = pass.explained = pass.thorough = true;
    pass.signals = false;
    if (!round->lost)
        run_pass(at, pass);
    const tramp_result replayed = {.findings = round->findings, .finding_count = round->finding_count};
    bool repeated = true;
    for (size_t i = 0; i < plain.finding_count; i++)
        repeated &= tramp_result_fault(&replayed, &plain.findings[i]) != NULL;
    for (size_t i = 0; i < replayed.finding_count; i++)
        add_new(round->arena, &at->explained, &replayed.findings[i]);
    if (!repeated && signals && !round->lost) {
        pass.signals = true;
        run_pass(at, pass);
        blame_signals(at, &replayed);
    }
    /* What a replay does not show was observed all the same. */
    for (size_t i = 0; at->explained.finding_count == 0 && i < plain.finding_count; i++)
        add_new(round->arena, &at->explained, &plain.findings[i]);
    at->shown = at->failed ? at->shown : pass;
    at->failed = true;
}

static void try_pass(runner *at, tramp_pass pass)
{
    tramp_round *round = at->round;
    run_pass(at, pass);
    bool news = false;
    for (size_t i = 0; i < round->finding_count; i++)
        news |= add_new(round->arena, &at->seen, &round->findings[i]);
    if (news && at->trial->brief)
        at->explained = at->seen;
    else if (news)
        explain_failure(at, pass);
}

static bool same_cause(const tramp_finding *a, const tramp_finding *b)
{
    return a->has_pc && b->has_pc && a->pc == b->pc && strcmp(a->rule, b->rule) == 0;
}

/* No unwind data can find a register that is lost, and a store into the caller's frame is bound to change it. */
static tramp_result without_echoes(tramp_arena *arena, const tramp_result *all)
{
    static const struct {
        const char *echo, *cause;
    } echoes[] = {{"unwind", "register"}, {"memory", "stack-bounds"}};
    tramp_result rest = {0};
    for (const tramp_finding *finding = all->findings; finding < all->findings + all->finding_count; finding++) {
        bool is_echo = false;
        for (size_t i = 0; i < TRAMP_COUNT(echoes); i++)
            is_echo |= strcmp(finding->rule, echoes[i].echo) == 0 &&
                       tramp_result_fault(all, &(tramp_finding){.rule = echoes[i].cause, .place = finding->place});
        if (!is_echo)
            *TRAMP_APPEND(arena, rest.findings, rest.finding_count) = *finding;
    }
    return rest;
}

/* Findings of one rule that blame one instruction become one, which names all their places. */
static void merge_findings(tramp_arena *arena, const tramp_result *all, tramp_result *result)
{
    for (size_t i = 0; i < all->finding_count; i++) {
        tramp_finding finding = all->findings[i];
        tramp_strings others = {0};
        bool first = true;
        for (size_t j = 0; j < all->finding_count; j++) {
            if (j != i && same_cause(&finding, &all->findings[j])) {
                tramp_strings_add(arena, &others, all->findings[j].place);
                first &= j > i;
            }
        }
        if (others.count) {
            finding.message = tramp_format(arena, "%s; also wrong: %s", finding.message,
                                           tramp_short_list(arena, &others, MOST_ALIKE));
            finding.place = tramp_format(arena, "%s, %s", finding.place, tramp_strings_join(arena, &others, ", "));
        }
        if (first)
            *TRAMP_APPEND(arena, result->findings, result->finding_count) = finding;
    }
}

static bool goes_on(const runner *at)
{
    return !at->unchecked && !(at->trial->brief && at->seen.finding_count);
}

/* A provider's stubs branch only on what a case sets. A file's code may branch on any noise. */
static bool may_fork(const runner *at, uint64_t number, uint64_t instructions)
{
    const tramp_round *round = at->round;
    return round->survey.forked && round->mock->scope->view->from_file && number < at->trial->rounds &&
           number < WATCHED_FORKS && instructions < round->abi->instruction_limit;
}

static tramp_pass watched_pass(size_t variant)
{
    return (tramp_pass){.number = variant,
                        .variant = variant,
                        .watched = true,
                        .signals = true,
                        .spills = true,
                        .contrary = true,
                        .thorough = true};
}

static void show(runner *at, tramp_result *result)
{
    if (at->round->lost || !(at->trial->trace || at->trial->frame || at->failed))
        return;
    at->shown.explained = true;
    run_pass(at, at->shown);
    if (!at->round->history)
        return;
    tramp_draw_frame(at->round, result);
    if (at->trial->trace)
        result->trace = tramp_trace(at->round);
}

void tramp_trial_run(const tramp_trial *trial, tramp_result *result)
{
    tramp_round *round = trial->round;
    runner at = {.trial = trial, .round = round, .shown = watched_pass(0)};
    at.shown.signals = false;
    bool endless = false;
    uint64_t turns = round->mock->scope->turns, rounds = turns > trial->rounds ? turns : trial->rounds;
    uint64_t watched = turns <= WATCHED_TURNS || trial->surveying ? turns : SAMPLED_TURNS;
    round->survey.sampled = watched < turns;
    /* Where an unwatched round saves no time it is not run with the same values again, unless to leave windows unspilt.
     */
    bool watched_counts = trial->quick->engine->always_steps && !round->isa->has_windows;
    uint64_t instructions = 0;
    for (size_t i = 0; goes_on(&at) && !endless; i++) {
        if (i >= round->script->variant_count && (at.failed || (i >= watched && !may_fork(&at, i, instructions))))
            break;
        try_pass(&at, watched_pass(i));
        instructions += round->watch.count;
        result->instructions = i ? result->instructions : round->watch.count;
        result->rounds += watched_counts && !at.unchecked;
        endless = round->watch.count >= round->abi->instruction_limit;
    }
    /* A blank round must not be the only one of its turn. */
    bool blanks = round->abi->blank_rounds && turns <= WATCHED_TURNS;
    /* A stray store stays where it is, so only the last round compares the memory that is not in use. */
    for (uint64_t end = endless ? 0 : rounds; result->rounds < end && goes_on(&at); result->rounds++) {
        uint64_t number = result->rounds;
        try_pass(&at, (tramp_pass){.number = number,
                                   .variant = (size_t)(number / 2),
                                   .spills = number % 2,
                                   .blank = blanks && number % BLANK_PERIOD == FIRST_BLANK,
                                   .thorough = number + 1 == end});
        if (at.failed && end - number > ROUNDS_AFTER_FAILURE)
            end = number + ROUNDS_AFTER_FAILURE;
    }
    result->rounds += result->rounds == 0 && at.failed;
    const tramp_result causes = without_echoes(round->arena, &at.explained);
    merge_findings(round->arena, &causes, result);
    result->reason = at.unchecked;
    show(&at, result);
}

void tramp_trial_glance(const tramp_trial *trial, uint64_t number)
{
    run_pass(&(runner){.trial = trial, .round = trial->round, .spoilt = true}, watched_pass(number));
}
