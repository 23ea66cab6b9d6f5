/* One function per contract: it reads what the stub depends on, and calls its emitter. */
#include "corpus/builtin_stubs.h"

#include "corpus/builtin_dispatch.h"
#include "corpus/builtin_exceptions.h"
#include "corpus/builtin_hotspot.h"
#include "corpus/builtin_patch.h"

#include <string.h>

static bool make_function(tramp_order *order, tramp_stub *stub)
{
    tramp_function helper = tramp_order_role(order, "helper");
    return !order->problem && tramp_emit_function(&order->site, helper, stub);
}

static bool make_resolver(tramp_order *order, tramp_stub *stub)
{
    tramp_function helper = tramp_order_role(order, "helper");
    bool vectors = tramp_order_flag(order, "vector_arguments", true);
    return !order->problem && tramp_emit_resolver(&order->site, helper, vectors, stub);
}

static bool make_generic(tramp_order *order, tramp_stub *stub)
{
    tramp_layout layout;
    tramp_generic type;
    tramp_order_generic(order, &layout, &type);
    return !order->problem && tramp_emit_generic(&order->site, &layout, &type, stub);
}

static bool make_specific(tramp_order *order, tramp_stub *stub)
{
    tramp_layout layout = tramp_order_layout(order);
    uint64_t argument = tramp_order_number(order, "argument", UINT64_MAX);
    tramp_addr generic = tramp_order_role(order, "generic").entry;
    return !order->problem && tramp_emit_specific(&order->site, &layout, argument, generic, stub);
}

static bool make_unbox(tramp_order *order, tramp_stub *stub)
{
    tramp_layout layout = tramp_order_layout(order);
    layout.object_header_size = tramp_order_offset(order, "object.size");
    tramp_function target = tramp_order_role(order, "target");
    return !order->problem && tramp_emit_unbox(&order->site, &layout, target, stub);
}

static bool make_static_rgctx(tramp_order *order, tramp_stub *stub)
{
    tramp_layout layout = tramp_order_layout(order);
    tramp_addr context = tramp_order_number(order, "context", UINT64_MAX);
    tramp_function target = tramp_order_role(order, "target");
    return !order->problem && tramp_emit_static_rgctx(&order->site, &layout, context, target, stub);
}

static bool make_rgctx_fetch(tramp_order *order, tramp_stub *stub)
{
    tramp_layout layout = tramp_order_layout(order);
    uint32_t slot = (uint32_t)tramp_order_number(order, "slot", TRAMP_METHOD_CONTEXT - 1);
    if (tramp_order_flag(order, "method_context", false)) {
        slot |= TRAMP_METHOD_CONTEXT;
        layout.mrgctx_header_size = tramp_order_offset(order, "mrgctx.size");
    } else {
        layout.vtable_rgctx = tramp_order_offset(order, "vtable.rgctx");
    }
    tramp_addr generic = tramp_order_role(order, "generic").entry;
    return !order->problem && tramp_emit_rgctx_fetch(&order->site, &layout, slot, generic, stub);
}

static bool make_class_init(tramp_order *order, tramp_stub *stub)
{
    tramp_layout layout = tramp_order_layout(order);
    layout.vtable_initialized = tramp_order_offset(order, "vtable.initialized");
    layout.initialized_mask = (uint8_t)tramp_order_number(order, "initialized_mask", UINT8_MAX);
    tramp_addr generic = tramp_order_role(order, "generic").entry;
    return !order->problem && tramp_emit_class_init(&order->site, &layout, generic, stub);
}

static bool make_nullified_class_init(tramp_order *order, tramp_stub *stub)
{
    return !order->problem && tramp_emit_nullified_class_init(&order->site, stub);
}

static bool make_interp_call(tramp_order *order, tramp_stub *stub)
{
    const char *signature = order->request->text(order->request, "signature");
    unsigned entry_size = (unsigned)tramp_order_number(order, "entry_size", UINT16_MAX);
    if (!signature)
        tramp_order_fail(order, "the contract gives no signature");
    return !order->problem && tramp_emit_interp_call(&order->site, signature, entry_size, stub);
}

static const struct {
    const char *contract;
    tramp_stub_maker *make;
} makers[] = {
    {"abi/function", make_function},
    {"abi/resolver", make_resolver},
    {"hotspot/call-site", tramp_make_hotspot_call},
    {"hotspot/call-trampoline", tramp_make_call_trampoline},
    {"hotspot/d2l", tramp_make_d2l},
    {"hotspot/poll", tramp_make_poll},
    {"hotspot/poll-return", tramp_make_poll_return},
    {"mono/call-filter", tramp_make_call_filter},
    {"mono/class-init", make_class_init},
    {"mono/delegate-invoke", tramp_make_delegate_invoke},
    {"mono/imt", tramp_make_imt},
    {"mono/generic", make_generic},
    {"mono/interp-call", make_interp_call},
    {"mono/nullified-class-init", make_nullified_class_init},
    {"mono/rgctx-fetch", make_rgctx_fetch},
    {"mono/specific", make_specific},
    {"mono/static-rgctx", make_static_rgctx},
    {"mono/restore-context", tramp_make_restore_context},
    {"mono/throw", tramp_make_throw},
    {"mono/throw-by-name", tramp_make_throw_by_name},
    {"mono/throw-corlib", tramp_make_throw_corlib},
    {"mono/unbox", make_unbox},
    {"patch/call-site", tramp_make_call_site},
    {"patch/constant", tramp_make_constant},
    {"patch/nullify", tramp_make_nullifiable},
    {"patch/plt", tramp_make_plt},
};

tramp_stub_maker *tramp_builtin_maker(const char *contract)
{
    for (size_t i = 0; i < TRAMP_COUNT(makers); i++)
        if (strcmp(makers[i].contract, contract) == 0)
            return makers[i].make;
    return NULL;
}
