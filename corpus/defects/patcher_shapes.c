/* Faults in what a patcher knows of its instructions. Whatever a part does not handle goes to the library. */
#include "corpus/defects/patcher_parts.h"

#include "base/bytes.h"
#include "corpus/builtin.h"
#include "corpus/builtin_operations.h"
#include "emit/patch/edit.h"

enum { LITERAL_CALL_SIZE = 22, LITERAL_OFFSET = 6, BASR_R14 = 0x0dee, NOPR = 0x0700 };
enum { PPC_BRANCH_BITS = 26, PPC_BL = 0x48000001 };

static tramp_task task_of(const tramp_operation *operation, const tramp_request *request, const tramp_memory *memory)
{
    return (tramp_task){.order.request = request,
                        .operation = operation,
                        .patcher = {tramp_target_find(request->target), *memory, .stopped = !operation->live}};
}

static bool is(const tramp_operation *operation, const char *name)
{
    return strcmp(operation->name, name) == 0;
}

static uint64_t load(tramp_task *task, tramp_addr address, unsigned size)
{
    uint64_t value = 0;
    tramp_patcher_load(&task->patcher, address, size, &value);
    return value;
}

/* Both targets here are big-endian. */
static tramp_outcome store(const tramp_memory *memory, tramp_addr address, unsigned size, uint64_t value)
{
    uint8_t bytes[sizeof value];
    tramp_store(bytes, size, true, value);
    memory->store(memory->context, address, bytes, size);
    memory->flush(memory->context, address, size);
    return TRAMP_MADE;
}

tramp_outcome tramp_defect_make_literal_call(const tramp_provider *provider, const tramp_request *request,
                                             tramp_subject *subject, const char **reason)
{
    struct {
        tramp_instance call;
        tramp_segment segment;
        tramp_symbol symbols[4];
    } *made = request->allocate(request, sizeof *made);
    const tramp_target *target = tramp_target_find(request->target);
    tramp_function callee = {0};
    request->role(request, "old", &callee);
    tramp_addr start = request->address + (provider->context ? 0 : -(request->address + LITERAL_OFFSET) % 8);
    made->call = (tramp_instance){target, &target->shapes->calls[TRAMP_CALL_LITERAL], start, .value = callee.entry};
    if (!tramp_instance_encode(&made->call)) {
        *reason = "the target has no call with a literal";
        return TRAMP_REFUSED;
    }
    uint64_t size = LITERAL_CALL_SIZE;
    made->segment = (tramp_segment){start, size, made->call.bytes, size, TRAMP_READ | TRAMP_EXECUTE};
    made->symbols[0] =
        (tramp_symbol){request->stub, .start = start, .size = size, .function = {start, start, 0}, .reserved = size};
    made->symbols[1] = (tramp_symbol){"link", TRAMP_SYMBOL_DATA, .start = start + size};
    made->symbols[2] = (tramp_symbol){"end", TRAMP_SYMBOL_DATA, .start = start + size};
    made->symbols[3] = (tramp_symbol){"thunk", TRAMP_SYMBOL_DATA, .start = 0};
    *subject = (tramp_subject){.segments = &made->segment,
                               .segment_count = 1,
                               .symbols = made->symbols,
                               .symbol_count = TRAMP_COUNT(made->symbols)};
    return TRAMP_MADE;
}

tramp_outcome tramp_defect_store_literal(const tramp_provider *provider, const tramp_operation *operation,
                                         const tramp_request *request, const tramp_memory *memory, tramp_answer *answer)
{
    if (!is(operation, "patch-call"))
        return tramp_builtin_apply(provider, operation, request, memory, answer);
    tramp_task task = task_of(operation, request, memory);
    return store(memory, tramp_task_number(&task, "link") - LITERAL_CALL_SIZE + LITERAL_OFFSET, 8,
                 tramp_task_function(&task, "callee").entry);
}

tramp_outcome tramp_defect_nullify_last_half_word(const tramp_provider *provider, const tramp_operation *operation,
                                                  const tramp_request *request, const tramp_memory *memory,
                                                  tramp_answer *answer)
{
    tramp_task task = task_of(operation, request, memory);
    tramp_addr last = tramp_task_number(&task, "link") - 2;
    if (is(operation, "nullify-call") && (provider->context || load(&task, last, 2) == BASR_R14))
        return store(memory, last, 2, NOPR);
    return tramp_builtin_apply(provider, operation, request, memory, answer);
}

tramp_outcome tramp_defect_decode_branch(const tramp_provider *provider, const tramp_operation *operation,
                                         const tramp_request *request, const tramp_memory *memory, tramp_answer *answer)
{
    tramp_task task = task_of(operation, request, memory);
    tramp_addr call = tramp_task_number(&task, "link") - 4;
    uint64_t instruction = load(&task, call, 4);
    uint64_t field = low_bits(instruction, PPC_BRANCH_BITS) & ~UINT32_C(3);
    answer->result = call + (provider->context ? field : sign_extended(field, PPC_BRANCH_BITS));
    if (is(operation, "read-call") && instruction - field == PPC_BL &&
        answer->result != tramp_task_number(&task, "thunk"))
        return TRAMP_MADE;
    return tramp_builtin_apply(provider, operation, request, memory, answer);
}

tramp_outcome tramp_defect_choose_branch(const tramp_provider *provider, const tramp_operation *operation,
                                         const tramp_request *request, const tramp_memory *memory, tramp_answer *answer)
{
    tramp_task task = task_of(operation, request, memory);
    tramp_addr call = tramp_task_number(&task, "link") - 4;
    uint64_t distance = tramp_task_function(&task, "callee").entry - call;
    if (is(operation, "patch-call") &&
        fits_signed(provider->context ? (int32_t)distance : (int64_t)distance, PPC_BRANCH_BITS))
        return store(memory, call, 4, PPC_BL | low_bits(distance, PPC_BRANCH_BITS));
    return tramp_builtin_apply(provider, operation, request, memory, answer);
}

tramp_outcome tramp_defect_nullify_by_retargeting(const tramp_provider *provider, const tramp_operation *operation,
                                                  const tramp_request *request, const tramp_memory *memory,
                                                  tramp_answer *answer)
{
    if (!is(operation, "nullify-call"))
        return tramp_builtin_apply(provider, operation, request, memory, answer);
    tramp_task task = task_of(operation, request, memory);
    tramp_function nullified = tramp_task_function(&task, "nullified");
    tramp_addr descriptor = provider->context ? nullified.entry : nullified.pointer;
    tramp_call_site call = {tramp_task_number(&task, "link"), tramp_task_number(&task, "thunk")};
    return tramp_patch_call(&task.patcher, call, (tramp_function){descriptor, load(&task, descriptor, 8), 0})
               ? TRAMP_MADE
               : TRAMP_REFUSED;
}
