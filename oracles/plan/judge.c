/* Judging a plan's cases: the engines that they share, the rules that apply to each, and its result. */
#include "oracles/plan/judge.h"

#include "corpus/subject.h"
#include "oracles/plan/discover.h"
#include "oracles/rules/rule.h"
#include "oracles/run/verdict.h"

#include <stdio.h>
#include <string.h>

/* Up to this many rounds, translating the code for a second engine costs more than that engine saves. */
enum { FEW_ROUNDS = 256, LONGEST_ENGINE_NAME = 32 };

struct tramp_judge {
    const tramp_plan *plan;
    tramp_noise noise;
    uint64_t seed;                    /* of the noise */
    char engine[LONGEST_ENGINE_NAME]; /* as it was asked for */
    tramp_shared shared;
    tramp_arena target_arena; /* holds what follows */
    const tramp_isa *isa;
    tramp_decoder *decoder;
    tramp_state initial, free_bits;
    tramp_state blind; /* real bits that the engines cannot observe */
    tramp_machine machines[TRAMP_ENGINE_STEPPING + 1];
};

static void close_engines(tramp_judge *judge, bool all)
{
    for (tramp_machine *machine = judge->machines; machine < judge->machines + TRAMP_COUNT(judge->machines);
         machine++) {
        if (machine->engine && (all || machine->engine->worn)) {
            machine->engine->operations->close(machine->engine);
            machine->engine = NULL;
            machine->mapping_count = 0;
        }
    }
}

static void forget_shared(tramp_judge *judge)
{
    tramp_arena_clear(&judge->shared.arena);
    judge->shared.table = (tramp_table){0};
}

static void leave_target(void *object)
{
    tramp_judge *judge = object;
    close_engines(judge, true);
    forget_shared(judge);
    tramp_arena_clear(&judge->target_arena);
    judge->isa = NULL;
}

void tramp_judge_turn_to(tramp_judge *judge, const tramp_plan *plan)
{
    const tramp_options *options = plan->options;
    const char *engine = options->engine ? options->engine : "";
    forget_shared(judge);
    if (strcmp(judge->engine, engine) != 0)
        leave_target(judge);
    snprintf(judge->engine, sizeof judge->engine, "%s", engine);
    if (!judge->plan || judge->seed != options->seed)
        tramp_noise_seed(&judge->noise, options->seed);
    judge->seed = options->seed;
    judge->plan = plan;
}

tramp_judge *tramp_judge_open(tramp_arena *arena, const tramp_plan *plan)
{
    tramp_judge *judge = TRAMP_NEW(arena, tramp_judge, 1);
    tramp_judge_turn_to(judge, plan);
    tramp_arena_defer(arena, leave_target, judge);
    return judge;
}

static bool enter_target(tramp_judge *judge, const tramp_isa *isa, tramp_error *error)
{
    if (judge->isa == isa)
        return true;
    leave_target(judge);
    judge->decoder = tramp_decoder_open(&judge->target_arena, isa, error);
    judge->isa = judge->decoder ? isa : NULL;
    judge->blind = (tramp_state){{0}};
    tramp_isa_reset_state(isa, &judge->initial, &judge->free_bits);
    return judge->decoder != NULL;
}

/* Bits that do not reach the CPU are not seeded, so that they never look lost. */
static void note_blind_spots(tramp_judge *judge, const tramp_engine *engine)
{
    const tramp_isa *isa = judge->isa;
    tramp_state real = judge->free_bits;
    for (const tramp_register *reg = isa->registers; reg < isa->registers + isa->register_count; reg++)
        if (reg->kind == TRAMP_REGISTER_CONTROL)
            tramp_register_mark(reg, &real);
    for (size_t i = 0; i < isa->state_words; i++) {
        judge->blind.word[i] |= real.word[i] & ~engine->observable.word[i];
        judge->free_bits.word[i] &= engine->observable.word[i];
    }
}

/* Null, with the reason in the result, if the engine does not open. */
static tramp_machine *open_machine(tramp_judge *judge, tramp_engine_mode mode, tramp_arena *arena, tramp_result *result)
{
    tramp_machine *machine = &judge->machines[mode];
    if (!machine->engine) {
        tramp_error failure = {0};
        machine->engine = tramp_engine_open(judge->plan->options->engine, judge->isa, mode, &failure);
        if (!machine->engine) {
            result->reason = tramp_format(arena, "%s", failure.message);
            return NULL;
        }
        note_blind_spots(judge, machine->engine);
    }
    result->engine = machine->engine->name;
    return machine;
}

