/* Mono's trampolines that have no frame. */
#include "emit/emitter.h"

enum { CLASS_FIRST_WORDS = 4, METHOD_FIRST_WORDS = 6 };

bool tramp_emit_specific(const tramp_site *site, const tramp_layout *layout, uint64_t argument, tramp_addr generic,
                         tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    if (!tramp_begin(e, site, layout, TRAMP_BARE, stub))
        return false;
    tramp_enter(AT(e));
    tramp_hand_over(AT(e), argument, generic);
    return tramp_finish(e);
}

/* A value type's method expects `this` to point past the object header. */
bool tramp_emit_unbox(const tramp_site *site, const tramp_layout *layout, tramp_function target, tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    if (!tramp_begin(e, site, layout, TRAMP_C_FUNCTION, stub))
        return false;
    tramp_reg this = e->target->arguments[0];
    tramp_enter(AT(e));
    OP(e)->add(e, this, this, layout->object_header_size);
    tramp_jump(AT(e), "target", target);
    return tramp_finish(e);
}

bool tramp_emit_static_rgctx(const tramp_site *site, const tramp_layout *layout, tramp_addr context,
                             tramp_function target, tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    if (!tramp_begin(e, site, layout, TRAMP_C_FUNCTION, stub))
        return false;
    if (!tramp_require_role(e, layout->rgctx_register, "rgctx"))
        return tramp_finish(e);
    tramp_enter(AT(e));
    tramp_load_address(AT(e), layout->rgctx_register, "context", context);
    tramp_jump(AT(e), "target", target);
    return tramp_finish(e);
}

static void load_or_miss(tramp_emitter *e, tramp_reg to, tramp_reg base, int64_t offset, tramp_label *miss)
{
    e->target->load(e, to, base, offset);
    e->target->branch_if_zero(e, to, true, miss);
}

/*
 * A context is a chain of arrays, each twice as long as the last. An array holds the link to the next and then slots.
 * A method's context is itself the first array, with a header before the link; a class's hangs from its vtable.
 */
static void walk_context(tramp_emitter *e, const tramp_layout *layout, uint32_t slot, tramp_reg walker,
                         tramp_label *miss)
{
    int64_t word = e->target->word_size, index = slot & ~TRAMP_METHOD_CONTEXT;
    int64_t words = CLASS_FIRST_WORDS, link = 0;
    tramp_reg array = e->target->arguments[0];
    if (slot & TRAMP_METHOD_CONTEXT) {
        words = METHOD_FIRST_WORDS;
        link = layout->mrgctx_header_size;
        require_that(&e->code, link >= 0 && link < words * word && link % word == 0,
                     "the method context's header must be whole words, fewer than its first array has");
        index += link / word;
    } else {
        load_or_miss(AT(e), walker, array, layout->vtable_rgctx, miss);
        array = walker;
    }
    for (; index >= words - 1; index -= words - 1, words *= 2) {
        load_or_miss(AT(e), walker, array, link, miss);
        array = walker;
        link = 0;
    }
    load_or_miss(AT(e), walker, array, (index + 1) * word, miss);
}

bool tramp_emit_rgctx_fetch(const tramp_site *site, const tramp_layout *layout, uint32_t slot, tramp_addr generic,
                            tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    if (!tramp_begin(e, site, layout, TRAMP_BARE, stub))
        return false;
    if (!tramp_require_role(e, layout->vtable_register, "vtable"))
        return tramp_finish(e);
    tramp_reg input = e->target->arguments[0], result = e->target->result;
    tramp_reg walker = result == input ? e->scratch : result;
    tramp_label miss = {0};

    tramp_enter(AT(e));
    walk_context(e, layout, slot, walker, &miss);
    tramp_move(AT(e), result, walker);
    OP(e)->return_to_caller(e);

    tramp_bind(&e->code, &miss);
    tramp_move(AT(e), layout->vtable_register, input);
    tramp_hand_over(AT(e), slot, generic);
    return tramp_finish(e);
}

bool tramp_emit_class_init(const tramp_site *site, const tramp_layout *layout, tramp_addr generic, tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    if (!tramp_begin(e, site, layout, TRAMP_BARE, stub))
        return false;
    require_that(&e->code, layout->initialized_mask != 0, "the mask of the vtable's initialized flag is empty");
    if (!tramp_require_role(e, layout->vtable_register, "vtable"))
        return tramp_finish(e);
    tramp_label not_yet = {0};

    tramp_enter(AT(e));
    OP(e)->branch_if_clear(e, layout->vtable_register, layout->vtable_initialized, layout->initialized_mask, &not_yet);
    OP(e)->return_to_caller(e);

    tramp_bind(&e->code, &not_yet);
    tramp_hand_over(AT(e), 0, generic);
    return tramp_finish(e);
}

bool tramp_emit_nullified_class_init(const tramp_site *site, tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    if (!tramp_begin(e, site, NULL, TRAMP_BARE, stub))
        return false;
    tramp_enter(AT(e));
    OP(e)->return_to_caller(e);
    return tramp_finish(e);
}
