/* Memory that is released all at once, and the strings and growing lists that live in it. */
#ifndef TRAMP_BASE_ARENA_H
#define TRAMP_BASE_ARENA_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define TRAMP_PRINTF(text, first) __attribute__((format(printf, text, first)))
#define TRAMP_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* A zeroed arena is empty and ready. */
typedef struct tramp_arena {
    struct tramp_chunk *chunk;
    size_t used;
    struct tramp_cleanup *cleanups;
} tramp_arena;

/* Sets where this thread goes when memory runs out, and gives the place that it had. With none, the process aborts. */
jmp_buf *tramp_on_exhaustion(jmp_buf *escape);
_Noreturn void tramp_exhausted(void);
/* Whether the system would give this much more. To be asked before a library that cannot bear a refusal. */
bool tramp_can_map(size_t size);

/* Zeroed and aligned for any type. Never null. */
void *tramp_allocate(tramp_arena *arena, size_t count, size_t size) __attribute__((returns_nonnull, malloc));
#define TRAMP_NEW(arena, type, count) ((type *)tramp_allocate(arena, count, sizeof(type)))

/* Ties something that is not arena memory (a mapped file, a library's handle) to the arena. Last in, first out. */
void tramp_arena_defer(tramp_arena *arena, void (*release)(void *), void *object);

/* Releases everything. The arena can be used again. */
void tramp_arena_clear(tramp_arena *arena);

/* A copy of `size` bytes with a zero byte after them, so it serves for part of a string too. */
void *tramp_copy(tramp_arena *arena, const void *bytes, size_t size) __attribute__((returns_nonnull));
char *tramp_format(tramp_arena *arena, const char *format, ...) TRAMP_PRINTF(2, 3) __attribute__((returns_nonnull));
char *tramp_vformat(tramp_arena *arena, const char *format, va_list arguments) TRAMP_PRINTF(2, 0);

/*
 * Appends one zeroed item to a list held as a pointer and a count, and gives its address. The capacity follows from
 * the count, so the list must start empty and grow only this way. Items move when it grows.
 */
#define TRAMP_APPEND(arena, items, count) \
    ((items) = tramp_grow(arena, items, count, sizeof(__typeof__(*(items)))), &(items)[(count)++])
void *tramp_grow(tramp_arena *arena, void *items, size_t count, size_t size) __attribute__((returns_nonnull));

typedef struct tramp_strings {
    const char **items;
    size_t count;
} tramp_strings;

void tramp_strings_add(tramp_arena *arena, tramp_strings *list, const char *text);
bool tramp_strings_have(const tramp_strings *list, const char *text);
char *tramp_strings_join(tramp_arena *arena, const tramp_strings *list, const char *separator);
/* The parts of `text` between any of the `separators`, without the empty ones. */
tramp_strings tramp_strings_split(tramp_arena *arena, const char *text, const char *separators);

#endif