/* Where rounds are dear, a sweep gives them to the first point of each case. The others have values of their own. */
uint64_t tramp_rounds_on(const tramp_stage *stage, const tramp_engine *engine)
{
    const tramp_options *options = stage->plan->options;
    if (options->rounds)
        return options->rounds;
    return engine->always_steps && !options->subject && stage->planned->repeats ? 1 : TRAMP_DEFAULT_ROUNDS;
}

typedef struct hearing {
    tramp_stage *stage;
    tramp_result *result;
} hearing;

static void lack_input(const hearing *at, const tramp_rule *rule)
{
    tramp_arena *arena = at->stage->context.arena;
    const tramp_strings *required = &at->stage->plan->options->required;
    tramp_result *result = at->result;
    tramp_strings_add(arena, &result->rules_not_applied, rule->name);
    if (tramp_strings_have(required, rule->name) || tramp_strings_have(required, TRAMP_ALL_RULES))
        *TRAMP_APPEND(arena, result->findings, result->finding_count) = (tramp_finding){
            .rule = rule->name,
            .place = "input",
            .message = tramp_format(arena, "this rule is required, and the code comes without %s", rule->input)};
}

static void choose_rules(void *argument)
{
    const hearing *at = argument;
    tramp_round *round = &at->stage->round;
    const tramp_rule *rule = NULL;
    for (size_t i = 0; (rule = tramp_rule_at(i)); i++) {
        if (rule->fits && !rule->fits(round->isa, round->abi))
            continue;
        tramp_rule_use use =
            rule->prepare ? rule->prepare(round, &round->rule_data[round->rule_count]) : TRAMP_RULE_APPLIED;
        if (use == TRAMP_RULE_LACKS_INPUT ||
            (use == TRAMP_RULE_NOT_ASKED && tramp_strings_have(&at->stage->plan->options->required, rule->name)))
            lack_input(at, rule);
        if (use == TRAMP_RULE_APPLIED) {
            round->rules[round->rule_count++] = rule;
            tramp_strings_add(round->arena, &at->result->rules_applied, rule->name);
        }
    }
}

/* The emitter's marks tell instructions from data. Without them the stub is decoded from its entry on. */
tramp_range *tramp_stage_instructions(const tramp_stage *stage, size_t *count)
{
    const tramp_symbol *stub = stage->world.stub;
    const tramp_subject *subject = &stage->subject;
    tramp_range *instructions = NULL;
    size_t line = 0;
    *count = 0;
    for (uint64_t at = subject->line_count ? stub->start : stub->function.entry;;) {
        while (line < subject->line_count && subject->lines[line].address < at)
            line++;
        if (subject->line_count)
            at = line < subject->line_count ? subject->lines[line].address : stub->start + stub->size;
        uint8_t bytes[TRAMP_LONGEST_INSTRUCTION];
        size_t size = at - stub->start < stub->size ? tramp_subject_bytes(subject, at, bytes, sizeof bytes) : 0;
        uint64_t length = size ? tramp_decode(stage->round.decoder, bytes, size, at).length : 0;
        if (!size || at + length - stub->start > stub->size)
            return instructions;
        *TRAMP_APPEND(stage->context.arena, instructions, *count) = (tramp_range){at, length};
        at += length;
    }
}

static void count_coverage(const tramp_stage *stage, tramp_result *result)
{
    size_t count = 0;
    const tramp_range *instructions = tramp_stage_instructions(stage, &count);
    char *covered = TRAMP_NEW(stage->context.arena, char, count + 1);
    for (size_t i = 0; i < count; i++) {
        bool ran = stage->round.survey.covered[instructions[i].address - stage->world.stub->start];
        covered[i] = ran ? '1' : '0';
        result->covered_instructions += ran;
    }
    result->stub_instructions = count;
    result->covered = count ? covered : NULL;
}

static void add_figures(const tramp_stage *stage, tramp_result *result)
{
    const cJSON *synthetic = tramp_view_section(stage->scope.view, "synthetic");
    result->synthetic = stage->round.survey.synthetic || tramp_json_get(synthetic, "*") ||
                        tramp_json_get(synthetic, stage->scope.view->stub);
    result->code_size = stage->world.stub->size;
    result->frame_size = stage->world.stack->origin - stage->round.survey.lowest_sp;
    if (!stage->round.survey.sampled)
        count_coverage(stage, result);
}

static const char *blind_spots(const tramp_judge *judge, const tramp_stage *stage, const char *engine)
{
    tramp_state missed = {{0}};
    uint64_t any = 0;
    for (size_t i = 0; i < judge->isa->state_words; i++)
        any |= missed.word[i] = stage->script.due.word[i] & judge->blind.word[i];
    const char *other = tramp_engine_name_at(strcmp(engine, tramp_engine_name_at(0)) == 0);
    return any ? tramp_format(stage->context.arena, "%s cannot observe %s; try --engine %s", engine,
                              tramp_set_text(stage->context.arena, judge->isa, &missed), other)
               : NULL;
}

