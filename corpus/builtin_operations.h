/* Which patcher or decoder answers which `apply` step. */
#ifndef TRAMP_CORPUS_BUILTIN_OPERATIONS_H
#define TRAMP_CORPUS_BUILTIN_OPERATIONS_H

#include "corpus/builtin_request.h"
#include "trampemit_patch.h"

/* One operation under way. Of the order's site, only the target is set. */
typedef struct tramp_task {
    tramp_order order;
    const tramp_operation *operation;
    tramp_patcher patcher;
    uint64_t result;
} tramp_task;

/* False if the order has failed or the patcher has refused. */
typedef bool tramp_task_runner(tramp_task *task);

/* These fail the order if the step has no such operand. A bare number stands for code at that address. */
uint64_t tramp_task_number(tramp_task *task, const char *name);
tramp_function tramp_task_function(tramp_task *task, const char *name);

tramp_outcome tramp_builtin_apply(const tramp_provider *provider, const tramp_operation *operation,
                                  const tramp_request *request, const tramp_memory *memory, tramp_answer *answer);

#endif
