/*
 * A runtime generic context: arrays that double in size, each linked from the one before. The slots are found by
 * counting through the arrays, on purpose not by the emitter's arithmetic.
 */
#include "oracles/mock/mock.h"

#include "oracles/spec/merge.h"

#include <inttypes.h>

enum { DEEPEST_ARRAY = 30 };

typedef struct chain {
    bool of_method;
    size_t array_count;
    struct {
        uint64_t words;
        uint64_t used; /* the word that the search reads: the link, or in the last array the slot */
    } arrays[DEEPEST_ARRAY];
} chain;

static chain count_through(tramp_scope *scope)
{
    chain found = {.of_method = tramp_named_constant(scope, "method_context")};
    uint64_t slot = tramp_named_constant(scope, "slot");
    uint64_t words = tramp_named_constant(scope, found.of_method ? "mrgctx_words" : "rgctx_words");
    uint64_t link = found.of_method ? tramp_named_constant(scope, "size(mrgctx) / word") : 0;
    for (uint64_t first_slot = 0; found.array_count < DEEPEST_ARRAY && link < words; words *= 2, link = 0) {
        uint64_t next_first_slot = first_slot + (words - link - 1);
        bool last = slot < next_first_slot;
        found.arrays[found.array_count].words = words;
        found.arrays[found.array_count++].used = last ? link + 1 + (slot - first_slot) : link;
        if (last)
            return found;
        first_slot = next_first_slot;
    }
    tramp_refuse(scope->context, NULL, "slot %" PRIu64 " is not in any of the %d arrays of a context", slot,
                 DEEPEST_ARRAY);
}

/* The pointers that can be null. Level 0 is a vtable's pointer to the first array, and the last one is the slot. */
const cJSON *tramp_rgctx_levels(tramp_scope *scope)
{
    tramp_arena *arena = scope->context->arena;
    chain shape = count_through(scope);
    cJSON *table = tramp_add_object(arena, NULL, NULL);
    for (size_t level = shape.of_method; level <= shape.array_count; level++)
        tramp_add_number(arena, table, level == shape.array_count ? "slot" : tramp_format(arena, "array-%zu", level),
                         level);
    return table;
}

/* Maps the start of an array and the page of the word that counts. A deep array's other pages stay unmapped. */
static uint64_t add_array(tramp_mock *mock, const chain *shape, size_t depth)
{
    tramp_world *world = mock->world;
    uint64_t word = world->isa->word_size;
    const char *name = tramp_format(world->arena, "rgctx array %zu", depth);
    uint64_t array = tramp_mock_space(mock, name, shape->arrays[depth].words * word);
    uint64_t used = array + shape->arrays[depth].used * word;
    tramp_region *region = tramp_world_add(world, name, array, word);
    if (tramp_page_of(used) != region->address)
        region = tramp_world_add(world, name, used, word);
    region->origin = array;
    region->in_use = (tramp_range){used, word};
    return array;
}

tramp_term tramp_rgctx_chain(tramp_mock *mock, const tramp_block *block)
{
    tramp_scope *scope = mock->scope;
    tramp_world *world = mock->world;
    chain shape = count_through(scope);
    uint64_t levels[DEEPEST_ARRAY + 1] = {0};
    uint64_t context = 0;
    if (!shape.of_method) {
        tramp_term vtable = {.kind = TRAMP_TERM_NUMBER, .layout = tramp_layout_named(scope, "vtable", block->entry)};
        tramp_region *region = tramp_mock_object(mock, "vtable", vtable.layout->size);
        region->layout = vtable.layout;
        vtable.number = tramp_literal(world->arena, context = region->origin);
        levels[0] = tramp_member(scope, &vtable, "rgctx", block->entry, false).number->value;
    }
    for (size_t depth = 0; depth < shape.array_count; depth++) {
        /* In a whole chain, a narrow test takes each link for null. */
        if (!*block->argument && levels[depth])
            tramp_world_leap(world);
        uint64_t array = add_array(mock, &shape, depth);
        if (levels[depth])
            tramp_world_plant_word(world, levels[depth], array);
        else
            context = array;
        levels[depth + 1] = array + shape.arrays[depth].used * world->isa->word_size;
    }

    tramp_term term = tramp_number_term(scope, context);
    tramp_binding_add(world->arena, &term.members, "slot", tramp_word_term(scope, levels[shape.array_count]), NULL);
    if (*block->argument) {
        tramp_term chosen = tramp_term_parse(scope, block->argument, block->entry, false);
        uint64_t level = tramp_term_constant(scope, &chosen, block->entry);
        if (level > shape.array_count || !levels[level])
            tramp_refuse(scope->context, block->entry, "this chain has no level %" PRIu64, level);
        tramp_binding_add(world->arena, &term.members, "link", tramp_word_term(scope, levels[level]), NULL);
    }
    return term;
}
