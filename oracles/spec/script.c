/* Compiling the steps of a case. */
#include "oracles/spec/script.h"

#include "base/bytes.h"
#include "oracles/spec/application.h"
#include "oracles/spec/faults.h"
#include "oracles/spec/merge.h"

static const cJSON *required(const tramp_scope *scope, const cJSON *object, const char *key)
{
    const cJSON *member = tramp_json_get(object, key);
    if (!member)
        tramp_refuse(scope->context, object, "the key '%s' is missing", key);
    return member;
}

static bool option(tramp_scope *scope, const cJSON *object, const char *key)
{
    return tramp_json_get(object, key) && tramp_constant_of(scope, tramp_json_get(object, key));
}

static tramp_state *set_or(tramp_scope *scope, const cJSON *node, const char *otherwise)
{
    return tramp_set_of(scope, node ? node : tramp_add_text(scope->context->arena, NULL, NULL, otherwise));
}

static void claim(tramp_scope *scope, tramp_condition *condition, const char *place, const tramp_term *value,
                  const char *meaning, const cJSON *at)
{
    tramp_term term = tramp_term_parse(scope, place, at, false);
    tramp_condition_claim(scope, condition, &term, value, &(tramp_claim){.place = place, .meaning = meaning}, at);
}

static void claim_pc(tramp_scope *scope, tramp_condition *condition, const tramp_term *code, const char *meaning,
                     const cJSON *at)
{
    tramp_term entry = code->callee ? tramp_number_term(scope, code->callee->function.entry) : *code;
    claim(scope, condition, "pc", &entry, meaning, at);
}

static void compile_call(tramp_scope *scope, const cJSON *node, tramp_call *call)
{
    const cJSON *to = required(scope, node, "to");
    call->callee = tramp_term_of(scope, to).callee;
    if (!call->callee)
        tramp_refuse(scope->context, to, "a call must go to a role or a block that is code");
    call->optional = option(scope, node, "optional");
    call->aligned = !tramp_json_get(node, "aligned") || option(scope, node, "aligned");
    call->repeats = option(scope, node, "repeats");
    call->destroys = set_or(scope, tramp_json_get(node, "destroys"), "destroys");
    tramp_condition_add(scope, &call->expect, tramp_json_get(node, "expect"), TRAMP_TO_CHECK);
    tramp_condition_add(scope, &call->overwrites, tramp_json_get(node, "overwrites"), TRAMP_TO_CHECK);
    const cJSON *result = tramp_json_get(node, "result");
    if (result) {
        tramp_term value = tramp_term_of(scope, result);
        claim(scope, &call->effects, "result", &value, result->valuestring, result);
    }
    tramp_condition_add(scope, &call->effects, tramp_json_get(node, "leaves"), TRAMP_TO_SET);
}

static void compile_invariant(tramp_scope *scope, const cJSON *node, tramp_invariant *invariant)
{
    const cJSON *active = required(scope, node, "while");
    tramp_term term = tramp_term_of(scope, active);
    invariant->active = tramp_term_value(scope, &term, active);
    tramp_condition_add(scope, &invariant->holds, required(scope, node, "holds"), TRAMP_TO_CHECK);
    invariant->too_early = required(scope, node, "too_early")->valuestring;
    invariant->broken = required(scope, node, "broken")->valuestring;
}

/* A callee can have several entries. This is the one that pc is at, or else the first. */
static tramp_term nearest_entry(tramp_scope *scope, const tramp_callee *callee)
{
    tramp_arena *arena = scope->context->arena;
    tramp_term pc = tramp_resolve(scope, "pc", NULL, false);
    tramp_term entry = tramp_number_term(scope, callee->function.entry);
    for (const tramp_callee *place = callee; place; place = place->next) {
        const uint64_t others[] = {place == callee ? 0 : place->function.entry, place->local_entry};
        for (size_t i = 0; i < TRAMP_COUNT(others); i++) {
            const tramp_expression *other = tramp_literal(arena, others[i]);
            const tramp_expression *there =
                tramp_combine(arena, TRAMP_EQUAL, tramp_term_value(scope, &pc, NULL), other);
            if (others[i])
                entry.number = tramp_node(
                    arena,
                    (tramp_expression){.kind = TRAMP_CHOOSE, .condition = there, .left = other, .right = entry.number});
        }
    }
    return entry;
}

