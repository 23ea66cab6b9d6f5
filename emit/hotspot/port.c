/* Finding a target's port of HotSpot. */
#include "emit/hotspot/port.h"

#include "emit/patch/edit.h"

const tramp_hotspot_port *tramp_hotspot_begin(tramp_emitter *e, const tramp_site *site, tramp_stub *stub)
{
    if (!tramp_begin(e, site, NULL, TRAMP_BARE, stub))
        return NULL;
    if (!e->target->hotspot)
        tramp_buffer_fail(&e->code, "there is no HotSpot code for %s", e->target->name);
    require_that(&e->code, !site->got && !site->landing_pads, "HotSpot's code has no AOT form and no landing pads");
    if (tramp_buffer_failed(&e->code)) {
        tramp_finish(e);
        return NULL;
    }
    tramp_enter(e);
    return e->target->hotspot;
}

void tramp_hotspot_enter_past_data(tramp_emitter *e)
{
    tramp_stub *stub = e->stub;
    stub->function.pointer = stub->function.entry = stub->code = tramp_here(&e->code);
}

const tramp_hotspot_port *tramp_hotspot_patcher_begin(tramp_patcher *patcher)
{
    if (!tramp_patcher_begin(patcher))
        return NULL;
    if (!patcher->target->hotspot)
        tramp_patcher_refuse(patcher, "there is no HotSpot code for %s", patcher->target->name);
    return patcher->target->hotspot;
}

void tramp_hotspot_require_free(tramp_emitter *e, tramp_reg reg)
{
    const char *name = tramp_register_name(e->target, reg);
    if (!name || tramp_bank_of(reg) != TRAMP_INTEGER)
        tramp_buffer_fail(&e->code, "an integer register of %s is needed", e->target->name);
    else if (reg == e->target->sp || reg == e->target->hotspot->thread)
        tramp_buffer_fail(&e->code, "%s holds the %s", name, reg == e->target->sp ? "stack pointer" : "thread");
}
