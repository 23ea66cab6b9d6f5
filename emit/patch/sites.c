/* Emitting call sites, PLT entries and patchable constants. */
#include "emit/emitter.h"
#include "emit/patch/calls.h"
#include "emit/unfinished.h"

static bool begin(tramp_emitter *e, const tramp_site *site, const tramp_layout *layout, tramp_stub *stub)
{
    if (!tramp_begin(e, site, layout, TRAMP_BARE, stub))
        return false;
    stub->function = (tramp_function){site->address, site->address, 0};
    return tramp_require_part(e, e->target->shapes != NULL, "shapes") || tramp_finish(e);
}

/* At the first address from here on that aligns the shape's field. */
static tramp_instance place(tramp_emitter *e, const tramp_shape *shape, tramp_reg reg)
{
    tramp_span field = shape->field;
    unsigned padding = 0;
    require_that(&e->code, shape->size != 0, "the target has no code of this shape");
    if (field.size > e->target->code_alignment) {
        padding = (unsigned)(-(tramp_here(&e->code) + field.offset) % field.size);
        e->slack += field.size - e->target->code_alignment - padding;
    }
    return (tramp_instance){e->target, shape, tramp_here(&e->code) + padding, .reg = reg};
}

static void put(tramp_emitter *e, const tramp_instance *it)
{
    if (!it->shape->size || tramp_buffer_failed(&e->code))
        return;
    if (it->address != tramp_here(&e->code) && tramp_require_part(e, e->target->shapes->pad != NULL, "shapes.pad"))
        e->target->shapes->pad(&e->code, (unsigned)tramp_distance(&e->code, it->address));
    it->shape->write(&e->code, it);
}

static void set_operand(tramp_emitter *e, tramp_instance *it, const char *name, uint64_t operand)
{
    require_that(&e->code, operand == tramp_as_word(e->target, operand), "the value does not fit a word");
    require_that(&e->code, !it->shape->slot || e->site->got, "this shape needs a slot, and the site has no GOT");
    it->value = it->shape->slot ? tramp_add_reference(e, name, operand) : operand;
}

static void set_callee(tramp_emitter *e, tramp_instance *it, tramp_function callee)
{
    uint64_t operand = 0;
    const char *problem = tramp_shape_operand(e->target, it->shape, callee, &operand);
    require_that(&e->code, !problem, problem);
    set_operand(e, it, "callee", operand);
}

static void put_thunk(tramp_emitter *e, const tramp_site *site, const tramp_instance *thunk)
{
    tramp_emitter other;
    tramp_stub stub;
    require_that(&e->code, site->target == e->site->target, "the thunk's site is for another target");
    if (tramp_buffer_failed(&e->code) || !begin(&other, site, NULL, &stub))
        return;
    put(&other, thunk);
    if (!tramp_finish(&other))
        tramp_buffer_fail(&e->code, "the thunk: %s", stub.error);
}

bool tramp_emit_call(const tramp_site *site, const tramp_layout *layout, tramp_call_shape shape, tramp_function callee,
                     const tramp_site *thunk, tramp_stub *stub, tramp_call_site *call)
{
    static const tramp_shape unknown = {0};
    tramp_emitter e;
    if (!begin(&e, site, layout, stub))
        return false;
    const tramp_shapes *shapes = e.target->shapes;
    tramp_instance it = place(&e, shape < TRAMP_CALL_SHAPES ? &shapes->calls[shape] : &unknown, e.scratch);
    call->thunk = thunk ? thunk->address : 0;
    if (shape == TRAMP_CALL_NEAR) {
        tramp_instance detour;
        const char *problem = tramp_route_near(&it, callee, call->thunk, &detour);
        require_that(&e.code, !problem, problem);
        if (thunk && detour.shape)
            put_thunk(&e, thunk, &detour);
    } else {
        set_callee(&e, &it, callee);
    }
    put(&e, &it);
    call->link = tramp_here(&e.code) - shapes->past_link;
    if (shapes->after_call)
        shapes->after_call(&e.code);
    return tramp_finish_fragment(&e);
}

bool tramp_emit_plt(const tramp_site *site, const tramp_layout *layout, tramp_addr got, tramp_function callee,
                    uint32_t info, tramp_stub *stub)
{
    tramp_emitter e;
    if (!begin(&e, site, layout, stub))
        return false;
    tramp_instance it = place(&e, &e.target->shapes->plt, e.scratch);
    set_callee(&e, &it, callee);
    if (e.target->shapes->plt_counts_from_got)
        it.value = tramp_as_word(e.target, it.value - got);
    put(&e, &it);
    tramp_put_data(&e.code, info, sizeof info);
    return tramp_finish(&e);
}

bool tramp_emit_constant(const tramp_site *site, tramp_reg to, uint64_t value, tramp_stub *stub, tramp_addr *load)
{
    tramp_emitter e;
    if (!begin(&e, site, NULL, stub))
        return false;
    const tramp_shapes *shapes = e.target->shapes;
    require_that(&e.code, tramp_register_name(e.target, to) && tramp_bank_of(to) == TRAMP_INTEGER && to != e.target->sp,
                 "a constant goes into an integer register other than the stack pointer");
    tramp_instance it = place(&e, site->got ? &shapes->pool_constant : &shapes->inline_constant, to);
    set_operand(&e, &it, "constant", value);
    put(&e, &it);
    *load = it.address;
    return tramp_finish_fragment(&e);
}
