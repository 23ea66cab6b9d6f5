/* Puts HotSpot's pieces together as a compiler would, and runs its decoders and patchers. */
#include "corpus/builtin_hotspot.h"

#include "emit/emitter.h"
#include "trampemit_hotspot.h"

enum { MOST_BETWEEN = 256 };

static tramp_reg order_register(tramp_order *order, const char *role)
{
    const char *name = order->request->register_name(order->request, role);
    tramp_reg reg = name ? tramp_register_find(order->site.target, name) : TRAMP_NO_REG;
    if (reg == TRAMP_NO_REG)
        tramp_order_fail(order, "the stub needs the register '%s'", role);
    return reg;
}

static tramp_hotspot polling_vm(tramp_order *order)
{
    if (tramp_order_flag(order, "thread_local_polls", false))
        return (tramp_hotspot){.thread_local_polls = true,
                               .polling_word = tramp_order_offset(order, "thread.polling_word"),
                               .polling_page = tramp_order_offset(order, "thread.polling_page")};
    return (tramp_hotspot){.global_page = tramp_order_number(order, "poll_page", UINT64_MAX),
                           .cache_start = tramp_order_number(order, "cache_start", UINT64_MAX),
                           .cache_end = tramp_order_number(order, "cache_end", UINT64_MAX),
                           .force_far = tramp_order_flag(order, "force_far", false)};
}

static tramp_hotspot calling_vm(const tramp_order *order)
{
    return (tramp_hotspot){.saves_sp = tramp_order_flag(order, "saves_sp", false),
                           .clears_upper_vectors = tramp_order_flag(order, "clears_upper_vectors", false)};
}

static tramp_hotspot_site_kind order_kind(tramp_order *order)
{
    static const char *const kinds[] = {"static", "dynamic", "method-handle", "runtime", "jump", "far-jump", NULL};
    return (tramp_hotspot_site_kind)tramp_order_choice(order, "kind.name", kinds);
}

/* Where the piece after those in `whole` goes. */
static tramp_site site_after(const tramp_order *order, const tramp_stub *whole)
{
    tramp_site site = order->site;
    site.bytes += whole->size;
    site.capacity -= whole->size;
    site.address += whole->size;
    return site;
}

/* Adds the piece that was emitted there, or passes its error on. Gives `made`. */
static bool join(tramp_stub *whole, const tramp_stub *piece, bool made)
{
    whole->size += made ? piece->size : 0;
    whole->reserved += made ? piece->reserved : 0;
    whole->unwind_size = 0;
    memcpy(whole->error, piece->error, strlen(piece->error) + 1);
    return made;
}

/* Stands for the code that a scheduler moves between a poll's halves. */
static bool emit_counting(const tramp_site *site, tramp_reg counter, uint64_t count, tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    if (!tramp_begin(e, site, NULL, TRAMP_BARE, stub))
        return false;
    for (uint64_t i = 0; i < count; i++)
        OP(e)->add(e, counter, counter, 1);
    return tramp_finish(e);
}

bool tramp_make_poll(tramp_order *order, tramp_stub *stub)
{
    tramp_hotspot vm = polling_vm(order);
    tramp_reg scratch = order_register(order, "scratch");
    tramp_reg counter = order_register(order, "counter");
    uint64_t between = tramp_order_number(order, "between", MOST_BETWEEN);
    if (between && counter == scratch)
        tramp_order_fail(order, "the code between a poll's halves cannot count in its scratch register");
    if (order->problem || !tramp_emit_hotspot_page_address(&order->site, &vm, scratch, stub))
        return false;
    tramp_stub piece;
    tramp_site site = site_after(order, stub);
    if (!join(stub, &piece, emit_counting(&site, counter, between, &piece)))
        return false;
    site = site_after(order, stub);
    return join(stub, &piece, tramp_emit_hotspot_poll(&site, &vm, scratch, &piece));
}

/* A compiler lays a method out by the predicted size, so that is what it reserves. */
bool tramp_make_poll_return(tramp_order *order, tramp_stub *stub)
{
    tramp_hotspot vm = polling_vm(order);
    uint32_t frame_size = (uint32_t)tramp_order_number(order, "frame_size", UINT32_MAX);
    tramp_addr slow_path = vm.thread_local_polls ? tramp_order_role(order, "slow_path").entry : 0;
    if (order->problem || !tramp_emit_hotspot_epilogue(&order->site, &vm, frame_size, slow_path, stub))
        return false;
    stub->reserved = tramp_hotspot_epilogue_size(order->site.target, &vm, frame_size);
    return true;
}

