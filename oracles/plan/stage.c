/* Making a case ready to run. */
#include "oracles/plan/stage.h"

#include <inttypes.h>

static bool find_code(tramp_stage *stage)
{
    const tramp_plan *plan = stage->plan;
    const tramp_provider *provider = plan->options->provider;
    tramp_roles *roles = &stage->mock.roles;
    *roles = tramp_roles_declared(&stage->scope);
    if (stage->planned->stub) {
        stage->subject = *plan->directory.subject;
        stage->world.symbols = plan->directory.addresses;
        stage->world.stub = stage->planned->stub;
        tramp_roles_bind(&stage->scope, &plan->directory, stage->world.stub, plan->bindings,
                         plan->options->bindings.count, roles);
        tramp_roles_bind_more(&stage->scope, &plan->directory, stage->found, stage->found_count, roles);
        return true;
    }
    const char *reason = NULL;
    tramp_outcome outcome =
        tramp_roles_place(&stage->scope, provider, stage->round.decoder, roles, &stage->subject, &reason);
    stage->world.stub = stage->subject.symbols;
    if (outcome == TRAMP_MADE)
        stage->world.symbols = tramp_symbol_map_of(stage->context.arena, &stage->subject);
    stage->outcome = outcome;
    const char *stub = stage->scope.view->stub;
    stage->missing = reason && *reason ? tramp_format(stage->context.arena, "%s (%s)", stub, reason) : stub;
    if (outcome == TRAMP_MISSING)
        stage->absent = tramp_format(stage->context.arena, "%s does not provide %s", provider->name, stage->missing);
    else if (outcome == TRAMP_REFUSED)
        stage->absent = tramp_format(stage->context.arena, "%s refused: %s", provider->name, reason);
    else if (outcome == TRAMP_BROKEN)
        stage->absent = tramp_format(stage->context.arena, "asked for the stub, %s %s", provider->name, reason);
    return outcome == TRAMP_MADE;
}

static void compile(void *argument)
{
    tramp_stage *stage = argument;
    tramp_abi_read(&stage->scope, &stage->script.abi);
    if (!find_code(stage))
        return;
    if (stage->mutation)
        tramp_mutate(stage->context.arena, &stage->subject, stage->mutation);
    tramp_mock_open(&stage->mock);
    tramp_script_compile(&stage->scope, stage->planned->contract_case, &stage->script);
    for (size_t i = 0; i < stage->script.step_count && !stage->round.patches; i++)
        if (stage->script.steps[i].kind == TRAMP_STEP_APPLY)
            stage->round.patches = TRAMP_NEW(stage->context.arena, tramp_patch_log, 1);
    stage->round.survey.lowest_sp = stage->world.stack->origin;
    stage->round.survey.covered = TRAMP_NEW(stage->context.arena, uint8_t, stage->world.stub->size);
}

/* A case's values follow from its id, so they do not depend on what else is run. */
static uint64_t key_of(uint64_t seed, const char *id)
{
    for (; *id; id++)
        seed = tramp_mix(seed, (unsigned char)*id);
    return seed;
}

static tramp_stage *new_stage(tramp_arena *arena, const tramp_plan *plan, size_t index, const tramp_mutation *mutation,
                              tramp_decoder *decoder, const tramp_noise *noise, tramp_error *error)
{
    const tramp_planned *planned = &plan->cases[index];
    const tramp_isa *isa = planned->view->isa;
    tramp_stage *stage = TRAMP_NEW(arena, tramp_stage, 1);
    stage->plan = plan;
    stage->planned = planned;
    stage->mutation = mutation;
    stage->context = (tramp_context){arena, plan->library, error, NULL};
    stage->scope = (tramp_scope){.context = &stage->context, .view = planned->view, .bindings = planned->bindings};
    stage->world = (tramp_world){.arena = arena,
                                 .isa = isa,
                                 .noise = noise,
                                 .subject = &stage->subject,
                                 .key = key_of(plan->options->seed, planned->name.id)};
    stage->mock = (tramp_mock){.scope = &stage->scope, .world = &stage->world, .contract_case = planned->contract_case};
    tramp_round *round = &stage->round;
    round->isa = isa;
    round->script = &stage->script;
    round->abi = &stage->script.abi;
    round->mock = &stage->mock;
    round->world = &stage->world;
    round->decoder = decoder;
    round->provider = planned->stub ? NULL : plan->options->provider;
    round->arena = arena;
    return stage;
}

