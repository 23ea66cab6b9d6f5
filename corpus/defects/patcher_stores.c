/* Faults in how a patch is stored and flushed. The library works out the bytes, and a relay passes them on. */
#include "corpus/defects/patcher_parts.h"

#include "corpus/builtin.h"
#include "corpus/builtin_operations.h"

enum { MOST_HELD = 4 };

typedef struct relay {
    const tramp_memory *memory;
    size_t piece; /* if set, a store is cut at its multiples, and made whatever the code is doing */
    bool holds_flushes;
    tramp_range held[MOST_HELD];
    size_t held_count;
} relay;

static bool relay_read(void *context, tramp_addr address, uint8_t *bytes, size_t size)
{
    const tramp_memory *memory = ((const relay *)context)->memory;
    return memory->read(memory->context, address, bytes, size);
}

static bool relay_store(void *context, tramp_addr address, const uint8_t *bytes, size_t size)
{
    const relay *self = context;
    for (size_t done = 0, part = 0; done < size; done += part) {
        part = self->piece ? self->piece - (address + done) % self->piece : size;
        part = part < size - done ? part : size - done;
        if (!self->memory->store(self->memory->context, address + done, bytes + done, part))
            return false;
    }
    return true;
}

static void relay_flush(void *context, tramp_addr address, size_t size)
{
    relay *self = context;
    if (!self->holds_flushes)
        self->memory->flush(self->memory->context, address, size);
    else if (self->held_count < MOST_HELD)
        self->held[self->held_count++] = (tramp_range){address, size};
}

static tramp_outcome apply_through(relay *self, const tramp_operation *operation, const tramp_request *request,
                                   tramp_answer *answer)
{
    const tramp_memory memory = {relay_read, relay_store, relay_flush, self};
    tramp_operation passed = *operation;
    passed.live = operation->live && !self->piece;
    return tramp_builtin_apply(&tramp_builtin_provider, &passed, request, &memory, answer);
}

tramp_outcome tramp_defect_store_by_instruction(const tramp_provider *provider, const tramp_operation *operation,
                                                const tramp_request *request, const tramp_memory *memory,
                                                tramp_answer *answer)
{
    return apply_through(&(relay){memory, .piece = provider->context || !operation->live ? 4 : 0}, operation, request,
                         answer);
}

tramp_outcome tramp_defect_store_by_pair(const tramp_provider *provider, const tramp_operation *operation,
                                         const tramp_request *request, const tramp_memory *memory, tramp_answer *answer)
{
    return apply_through(&(relay){memory, .piece = provider->context || !operation->live ? 8 : 0}, operation, request,
                         answer);
}

tramp_outcome tramp_defect_skip_flush(const tramp_provider *provider, const tramp_operation *operation,
                                      const tramp_request *request, const tramp_memory *memory, tramp_answer *answer)
{
    return apply_through(&(relay){memory, .holds_flushes = provider->context != NULL}, operation, request, answer);
}

tramp_outcome tramp_defect_flush_last(const tramp_provider *provider, const tramp_operation *operation,
                                      const tramp_request *request, const tramp_memory *memory, tramp_answer *answer)
{
    relay self = {memory, .holds_flushes = provider->context || !operation->live};
    tramp_outcome outcome = apply_through(&self, operation, request, answer);
    for (size_t i = 0; i < self.held_count; i++)
        memory->flush(memory->context, self.held[i].address, self.held[i].size);
    return outcome;
}

tramp_outcome tramp_defect_refuse_late(const tramp_provider *provider, const tramp_operation *operation,
                                       const tramp_request *request, const tramp_memory *memory, tramp_answer *answer)
{
    tramp_outcome outcome = apply_through(&(relay){.memory = memory}, operation, request, answer);
    if (outcome == TRAMP_REFUSED && provider->context)
        apply_through(&(relay){memory, .piece = 4}, operation, request, &(tramp_answer){0});
    return outcome;
}

tramp_outcome tramp_defect_make_unflushed(const tramp_provider *provider, const tramp_request *request,
                                          tramp_subject *subject, const char **reason)
{
    tramp_outcome outcome = tramp_builtin_provider.make(&tramp_builtin_provider, request, subject, reason);
    if (provider->context)
        subject->flush_count = 0;
    return outcome;
}