static bool emit_call(tramp_order *order, const tramp_site *site, const tramp_hotspot_call *call, tramp_stub *stub)
{
    tramp_hotspot vm = calling_vm(order);
    tramp_addr instruction = 0;
    bool made = tramp_emit_hotspot_call(site, &vm, call, stub, &instruction);
    tramp_order_label(order, "instruction", instruction);
    return made;
}

bool tramp_make_hotspot_call(tramp_order *order, tramp_stub *stub)
{
    tramp_hotspot_call call = {.kind = order_kind(order),
                               .destination = tramp_order_flag(order, "resolved", true)
                                                  ? tramp_order_role(order, "target").entry
                                                  : TRAMP_HOTSPOT_UNRESOLVED};
    if (call.kind == TRAMP_HOTSPOT_DYNAMIC)
        call.inline_cache = tramp_order_number(order, "inline_cache", UINT64_MAX);
    return !order->problem && emit_call(order, &order->site, &call, stub);
}

/* With a call, the trampoline comes first and the call is the entry. */
bool tramp_make_call_trampoline(tramp_order *order, tramp_stub *stub)
{
    tramp_hotspot_call call = {.kind = TRAMP_HOTSPOT_STATIC, .destination = tramp_order_role(order, "target").entry};
    if (order->problem || !tramp_emit_hotspot_trampoline(&order->site, call.destination, stub))
        return false;
    call.trampoline = stub->function.entry;
    tramp_order_label(order, "trampoline", call.trampoline);
    if (!tramp_order_flag(order, "with_call", false))
        return true;
    tramp_stub piece;
    tramp_site site = site_after(order, stub);
    stub->function = (tramp_function){site.address, site.address, 0};
    return join(stub, &piece, emit_call(order, &site, &call, &piece));
}

/* The fix-up comes first, and the conversion is the entry. */
bool tramp_make_d2l(tramp_order *order, tramp_stub *stub)
{
    tramp_reg to = order_register(order, "destination");
    tramp_reg from = order_register(order, "source");
    if (order->problem || !tramp_emit_hotspot_d2l_fixup(&order->site, stub))
        return false;
    tramp_stub piece;
    tramp_addr fixup = stub->function.entry;
    tramp_site site = site_after(order, stub);
    stub->function = (tramp_function){site.address, site.address, 0};
    return join(stub, &piece, tramp_emit_hotspot_d2l(&site, to, from, fixup, &piece));
}

bool tramp_run_poll_length(tramp_task *task)
{
    tramp_addr pc = tramp_task_number(task, "pc");
    size_t length = 0;
    bool known = !task->order.problem && tramp_hotspot_poll_length(&task->patcher, pc, &length);
    task->result = length;
    return known;
}

bool tramp_run_read_destination(tramp_task *task)
{
    tramp_addr instruction = tramp_task_number(task, "instruction");
    tramp_addr trampoline = tramp_task_number(task, "trampoline");
    return !task->order.problem &&
           tramp_hotspot_read_destination(&task->patcher, instruction, trampoline, &task->result);
}

bool tramp_run_patch_destination(tramp_task *task)
{
    tramp_addr instruction = tramp_task_number(task, "instruction");
    tramp_addr trampoline = tramp_task_number(task, "trampoline");
    tramp_addr destination = tramp_task_number(task, "destination");
    return !task->order.problem &&
           tramp_hotspot_patch_destination(&task->patcher, instruction, trampoline, destination);
}

bool tramp_run_padding(tramp_task *task)
{
    tramp_hotspot vm = calling_vm(&task->order);
    task->result =
        tramp_hotspot_padding(task->patcher.target, &vm, order_kind(&task->order), tramp_task_number(task, "address"));
    return !task->order.problem;
}

bool tramp_run_return_offset(tramp_task *task)
{
    tramp_hotspot vm = calling_vm(&task->order);
    task->result = tramp_hotspot_return_offset(task->patcher.target, &vm, order_kind(&task->order));
    return !task->order.problem;
}