tramp_stage *tramp_stage_open(tramp_arena *arena, const tramp_plan *plan, size_t index, const tramp_mutation *mutation,
                              tramp_decoder *decoder, const tramp_noise *noise, tramp_error *error)
{
    tramp_stage *stage = new_stage(arena, plan, index, mutation, decoder, noise, error);
    return tramp_attempt(&stage->context, compile, stage) ? stage : NULL;
}

tramp_stage *tramp_stage_again(const tramp_stage *stage, const tramp_setting *found, tramp_error *error)
{
    tramp_arena *arena = stage->context.arena;
    tramp_stage *next = new_stage(arena, stage->plan, (size_t)(stage->planned - stage->plan->cases), stage->mutation,
                                  stage->round.decoder, stage->world.noise, error);
    next->found = stage->found;
    next->found_count = stage->found_count;
    if (found)
        *TRAMP_APPEND(arena, next->found, next->found_count) = *found;
    if (!tramp_attempt(&next->context, compile, next))
        return NULL;
    next->round.shared = stage->round.shared;
    next->round.initial = stage->round.initial;
    next->round.free_bits = stage->round.free_bits;
    tramp_script_confine(&next->script, next->round.free_bits);
    return next;
}

tramp_stage *tramp_stage_preview(tramp_arena *arena, const tramp_plan *plan, size_t index, tramp_error *error)
{
    const tramp_planned *planned = &plan->cases[index];
    tramp_decoder *decoder = tramp_decoder_open(arena, planned->view->isa, error);
    tramp_stage *stage =
        decoder ? tramp_stage_open(arena, plan, index, NULL, decoder, TRAMP_NEW(arena, tramp_noise, 1), error) : NULL;
    if (stage && stage->absent)
        tramp_error_set(error, planned->name.id, "%s", stage->absent);
    return error->failed ? NULL : stage;
}

static const char *value_text(tramp_arena *arena, const tramp_term *term)
{
    if (term->row)
        return term->row->string;
    return term->kind == TRAMP_TERM_TEXT ? term->text : tramp_format(arena, "0x%" PRIx64, term->number->value);
}

/* A stub's parameters, and the options that changed its contract. */
static void add_settings(const tramp_stage *stage, tramp_symbol *stub)
{
    tramp_arena *arena = stage->context.arena;
    const tramp_view *view = stage->scope.view;
    tramp_setting *settings = NULL;
    size_t count = 0;
    for (const tramp_binding *binding = stage->scope.bindings; binding; binding = binding->next)
        if (tramp_view_entry(view, "parameters", binding->name))
            *TRAMP_APPEND(arena, settings, count) = (tramp_setting){binding->name, value_text(arena, &binding->term)};
    for (size_t i = 0; i < stage->plan->options->settings.count; i++)
        if (!tramp_view_entry(view, "parameters", stage->plan->settings[i].name))
            *TRAMP_APPEND(arena, settings, count) = stage->plan->settings[i];
    stub->settings = settings;
    stub->setting_count = count;
}

bool tramp_plan_subject(const tramp_plan *plan, size_t index, tramp_arena *arena, tramp_subject *subject,
                        tramp_error *error)
{
    const tramp_stage *stage = tramp_stage_preview(arena, plan, index, error);
    if (!stage)
        return false;
    tramp_symbol *symbols = NULL;
    size_t count = 0;
    *TRAMP_APPEND(arena, symbols, count) = *stage->world.stub;
    add_settings(stage, symbols);
    for (size_t i = 0; i < stage->subject.symbol_count; i++)
        if (&stage->subject.symbols[i] != stage->world.stub)
            *TRAMP_APPEND(arena, symbols, count) = stage->subject.symbols[i];
    for (const tramp_role *role = stage->mock.roles.items; role < stage->mock.roles.items + stage->mock.roles.count;
         role++)
        *TRAMP_APPEND(arena, symbols, count) =
            (tramp_symbol){.name = role->callee.name,
                           .kind = role->kind == TRAMP_ROLE_VARIABLE ? TRAMP_SYMBOL_DATA : TRAMP_SYMBOL_FUNCTION,
                           .start = role->callee.function.entry,
                           .function = role->callee.function,
                           .local_entry = role->callee.local_entry};
    *subject = stage->subject;
    subject->symbols = symbols;
    subject->symbol_count = count;
    return true;
}
