/* The arena: a list of chunks that are filled from the front. */
#include "base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Under AddressSanitizer each allocation is a chunk of its own, so that an overrun is seen. */
#ifdef __SANITIZE_ADDRESS__
enum { CHUNK_SIZE = 0 };
#else
enum { CHUNK_SIZE = 60 * 1024 };
#endif
enum { FIRST_CAPACITY = 4 };

struct tramp_chunk {
    struct tramp_chunk *previous;
    size_t size;
    alignas(max_align_t) unsigned char bytes[];
};

struct tramp_cleanup {
    struct tramp_cleanup *previous;
    void (*release)(void *);
    void *object;
};

static _Thread_local jmp_buf *out_of_memory;

jmp_buf *tramp_on_exhaustion(jmp_buf *escape)
{
    jmp_buf *before = out_of_memory;
    out_of_memory = escape;
    return before;
}

void tramp_exhausted(void)
{
    if (out_of_memory)
        longjmp(*out_of_memory, 1);
    abort();
}

bool tramp_can_map(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memory != MAP_FAILED && munmap(memory, size) == 0;
}

void *tramp_allocate(tramp_arena *arena, size_t count, size_t size)
{
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 2)
        tramp_exhausted();
    size_t start = (arena->used + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->chunk || start + total > arena->chunk->size) {
        size_t capacity = total > CHUNK_SIZE ? total : CHUNK_SIZE;
        struct tramp_chunk *chunk = malloc(sizeof *chunk + capacity);
        if (!chunk)
            tramp_exhausted();
        chunk->previous = arena->chunk;
        chunk->size = capacity;
        arena->chunk = chunk;
        start = 0;
    }
    arena->used = start + total;
    return memset(arena->chunk->bytes + start, 0, total);
}

void tramp_arena_defer(tramp_arena *arena, void (*release)(void *), void *object)
{
    struct tramp_cleanup *cleanup = TRAMP_NEW(arena, struct tramp_cleanup, 1);
    *cleanup = (struct tramp_cleanup){arena->cleanups, release, object};
    arena->cleanups = cleanup;
}

void tramp_arena_clear(tramp_arena *arena)
{
    for (; arena->cleanups; arena->cleanups = arena->cleanups->previous)
        arena->cleanups->release(arena->cleanups->object);
    while (arena->chunk) {
        struct tramp_chunk *previous = arena->chunk->previous;
        free(arena->chunk);
        arena->chunk = previous;
    }
    arena->used = 0;
}

void *tramp_copy(tramp_arena *arena, const void *bytes, size_t size)
{
    void *copy = tramp_allocate(arena, size + 1, 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *tramp_vformat(tramp_arena *arena, const char *format, va_list arguments)
{
    char small[256];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(small, sizeof small, format, again);
    va_end(again);
    if (length < 0)
        tramp_exhausted();
    size_t size = (size_t)length;
    if (size < sizeof small)
        return tramp_copy(arena, small, size);
    char *text = tramp_allocate(arena, size + 1, 1);
    vsnprintf(text, size + 1, format, arguments);
    return text;
}

char *tramp_format(tramp_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = tramp_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

void *tramp_grow(tramp_arena *arena, void *items, size_t count, size_t size)
{
    if (count == 0)
        return tramp_allocate(arena, FIRST_CAPACITY, size);
    if (count >= FIRST_CAPACITY && (count & (count - 1)) == 0)
        return memcpy(tramp_allocate(arena, 2 * count, size), items, count * size);
    memset((unsigned char *)items + count * size, 0, size);
    return items;
}

void tramp_strings_add(tramp_arena *arena, tramp_strings *list, const char *text)
{
    *TRAMP_APPEND(arena, list->items, list->count) = text;
}

bool tramp_strings_have(const tramp_strings *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], text) == 0)
            return true;
    return false;
}

char *tramp_strings_join(tramp_arena *arena, const tramp_strings *list, const char *separator)
{
    size_t size = 1;
    for (size_t i = 0; i < list->count; i++)
        size += strlen(list->items[i]) + strlen(separator);
    char *text = tramp_allocate(arena, size, 1);
    char *end = text;
    for (size_t i = 0; i < list->count; i++)
        end = stpcpy(i ? stpcpy(end, separator) : end, list->items[i]);
    return text;
}

tramp_strings tramp_strings_split(tramp_arena *arena, const char *text, const char *separators)
{
    tramp_strings parts = {0};
    while (*(text += strspn(text, separators))) {
        size_t length = strcspn(text, separators);
        tramp_strings_add(arena, &parts, tramp_copy(arena, text, length));
        text += length;
    }
    return parts;
}
