/* Reads what an IMT thunk or a delegate's stub depends on, and calls its emitter. */
#include "corpus/builtin_dispatch.h"

enum { MOST_ENTRIES = 1 << 14, ROOM_PER_ENTRY = 128 };

bool tramp_make_imt(tramp_order *order, tramp_stub *stub)
{
    const tramp_request *request = order->request;
    tramp_layout layout = tramp_order_layout(order);
    size_t count = tramp_order_number(order, "entries", MOST_ENTRIES);
    uint64_t key = tramp_order_number(order, "first_key", UINT64_MAX);
    uint64_t step = tramp_order_number(order, "key_step", UINT64_MAX);
    tramp_addr slots = tramp_order_number(order, "slots", UINT64_MAX);
    bool fails = tramp_order_flag(order, "fail_stub", false);
    tramp_function fail = fails ? tramp_order_role(order, "fail") : (tramp_function){0};
    if (order->problem)
        return false;

    tramp_imt_entry *entries = request->allocate(request, count * sizeof *entries);
    for (size_t i = 0; i < count; i++)
        entries[i] =
            (tramp_imt_entry){.key = key + i * step, .slot = slots + i * tramp_target_word_size(order->site.target)};
    if (count && tramp_order_flag(order, "direct", false))
        entries[0] = (tramp_imt_entry){.key = key, .target = tramp_order_role(order, "target")};
    order->site.capacity = (count + 1) * ROOM_PER_ENTRY;
    order->site.bytes = request->allocate(request, order->site.capacity);
    return !order->problem && tramp_emit_imt(&order->site, &layout, entries, count, fails ? &fail : NULL, stub);
}

bool tramp_make_delegate_invoke(tramp_order *order, tramp_stub *stub)
{
    tramp_layout layout = tramp_order_layout(order);
    tramp_delegate delegate = {.code = tramp_order_offset(order, "delegate.code"), .target = TRAMP_ABSENT};
    if (tramp_order_flag(order, "has_target", false))
        delegate.target = tramp_order_offset(order, "delegate.target");
    else
        delegate.parameters = (unsigned)tramp_order_number(order, "parameters", UINT8_MAX);
    return !order->problem && tramp_emit_delegate_invoke(&order->site, &layout, &delegate, stub);
}
