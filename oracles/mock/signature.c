/* The `signature` block: an interpreter's argument array, and the native function that it is meant for. */
#include "oracles/mock/mock.h"

#include "oracles/passing/generate.h"
#include "oracles/passing/states.h"
#include "oracles/spec/merge.h"

enum { GENERATED_SIGNATURES = 300, SEED = 1, HELD_INTEGER = 4, SMALLEST_ENTRY = 8, LARGEST_ENTRY = 256 };

typedef struct native_call {
    tramp_claimer c;
    tramp_mock *mock;
    tramp_claims *prepared, *passed, *owned, *returned, *stored;
} native_call;

static tramp_leaf_values fresh_values(const tramp_claimer *c, const tramp_passed *value)
{
    const tramp_expression **values = TRAMP_NEW(c->arena, const tramp_expression *, value->leaf_count);
    for (size_t i = 0; i < value->leaf_count; i++)
        values[i] = tramp_fresh_leaf(c, &value->leaves[i]);
    return values;
}

/* In even rounds it ends where its page does, to catch a wide load. In odd ones it is aligned no better than it must.
 */
static const tramp_expression *place_struct(const native_call *call, const tramp_passed *value)
{
    const tramp_claimer *c = &call->c;
    const char *name = tramp_format(c->arena, "the page of %s", value->name);
    uint64_t page = tramp_mock_space(call->mock, name, TRAMP_PAGE_SIZE), end = page + TRAMP_PAGE_SIZE;
    uint64_t last = end - value->size, awkward = last / 16 * 16 - value->alignment;
    tramp_region *region = tramp_world_add(call->mock->world, name, page, TRAMP_PAGE_SIZE);
    region->in_use = (tramp_range){awkward, end - awkward};
    region->refreshed = true;
    const tramp_expression *odd = tramp_node(c->arena, (tramp_expression){.kind = TRAMP_TURN, .value = 2});
    return tramp_node(c->arena, (tramp_expression){.kind = TRAMP_CHOOSE,
                                                   .condition = odd,
                                                   .left = tramp_literal(c->arena, awkward),
                                                   .right = tramp_literal(c->arena, last)});
}

/* A double within a quarter of a unit in the single's last place, so that only rounding to nearest gives the single. */
static const tramp_expression *held_single(const tramp_claimer *c, const tramp_expression *single)
{
    const uint64_t quarter = UINT64_C(1) << 27;
    const tramp_expression *error = tramp_with(c, TRAMP_AND, tramp_fresh_term(c->scope).number, 2 * quarter - 1);
    return tramp_with(c, TRAMP_SUBTRACT, tramp_combine(c->arena, TRAMP_ADD, tramp_as_double(c, single), error),
                      quarter);
}

static void hold(native_call *call, const tramp_passed *value, tramp_leaf_values values, uint64_t entry)
{
    const tramp_claimer *c = &call->c;
    const tramp_expression *held = *values;
    unsigned size = value->leaves->size < HELD_INTEGER ? HELD_INTEGER : value->leaves->size;
    if (value->is_struct) {
        held = place_struct(call, value);
        size = c->model->isa->word_size;
        tramp_claim_leaves(c, call->prepared, value, held, values);
    } else if (value->leaves->kind == TRAMP_TYPE_F32) {
        held = held_single(c, held);
        size = 8;
    }
    tramp_claim_memory(c, call->prepared, tramp_format(c->arena, "the entry of %s", value->name),
                       tramp_literal(c->arena, entry), size, held);
}

/* The first byte past the stack that any callee of this signature may write before it reads a copy. */
static uint64_t end_of_callees_stack(const tramp_claimer *c)
{
    uint64_t end = c->model->owned_to;
    const cJSON *area = NULL;
    cJSON_ArrayForEach (area, tramp_view_section(c->scope->view, "callee_areas")) {
        if (!tramp_applies(c->scope, area))
            continue;
        uint64_t past = tramp_constant_of(c->scope, tramp_json_get(area, "offset")) +
                        tramp_constant_of(c->scope, tramp_json_get(area, "size"));
        end = past > end ? past : end;
    }
    return end;
}

/* The callee overwrites the copy, which shows if it is the original. */
static void expect_copy(native_call *call, const tramp_passed *value, tramp_leaf_values values)
{
    const tramp_claimer *c = &call->c;
    const tramp_expression *copy = tramp_read_pointer(c, value->address);
    uint64_t end = end_of_callees_stack(c);
    const tramp_expression *fit = tramp_node(
        c->arena, (tramp_expression){.kind = TRAMP_CHOOSE,
                                     .condition = tramp_with(
                                         c, TRAMP_LESS, tramp_combine(c->arena, TRAMP_SUBTRACT, copy, c->stack), end),
                                     .left = tramp_offset_by(c->arena, c->stack, end),
                                     .right = tramp_with(c, TRAMP_AND, copy, -(uint64_t)value->alignment)});
    tramp_claim_spots(c, call->passed, value->address, &fit);
    call->passed->items[call->passed->count - 1].meaning = "aligned, and past the stack that the callee owns";
    tramp_claim_leaves(c, call->passed, value, copy, values);
    tramp_claim_any(c, call->owned, copy, value->size);
}

