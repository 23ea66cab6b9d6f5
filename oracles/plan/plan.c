/* From options to a list of cases. */
#include "oracles/plan/cases.h"

#include "oracles/rules/rule.h"
#include "oracles/spec/sweep.h"

#include <string.h>

void tramp_refuse_option(const tramp_context *context, const char *option, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tramp_error_set(context->error, option, "%s", tramp_vformat(context->arena, format, arguments));
    va_end(arguments);
    longjmp(*context->escape, 1);
}

tramp_strings tramp_usable_targets(const tramp_context *context)
{
    tramp_strings abis = tramp_built_in_ids(context, TRAMP_DOCUMENT_ABI);
    tramp_strings targets = {0};
    for (size_t i = 0; tramp_isa_at(i); i++)
        if (tramp_strings_have(&abis, tramp_isa_at(i)->name))
            tramp_strings_add(context->arena, &targets, tramp_isa_at(i)->name);
    return targets;
}

const tramp_isa *tramp_target_named(const tramp_context *context, const char *name, const char *where)
{
    const tramp_isa *isa = tramp_isa_find(name);
    if (isa)
        return isa;
    tramp_strings known = tramp_usable_targets(context);
    const char *near = tramp_suggest(context->arena, name, &known);
    tramp_refuse_option(context, where, "there is no target '%s'%s%s", name, *near ? near : "; there are ",
                        *near ? "" : tramp_strings_join(context->arena, &known, ", "));
}

const char *tramp_runtime_of(const tramp_document *document)
{
    return cJSON_GetStringValue(tramp_document_inherited(document, "runtime"));
}

typedef struct visitor {
    tramp_planner *planner;
    const tramp_symbol *stub;
    bool labelled, leads;
    tramp_table names; /* of the contract's cases so far */
} visitor;

static const char *with_label(tramp_arena *arena, const char *labels, const char *label)
{
    return *labels ? tramp_format(arena, "%s,%s", labels, label) : label;
}

static void add_case(void *context, const tramp_scope *scope, const cJSON *contract_case, const char *labels)
{
    visitor *at = context;
    tramp_arena *arena = scope->context->arena;
    const tramp_view *view = scope->view;
    const char *profile = tramp_runtime_of(view->contract) ? view->profile->id : NULL;
    const char *name = tramp_json_text(contract_case, "name");
    if (at->labelled)
        labels = with_label(arena, labels, tramp_format(arena, "stub=%s", at->stub->name));
    const char *stem = tramp_format(arena, "%s/%s%s%s/%s", view->isa->name, profile ? profile : "", profile ? "/" : "",
                                    view->contract->id, name);
    const char *id = *labels ? tramp_format(arena, "%s[%s]", stem, labels) : stem;

    /* A runtime can make the same stub twice, and a contract can name two cases alike. */
    tramp_table_entry *seen = tramp_table_enter_text(arena, &at->planner->ids, id);
    size_t *copies = seen->value = seen->value ? seen->value : TRAMP_NEW(arena, size_t, 1);
    if (++*copies > 1)
        id = tramp_format(arena, "%s[%s]", stem, with_label(arena, labels, tramp_format(arena, "copy=%zu", *copies)));

    size_t known = at->names.count;
    bool repeats = tramp_table_enter_text(arena, &at->names, name)->number < known;
    tramp_plan *plan = at->planner->plan;
    *TRAMP_APPEND(arena, plan->cases, plan->count) = (tramp_planned){
        .name = {id, view->isa->name, profile, view->contract->id, at->stub ? at->stub->name : NULL},
        .view = scope->view,
        .contract_case = contract_case,
        .bindings = scope->bindings,
        .stub = at->stub,
        .leads = at->leads,
        .repeats = repeats,
    };
    at->leads = false;
}

