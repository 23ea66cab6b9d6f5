/* Compiling the step `apply`. */
#include "oracles/spec/application.h"

#include "oracles/spec/merge.h"

#include <string.h>

static bool is_true(tramp_scope *scope, const cJSON *step, const char *key)
{
    return tramp_json_get(step, key) && tramp_constant_of(scope, tramp_json_get(step, key));
}

static void compile_operands(tramp_scope *scope, const cJSON *with, tramp_application *application)
{
    tramp_arena *arena = scope->context->arena;
    size_t count = 0;
    const cJSON *entry = NULL;
    cJSON_ArrayForEach (entry, with) {
        if (!tramp_applies(scope, entry))
            continue;
        tramp_term term = tramp_term_of(scope, entry);
        *TRAMP_APPEND(arena, application->values, count) = tramp_term_value(scope, &term, entry);
        *TRAMP_APPEND(arena, application->operands, application->operation.operand_count) =
            (tramp_operand){.name = entry->string, .function = term.callee ? &term.callee->function : NULL};
    }
    application->operation.operands = application->operands;
}

static tramp_licence compile_licence(const cJSON *changes)
{
    if (!cJSON_IsString(changes) || strcmp(changes->valuestring, "anything") == 0)
        return TRAMP_CHANGES_ANYTHING;
    return strcmp(changes->valuestring, "data") == 0 ? TRAMP_CHANGES_DATA : TRAMP_CHANGES_NOTHING;
}

tramp_application *tramp_application_compile(tramp_scope *scope, const cJSON *step)
{
    tramp_application *application = TRAMP_NEW(scope->context->arena, tramp_application, 1);
    application->operation.name = tramp_interpolate(scope, tramp_json_get(step, "apply"));
    application->operation.live = is_true(scope, step, "live");
    application->must_refuse = is_true(scope, step, "must_refuse");
    application->may_refuse = is_true(scope, step, "may_refuse");
    application->licence = compile_licence(tramp_json_get(step, "changes"));
    application->address = tramp_named_constant(scope, "code_base");
    compile_operands(scope, tramp_json_get(step, "with"), application);
    const cJSON *result = tramp_json_get(step, "result");
    if (result) {
        tramp_term term = tramp_term_of(scope, result);
        application->result = tramp_term_value(scope, &term, result);
        application->meaning = result->valuestring;
    }
    return application;
}
