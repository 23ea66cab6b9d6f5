/* Writing and reading JSON members. cJSON does not write here, as it lets invalid UTF-8 through. */
#include "reports/fields.h"

#include "base/bytes.h"

const tramp_syntax tramp_json_syntax = {.escapes = {['"'] = "\\\"", ['\\'] = "\\\\", ['<'] = "\\u003c"},
                                        .unicode_escapes = true};

void tramp_put_text(FILE *out, const char *key, const char *text)
{
    if (text)
        tramp_print(out, &tramp_json_syntax, ",\"%s\":\"%s\"", key, text);
}

void tramp_put_strings(FILE *out, const char *key, const tramp_strings *list)
{
    if (!list->count)
        return;
    tramp_print(out, &tramp_json_syntax, ",\"%s\":[", key);
    for (size_t i = 0; i < list->count; i++)
        tramp_print(out, &tramp_json_syntax, i ? ",\"%s\"" : "\"%s\"", list->items[i]);
    fputc(']', out);
}

void tramp_put_count(FILE *out, const char *key, uint64_t count)
{
    if (count)
        tramp_print(out, &tramp_json_syntax, ",\"%s\":%zu", key, (size_t)count);
}

void tramp_put_flag(FILE *out, const char *key, bool flag)
{
    if (flag)
        tramp_print(out, &tramp_json_syntax, ",\"%s\":true", key);
}

void tramp_reader_fail(tramp_reader *reader, const cJSON *node, const char *format, ...)
{
    if (reader->error->failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    const char *message = tramp_vformat(&reader->scratch, format, arguments);
    va_end(arguments);
    const char *path = tramp_json_path(&reader->scratch, reader->root, node);
    if (reader->prefix)
        path = tramp_format(&reader->scratch, "%s%s%s", reader->prefix, *path ? "." : "", path);
    tramp_error_set(reader->error, reader->file, "%s%s%s", path, *path ? ": " : "", message);
}

void *tramp_reader_store(tramp_reader *reader, const void *bytes, size_t size)
{
    return tramp_table_enter(reader->arena, &reader->stored, bytes, size)->key;
}

void tramp_reader_allow(tramp_reader *reader, const cJSON *object, const char *keys)
{
    if (!cJSON_IsObject(object)) {
        tramp_reader_fail(reader, object, "this must be an object");
        return;
    }
    tramp_strings known = tramp_strings_split(&reader->scratch, keys, " ");
    for (const cJSON *member = object->child; member; member = member->next)
        if (!tramp_strings_have(&known, member->string))
            tramp_reader_fail(reader, object, "there is no key '%s'%s", member->string,
                              tramp_suggest(&reader->scratch, member->string, &known));
}

/* Whether there is a value, and of the right type. */
static bool has_value(tramp_reader *reader, const cJSON *node, int types, const char *expected)
{
    if (node && !(node->type & (types | cJSON_NULL)))
        tramp_reader_fail(reader, node, "this must be %s", expected);
    return node && node->type & types;
}

const char *tramp_as_text(tramp_reader *reader, const cJSON *node)
{
    if (!has_value(reader, node, cJSON_String, "a string"))
        return NULL;
    return tramp_reader_store(reader, node->valuestring, strlen(node->valuestring));
}

static int64_t whole_number(tramp_reader *reader, const cJSON *node, double least, const char *expected)
{
    if (!has_value(reader, node, cJSON_Number, expected))
        return 0;
    double value = node->valuedouble;
    if (value >= least && value <= (double)TRAMP_LARGEST_COUNT && value == (double)(int64_t)value)
        return (int64_t)value;
    tramp_reader_fail(reader, node, "this must be %s", expected);
    return 0;
}

int64_t tramp_as_integer(tramp_reader *reader, const cJSON *node)
{
    return whole_number(reader, node, -(double)TRAMP_LARGEST_COUNT, "a whole number");
}

uint64_t tramp_as_count(tramp_reader *reader, const cJSON *node)
{
    return (uint64_t)whole_number(reader, node, 0, "a whole number, zero or more");
}

uint64_t tramp_as_word(tramp_reader *reader, const cJSON *node)
{
    uint64_t value = 0;
    if (has_value(reader, node, cJSON_String, "a number in a string") && !tramp_parse_number(node->valuestring, &value))
        tramp_reader_fail(reader, node, "'%s' is not a number", node->valuestring);
    return value;
}

bool tramp_as_flag(tramp_reader *reader, const cJSON *node)
{
    return has_value(reader, node, cJSON_True | cJSON_False, "true or false") && cJSON_IsTrue(node);
}

const cJSON *tramp_as_items(tramp_reader *reader, const cJSON *node, size_t *count)
{
    bool present = has_value(reader, node, cJSON_Array, "an array");
    if (count)
        *count = present ? (size_t)cJSON_GetArraySize(node) : 0;
    return present ? node->child : NULL;
}

tramp_strings tramp_as_strings(tramp_reader *reader, const cJSON *node)
{
    size_t count = 0;
    const cJSON *item = tramp_as_items(reader, node, &count);
    if (!item)
        return (tramp_strings){0};
    const char **items = TRAMP_NEW(&reader->scratch, const char *, count);
    for (size_t i = 0; item; item = item->next, i++) {
        if (!cJSON_IsString(item))
            tramp_reader_fail(reader, item, "this must be a string");
        items[i] = cJSON_IsString(item) ? tramp_as_text(reader, item) : "";
    }
    return (tramp_strings){tramp_reader_store(reader, items, count * sizeof *items), count};
}

const cJSON *tramp_need(tramp_reader *reader, const cJSON *object, const char *key)
{
    const cJSON *member = tramp_json_get(object, key);
    if (!member || cJSON_IsNull(member))
        tramp_reader_fail(reader, object, "'%s' is missing", key);
    return member;
}

const char *tramp_need_text(tramp_reader *reader, const cJSON *object, const char *key)
{
    const char *text = tramp_as_text(reader, tramp_need(reader, object, key));
    return text ? text : "";
}
