/* Compiling the step `set`, the exit `faults`, and demands. */
#include "oracles/spec/faults.h"

#include "emulate/engine.h"
#include "oracles/spec/application.h"

#include <string.h>

static const tramp_expression *value_of(tramp_scope *scope, const cJSON *node)
{
    tramp_term term = tramp_term_of(scope, node);
    return tramp_term_value(scope, &term, node);
}

static tramp_protection compile_protection(tramp_scope *scope, const cJSON *entry)
{
    tramp_term page = tramp_term_parse(scope, entry->string, entry, false);
    if (!page.is_page)
        tramp_refuse(scope->context, entry, "only a block of the kind 'page' can change its access");
    unsigned access = strcmp(entry->valuestring, "none") == 0   ? 0
                      : strcmp(entry->valuestring, "read") == 0 ? TRAMP_PAGE_READ
                                                                : TRAMP_PAGE_READ | TRAMP_PAGE_WRITE;
    return (tramp_protection){tramp_term_constant(scope, &page, entry), access, entry->string, entry->valuestring};
}

void tramp_set_step_compile(tramp_scope *scope, const cJSON *node, tramp_step *step)
{
    const cJSON *set = tramp_json_get(node, "set");
    for (const cJSON *key = node->child; key; key = key->next)
        if (key != set && strcmp(key->string, "about") != 0 && strcmp(key->string, "when") != 0)
            tramp_refuse(scope->context, key, "a 'set' runs and checks nothing, so '%s' needs a step of its own",
                         key->string);
    const cJSON *memory = tramp_json_get(set, "memory");
    step->kind = TRAMP_STEP_SET;
    tramp_condition_add(scope, &step->given, memory, TRAMP_TO_SET);
    for (const tramp_claims *claims = step->given.variants; claims < step->given.variants + step->given.count; claims++)
        for (size_t i = 0; i < claims->count; i++)
            if (!claims->items[i].base)
                tramp_refuse(scope->context, memory, "%s is a register, which only a run's 'given' can set",
                             claims->items[i].place);
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, tramp_json_get(set, "access"))
        *TRAMP_APPEND(scope->context->arena, step->protections, step->protection_count) =
            compile_protection(scope, entry);
}

void tramp_fault_compile(tramp_scope *scope, const cJSON *exit, tramp_step *step)
{
    const cJSON *address = tramp_json_get(exit, "faults");
    const cJSON *within = tramp_json_get(exit, "within");
    if (tramp_json_get(exit, "jumps"))
        tramp_refuse(scope->context, exit, "an exit either jumps or faults");
    step->exit = TRAMP_EXIT_FAULTS;
    step->destination = address->valuestring;
    step->fault_address = value_of(scope, address);
    step->fault_size = within ? tramp_constant_of(scope, within) : 1;
    tramp_condition_add(scope, &step->then, NULL, TRAMP_TO_CHECK);
}

void tramp_demands_compile(tramp_scope *scope, const cJSON *demands, tramp_step *step)
{
    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, demands) {
        const cJSON *that = tramp_json_get(item, "that");
        if (tramp_applies(scope, item))
            *TRAMP_APPEND(scope->context->arena, step->demands, step->demand_count) =
                (tramp_demand){value_of(scope, that), that->valuestring, tramp_json_text(item, "rule"),
                               tramp_interpolate(scope, tramp_json_get(item, "otherwise"))};
    }
}

/* A live patch is raced by other runs, which leave their own registers. */
static bool spares_registers(const tramp_step *step)
{
    return step->kind == TRAMP_STEP_SET || (step->kind == TRAMP_STEP_APPLY && !step->application->operation.live);
}

void tramp_require_fault(const tramp_scope *scope, const tramp_script *script, const cJSON *at)
{
    size_t before = script->step_count - 1;
    while (before && spares_registers(&script->steps[before - 1]))
        before--;
    if (!before || script->steps[before - 1].exit != TRAMP_EXIT_FAULTS)
        tramp_refuse(scope->context, at, "'resume' must follow a run that faults, with no live patch between them");
}
