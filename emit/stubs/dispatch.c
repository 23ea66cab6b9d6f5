/* The stubs that choose a method and pass a call on to it: IMT thunks and delegates. */
#include "emit/emitter.h"

/* The code for this many entries is within reach of any target's conditional branch, and of one label. */
enum { NEAR_ENTRIES = 32 };

typedef struct search {
    tramp_emitter *e;
    tramp_reg key;
    const tramp_function *fail;
    const tramp_imt_entry *first, *last;
} search;

static void jump_through_scratch(tramp_emitter *e)
{
    e->target->jump(e, &(tramp_destination){.kind = TRAMP_TO_REGISTER, .reg = e->scratch});
}

static void enter_method(tramp_emitter *e, const tramp_imt_entry *entry)
{
    if (!entry->slot) {
        tramp_jump(AT(e), "target", entry->target);
        return;
    }
    tramp_constant(AT(e), e->scratch, entry->slot);
    OP(e)->load(e, e->scratch, e->scratch, 0);
    jump_through_scratch(AT(e));
}

static void compare_with(const search *in, const tramp_imt_entry *entry)
{
    tramp_emitter *e = in->e;
    tramp_constant(AT(e), e->scratch, entry->key);
    if (e->target->compare)
        OP(e)->compare(e, in->key, e->scratch);
}

/* Whether the keys on both sides, which the search has passed on its way here, leave no other value. */
static bool is_enclosed(const search *in, const tramp_imt_entry *entry)
{
    uint64_t lowest = entry == in->first ? 0 : entry[-1].key + 1;
    return entry->key == lowest && entry != in->last && entry[1].key == entry->key + 1;
}

/* Each key is compared at most once, and tells all three: below, found and above. */
static void search_near(const search *in, const tramp_imt_entry *entries, size_t count, tramp_label *miss)
{
    tramp_emitter *e = in->e;
    size_t middle = count / 2, above_count = count - middle - 1;
    tramp_label below = {0}, above = {0};
    if (count > 1 || (in->fail && !is_enclosed(in, entries))) {
        compare_with(in, &entries[middle]);
        if (above_count)
            OP(e)->branch_if(e, in->key, TRAMP_BELOW, e->scratch, &below);
        OP(e)->branch_if(e, in->key, TRAMP_DIFFERENT, e->scratch, above_count ? &above : middle ? &below : miss);
    }
    enter_method(e, &entries[middle]);
    if (above_count) {
        tramp_bind(&e->code, &above);
        search_near(in, entries + middle + 1, above_count, miss);
    }
    if (middle) {
        tramp_bind(&e->code, &below);
        search_near(in, entries, middle, miss);
    }
}

static void give_up(const search *in, tramp_label *miss)
{
    tramp_bind(&in->e->code, miss);
    if (in->fail)
        tramp_jump(AT(in->e), "fail", *in->fail);
}

/* Two near halves share the way out, which lies between them. */
static void search_far(const search *in, const tramp_imt_entry *entries, size_t count)
{
    tramp_emitter *e = in->e;
    tramp_label miss = {0};
    if (count <= NEAR_ENTRIES) {
        search_near(in, entries, count, &miss);
        give_up(in, &miss);
        return;
    }
    size_t middle = count / 2;
    tramp_label below = {0}, not_below = {0}, above = {0};
    compare_with(in, &entries[middle]);
    OP(e)->branch_if(e, in->key, TRAMP_NOT_BELOW, e->scratch, &not_below);
    OP(e)->branch_if(e, in->key, TRAMP_WHATEVER, e->scratch, &below);
    tramp_bind(&e->code, &not_below);
    OP(e)->branch_if(e, in->key, TRAMP_DIFFERENT, e->scratch, &above);
    enter_method(e, &entries[middle]);
    tramp_bind(&e->code, &above);
    if (middle <= NEAR_ENTRIES) {
        search_near(in, entries + middle + 1, count - middle - 1, &miss);
        give_up(in, &miss);
        tramp_bind(&e->code, &below);
        search_near(in, entries, middle, &miss);
        return;
    }
    search_far(in, entries + middle + 1, count - middle - 1);
    tramp_bind(&e->code, &below);
    search_far(in, entries, middle);
}

bool tramp_emit_imt(const tramp_site *site, const tramp_layout *layout, const tramp_imt_entry *entries, size_t count,
                    const tramp_function *fail, tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    tramp_begin(e, site, layout, TRAMP_C_FUNCTION, stub);
    require_that(&e->code, !site->got, "an IMT thunk has no AOT form");
    require_that(&e->code, count > 0, "an IMT thunk needs at least one entry");
    for (size_t i = 1; i < count; i++)
        if (entries[i].key <= entries[i - 1].key)
            tramp_buffer_fail(&e->code, "the key of entry %zu is not above the one before it", i);
    if (count == 0 || !tramp_require_role(e, layout->rgctx_register, "IMT"))
        return tramp_finish(e);
    tramp_enter(AT(e));
    search_far(&(search){e, layout->rgctx_register, fail, entries, entries + count - 1}, entries, count);
    return tramp_finish(e);
}

bool tramp_emit_delegate_invoke(const tramp_site *site, const tramp_layout *layout, const tramp_delegate *delegate,
                                tramp_stub *stub)
{
    tramp_emitter emitter, *e = &emitter;
    const tramp_reg *arguments = site->target->scalar_arguments;
    unsigned moved = delegate->target == TRAMP_ABSENT ? delegate->parameters : 0;
    tramp_begin(e, site, layout, TRAMP_C_FUNCTION, stub);
    require_that(&e->code, delegate->code != TRAMP_ABSENT, "the delegate has no field for its code");
    if (moved >= e->target->argument_count) {
        tramp_buffer_fail(&e->code, "a delegate without a target can have %u parameters at most on %s",
                          e->target->argument_count - 1, e->target->name);
        return tramp_finish(e);
    }
    tramp_enter(AT(e));
    OP(e)->load(e, e->scratch, arguments[0], delegate->code);
    if (delegate->target != TRAMP_ABSENT)
        OP(e)->load(e, arguments[0], arguments[0], delegate->target);
    for (unsigned i = 0; i < moved; i++)
        OP(e)->move(e, arguments[i], arguments[i + 1]);
    jump_through_scratch(AT(e));
    return tramp_finish(e);
}
