/* HotSpot's call sites, jumps and call trampolines: emitting, decoding and patching them. */
#include "emit/hotspot/port.h"

#include "emit/patch/edit.h"

#include <inttypes.h>

enum { TRAMPOLINE_ALIGNMENT = 8 };

static const tramp_shape *shape_for(const tramp_target *target, tramp_hotspot_site_kind kind)
{
    return target && target->hotspot && kind < TRAMP_HOTSPOT_SITE_KINDS ? target->hotspot->sites[kind] : NULL;
}

static bool is_jump(const tramp_instance *site)
{
    return site->shape == shape_for(site->target, TRAMP_HOTSPOT_JUMP) ||
           site->shape == shape_for(site->target, TRAMP_HOTSPOT_FAR_JUMP);
}

/* A runtime call is never patched live, so HotSpot does not pad it. */
size_t tramp_hotspot_padding(const tramp_target *target, const tramp_hotspot *vm, tramp_hotspot_site_kind kind,
                             tramp_addr address)
{
    const tramp_shape *shape = shape_for(target, kind);
    if (!shape || !shape->field.size || kind == TRAMP_HOTSPOT_RUNTIME)
        return 0;
    return (0 - (address + target->hotspot->prefix_size(vm, kind) + shape->field.offset)) % shape->field.size;
}

size_t tramp_hotspot_return_offset(const tramp_target *target, const tramp_hotspot *vm, tramp_hotspot_site_kind kind)
{
    const tramp_shape *shape = shape_for(target, kind);
    return shape ? target->hotspot->prefix_size(vm, kind) + shape->size : 0;
}

/* Encodes the site so that it leads to the destination, if need be through the trampoline. Gives why not, or null. */
static const char *route(tramp_instance *site, tramp_addr destination, tramp_addr trampoline)
{
    site->value = destination == TRAMP_HOTSPOT_UNRESOLVED && is_jump(site) ? site->address : destination;
    if (site->value == TRAMP_HOTSPOT_UNRESOLVED || site->value % site->target->code_alignment)
        return "no code can be at the destination";
    if (trampoline &&
        (!site->target->hotspot->trampoline || site->shape != shape_for(site->target, TRAMP_HOTSPOT_STATIC)))
        return "this kind of site has no trampoline";
    if (tramp_instance_encode(site))
        return NULL;
    site->value = trampoline;
    if (!trampoline)
        return "the destination is out of the site's reach";
    return tramp_instance_encode(site) ? NULL : "the destination and the trampoline are both out of the site's reach";
}

static void put_site(tramp_emitter *e, const tramp_hotspot *vm, const tramp_hotspot_call *call, tramp_addr *instruction)
{
    const tramp_hotspot_port *port = e->target->hotspot;
    const tramp_shape *shape = port->sites[call->kind];
    size_t padding = tramp_hotspot_padding(e->target, vm, call->kind, tramp_here(&e->code));
    if (padding)
        e->target->shapes->pad(&e->code, (unsigned)padding);
    if (shape->field.size > e->target->code_alignment && call->kind != TRAMP_HOTSPOT_RUNTIME)
        e->slack = shape->field.size - 1 - padding;
    port->prefix(&e->code, vm, call);

    *instruction = tramp_here(&e->code);
    tramp_instance site = {e->target, shape, *instruction, .reg = port->scratch};
    const char *problem = route(&site, call->destination, call->trampoline);
    if (problem)
        tramp_buffer_fail(&e->code, "%s", problem);
    shape->write(&e->code, &site);
    port->suffix(&e->code, vm, call->kind);
}

bool tramp_emit_hotspot_call(const tramp_site *site, const tramp_hotspot *vm, const tramp_hotspot_call *call,
                             tramp_stub *stub, tramp_addr *instruction)
{
    tramp_emitter emitter, *e = &emitter;
    if (!tramp_hotspot_begin(e, site, stub))
        return false;
    if (shape_for(e->target, call->kind))
        put_site(e, vm, call, instruction);
    else
        tramp_buffer_fail(&e->code, "%s has no such kind of site", e->target->name);
    return tramp_finish_fragment(e);
}