static void compile_fall_through(tramp_scope *scope, const cJSON *exit, tramp_step *step)
{
    tramp_term next = tramp_term_parse(scope, "continuation", exit, false);
    tramp_term sp = tramp_term_parse(scope, "sp", exit, true);
    step->exit = TRAMP_EXIT_FALLS_THROUGH;
    claim_pc(scope, &step->then, &next, "the end of the code", exit);
    claim(scope, &step->then, "sp", &sp, "sp at entry", exit);
}

/* The exit gives the first claims of `then`, so that a contract can overrule them. */
static void compile_exit(tramp_scope *scope, const cJSON *exit, tramp_step *step)
{
    if (tramp_json_get(exit, "faults")) {
        tramp_fault_compile(scope, exit, step);
        return;
    }
    if (cJSON_IsString(exit) && strcmp(exit->valuestring, "falls through") == 0) {
        compile_fall_through(scope, exit, step);
        return;
    }
    const cJSON *jumps = cJSON_IsObject(exit) ? required(scope, exit, "jumps") : NULL;
    step->exit = jumps                                     ? TRAMP_EXIT_JUMPS
                 : strcmp(exit->valuestring, "stays") == 0 ? TRAMP_EXIT_STAYS
                                                           : TRAMP_EXIT_RETURNS;
    if (step->exit == TRAMP_EXIT_STAYS) {
        tramp_condition_add(scope, &step->then, NULL, TRAMP_TO_CHECK);
        if (step->call_count == 0 || step->calls[step->call_count - 1].optional)
            tramp_refuse(scope->context, exit, "to stay in a call, the last call must be one that is not optional");
        return;
    }
    tramp_term destination = jumps ? tramp_term_of(scope, jumps) : tramp_term_parse(scope, "caller.pc", exit, false);
    step->exit_callee = destination.callee;
    step->destination = destination.callee ? destination.callee->name : jumps ? jumps->valuestring : NULL;
    if (destination.callee)
        destination = nearest_entry(scope, destination.callee);
    claim_pc(scope, &step->then, &destination, step->destination, exit);
    tramp_condition_use(scope, &step->then, jumps ? "called" : "returned", TRAMP_TO_CHECK);
}

static void note_reads(const tramp_expression *expression, tramp_state *due)
{
    if (!expression)
        return;
    if (expression->kind == TRAMP_WORD)
        due->word[expression->value] |= tramp_low_bits(expression->bits) << expression->shift;
    note_reads(expression->left, due);
    note_reads(expression->right, due);
    note_reads(expression->condition, due);
}

/* Marks the registers that a condition checks or reads in `due`, and takes those that it speaks of from `keeps`. */
static void note_claims(const tramp_condition *condition, tramp_state *due, tramp_state *keeps)
{
    for (const tramp_claims *variant = condition->variants; variant < condition->variants + condition->count;
         variant++) {
        for (size_t i = 0; i < variant->count; i++) {
            const tramp_claim *item = &variant->items[i];
            uint64_t bits = item->base ? 0 : item->mask << item->shift;
            due->word[item->word] |= item->kind == TRAMP_CLAIM_ANY ? 0 : bits;
            note_reads(item->value, due);
            if (keeps)
                keeps->word[item->word] &= ~bits;
        }
    }
}

static void compile_start(tramp_scope *scope, const cJSON *node, const tramp_script *script, tramp_step *step)
{
    const cJSON *resume = tramp_json_get(node, "resume");
    const cJSON *run = resume ? resume : required(scope, node, "run");
    tramp_term code = tramp_term_of(scope, run);
    claim_pc(scope, &step->given, &code, run->valuestring, run);
    if (resume && tramp_json_get(node, "run"))
        tramp_refuse(scope->context, resume, "a step either runs or resumes");
    if (resume) {
        step->kind = TRAMP_STEP_RESUME;
        tramp_require_fault(scope, script, resume);
        return;
    }
    tramp_condition_use(scope, &step->given, "called", TRAMP_TO_SET);
    tramp_condition_use(scope, &step->given, "entered", TRAMP_TO_SET);
}

