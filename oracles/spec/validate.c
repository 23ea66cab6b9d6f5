/* Holds a user's file to its JSON Schema. It knows the keywords that our schemas use, and no others. */
#include "oracles/spec/library.h"

#include <string.h>

/* Past this a double no longer holds every whole number. */
static const double largest_number = 9007199254740991.0;

typedef struct validator {
    const tramp_context *context;
    const cJSON *schema_file; /* that "#/..." refers to */
} validator;

static void validate(validator at, const cJSON *schema, const cJSON *node);

static const char *type_of(const cJSON *node)
{
    return cJSON_IsObject(node)   ? "object"
           : cJSON_IsArray(node)  ? "array"
           : cJSON_IsString(node) ? "string"
           : cJSON_IsNumber(node) ? "integer"
           : cJSON_IsBool(node)   ? "boolean"
                                  : "null";
}

/* A reference is "#/$defs/NAME", or that after "FILE.json". */
static const cJSON *follow(validator *at, const cJSON *schema)
{
    const char *reference = NULL;
    while ((reference = tramp_json_text(schema, "$ref"))) {
        if (*reference != '#') {
            const char *id = tramp_copy(at->context->arena, reference, strcspn(reference, "."));
            at->schema_file = tramp_document_open(at->context, TRAMP_DOCUMENT_SCHEMA, id, NULL, NULL)->root;
        }
        schema = tramp_json_get(tramp_json_get(at->schema_file, "$defs"), strrchr(reference, '/') + 1);
    }
    return schema;
}

/* The choices of an anyOf differ in type, so the node's type picks the one to hold it to. */
static bool takes_type(validator at, const cJSON *schema, const cJSON *node, tramp_strings *types)
{
    schema = follow(&at, schema);
    const cJSON *choice = NULL;
    cJSON_ArrayForEach (choice, tramp_json_get(schema, "anyOf"))
        if (takes_type(at, choice, node, types))
            return true;
    const cJSON *type = tramp_json_get(schema, "type");
    if (!type)
        return !tramp_json_get(schema, "anyOf");
    for (const cJSON *name = type->child ? type->child : type; name; name = type->child ? name->next : NULL) {
        if (strcmp(name->valuestring, type_of(node)) == 0)
            return true;
        if (strcmp(name->valuestring, "null") != 0 && !tramp_strings_have(types, name->valuestring))
            tramp_strings_add(at.context->arena, types, name->valuestring);
    }
    return false;
}

static void validate_enum(validator at, const cJSON *values, const cJSON *node)
{
    tramp_arena *arena = at.context->arena;
    tramp_strings known = {0};
    const cJSON *value = NULL;
    cJSON_ArrayForEach (value, values) {
        if (cJSON_Compare(value, node, true))
            return;
        tramp_strings_add(arena, &known,
                          value->valuestring ? value->valuestring : tramp_format(arena, "%d", value->valueint));
    }
    tramp_refuse(at.context, node, "it must be %s%s", known.count > 1 ? "one of " : "",
                 tramp_strings_join(arena, &known, ", "));
}

static void validate_members(validator at, const cJSON *schema, const cJSON *node)
{
    tramp_arena *arena = at.context->arena;
    const cJSON *properties = tramp_json_get(schema, "properties");
    const cJSON *others = tramp_json_get(schema, "additionalProperties");
    const cJSON *member = NULL;
    cJSON_ArrayForEach (member, node) {
        const cJSON *property = tramp_json_get(properties, member->string);
        if (!property && cJSON_IsFalse(others)) {
            tramp_strings known = {0};
            tramp_json_keys(arena, properties, &known);
            const char *near = tramp_suggest(arena, member->string, &known);
            tramp_refuse(at.context, member, "unknown key '%s'%s%s", member->string,
                         *near ? near : "; the keys here are ", *near ? "" : tramp_strings_join(arena, &known, ", "));
        }
        validate(at, property ? property : others, member);
    }
    cJSON_ArrayForEach (member, tramp_json_get(schema, "required"))
        if (!tramp_json_get(node, member->valuestring))
            tramp_refuse(at.context, node, "the key '%s' is missing", member->valuestring);
}

static void validate(validator at, const cJSON *schema, const cJSON *node)
{
    schema = follow(&at, schema);
    tramp_strings types = {0};
    if (!takes_type(at, schema, node, &types))
        tramp_refuse(at.context, node, "it must be of type %s, not %s",
                     tramp_strings_join(at.context->arena, &types, " or "), type_of(node));
    double number = cJSON_IsNumber(node) ? node->valuedouble : 0;
    if (number > largest_number || number < -largest_number || number != (double)(long long)number)
        tramp_refuse(at.context, node, "a number must be small and whole; write a machine word as a string, \"0x...\"");

    const cJSON *item = NULL;
    cJSON_ArrayForEach (item, tramp_json_get(schema, "anyOf")) {
        if (takes_type(at, item, node, &types)) {
            validate(at, item, node);
            break;
        }
    }
    if (tramp_json_get(schema, "enum"))
        validate_enum(at, tramp_json_get(schema, "enum"), node);
    if (cJSON_IsObject(node))
        validate_members(at, schema, node);
    for (item = cJSON_IsArray(node) ? node->child : NULL; item; item = item->next)
        validate(at, tramp_json_get(schema, "items"), item);
}

void tramp_validate(const tramp_context *context, const cJSON *root, const char *schema)
{
    const cJSON *file = tramp_document_open(context, TRAMP_DOCUMENT_SCHEMA, schema, NULL, NULL)->root;
    validate((validator){context, file}, file, root);
    validate_members((validator){context, file}, file, root); /* what the top level requires, beside its $ref */
}