static void try_stage(tramp_judge *judge, tramp_stage *stage, tramp_trial *trial, tramp_result *result)
{
    if (!tramp_attempt(&stage->context, choose_rules, &(hearing){stage, result}))
        return;
    /* Only an engine that steps knows the state at a fault. */
    bool fast = trial->rounds > FEW_ROUNDS && !stage->script.faults && !trial->stepping->engine->always_steps;
    trial->round = &stage->round;
    trial->quick = fast ? open_machine(judge, TRAMP_ENGINE_FAST, stage->context.arena, result) : trial->stepping;
    if (!trial->quick)
        return;
    tramp_trial_run(trial, result);
    add_figures(stage, result);
    result->missing = result->finding_count ? NULL : stage->round.missing;
    result->reason = result->reason ? result->reason : blind_spots(judge, stage, result->engine);
}

/* Gives the stage that was judged, which may be a new one. Null on bad input. */
static tramp_stage *hear(tramp_judge *judge, tramp_stage *stage, bool brief, tramp_result *result, tramp_error *error)
{
    const tramp_options *options = judge->plan->options;
    tramp_trial trial = {.stepping = open_machine(judge, TRAMP_ENGINE_STEPPING, stage->context.arena, result),
                         .trace = options->trace,
                         .frame = stage->planned->leads && !brief,
                         .brief = brief,
                         .surveying = brief && !stage->mutation};
    if (!trial.stepping)
        return stage;
    trial.rounds = tramp_rounds_on(stage, trial.stepping->engine);
    stage->round.shared = &judge->shared;
    stage->round.initial = &judge->initial;
    stage->round.free_bits = &judge->free_bits;
    tramp_script_confine(&stage->script, &judge->free_bits);
    stage = tramp_discover(stage, trial.stepping, error);
    if (stage && stage->round.lost)
        result->reason = stage->round.unchecked;
    else if (stage)
        try_stage(judge, stage, &trial, result);
    close_engines(judge, !stage || stage->round.lost);
    return error->failed ? NULL : stage;
}

static void note_absence(const tramp_stage *stage, tramp_result *result)
{
    if (stage->outcome == TRAMP_MISSING)
        result->missing = stage->missing;
    else if (stage->outcome == TRAMP_BROKEN)
        *TRAMP_APPEND(stage->context.arena, result->findings, result->finding_count) =
            (tramp_finding){.rule = TRAMP_PROVIDER_RULE, .place = "make", .message = stage->absent};
}

static uint64_t port_order(const tramp_stage *stage)
{
    const cJSON *order = tramp_document_inherited(stage->scope.view->contract, "port_order");
    return order && order->valueint > 0 ? (uint64_t)order->valueint : 0;
}

static const tramp_stage *judge_case(tramp_judge *judge, size_t index, const tramp_mutation *mutation, bool brief,
                                     tramp_arena *arena, tramp_result *result, tramp_error *error)
{
    const tramp_planned *planned = &judge->plan->cases[index];
    *result = (tramp_result){.name = planned->name};
    if (!enter_target(judge, planned->view->isa, error))
        return NULL;
    tramp_stage *stage = tramp_stage_open(arena, judge->plan, index, mutation, judge->decoder, &judge->noise, error);
    if (stage && !stage->absent)
        stage = hear(judge, stage, brief, result, error);
    if (!stage)
        return NULL;
    if (stage->absent)
        note_absence(stage, result);
    if (result->missing)
        result->port_order = port_order(stage);
    result->reason = result->finding_count ? NULL : stage->absent ? stage->absent : result->reason;
    result->status = result->finding_count ? TRAMP_FAILED : result->reason ? TRAMP_UNCHECKED : TRAMP_PASS;
    return stage;
}

const tramp_stage *tramp_judge_fully(tramp_judge *judge, size_t index, tramp_arena *arena, tramp_result *result,
                                     tramp_error *error)
{
    return judge_case(judge, index, NULL, false, arena, result, error);
}

bool tramp_judge_case(tramp_judge *judge, size_t index, tramp_arena *arena, tramp_result *result, tramp_error *error)
{
    return tramp_judge_fully(judge, index, arena, result, error) != NULL;
}

const tramp_stage *tramp_judge_briefly(tramp_judge *judge, size_t index, const tramp_mutation *mutation,
                                       tramp_arena *arena, tramp_result *result, tramp_error *error)
{
    return judge_case(judge, index, mutation, true, arena, result, error);
}
