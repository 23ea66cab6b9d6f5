/* Open addressing with linear probing, at most half full. */
#include "base/table.h"

#include "base/bytes.h"

enum { FIRST_CAPACITY = 16 };

static size_t hash_of(const uint8_t *key, size_t size)
{
    const uint64_t golden_ratio = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = size;
    for (size_t at = 0; at < size; at += sizeof hash) {
        hash = (hash ^ tramp_load(key + at, size - at < sizeof hash ? size - at : sizeof hash, false)) * golden_ratio;
        hash ^= hash >> 32;
    }
    return (size_t)(hash * golden_ratio >> 32);
}

static tramp_table_entry **slot_for(const tramp_table *table, const void *key, size_t size, size_t hash)
{
    for (size_t i = hash;; i++) {
        tramp_table_entry **slot = &table->slots[i & (table->capacity - 1)];
        if (!*slot || ((*slot)->hash == hash && (*slot)->size == size && memcmp((*slot)->key, key, size) == 0))
            return slot;
    }
}

static void enlarge(tramp_arena *arena, tramp_table *table)
{
    tramp_table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    table->slots = TRAMP_NEW(arena, tramp_table_entry *, table->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i])
            *slot_for(table, old.slots[i]->key, old.slots[i]->size, old.slots[i]->hash) = old.slots[i];
}

tramp_table_entry *tramp_table_enter(tramp_arena *arena, tramp_table *table, const void *key, size_t size)
{
    if (2 * table->count >= table->capacity)
        enlarge(arena, table);
    size_t hash = hash_of(key, size);
    tramp_table_entry **slot = slot_for(table, key, size, hash);
    if (!*slot) {
        *slot = tramp_allocate(arena, 1, sizeof **slot + size + 1);
        **slot = (tramp_table_entry){.number = table->count++, .size = size, .hash = hash};
        memcpy((*slot)->key, key, size);
    }
    return *slot;
}

tramp_table_entry *tramp_table_enter_text(tramp_arena *arena, tramp_table *table, const char *key)
{
    return tramp_table_enter(arena, table, key, strlen(key));
}

void *tramp_table_value(const tramp_table *table, const char *key)
{
    size_t size = strlen(key);
    const tramp_table_entry *entry =
        table->count ? *slot_for(table, key, size, hash_of((const uint8_t *)key, size)) : NULL;
    return entry ? entry->value : NULL;
}
