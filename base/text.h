/* Keeping users' text as text. Every name, path and message reaches a report through these. */
#ifndef TRAMP_BASE_TEXT_H
#define TRAMP_BASE_TEXT_H

#include "base/arena.h"

#include <stdio.h>

/*
 * How a format writes ASCII. Whatever the format, a byte that is not UTF-8 is spelt out as \xNN. So are control
 * characters and those that reorder text, unless the format can hold them.
 */
typedef struct tramp_syntax {
    const char *escapes[128]; /* null for a character that stands for itself */
    bool unicode_escapes;     /* it holds control characters, as \uNNNN */
} tramp_syntax;

extern const tramp_syntax tramp_plain_syntax;
extern const tramp_syntax tramp_markup_syntax; /* XML and HTML, in attributes too */

void tramp_write_text(FILE *out, const tramp_syntax *syntax, const char *text);

/* Like fprintf with only %s, which is written as text, and %zu. The format itself is written as it stands. */
void tramp_print(FILE *out, const tramp_syntax *syntax, const char *format, ...) TRAMP_PRINTF(3, 4);

/* `word` as a shell reads it back. The result is printable UTF-8, so no report changes it. */
const char *tramp_shell_word(tramp_arena *arena, const char *word);

/* The first `most` items with commas between them, and how many more there are. */
const char *tramp_short_list(tramp_arena *arena, const tramp_strings *list, size_t most);

static inline const char *tramp_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* A stream into memory, which lives as long as the arena. */
typedef struct tramp_sheet {
    FILE *out;
    char *text;
    size_t size;
} tramp_sheet;

tramp_sheet *tramp_sheet_open(tramp_arena *arena);
/* What was written since the last call, also left in `text` and `size`. It lasts until the next write. */
const char *tramp_sheet_take(tramp_sheet *sheet);

#endif
