/* Recording errors, and guessing what a misspelt name meant. */
#include "base/error.h"

#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 96 };

void tramp_error_set(tramp_error *error, const char *where, const char *format, ...)
{
    if (error->failed)
        return;
    error->failed = true;
    snprintf(error->where, sizeof error->where, "%s", where ? where : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edits that turn `a` into `b`. Case is free, and swapping two neighbours is one edit. */
static size_t distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t rows[3][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            bool differ = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + differ);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = least(row[j], rows[(i + 1) % 3][j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

const char *tramp_suggest(tramp_arena *arena, const char *word, const tramp_strings *known)
{
    size_t length = strlen(word);
    size_t best = least(length / 4 + 2, length);
    const char *nearest = NULL;
    for (size_t i = 0; i < known->count && length <= LONGEST_NAME; i++) {
        size_t other = strlen(known->items[i]);
        if (other > LONGEST_NAME || other >= length + best || length >= other + best)
            continue;
        size_t edits = distance(word, length, known->items[i], other);
        if (edits < best) {
            best = edits;
            nearest = known->items[i];
        }
    }
    return nearest ? tramp_format(arena, "; did you mean '%s'?", nearest) : "";
}

void tramp_error_write(FILE *out, const tramp_error *error)
{
    static const tramp_syntax lines = {.escapes = {['\n'] = "\n"}};
    tramp_print(out, &tramp_plain_syntax, "%s%s", error->where, *error->where ? ": " : "");
    tramp_print(out, &lines, "%s\n", error->message);
}
