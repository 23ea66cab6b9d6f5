/* The `arguments` block: a C caller that gives a function of a known signature values that it can work with. */
#include "oracles/mock/mock.h"

#include "oracles/passing/states.h"

enum {
    BUFFER_SIZE = 2048,
    LARGEST_COUNT = 16,
    MOST_BUFFERS = 64,
    STACK_ROOM = 1024 /* the frame of the caller's caller starts there */
};

typedef struct c_caller {
    tramp_claimer c;
    tramp_mock *mock;
    const cJSON *at;
    tramp_claims *passed, *owned;
    unsigned buffer_count;
    uint64_t link;
} c_caller;

static const tramp_expression *writable(c_caller *caller, const char *name, uint64_t size)
{
    if (++caller->buffer_count > MOST_BUFFERS)
        tramp_refuse(caller->c.scope->context, caller->at, "a function can be given at most %d buffers", MOST_BUFFERS);
    tramp_region *region = tramp_mock_object(caller->mock, name, size);
    region->refreshed = true;
    const tramp_expression *address = tramp_literal(caller->c.arena, region->origin);
    tramp_claim_any(&caller->c, caller->owned, address, size);
    return address;
}

/* A buffer ends in zeros, so that it is also a string. Any integer of 32 bits or more may be a count. */
static const tramp_expression *usable_value(c_caller *caller, const tramp_passed *value, const tramp_leaf *leaf)
{
    const tramp_claimer *c = &caller->c;
    if (leaf->kind == TRAMP_TYPE_POINTER) {
        const char *name = tramp_format(c->arena, "the buffer of %s%s", value->name, leaf->path);
        const tramp_expression *buffer = writable(caller, name, BUFFER_SIZE);
        tramp_claim_memory(c, caller->passed, name, tramp_offset_by(c->arena, buffer, BUFFER_SIZE - 8), 8,
                           tramp_literal(c->arena, 0));
        return buffer;
    }
    if (leaf->kind == TRAMP_TYPE_F64)
        return tramp_as_double(c, tramp_fresh_leaf(c, &(tramp_leaf){.kind = TRAMP_TYPE_F32, .size = 4}));
    const tramp_expression *any = tramp_fresh_leaf(c, leaf);
    return leaf->is_float || leaf->size < 4
               ? any
               : tramp_with(c, TRAMP_ADD, tramp_with(c, TRAMP_AND, any, LARGEST_COUNT - 1), 1);
}

static void pass(c_caller *caller, const tramp_passed *value)
{
    const tramp_claimer *c = &caller->c;
    const tramp_expression **values = TRAMP_NEW(c->arena, const tramp_expression *, value->leaf_count);
    for (size_t i = 0; i < value->leaf_count; i++)
        values[i] = usable_value(caller, value, &value->leaves[i]);
    tramp_claim_spots(c, caller->passed, value, values);
    if (value->address) {
        const tramp_expression *copy =
            writable(caller, tramp_format(c->arena, "the copy of %s", value->name), value->size);
        tramp_claim_leaves(c, caller->passed, value, copy, values);
        tramp_claim_spots(c, caller->passed, value->address, &copy);
    }
}

/* The call is moved back to make room for the `unimp`, so the function must still return to the caller's pc. */
static void mark_call(c_caller *caller)
{
    const tramp_claimer *c = &caller->c;
    caller->link -= 4;
    tramp_world_plant_word(caller->mock->world, tramp_named_constant(c->scope, "caller.pc - 4"),
                           tramp_call_mark(c->model));
    tramp_claim_register(c, caller->passed, tramp_term_parse(c->scope, "link", caller->at, false).reg.name,
                         tramp_literal(c->arena, caller->link), "the call");
}

static void await_result(c_caller *caller, tramp_claims *returned)
{
    const tramp_claimer *c = &caller->c;
    const tramp_model *model = c->model;
    const tramp_expression *buffer = writable(caller, "the result", model->result.size);
    tramp_claim_spots(c, caller->passed, model->result.address, &buffer);
    if (model->returns_address_in)
        tramp_claim_register(c, returned, model->returns_address_in, buffer, "the result's address");
    if (model->marks_call)
        mark_call(caller);
}

tramp_term tramp_arguments_block(tramp_mock *mock, const tramp_block *block)
{
    tramp_scope *scope = mock->scope;
    c_caller caller = {.c = tramp_claimer_open(scope, block->argument, block->entry), .mock = mock, .at = block->entry};
    tramp_claimer *c = &caller.c;
    if (c->model->owned_to > STACK_ROOM)
        tramp_refuse(scope->context, block->entry, "the arguments reach %u bytes into the stack; the limit is %d",
                     c->model->owned_to, STACK_ROOM);
    c->stack = tramp_term_parse(scope, "caller.sp + stack_bias - pushed_by_call", block->entry, false).number;

    tramp_term term = {.kind = TRAMP_TERM_GROUP};
    caller.passed = tramp_export_state(c, &term, "passed");
    caller.owned = tramp_export_state(c, &term, "owned");
    tramp_claims *returned = tramp_export_state(c, &term, "returned");
    caller.link = tramp_named_constant(scope, "caller.link");
    if (c->model->result.address)
        await_result(&caller, returned);
    tramp_binding_add(c->arena, &term.members, "link", tramp_number_term(scope, caller.link), NULL);
    for (size_t i = 0; i < c->model->argument_count; i++)
        pass(&caller, &c->model->arguments[i]);
    tramp_claim_owned_stack(c, caller.owned);
    return term;
}