bool tramp_emit_hotspot_trampoline(const tramp_site *site, tramp_addr destination, tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    const tramp_hotspot_port *port = tramp_hotspot_begin(e, site, stub);
    if (!port)
        return false;
    if (!port->trampoline) {
        tramp_buffer_fail(&e->code, "calls on %s have no trampolines", e->target->name);
        return tramp_finish(e);
    }
    require_that(&e->code, destination % e->target->code_alignment == 0, "no code can be at the destination");
    unsigned gap = (unsigned)((0 - site->address) % TRAMPOLINE_ALIGNMENT);
    tramp_put_data(&e->code, 0, gap);
    e->slack = TRAMPOLINE_ALIGNMENT - e->target->code_alignment - gap;
    tramp_hotspot_enter_past_data(e);
    port->trampoline->write(&e->code, &(tramp_instance){e->target, port->trampoline, stub->code, .value = destination});
    return tramp_finish(e);
}

/* `trampoline` is left without a shape if the site has none. */
static bool find_site(tramp_patcher *patcher, tramp_addr instruction, tramp_addr trampoline_address,
                      tramp_instance *site, tramp_instance *trampoline)
{
    const tramp_hotspot_port *port = tramp_hotspot_patcher_begin(patcher);
    if (!port)
        return false;
    trampoline->shape = NULL;
    if (trampoline_address &&
        (!port->trampoline || !tramp_instance_find(patcher, port->trampoline, trampoline_address, trampoline))) {
        tramp_patcher_refuse(patcher, "there is no call trampoline at 0x%" PRIx64, trampoline_address);
        return false;
    }
    for (size_t kind = 0; kind < TRAMP_HOTSPOT_SITE_KINDS; kind++)
        if (port->sites[kind] && tramp_instance_find(patcher, port->sites[kind], instruction, site))
            return true;
    tramp_patcher_refuse(patcher, "there is no call or jump of HotSpot's at 0x%" PRIx64, instruction);
    return false;
}

bool tramp_hotspot_read_destination(tramp_patcher *patcher, tramp_addr instruction, tramp_addr trampoline,
                                    tramp_addr *destination)
{
    tramp_instance site, stub;
    if (!find_site(patcher, instruction, trampoline, &site, &stub))
        return false;
    *destination = stub.shape && site.value == trampoline ? stub.value : site.value;
    if (is_jump(&site) && (site.value == instruction || (!site.value && site.target->hotspot->zero_is_unresolved)))
        *destination = TRAMP_HOTSPOT_UNRESOLVED;
    return true;
}

/* The trampoline always gets the destination, and gets it first: a thread may be on its way there. */
bool tramp_hotspot_patch_destination(tramp_patcher *patcher, tramp_addr instruction, tramp_addr trampoline,
                                     tramp_addr destination)
{
    tramp_instance site, stub;
    if (!find_site(patcher, instruction, trampoline, &site, &stub))
        return false;
    if (stub.shape && destination == trampoline)
        return tramp_patcher_refuse(patcher, "a trampoline cannot lead to itself");
    tramp_instance routed = site;
    const char *problem = route(&routed, destination, trampoline);
    if (problem)
        return tramp_patcher_refuse(patcher, "%s", problem);
    tramp_edit word = {0}, branch = {0};
    if ((stub.shape && !tramp_plan_operand(patcher, &stub, destination, &word)) ||
        !tramp_plan_rewrite(patcher, &site, &routed, &branch))
        return false;
    if (word.size && branch.size && !patcher->memory.flush)
        return tramp_patcher_refuse(patcher, "the call must be flushed, and the patcher has no way to do that");
    return tramp_commit(patcher, &word) && tramp_commit(patcher, &branch);
}
