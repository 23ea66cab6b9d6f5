/* A hash table whose keys are bytes. It lives in an arena, and a zeroed one is empty. */
#ifndef TRAMP_BASE_TABLE_H
#define TRAMP_BASE_TABLE_H

#include "base/arena.h"

#include <stdalign.h>

typedef struct tramp_table_entry {
    void *value;   /* the caller's; null in a new entry */
    size_t number; /* how many entries came before it */
    size_t size;
    size_t hash;
    alignas(max_align_t) char key[]; /* a copy, with a zero byte after it */
} tramp_table_entry;

typedef struct tramp_table {
    tramp_table_entry **slots;
    size_t capacity;
    size_t count;
} tramp_table;

/* The entry for a key, which is added if it is not there. Entries never move. */
tramp_table_entry *tramp_table_enter(tramp_arena *arena, tramp_table *table, const void *key, size_t size)
    __attribute__((returns_nonnull));
tramp_table_entry *tramp_table_enter_text(tramp_arena *arena, tramp_table *table, const char *key)
    __attribute__((returns_nonnull));

/* The value for a key. Null if it is not there. */
void *tramp_table_value(const tramp_table *table, const char *key);

#endif
