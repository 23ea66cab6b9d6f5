/* The JSON files that say what must hold: the built-in ones and a user's. */
#ifndef TRAMP_ORACLES_SPEC_LIBRARY_H
#define TRAMP_ORACLES_SPEC_LIBRARY_H

#include "base/json.h"
#include "base/table.h"

typedef enum tramp_document_kind {
    TRAMP_DOCUMENT_CONTRACT,
    TRAMP_DOCUMENT_PROFILE,
    TRAMP_DOCUMENT_ABI,
    TRAMP_DOCUMENT_PORT, /* one target's part of a profile, in a file of its own */
    TRAMP_DOCUMENT_SCHEMA
} tramp_document_kind;

typedef struct tramp_document {
    const char *id;
    const char *path;
    const cJSON *root;
    bool built_in;
    bool complete;                       /* false while what it extends is being read */
    const struct tramp_document *parent; /* what it extends */
    struct tramp_document *next;
} tramp_document;

/* The trees of built-in files, for a program that makes many plans. A zeroed shelf is empty and ready. */
typedef struct tramp_shelf {
    tramp_arena arena;
    tramp_table trees;
} tramp_shelf;

/* Every file read so far. */
typedef struct tramp_library {
    tramp_arena *arena;
    tramp_document *documents;
    tramp_shelf *shelf;    /* may be null */
    tramp_table generated; /* tables that are the same for every target, by name */
} tramp_library;

/*
 * Work on the JSON is deeply nested and allocates only from arenas, so a mistake in it leaves by `escape`, with the
 * error set. See tramp_attempt.
 */
typedef struct tramp_context {
    tramp_arena *arena;
    tramp_library *library;
    tramp_error *error;
    jmp_buf *escape;
} tramp_context;

/* Calls `work`, and is false if that was refused. */
bool tramp_attempt(tramp_context *context, void (*work)(void *), void *argument);

/* `node`, which may be null, gives the file and the JSON path for the error. */
_Noreturn void tramp_refuse(const tramp_context *context, const cJSON *node, const char *format, ...)
    TRAMP_PRINTF(3, 4);

/* By built-in id or by path. A path is relative to `from`, where that is given. */
const tramp_document *tramp_document_open(const tramp_context *context, tramp_document_kind kind, const char *name,
                                          const tramp_document *from, const cJSON *asked_at);

/* What tramp_document_open would take for it. */
static inline const char *tramp_document_name(const tramp_document *document)
{
    return document->built_in ? document->id : document->path;
}

/* Lets errors name a tree that came from somewhere else than a file, such as an option. */
void tramp_library_add(tramp_library *library, const char *name, const cJSON *root);

/* The ids of the built-in files of a kind, without those that exist only to be extended. */
tramp_strings tramp_built_in_ids(const tramp_context *context, tramp_document_kind kind);

/* A top-level member of a document, or else of the nearest one that it extends. */
const cJSON *tramp_document_inherited(const tramp_document *document, const char *key);

/* Refuses a tree that does not follow the schema of that name. */
void tramp_validate(const tramp_context *context, const cJSON *root, const char *schema);

#endif