static void compile_step(tramp_scope *scope, const cJSON *node, tramp_script *script, tramp_step *step)
{
    tramp_arena *arena = scope->context->arena;
    compile_start(scope, node, script, step);
    tramp_condition_add(scope, &step->given, tramp_json_get(node, "given"), TRAMP_TO_SET);

    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, tramp_json_get(node, "calls"))
        if (tramp_applies(scope, item))
            compile_call(scope, item, TRAMP_APPEND(arena, step->calls, step->call_count));
    cJSON_ArrayForEach (item, tramp_view_section(scope->view, "invariants"))
        if (tramp_applies(scope, item))
            compile_invariant(scope, item, TRAMP_APPEND(arena, step->invariants, step->invariant_count));
    compile_exit(scope, required(scope, node, "exit"), step);
    tramp_condition_add(scope, &step->then, tramp_json_get(node, "then"), TRAMP_TO_CHECK);
    tramp_demands_compile(scope, tramp_json_get(node, "demands"), step);
    for (size_t i = 0; i < step->demand_count; i++)
        note_reads(step->demands[i].truth, &script->due);
    script->faults |= step->exit == TRAMP_EXIT_FAULTS;

    const cJSON *keeps = tramp_json_get(node, "keeps");
    step->keeps = *set_or(scope, keeps, step->exit == TRAMP_EXIT_STAYS ? "" : "preserved");
    for (size_t i = 0; i < TRAMP_STATE_WORDS; i++)
        step->keeps.word[i] |= script->abi.silent->word[i];
    note_claims(&step->then, &script->due, &step->keeps);
    for (size_t i = 0; i < step->call_count; i++)
        note_claims(&step->calls[i].expect, &script->due, NULL);
    for (size_t i = 0; i < TRAMP_STATE_WORDS; i++)
        script->due.word[i] |= step->keeps.word[i];
}

static void compile_apply(tramp_scope *scope, const cJSON *node, const tramp_script *script, tramp_step *step)
{
    step->kind = TRAMP_STEP_APPLY;
    step->application = tramp_application_compile(scope, node);
    const tramp_step *run = script->steps;
    while (run < step && run->kind != TRAMP_STEP_RUN)
        run++;
    if (run == step && step->application->operation.live && !step->application->must_refuse)
        tramp_refuse(scope->context, node, "a live patch needs a run before it, to show which code a thread can be in");
    tramp_condition_add(scope, &step->given, tramp_json_get(node, "given"), TRAMP_TO_SET);
    tramp_condition_add(scope, &step->then, tramp_json_get(node, "then"), TRAMP_TO_CHECK);
}

void tramp_script_compile(tramp_scope *scope, const cJSON *contract_case, tramp_script *script)
{
    const cJSON *node = NULL;
    cJSON_ArrayForEach (node, required(scope, contract_case, "steps")) {
        if (!tramp_applies(scope, node))
            continue;
        tramp_step *step = TRAMP_APPEND(scope->context->arena, script->steps, script->step_count);
        if (tramp_json_get(node, "apply"))
            compile_apply(scope, node, script, step);
        else if (tramp_json_get(node, "set"))
            tramp_set_step_compile(scope, node, step);
        else
            compile_step(scope, node, script, step);
        if (step->given.count > script->variant_count)
            script->variant_count = step->given.count;
    }
    if (script->step_count == 0)
        tramp_refuse(scope->context, contract_case, "this case has no step, so it would check nothing");
}

void tramp_script_confine(tramp_script *script, const tramp_state *free_bits)
{
    for (const tramp_step *step = script->steps; step < script->steps + script->step_count; step++)
        for (const tramp_call *call = step->calls; call < step->calls + step->call_count; call++)
            for (size_t i = 0; i < TRAMP_STATE_WORDS; i++)
                call->destroys->word[i] &= free_bits->word[i];
}
