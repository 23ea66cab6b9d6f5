/* Runs a patcher or decoder of the emitter library for an `apply` step. */
#include "corpus/builtin_operations.h"

#include "corpus/builtin_hotspot.h"
#include "corpus/builtin_patch.h"

#include <string.h>

static const struct {
    const char *name;
    tramp_task_runner *run;
} runners[] = {
    {"padding", tramp_run_padding},
    {"patch-destination", tramp_run_patch_destination},
    {"poll-length", tramp_run_poll_length},
    {"read-destination", tramp_run_read_destination},
    {"return-offset", tramp_run_return_offset},
    {"nullify-call", tramp_run_nullify_call},
    {"patch-call", tramp_run_patch_call},
    {"patch-constant", tramp_run_patch_constant},
    {"patch-plt", tramp_run_patch_plt},
    {"read-call", tramp_run_read_call},
    {"read-constant", tramp_run_read_constant},
    {"read-plt-info", tramp_run_read_plt_info},
};

static const tramp_operand *operand(tramp_task *task, const char *name)
{
    static const tramp_operand none = {0};
    for (size_t i = 0; i < task->operation->operand_count; i++)
        if (strcmp(task->operation->operands[i].name, name) == 0)
            return &task->operation->operands[i];
    tramp_order_fail(&task->order, "'%s' needs the operand '%s'", task->operation->name, name);
    return &none;
}

uint64_t tramp_task_number(tramp_task *task, const char *name)
{
    return operand(task, name)->value;
}

tramp_function tramp_task_function(tramp_task *task, const char *name)
{
    const tramp_operand *given = operand(task, name);
    return given->function ? *given->function : (tramp_function){given->value, given->value, 0};
}

static tramp_task_runner *runner_named(const char *name)
{
    for (size_t i = 0; i < TRAMP_COUNT(runners); i++)
        if (strcmp(runners[i].name, name) == 0)
            return runners[i].run;
    return NULL;
}

tramp_outcome tramp_builtin_apply(const tramp_provider *provider, const tramp_operation *operation,
                                  const tramp_request *request, const tramp_memory *memory, tramp_answer *answer)
{
    tramp_task_runner *run = runner_named(operation->name);
    const tramp_target *target = tramp_builtin_target(provider, request);
    if (!run || !target)
        return TRAMP_MISSING;
    tramp_task task = {.order = {.request = request, .site.target = target},
                       .operation = operation,
                       .patcher = {.target = target, .memory = *memory, .stopped = !operation->live}};
    if (run(&task)) {
        answer->result = task.result;
        return TRAMP_MADE;
    }
    /* An operand that is missing says nothing about the patcher, so it must not count as a refusal. */
    if (task.order.problem)
        return TRAMP_MISSING;
    tramp_order_fail(&task.order, "%s", task.patcher.error);
    answer->reason = task.order.problem;
    return TRAMP_REFUSED;
}
