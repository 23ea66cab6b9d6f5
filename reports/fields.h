/* The members of JSON objects: written straight to a stream, and read with their types checked. */
#ifndef TRAMP_REPORTS_FIELDS_H
#define TRAMP_REPORTS_FIELDS_H

#include "base/json.h"
#include "base/table.h"
#include "base/text.h"

#include <stdint.h>

/* Counts are JSON numbers, which are exact up to here. */
#define TRAMP_LARGEST_COUNT (UINT64_C(1) << 52)

/* It also escapes '<', so that the JSON can stand in an HTML script element. */
extern const tramp_syntax tramp_json_syntax;

/* Each writes a comma and a member, unless the value is null or empty. */
void tramp_put_text(FILE *out, const char *key, const char *text);
void tramp_put_strings(FILE *out, const char *key, const tramp_strings *list);
void tramp_put_count(FILE *out, const char *key, uint64_t count);
void tramp_put_flag(FILE *out, const char *key, bool flag);

/*
 * What is read lives in `arena`. Equal strings and lists are stored once, which is what keeps 100,000 results small,
 * so they must not be changed or appended to. After a failure the functions go on and give empty values.
 */
typedef struct tramp_reader {
    tramp_arena *arena;
    tramp_error *error;
    const char *file;   /* for messages */
    const cJSON *root;  /* the tree being read, */
    const char *prefix; /* and its path in the file; null at the top */
    tramp_table stored;
    tramp_arena scratch; /* the caller clears it */
} tramp_reader;

void tramp_reader_fail(tramp_reader *reader, const cJSON *node, const char *format, ...) TRAMP_PRINTF(3, 4);
void *tramp_reader_store(tramp_reader *reader, const void *bytes, size_t size);
/* Refuses anything but an object with no other keys than those in `keys`, which has spaces between them. */
void tramp_reader_allow(tramp_reader *reader, const cJSON *object, const char *keys);

/* A value that is absent or null reads as null, zero or empty. */
const char *tramp_as_text(tramp_reader *reader, const cJSON *node);
int64_t tramp_as_integer(tramp_reader *reader, const cJSON *node);
uint64_t tramp_as_count(tramp_reader *reader, const cJSON *node);
uint64_t tramp_as_word(tramp_reader *reader, const cJSON *node); /* a number in a string */
bool tramp_as_flag(tramp_reader *reader, const cJSON *node);
tramp_strings tramp_as_strings(tramp_reader *reader, const cJSON *node);
/* The first item of an array. */
const cJSON *tramp_as_items(tramp_reader *reader, const cJSON *node, size_t *count);

/* A member that must be there. */
const cJSON *tramp_need(tramp_reader *reader, const cJSON *object, const char *key);
const char *tramp_need_text(tramp_reader *reader, const cJSON *object, const char *key);

#endif
