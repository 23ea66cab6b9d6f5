/* Safepoint polls, in a loop and at a method's return. */
#include "emit/hotspot/port.h"

#include "emit/patch/edit.h"

bool tramp_hotspot_page_is_far(const tramp_target *target, const tramp_hotspot *vm)
{
    if (!target || !target->hotspot || vm->force_far)
        return true;
    unsigned bits = target->hotspot->reach_bits;
    return !fits_signed((int64_t)(vm->global_page - vm->cache_start), bits) ||
           !fits_signed((int64_t)(vm->global_page - vm->cache_end), bits);
}

static tramp_poll_form form_of(const tramp_target *target, const tramp_hotspot *vm)
{
    if (vm->thread_local_polls)
        return TRAMP_POLL_THREAD_LOCAL;
    return tramp_hotspot_page_is_far(target, vm) ? TRAMP_POLL_FAR : TRAMP_POLL_NEAR;
}

static tramp_poll_form checked_form(tramp_emitter *e, const tramp_hotspot *vm)
{
    enum { PAGE_ALIGNMENT = 4096 };
    require_that(&e->code, vm->thread_local_polls || (vm->global_page && vm->global_page % PAGE_ALIGNMENT == 0),
                 "the polling page's address must be a multiple of 4096, and not zero");
    return form_of(e->target, vm);
}

bool tramp_emit_hotspot_page_address(const tramp_site *site, const tramp_hotspot *vm, tramp_reg reg, tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    const tramp_hotspot_port *port = tramp_hotspot_begin(e, site, stub);
    if (!port)
        return false;
    tramp_hotspot_require_free(e, reg);
    port->page_address(e, vm, checked_form(e, vm), reg);
    e->slack = port->longest_page_address - tramp_offset(&e->code);
    return tramp_finish_fragment(e);
}

bool tramp_emit_hotspot_poll(const tramp_site *site, const tramp_hotspot *vm, tramp_reg reg, tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    const tramp_hotspot_port *port = tramp_hotspot_begin(e, site, stub);
    if (!port)
        return false;
    tramp_hotspot_require_free(e, reg);
    port->poll(&e->code, vm, checked_form(e, vm), reg);
    e->slack = port->longest_poll - tramp_offset(&e->code);
    return tramp_finish_fragment(e);
}

/* Reads no byte past the instruction, which may end the code cache. */
bool tramp_hotspot_poll_length(tramp_patcher *patcher, tramp_addr pc, size_t *length)
{
    const tramp_hotspot_port *port = tramp_hotspot_patcher_begin(patcher);
    if (!port)
        return false;
    uint8_t bytes[TRAMP_LONGEST_POLL];
    for (size_t size = 0; (*length = port->poll_length(bytes, size)) > size; size++) {
        uint64_t byte = 0;
        if (!tramp_patcher_load(patcher, pc + size, 1, &byte))
            return false;
        bytes[size] = (uint8_t)byte;
    }
    return true;
}

bool tramp_emit_hotspot_epilogue(const tramp_site *site, const tramp_hotspot *vm, uint32_t frame_size,
                                 tramp_addr slow_path, tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    const tramp_hotspot_port *port = tramp_hotspot_begin(e, site, stub);
    if (!port)
        return false;
    require_that(&e->code, frame_size >= TRAMP_HOTSPOT_LINKAGE && frame_size <= INT32_MAX,
                 "a frame takes at least 16 bytes, and less than 2 GiB");
    require_multiple(&e->code, frame_size, e->target->stack_alignment, "the frame's size");
    port->epilogue(&e->code, vm, checked_form(e, vm), frame_size, slow_path);
    const tramp_hotspot widest = {.global_page = UINT64_MAX};
    if (!vm->thread_local_polls)
        e->slack = port->epilogue_size(TRAMP_POLL_FAR, frame_size, &widest) - tramp_offset(&e->code);
    return tramp_finish_fragment(e);
}

size_t tramp_hotspot_epilogue_size(const tramp_target *target, const tramp_hotspot *vm, uint32_t frame_size)
{
    return target && target->hotspot ? target->hotspot->epilogue_size(form_of(target, vm), frame_size, vm) : 0;
}
