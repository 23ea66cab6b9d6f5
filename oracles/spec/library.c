/* Finding, reading and linking the JSON files, and naming the place of a mistake in them. */
#include "oracles/spec/library.h"

#include "base/embedded.h"

#include <string.h>
#include <unistd.h>

enum { LARGEST_FILE = 16 << 20, LONGEST_CHAIN = 32 };

static const struct kind {
    const char *noun; /* also the name of its schema */
    const char *folder;
} kinds[] = {
    [TRAMP_DOCUMENT_CONTRACT] = {"contract", "oracles/data/contracts/"},
    [TRAMP_DOCUMENT_PROFILE] = {"profile", "oracles/data/profiles/"},
    [TRAMP_DOCUMENT_ABI] = {"abi", "oracles/data/abis/"},
    [TRAMP_DOCUMENT_PORT] = {"port", "oracles/data/ports/"},
    [TRAMP_DOCUMENT_SCHEMA] = {"schema", "oracles/data/schemas/"},
};
static const char ending[] = ".json";

bool tramp_attempt(tramp_context *context, void (*work)(void *), void *argument)
{
    jmp_buf escape;
    jmp_buf *outer = context->escape;
    context->escape = &escape;
    if (setjmp(escape)) {
        context->escape = outer;
        return false;
    }
    work(argument);
    context->escape = outer;
    return true;
}

/* Merging copies nodes but shares their keys, strings and children, so those lead back to the file. */
static const cJSON *original(const cJSON *tree, const cJSON *node)
{
    bool same = node->string        ? tree->string == node->string
                : node->valuestring ? tree->valuestring == node->valuestring
                                    : tree == node || (node->child && tree->child == node->child);
    const cJSON *found = same ? tree : NULL;
    for (const cJSON *child = tree->child; child && !found; child = child->next)
        found = original(child, node);
    return found;
}

static const char *place_of(const tramp_context *context, const cJSON *node)
{
    for (const tramp_document *document = context->library->documents; document; document = document->next) {
        const cJSON *found = original(document->root, node);
        if (found == document->root || (found && !document->id))
            return document->path;
        if (found)
            return tramp_format(context->arena, "%s: %s", document->path,
                                tramp_json_path(context->arena, document->root, found));
    }
    return node->child ? place_of(context, node->child) : NULL;
}

void tramp_refuse(const tramp_context *context, const cJSON *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = tramp_vformat(context->arena, format, arguments);
    va_end(arguments);
    tramp_error_set(context->error, node ? place_of(context, node) : NULL, "%s", message);
    longjmp(*context->escape, 1);
}

static tramp_document *add(tramp_library *library, const char *path, const cJSON *root)
{
    tramp_document *document = TRAMP_NEW(library->arena, tramp_document, 1);
    *document = (tramp_document){.path = path, .root = root, .next = library->documents};
    return library->documents = document;
}

void tramp_library_add(tramp_library *library, const char *name, const cJSON *root)
{
    add(library, name, root);
}

/* The id of an embedded file if it is of this kind, or null. */
static const char *embedded_id(tramp_arena *arena, const tramp_embedded *file, tramp_document_kind kind)
{
    size_t folder = strlen(kinds[kind].folder);
    if (strncmp(file->path, kinds[kind].folder, folder) != 0)
        return NULL;
    return tramp_copy(arena, file->path + folder, strlen(file->path) - folder - strlen(ending));
}

static const tramp_embedded *find_embedded(tramp_arena *arena, tramp_document_kind kind, const char *id)
{
    const char *path = tramp_format(arena, "%s%s%s", kinds[kind].folder, id, ending);
    for (const tramp_embedded *file = tramp_oracle_files; file->path; file++)
        if (strcmp(file->path, path) == 0)
            return file;
    return NULL;
}

