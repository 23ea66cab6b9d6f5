/* Reading, retargeting and nullifying call sites. */
#include "emit/patch/calls.h"

#include <inttypes.h>

/* The longer shapes come first, since the end of one can look like a near call. Null past the last. */
static const tramp_shape *call_shape_at(const tramp_shapes *shapes, size_t index)
{
    if (index < TRAMP_CALL_SHAPES)
        return &shapes->calls[TRAMP_CALL_SHAPES - 1 - index];
    return index == TRAMP_CALL_SHAPES ? &shapes->absolute_call : NULL;
}

static tramp_addr start_of(const tramp_shapes *shapes, const tramp_shape *shape, tramp_call_site call)
{
    return call.link + shapes->past_link - shape->size;
}

static bool find_call(tramp_patcher *patcher, tramp_call_site call, tramp_instance *it)
{
    const tramp_shapes *shapes = tramp_patcher_begin(patcher);
    const tramp_shape *shape = NULL;
    if (!shapes)
        return false;
    for (size_t i = 0; (shape = call_shape_at(shapes, i)); i++)
        if (tramp_instance_find(patcher, shape, start_of(shapes, shape, call), it))
            return true;
    tramp_patcher_refuse(patcher, "no call of a known shape links to 0x%" PRIx64, call.link);
    return false;
}

static bool is_direct(const tramp_instance *it)
{
    const tramp_shapes *shapes = it->target->shapes;
    return it->shape == &shapes->calls[TRAMP_CALL_NEAR] || it->shape == &shapes->absolute_call;
}

static bool uses_thunk(const tramp_instance *it, tramp_call_site call)
{
    return call.thunk && is_direct(it) && it->value == call.thunk;
}

static bool refuse_thunk(tramp_patcher *patcher, tramp_call_site call)
{
    return tramp_patcher_refuse(patcher, "the site calls 0x%" PRIx64 ", where there is no thunk", call.thunk);
}

bool tramp_read_call(tramp_patcher *patcher, tramp_call_site call, tramp_addr *entry)
{
    tramp_instance it;
    if (!find_call(patcher, call, &it))
        return false;
    if (uses_thunk(&it, call) && !tramp_instance_find(patcher, &it.target->shapes->thunk, call.thunk, &it))
        return refuse_thunk(patcher, call);
    return tramp_instance_operand(patcher, &it, entry) &&
           (!it.shape->described || tramp_patcher_load(patcher, *entry, it.target->word_size, entry));
}

static bool aim(tramp_instance *call, tramp_function callee)
{
    const tramp_shapes *shapes = call->target->shapes;
    const tramp_shape *const choices[] = {&shapes->calls[TRAMP_CALL_NEAR], &shapes->absolute_call};
    for (size_t i = 0; i < TRAMP_LENGTH(choices); i++) {
        call->shape = choices[i];
        if (!tramp_shape_operand(call->target, call->shape, callee, &call->value) && tramp_instance_encode(call))
            return true;
    }
    return false;
}

const char *tramp_route_near(tramp_instance *call, tramp_function callee, tramp_addr thunk_address,
                             tramp_instance *thunk)
{
    const tramp_target *target = call->target;
    *thunk = (tramp_instance){.target = target, .address = thunk_address, .reg = target->scratch[0]};
    if (aim(call, callee))
        return NULL;
    thunk->shape = &target->shapes->thunk;
    const char *problem = tramp_shape_operand(target, thunk->shape, callee, &thunk->value);
    if (problem)
        return problem;
    if (!thunk_address)
        return "a direct call cannot reach the callee, and the site has no thunk";
    if (thunk_address % target->word_size || !tramp_instance_encode(thunk))
        return "the thunk is not aligned to a word";
    return aim(call, (tramp_function){thunk_address, thunk_address, 0}) ? NULL : "the thunk is out of the call's reach";
}

/* A thread may still be in a thunk that was used before, so only its literal changes. */
static bool plan_thunk(tramp_patcher *patcher, const tramp_instance *thunk, tramp_edit *edit)
{
    tramp_instance old;
    if (!tramp_instance_fetch(patcher, thunk->shape, thunk->address, &old))
        return tramp_patcher_refuse(patcher, "there is no memory for the thunk at 0x%" PRIx64, thunk->address);
    if (tramp_instance_decode(&old))
        return tramp_plan_rewrite(patcher, &old, thunk, edit);
    *edit = (tramp_edit){thunk->address, thunk->shape->size, .code = true};
    memcpy(edit->bytes, thunk->bytes, edit->size);
    return true;
}

static bool patch_direct(tramp_patcher *patcher, const tramp_instance *old, tramp_call_site call, tramp_function callee)
{
    tramp_instance new = *old;
    tramp_instance thunk;
    if (uses_thunk(old, call) && !tramp_instance_find(patcher, &old->target->shapes->thunk, call.thunk, &thunk))
        return refuse_thunk(patcher, call);
    const char *problem = tramp_route_near(&new, callee, call.thunk, &thunk);
    if (problem)
        return tramp_patcher_refuse(patcher, "%s", problem);
    tramp_edit thunk_edit = {0};
    tramp_edit call_edit;
    return (!thunk.shape || plan_thunk(patcher, &thunk, &thunk_edit)) &&
           tramp_plan_rewrite(patcher, old, &new, &call_edit) && tramp_commit(patcher, &thunk_edit) &&
           tramp_commit(patcher, &call_edit);
}

bool tramp_patch_call(tramp_patcher *patcher, tramp_call_site call, tramp_function callee)
{
    tramp_instance old;
    if (!find_call(patcher, call, &old))
        return false;
    return is_direct(&old) ? patch_direct(patcher, &old, call, callee) : tramp_patch_callee(patcher, &old, callee);
}

/* Puts some call back into a copy of the bytes, and sees whether they then have the shape. */
static bool is_nullified(const tramp_patcher *patcher, const tramp_shape *shape, tramp_addr address)
{
    tramp_span span = shape->nullified.span;
    tramp_instance it;
    if (!tramp_instance_fetch(patcher, shape, address, &it) ||
        tramp_instance_bits(&it, span.offset, span.size) != shape->nullified.bits)
        return false;
    tramp_instance call = it;
    shape->read(&call);
    call.value = address - address % it.target->word_size;
    if (!tramp_instance_encode(&call))
        return false;
    memcpy(it.bytes + span.offset, call.bytes + span.offset, span.size);
    return tramp_instance_decode(&it);
}

static bool was_nullified(tramp_patcher *patcher, tramp_call_site call)
{
    const tramp_shapes *shapes = patcher->target && patcher->memory.read ? patcher->target->shapes : NULL;
    const tramp_shape *shape = NULL;
    for (size_t i = 0; shapes && (shape = call_shape_at(shapes, i)); i++)
        if (is_nullified(patcher, shape, start_of(shapes, shape, call)))
            return tramp_patcher_begin(patcher) != NULL;
    return false;
}

bool tramp_nullify_call(tramp_patcher *patcher, tramp_call_site call)
{
    tramp_instance it;
    if (!find_call(patcher, call, &it))
        return was_nullified(patcher, call);
    if (!it.shape->nullified.live && !patcher->stopped)
        return tramp_patcher_refuse(patcher, "%s does not allow the call at 0x%" PRIx64 " to be nullified live",
                                    it.target->name, it.address);
    tramp_span span = it.shape->nullified.span;
    tramp_edit edit;
    if (!tramp_plan_number(patcher, it.address + span.offset, span.size, it.shape->nullified.bits, &edit))
        return false;
    edit.code = true;
    return tramp_commit(patcher, &edit);
}
