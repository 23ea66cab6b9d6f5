/* A file's contents in memory, the limits on them, and what the text readers share. */
#ifndef TRAMP_CORPUS_FILES_INPUT_H
#define TRAMP_CORPUS_FILES_INPUT_H

#include "base/error.h"

#include <stdint.h>
#include <string.h>
#include <strings.h>

/* docs/inputs.md states these. */
#define TRAMP_LARGEST_ELF_FILE (UINT64_C(1) << 40)
enum { TRAMP_LARGEST_OTHER_FILE = 256 << 20, TRAMP_MOST_NAMES = 2000000 };

/* Bytes from `at` up to `end`, with no zero after them. */
typedef struct tramp_span {
    const char *at;
    const char *end;
} tramp_span;

/* What a reader works on. Its results point into `contents` and the arena. */
typedef struct tramp_input {
    const char *path;
    tramp_span contents; /* libelf may write to those of an ELF file */
    tramp_arena *arena;
    tramp_error *error;
} tramp_input;

/* Maps a file for as long as the arena lives. A pipe is read as text. */
bool tramp_input_open(tramp_arena *arena, const char *path, tramp_input *input, tramp_error *error);
bool tramp_input_is_elf(const tramp_input *input);

/* Turns UTF-16 that has a byte order mark, as PowerShell and Notepad save it, into UTF-8. */
bool tramp_input_decode(tramp_input *input);

/* The contents less a byte order mark. */
tramp_span tramp_input_text(const tramp_input *input);

/* Each records a failure, at a line and column or in the file as a whole, and is false. */
#define TRAMP_FAIL_AT(input, at, ...) TRAMP_FAIL((input)->error, tramp_input_place(input, at), __VA_ARGS__)
#define TRAMP_FAIL_IN(input, ...) TRAMP_FAIL((input)->error, (input)->path, __VA_ARGS__)
const char *tramp_input_place(const tramp_input *input, const char *at);
size_t tramp_input_line_number(const tramp_input *input, const char *at);

/* The start of a span in quotes, made safe for a terminal, or "nothing". */
const char *tramp_span_show(tramp_arena *arena, tramp_span span);

/* Each takes something off the front of `text`. A line comes without the white space around it. */
tramp_span tramp_span_line(tramp_span *text);
tramp_span tramp_span_word(tramp_span *text);
bool tramp_span_take(tramp_span *text, const char *prefix); /* in either case */

tramp_span tramp_span_trim(tramp_span span);

/* The whole span as hex digits. */
bool tramp_span_hex(tramp_span digits, uint64_t *value);

static inline size_t tramp_span_size(tramp_span span)
{
    return (size_t)(span.end - span.at);
}

/* In either case. */
static inline bool tramp_span_is(tramp_span span, const char *word)
{
    return tramp_span_size(span) == strlen(word) && strncasecmp(span.at, word, strlen(word)) == 0;
}

/* Unlike isspace and isxdigit, these do not depend on the locale of a program that links the library. */
static inline bool tramp_is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* -1 for any other character. */
static inline int tramp_hex_digit(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    return (c | ' ') >= 'a' && (c | ' ') <= 'f' ? (c | ' ') - 'a' + 10 : -1;
}

#endif