void tramp_plan_add(tramp_planner *planner, tramp_view *view, const tramp_symbol *stub, bool labelled)
{
    tramp_context *context = &planner->context;
    const tramp_plan *plan = planner->plan;
    for (size_t i = 0; i < plan->options->settings.count; i++) {
        const tramp_setting *setting = &plan->settings[i];
        tramp_view *changed = tramp_view_set(context, view, setting->name, setting->value,
                                             tramp_format(context->arena, "--set %s", setting->name));
        if (!changed && !planner->settings_used[i])
            tramp_view_settable(context, view, &planner->settable);
        planner->settings_used[i] |= changed != NULL;
        view = changed ? changed : view;
    }
    for (size_t i = 0; i < plan->options->bindings.count; i++) {
        planner->bindings_used[i] |= tramp_view_entry(view, "roles", plan->bindings[i].name) != NULL;
        if (!planner->bindings_used[i])
            tramp_json_keys(context->arena, tramp_view_section(view, "roles"), &planner->roles);
    }
    visitor at = {.planner = planner, .stub = stub, .labelled = labelled, .leads = true};
    tramp_sweep_cases(context, view, &(tramp_sweep){tramp_block_table, add_case, &at});
}

typedef struct documents {
    const tramp_document **items;
    size_t count;
} documents;

static documents open_all(const tramp_context *context, tramp_document_kind kind, const tramp_strings *chosen)
{
    tramp_strings names = chosen->count ? *chosen : tramp_built_in_ids(context, kind);
    documents list = {0};
    for (size_t i = 0; i < names.count; i++) {
        const tramp_document *document = tramp_document_open(context, kind, names.items[i], NULL, NULL);
        size_t known = 0;
        while (known < list.count && list.items[known] != document)
            known++;
        if (known == list.count)
            *TRAMP_APPEND(context->arena, list.items, list.count) = document;
    }
    return list;
}

static void add_view(tramp_planner *planner, const tramp_isa *isa, const tramp_document *profile,
                     const tramp_document *contract)
{
    tramp_view *view = tramp_view_open(&planner->context, isa, profile, contract, false);
    if (view)
        tramp_plan_add(planner, view, NULL, false);
}

/* A contract for no runtime runs once. It takes a profile only when both were asked for, or the profile is as general.
 */
static void add_target(tramp_planner *planner, const tramp_isa *isa, const documents *profiles,
                       const documents *contracts)
{
    const tramp_options *options = planner->plan->options;
    const tramp_document *only = options->profiles.count && profiles->count == 1 ? profiles->items[0] : NULL;
    bool general = options->oracles.count || !options->profiles.count || (only && !tramp_runtime_of(only));
    for (size_t i = 0; general && i < contracts->count; i++)
        if (!tramp_runtime_of(contracts->items[i]))
            add_view(planner, isa, only, contracts->items[i]);
    for (size_t i = 0; i < profiles->count; i++) {
        const char *runtime = tramp_runtime_of(profiles->items[i]);
        for (size_t j = 0; runtime && j < contracts->count; j++) {
            const char *wanted = tramp_runtime_of(contracts->items[j]);
            if (wanted && strcmp(wanted, runtime) == 0)
                add_view(planner, isa, profiles->items[i], contracts->items[j]);
        }
    }
}

static void add_sweeps(tramp_planner *planner)
{
    const tramp_context *context = &planner->context;
    const tramp_options *options = planner->plan->options;
    const tramp_provider *provider = options->provider;
    bool own = !options->targets.count && provider->targets;
    tramp_strings named = own ? tramp_strings_split(context->arena, provider->targets, ", ") : options->targets;
    tramp_strings chosen = named.count ? (tramp_strings){0} : tramp_usable_targets(context);
    for (size_t i = 0; i < named.count; i++)
        tramp_strings_add(context->arena, &chosen,
                          tramp_target_named(context, named.items[i], own ? provider->name : "--target")->name);
    documents profiles = open_all(context, TRAMP_DOCUMENT_PROFILE, &options->profiles);
    documents contracts = open_all(context, TRAMP_DOCUMENT_CONTRACT, &options->oracles);
    for (size_t i = 0; tramp_isa_at(i); i++)
        if (tramp_strings_have(&chosen, tramp_isa_at(i)->name))
            add_target(planner, tramp_isa_at(i), &profiles, &contracts);
}

static tramp_setting *split(const tramp_context *context, const tramp_strings *list, const char *option,
                            const char *form)
{
    tramp_setting *pairs = TRAMP_NEW(context->arena, tramp_setting, list->count);
    for (size_t i = 0; i < list->count; i++) {
        const char *sign = strchr(list->items[i], '=');
        if (!sign || sign == list->items[i])
            tramp_refuse_option(context, option, "'%s' is not %s", list->items[i], form);
        pairs[i] =
            (tramp_setting){tramp_copy(context->arena, list->items[i], (size_t)(sign - list->items[i])), sign + 1};
    }
    return pairs;
}

