/* Strict JSON reading. */
#include "base/json.h"

#include "base/file.h"

#include <stdlib.h>
#include <string.h>

static void release(void *tree)
{
    cJSON_Delete(tree);
}

cJSON *tramp_json_keep(tramp_arena *arena, cJSON *tree)
{
    tramp_arena_defer(arena, release, tree);
    return tree;
}

static int by_key(const void *a, const void *b)
{
    return strcmp((*(const cJSON *const *)a)->string, (*(const cJSON *const *)b)->string);
}

/* Small objects, which nearly all are, need no memory; sorting keeps a huge one from taking quadratic time. */
static const cJSON *repeated_member(tramp_arena *arena, const cJSON *object)
{
    const cJSON *few[64];
    size_t count = (size_t)cJSON_GetArraySize(object);
    const cJSON **members = count <= TRAMP_COUNT(few) ? few : TRAMP_NEW(arena, const cJSON *, count);
    count = 0;
    for (const cJSON *member = object->child; member; member = member->next)
        members[count++] = member;
    qsort(members, count, sizeof(const cJSON *), by_key);
    for (size_t i = 1; i < count; i++)
        if (by_key(&members[i - 1], &members[i]) == 0)
            return members[i];
    return NULL;
}

static const cJSON *find_repeat(tramp_arena *arena, const cJSON *node)
{
    const cJSON *repeat = cJSON_IsObject(node) ? repeated_member(arena, node) : NULL;
    for (const cJSON *child = node->child; child && !repeat; child = child->next)
        repeat = find_repeat(arena, child);
    return repeat;
}

static const char *position(tramp_arena *arena, const char *name, const char *text, const char *at)
{
    size_t line = 1;
    const char *line_start = text;
    for (; text < at; text++) {
        if (*text == '\n') {
            line++;
            line_start = text + 1;
        }
    }
    return tramp_format(arena, "%s:%zu:%td", name, line, at - line_start + 1);
}

/* cJSON says only where it gave up, which can be one byte late. */
static const char *syntax_fault(tramp_arena *arena, const char *text, size_t size, const char *at)
{
    enum { SHOWN = 16 };
    const char *rest = tramp_copy(arena, at, size - (size_t)(at - text) < SHOWN ? size - (size_t)(at - text) : SHOWN);
    const char *before = at;
    while (before > text && strchr(" \t\r\n]}", before[-1]))
        before--;
    bool closing = strchr("]}", *rest) || (at > text && strchr("]}", at[-1]));
    const char *cause = size == 0                                                      ? "the file is empty"
                        : *rest == '/' || *rest == '#' || (at > text && at[-1] == '/') ? "it allows no comments"
                        : closing && before > text && before[-1] == ',' ? "a comma comes before the closing bracket"
                        : at + 1 >= text + size
                            ? "it ends too early"
                            : tramp_format(arena, "it cannot go on with '%.*s'", (int)strcspn(rest, "\r\n"), rest);
    return tramp_format(arena, "this is not valid JSON: %s", cause);
}

cJSON *tramp_json_parse(tramp_arena *arena, const char *name, const char *text, size_t size, tramp_error *error)
{
    const char *end = text;
    cJSON *tree = tramp_json_keep(arena, cJSON_ParseWithLengthOpts(text, size, &end, false));
    while (tree && end < text + size && *end && strchr(" \t\r\n", *end))
        end++;
    if (!tree || end != text + size) {
        tramp_error_set(error, position(arena, name, text, end), "%s",
                        tree ? "there is text after the JSON value" : syntax_fault(arena, text, size, end));
        return NULL;
    }
    const cJSON *repeat = find_repeat(arena, tree);
    if (repeat) {
        tramp_error_set(error, name, "%s: the key '%s' is there twice", tramp_json_path(arena, tree, repeat),
                        repeat->string);
        return NULL;
    }
    return tree;
}

cJSON *tramp_json_read(tramp_arena *arena, const char *path, size_t limit, tramp_error *error)
{
    size_t size = 0;
    const char *text = tramp_read_text(arena, path, limit, &size, error);
    return text ? tramp_json_parse(arena, path, text, size, error) : NULL;
}

const char *tramp_json_path(tramp_arena *arena, const cJSON *root, const cJSON *node)
{
    if (root == node)
        return "";
    size_t index = 0;
    for (const cJSON *child = root->child; child; child = child->next, index++) {
        const char *rest = tramp_json_path(arena, child, node);
        if (!rest)
            continue;
        const char *dot = *rest && *rest != '[' ? "." : "";
        return cJSON_IsArray(root) ? tramp_format(arena, "[%zu]%s%s", index, dot, rest)
                                   : tramp_format(arena, "%s%s%s", child->string, dot, rest);
    }
    return NULL;
}

void tramp_json_keys(tramp_arena *arena, const cJSON *object, tramp_strings *keys)
{
    for (const cJSON *member = cJSON_IsObject(object) ? object->child : NULL; member; member = member->next)
        tramp_strings_add(arena, keys, member->string);
}
