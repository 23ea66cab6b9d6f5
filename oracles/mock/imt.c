/*
 * The block "imt-table keys" or "imt-table gaps": the vtable slots of an IMT thunk, and a key that changes with each
 * round. It goes through every key that has a slot, or through values beside the keys that are none.
 */
#include "oracles/mock/mock.h"

#include "base/bytes.h"

#include <string.h>

enum { MOST_ENTRIES = 1 << 14, GAPS_PER_KEY = 3, FEW_ENTRIES = 32 };

typedef struct imt {
    uint64_t count, first, step, mask;
} imt;

static bool is_key(const imt *table, uint64_t value)
{
    uint64_t distance = value - table->first;
    return value >= table->first && distance % table->step == 0 && distance / table->step < table->count;
}

/* Both neighbours of each key, and the key with its top bit turned over, which a narrow comparison would miss. In a
 * large table only the outer keys have that. */
static size_t list_gaps(const imt *table, uint64_t *gaps)
{
    size_t count = 0;
    for (uint64_t i = 0, key = table->first; i < table->count; i++, key += table->step) {
        const uint64_t near[GAPS_PER_KEY] = {key - 1, key + 1, key ^ (table->mask ^ table->mask >> 1)};
        bool turned = table->count <= FEW_ENTRIES || i == 0 || i + 1 == table->count;
        for (size_t j = 0; j < (turned ? 3U : 2U); j++)
            if (!is_key(table, near[j] & table->mask))
                gaps[count++] = near[j] & table->mask;
    }
    return count;
}

/* The word of an array that this round's turn selects. */
static tramp_term element(tramp_scope *scope, uint64_t array, const tramp_term *turn)
{
    tramp_arena *arena = scope->context->arena;
    tramp_term term = tramp_word_term(scope, array);
    const tramp_expression *offset =
        tramp_combine(arena, TRAMP_MULTIPLY, turn->number, tramp_literal(arena, term.size));
    term.number = tramp_offset_by(arena, offset, array);
    return term;
}

static imt read_table(tramp_scope *scope, const cJSON *at)
{
    imt table = {tramp_named_constant(scope, "entries"), tramp_named_constant(scope, "first_key"),
                 tramp_named_constant(scope, "key_step"), tramp_named_constant(scope, "word_mask")};
    if (table.count == 0 || table.count > MOST_ENTRIES)
        tramp_refuse(scope->context, at, "an IMT thunk has 1 to %d entries", MOST_ENTRIES);
    if (table.step == 0 || table.first > table.mask || (table.mask - table.first) / table.step < table.count - 1)
        tramp_refuse(scope->context, at, "first_key and key_step must give rising keys that fit a word");
    return table;
}

tramp_term tramp_imt_table(tramp_mock *mock, const tramp_block *block)
{
    tramp_scope *scope = mock->scope;
    tramp_world *world = mock->world;
    imt table = read_table(scope, block->entry);
    uint64_t word = world->isa->word_size, slots = tramp_named_constant(scope, "slots");
    uint64_t skipped = tramp_named_constant(scope, "direct");
    uint64_t *probes = TRAMP_NEW(world->arena, uint64_t, GAPS_PER_KEY * table.count);
    size_t count = 0;
    if (strcmp(block->argument, "gaps") == 0)
        count = list_gaps(&table, probes);
    for (uint64_t i = skipped; strcmp(block->argument, "keys") == 0 && i < table.count; i++)
        probes[count++] = table.first + i * table.step;
    if (count == 0)
        tramp_refuse(scope->context, block->entry, "an imt-table needs 'keys' or 'gaps' after it, and one such value");

    tramp_world_add(world, "the vtable's slots", slots, table.count * word);
    tramp_region *list = tramp_mock_object(mock, "the keys to try", count * word);
    list->in_use.size = 0;
    for (size_t i = 0; i < count; i++)
        tramp_store(list->image + (list->origin - list->address) + i * word, word, world->isa->big_endian, probes[i]);

    tramp_term turn = tramp_turn_term(scope, count), term = {.kind = TRAMP_TERM_GROUP};
    tramp_binding_add(world->arena, &term.members, "key", element(scope, list->origin, &turn), NULL);
    tramp_binding_add(world->arena, &term.members, "slot", element(scope, slots + skipped * word, &turn), NULL);
    return term;
}
