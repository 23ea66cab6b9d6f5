/* Java's d2l, where the hardware's conversion gives one value for every double that does not fit. */
#include "emit/hotspot/port.h"

static bool has_d2l(tramp_emitter *e)
{
    if (!e->target->hotspot->d2l)
        tramp_buffer_fail(&e->code, "%s converts as Java does, and needs no d2l sequence", e->target->name);
    return e->target->hotspot->d2l != NULL;
}

bool tramp_emit_hotspot_d2l(const tramp_site *site, tramp_reg to, tramp_reg from, tramp_addr fixup, tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    const tramp_hotspot_port *port = tramp_hotspot_begin(e, site, stub);
    if (!port)
        return false;
    tramp_hotspot_require_free(e, to);
    require_that(&e->code, tramp_bank_of(from) == TRAMP_VECTOR && tramp_register_name(e->target, from),
                 "the double must be in a vector register");
    if (has_d2l(e))
        port->d2l(&e->code, to, tramp_number_of(from), fixup);
    return tramp_finish_fragment(e);
}

bool tramp_emit_hotspot_d2l_fixup(const tramp_site *site, tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    const tramp_hotspot_port *port = tramp_hotspot_begin(e, site, stub);
    if (!port)
        return false;
    if (has_d2l(e))
        port->d2l_fixup(e);
    return tramp_finish(e);
}