static void check_choice(const tramp_context *context, const char *option, const char *noun, const char *word,
                         const tramp_strings *known)
{
    if (!tramp_strings_have(known, word))
        tramp_refuse_option(context, option, "there is no %s '%s'%s", noun, word,
                            tramp_suggest(context->arena, word, known));
}

static void check_names(const tramp_context *context, const tramp_options *options)
{
    tramp_strings rules = {0};
    tramp_strings engines = {0};
    while (tramp_rule_at(rules.count))
        tramp_strings_add(context->arena, &rules, tramp_rule_at(rules.count)->name);
    tramp_strings_add(context->arena, &rules, TRAMP_ALL_RULES);
    for (size_t i = 0; i < options->required.count; i++)
        check_choice(context, "--require", "rule", options->required.items[i], &rules);
    while (tramp_engine_name_at(engines.count))
        tramp_strings_add(context->arena, &engines, tramp_engine_name_at(engines.count));
    if (options->engine)
        check_choice(context, "--engine", "engine", options->engine, &engines);
}

static void check_all_used(const tramp_planner *planner)
{
    const tramp_context *context = &planner->context;
    const tramp_plan *plan = planner->plan;
    for (size_t i = 0; i < plan->options->settings.count; i++)
        if (!planner->settings_used[i])
            tramp_refuse_option(context, "--set", "the chosen contracts have no parameter, name, set or field '%s'%s",
                                plan->settings[i].name,
                                tramp_suggest(context->arena, plan->settings[i].name, &planner->settable));
    for (size_t i = 0; i < plan->options->bindings.count; i++)
        if (!planner->bindings_used[i])
            tramp_refuse_option(context, "--bind", "the chosen contracts have no role '%s'%s", plan->bindings[i].name,
                                tramp_suggest(context->arena, plan->bindings[i].name, &planner->roles));
}

static void list_judged(tramp_arena *arena, tramp_plan *plan)
{
    tramp_table seen = {0};
    for (size_t i = 0; i < plan->count; i++) {
        const char *stub = plan->cases[i].name.stub;
        if (stub && tramp_table_enter_text(arena, &seen, stub)->number == plan->judged.count)
            tramp_strings_add(arena, &plan->judged, stub);
    }
}

static void make_plan(void *argument)
{
    tramp_planner *planner = argument;
    const tramp_context *context = &planner->context;
    tramp_plan *plan = planner->plan;
    const tramp_options *options = plan->options;
    check_names(context, options);
    plan->settings = split(context, &options->settings, "--set", "NAME=VALUE");
    plan->bindings = split(context, &options->bindings, "--bind", "ROLE=WHERE");
    planner->settings_used = TRAMP_NEW(context->arena, bool, options->settings.count);
    planner->bindings_used = TRAMP_NEW(context->arena, bool, options->bindings.count);
    if (options->subject)
        tramp_plan_add_stubs(planner);
    else
        add_sweeps(planner);
    if (plan->count == 0)
        tramp_refuse_option(context, NULL,
                            "nothing is selected: no such contract has a case on that target and profile");
    check_all_used(planner);
    tramp_plan_narrow(planner);
    list_judged(context->arena, plan);
}

tramp_plan *tramp_plan_open(tramp_arena *arena, const tramp_options *options, tramp_error *error)
{
    tramp_plan *plan = TRAMP_NEW(arena, tramp_plan, 1);
    plan->options = options;
    plan->library = TRAMP_NEW(arena, tramp_library, 1);
    plan->library->arena = arena;
    plan->library->shelf = options->shelf;
    tramp_planner planner = {.context = {arena, plan->library, error, NULL}, .plan = plan};
    return tramp_attempt(&planner.context, make_plan, &planner) ? plan : NULL;
}

size_t tramp_plan_size(const tramp_plan *plan)
{
    return plan->count;
}

const tramp_case_name *tramp_plan_case(const tramp_plan *plan, size_t index)
{
    return &plan->cases[index].name;
}

const tramp_strings *tramp_plan_judged(const tramp_plan *plan)
{
    return &plan->judged;
}

const tramp_strings *tramp_plan_unmatched(const tramp_plan *plan)
{
    return &plan->unmatched;
}