static const char *user_path(const tramp_context *context, tramp_document_kind kind, const char *name,
                             const tramp_document *from, const cJSON *asked_at)
{
    const char *slash = from && *name != '/' ? strrchr(from->path, '/') : NULL;
    const char *path = tramp_format(context->library->arena, "%.*s%s", slash ? (int)(slash + 1 - from->path) : 0,
                                    slash ? from->path : "", name);
    if (strstr(name, ending) || access(path, F_OK) == 0)
        return path;
    tramp_strings known = tramp_built_in_ids(context, kind);
    const char *near = tramp_suggest(context->arena, name, &known);
    tramp_refuse(context, asked_at, "'%s' is neither a built-in %s nor a file%s%s", name, kinds[kind].noun,
                 *near ? near : "; built in are ", *near ? "" : tramp_strings_join(context->arena, &known, ", "));
}

static void link_parent(const tramp_context *context, tramp_document_kind kind, tramp_document *document)
{
    const cJSON *extend = tramp_json_get(document->root, "extend");
    if (!extend)
        return;
    size_t open = 0;
    for (const tramp_document *other = context->library->documents; other; other = other->next)
        open += other->id && !other->complete;
    if (open <= LONGEST_CHAIN)
        document->parent = tramp_document_open(context, kind, extend->valuestring, document, extend);
    if (!document->parent || !document->parent->complete)
        tramp_refuse(context, extend, "these files extend each other in a circle, or more than %d deep", LONGEST_CHAIN);
}

static const cJSON *parse_embedded(const tramp_context *context, const tramp_embedded *file)
{
    tramp_shelf *shelf = context->library->shelf;
    if (!shelf)
        return tramp_json_parse(context->library->arena, file->path, file->text, file->size, context->error);
    tramp_table_entry *kept = tramp_table_enter_text(&shelf->arena, &shelf->trees, file->path);
    if (!kept->value)
        kept->value = tramp_json_parse(&shelf->arena, file->path, file->text, file->size, context->error);
    return kept->value;
}

const tramp_document *tramp_document_open(const tramp_context *context, tramp_document_kind kind, const char *name,
                                          const tramp_document *from, const cJSON *asked_at)
{
    tramp_library *library = context->library;
    const tramp_embedded *file = find_embedded(context->arena, kind, name);
    const char *path = file ? file->path : user_path(context, kind, name, from, asked_at);
    for (const tramp_document *known = library->documents; known; known = known->next)
        if (known->built_in == (file != NULL) && strcmp(known->path, path) == 0)
            return known;

    const cJSON *root =
        file ? parse_embedded(context, file) : tramp_json_read(library->arena, path, LARGEST_FILE, context->error);
    if (!root)
        longjmp(*context->escape, 1);
    tramp_document *document = add(library, path, root);
    document->built_in = file != NULL;
    document->id = tramp_copy(library->arena, name, strlen(name));
    /* The tests hold the built-in files to their schemas, which spares every start the time. */
    if (!file)
        tramp_validate(context, root, kinds[kind].noun);
    link_parent(context, kind, document);
    const cJSON *id = tramp_document_inherited(document, "id");
    if (id)
        document->id = id->valuestring;
    else if (kind == TRAMP_DOCUMENT_CONTRACT || kind == TRAMP_DOCUMENT_PROFILE)
        tramp_refuse(context, root, "it needs an \"id\", or a %s to \"extend\"", kinds[kind].noun);
    document->complete = true;
    return document;
}

tramp_strings tramp_built_in_ids(const tramp_context *context, tramp_document_kind kind)
{
    tramp_strings ids = {0};
    for (const tramp_embedded *file = tramp_oracle_files; file->path; file++) {
        const char *id = embedded_id(context->arena, file, kind);
        if (id && strncmp(id, "common/", strlen("common/")) != 0)
            tramp_strings_add(context->arena, &ids, id);
    }
    return ids;
}

const cJSON *tramp_document_inherited(const tramp_document *document, const char *key)
{
    for (; document; document = document->parent)
        if (tramp_json_get(document->root, key))
            return tramp_json_get(document->root, key);
    return NULL;
}
