/* The sizes of a program's structures and the offsets of their members, from its DWARF. */
#ifndef TRAMP_CORPUS_LAYOUTS_H
#define TRAMP_CORPUS_LAYOUTS_H

#include "base/error.h"

#include <stdint.h>

typedef struct tramp_layouts tramp_layouts;

typedef struct tramp_dwarf_member {
    uint64_t offset; /* of its first byte, from the start of the outermost type */
    uint64_t size;   /* zero for an array of no fixed length */
    uint64_t mask;   /* a bit-field's bits, in its `size` bytes loaded in the target's order; else zero */
} tramp_dwarf_member;

/* Opens a program, a debug file or an object file for as long as the arena lives. Null on failure. */
tramp_layouts *tramp_layouts_open(tramp_arena *arena, const char *path, tramp_error *error);

/* The canonical name of the file's target. */
const char *tramp_layouts_target(const tramp_layouts *layouts);

/*
 * Finds a name such as "MonoLMF" or "MonoLMF.context.gregs[3]", which starts with a typedef or a tag. Members of
 * anonymous unions and of base classes are found as the compiler finds them. Fails if compilation units disagree.
 */
bool tramp_layouts_find(tramp_layouts *layouts, const char *name, tramp_dwarf_member *member, tramp_error *error);

#endif