static void return_in_memory(native_call *call, const tramp_expression *buffer, tramp_leaf_values values)
{
    const tramp_claimer *c = &call->c;
    const tramp_model *model = c->model;
    tramp_claim_spots(c, call->passed, model->result.address, &buffer);
    tramp_claim_leaves(c, call->returned, &model->result, buffer, values);
    if (model->returns_address_in)
        tramp_claim_register(c, call->returned, model->returns_address_in, buffer, "the result's address");
    if (model->marks_call) {
        const tramp_expression *mark = tramp_term_parse(c->scope, "0 + return_address", NULL, false).number;
        tramp_claim_memory(c, call->passed, "the unimp that holds the result's size", mark, 4,
                           tramp_literal(c->arena, tramp_call_mark(model)));
        tramp_claim_register(c, call->returned, "pc", tramp_term_parse(c->scope, "pc + 4", NULL, false).number,
                             "past the unimp");
    }
}

/* Gives the stub's result pointer. For a struct, what it points to is the address of the buffer. */
static uint64_t add_result(native_call *call)
{
    const tramp_claimer *c = &call->c;
    const tramp_passed *result = &c->model->result;
    tramp_region *region = tramp_mock_object(call->mock, "the result", 2 * SMALLEST_ENTRY + 16 + result->size);
    region->refreshed = true;
    const tramp_expression *pointer = tramp_literal(c->arena, region->origin), *buffer = pointer;
    tramp_leaf_values values = fresh_values(c, result);
    if (result->is_struct) {
        buffer = tramp_offset_by(c->arena, pointer, 2 * SMALLEST_ENTRY + result->alignment);
        tramp_claim_memory(c, call->prepared, "the buffer's address", pointer, c->model->isa->word_size, buffer);
        tramp_claim_any(c, call->stored, buffer, result->size);
    }
    if (result->address)
        return_in_memory(call, buffer, values);
    tramp_claim_spots(c, call->returned, result, values);
    tramp_claim_leaves(c, call->stored, result, buffer, values);
    return region->origin;
}

static uint64_t add_arguments(native_call *call, const tramp_expression *self, uint64_t entry_size)
{
    const tramp_model *model = call->c.model;
    tramp_region *array = tramp_mock_object(call->mock, "the argument array", model->argument_count * entry_size);
    array->refreshed = true;
    for (size_t i = 0; i < model->argument_count; i++) {
        const tramp_passed *value = &model->arguments[i];
        bool is_this = model->has_this && i == 0;
        tramp_leaf_values values = is_this ? &self : fresh_values(&call->c, value);
        if (!is_this)
            hold(call, value, values, array->origin + (i - model->has_this) * entry_size);
        if (value->address)
            expect_copy(call, value, values);
        tramp_claim_spots(&call->c, call->passed, value, values);
    }
    tramp_claim_owned_stack(&call->c, call->owned);
    return array->origin;
}

tramp_term tramp_signature_block(tramp_mock *mock, const tramp_block *block)
{
    tramp_scope *scope = mock->scope;
    native_call call = {.c = tramp_claimer_open(scope, block->argument, block->entry), .mock = mock};
    tramp_claimer *c = &call.c;
    c->stack = tramp_term_parse(scope, "sp + stack_bias", block->entry, false).number;
    uint64_t entry_size = tramp_named_constant(scope, "entry_size");
    if (entry_size < SMALLEST_ENTRY || entry_size > LARGEST_ENTRY || entry_size % SMALLEST_ENTRY)
        tramp_refuse(scope->context, tramp_view_entry(scope->view, "names", "entry_size"),
                     "entry_size must be a multiple of %d, up to %d", SMALLEST_ENTRY, LARGEST_ENTRY);

    tramp_term term = {.kind = TRAMP_TERM_GROUP}, self = tramp_fresh_term(scope);
    call.prepared = tramp_export_state(c, &term, "prepared");
    call.passed = tramp_export_state(c, &term, "passed");
    call.owned = tramp_export_state(c, &term, "owned");
    call.returned = tramp_export_state(c, &term, "returned");
    call.stored = tramp_export_state(c, &term, "stored");
    uint64_t array = add_arguments(&call, self.number, entry_size);
    tramp_binding_add(c->arena, &term.members, "array", tramp_number_term(scope, array), NULL);
    tramp_binding_add(c->arena, &term.members, "result", tramp_number_term(scope, add_result(&call)), NULL);
    tramp_binding_add(c->arena, &term.members, "this", self, NULL);
    return term;
}

static cJSON *generate_table(tramp_arena *arena)
{
    cJSON *table = tramp_add_object(arena, NULL, NULL);
    for (unsigned i = 0; i < GENERATED_SIGNATURES; i++) {
        tramp_generated row = tramp_generate_signature(arena, SEED, i);
        tramp_add_text(arena, table, row.name, tramp_format(arena, "'%s'", row.text));
    }
    return table;
}

const cJSON *tramp_signature_table(tramp_scope *scope)
{
    tramp_arena *arena = scope->context->arena;
    tramp_library *library = scope->context->library;
    tramp_table_entry *known = tramp_table_enter_text(library->arena, &library->generated, "signatures");
    const cJSON *table = known->value = known->value ? known->value : generate_table(library->arena);
    const cJSON *chosen = tramp_view_entry(scope->view, "tables", "chosen-signatures");
    return chosen ? tramp_overlay(arena, chosen, table) : table;
}
