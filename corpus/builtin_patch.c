/* Makes patchable code as a JIT would lay it out, and hands the operands of each operation to its patcher. */
#include "corpus/builtin_patch.h"

#include <string.h>

enum { FRAGMENT_ALIGNMENT = 16, SLOT_ALIGNMENT = 8 };

static const char *const call_shapes[] = {[TRAMP_CALL_NEAR] = "near",
                                          [TRAMP_CALL_FAR] = "far",
                                          [TRAMP_CALL_LITERAL] = "literal",
                                          [TRAMP_CALL_SLOT] = "slot",
                                          NULL};

static void place_slot(tramp_order *order, bool wanted)
{
    tramp_site *site = &order->site;
    uint64_t address = wanted ? site->address + tramp_order_number(order, "slot_distance", UINT64_MAX) : 0;
    site->got = address - address % SLOT_ALIGNMENT;
    if (wanted)
        tramp_order_label(order, "slot", site->got);
}

/* The part of the order's site that lies past `room` bytes and the start offset. */
static tramp_site inner_site(tramp_order *order, size_t room)
{
    tramp_site site = order->site;
    size_t skipped = room + tramp_order_number(order, "offset", FRAGMENT_ALIGNMENT - 1) % FRAGMENT_ALIGNMENT;
    site.bytes += skipped;
    site.capacity -= skipped;
    site.address += skipped;
    return site;
}

/* Makes the stub take in what lies before it. */
static void widen(tramp_order *order, tramp_stub *stub)
{
    size_t skipped = stub->code - order->site.address;
    stub->code -= skipped;
    stub->size += skipped;
    stub->reserved += skipped;
    tramp_order_label(order, "end", stub->code + stub->size);
}

/* The thunk comes first, so that the site runs on into nothing. */
bool tramp_make_call_site(tramp_order *order, tramp_stub *stub)
{
    tramp_call_shape shape = (tramp_call_shape)tramp_order_choice(order, "shape.name", call_shapes);
    tramp_layout layout = tramp_order_layout(order);
    tramp_function callee = tramp_order_role(order, "old");
    place_slot(order, shape == TRAMP_CALL_SLOT);
    tramp_site thunk = order->site;
    thunk.capacity = TRAMP_THUNK_SIZE;
    tramp_site site = inner_site(order, TRAMP_THUNK_SIZE);
    tramp_call_site call;
    if (order->problem || !tramp_emit_call(&site, &layout, shape, callee, &thunk, stub, &call))
        return false;
    tramp_order_label(order, "link", call.link);
    tramp_order_label(order, "thunk", call.thunk);
    widen(order, stub);
    return true;
}

bool tramp_make_plt(tramp_order *order, tramp_stub *stub)
{
    tramp_layout layout = tramp_order_layout(order);
    tramp_function callee = tramp_order_role(order, "old");
    uint32_t info = (uint32_t)tramp_order_number(order, "info", UINT32_MAX);
    place_slot(order, true);
    tramp_addr got = order->site.got - tramp_order_number(order, "got_offset", UINT64_MAX);
    tramp_order_label(order, "got", got);
    tramp_site site = inner_site(order, 0);
    if (order->problem || !tramp_emit_plt(&site, &layout, got, callee, info, stub))
        return false;
    widen(order, stub);
    return true;
}

bool tramp_make_nullifiable(tramp_order *order, tramp_stub *stub)
{
    const char *shape = order->request->text(order->request, "shape.name");
    return shape && strcmp(shape, "plt") == 0 ? tramp_make_plt(order, stub) : tramp_make_call_site(order, stub);
}

bool tramp_make_constant(tramp_order *order, tramp_stub *stub)
{
    static const char *const places[] = {"inline", "pool", NULL};
    const char *name = order->request->register_name(order->request, "destination");
    tramp_reg to = name ? tramp_register_find(order->site.target, name) : TRAMP_NO_REG;
    uint64_t value = tramp_order_number(order, "value", UINT64_MAX);
    place_slot(order, tramp_order_choice(order, "shape.name", places) != 0);
    tramp_site site = inner_site(order, 0);
    tramp_addr load = 0;
    if (order->problem || !tramp_emit_constant(&site, to, value, stub, &load))
        return false;
    tramp_order_label(order, "load", load);
    widen(order, stub);
    return true;
}

static tramp_call_site call_site(tramp_task *task)
{
    return (tramp_call_site){tramp_task_number(task, "link"), tramp_task_number(task, "thunk")};
}

bool tramp_run_read_call(tramp_task *task)
{
    tramp_call_site call = call_site(task);
    return !task->order.problem && tramp_read_call(&task->patcher, call, &task->result);
}

bool tramp_run_patch_call(tramp_task *task)
{
    tramp_call_site call = call_site(task);
    tramp_function callee = tramp_task_function(task, "callee");
    return !task->order.problem && tramp_patch_call(&task->patcher, call, callee);
}

bool tramp_run_nullify_call(tramp_task *task)
{
    tramp_call_site call = call_site(task);
    return !task->order.problem && tramp_nullify_call(&task->patcher, call);
}

bool tramp_run_read_plt_info(tramp_task *task)
{
    tramp_addr entry = tramp_task_number(task, "entry");
    uint32_t info = 0;
    if (task->order.problem || !tramp_read_plt_info(&task->patcher, entry, &info))
        return false;
    task->result = info;
    return true;
}

bool tramp_run_patch_plt(tramp_task *task)
{
    tramp_addr entry = tramp_task_number(task, "entry");
    tramp_function callee = tramp_task_function(task, "callee");
    tramp_state_layout regs = {0};
    tramp_got got = {tramp_task_number(task, "got"), tramp_task_number(task, "regs"), &regs};
    if (got.regs)
        regs = tramp_order_state(&task->order, "regs", "saved_registers");
    return !task->order.problem && tramp_patch_plt(&task->patcher, entry, got, callee);
}

bool tramp_run_read_constant(tramp_task *task)
{
    tramp_addr load = tramp_task_number(task, "load");
    return !task->order.problem && tramp_read_constant(&task->patcher, load, &task->result);
}

bool tramp_run_patch_constant(tramp_task *task)
{
    tramp_addr load = tramp_task_number(task, "load");
    uint64_t value = tramp_task_number(task, "value");
    return !task->order.problem && tramp_patch_constant(&task->patcher, load, value);
}
