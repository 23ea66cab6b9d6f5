/* What `extend`, per-target sections and --set all come down to. */
#include "oracles/spec/merge.h"

#include <inttypes.h>
#include <string.h>

/* As in cJSON, the first child's `prev` is the last child. */
static cJSON *append(tramp_arena *arena, cJSON *parent, const cJSON *model)
{
    cJSON *node = TRAMP_NEW(arena, cJSON, 1);
    *node = *model;
    node->next = NULL;
    if (parent && parent->child) {
        node->prev = parent->child->prev;
        node->prev->next = node;
        parent->child->prev = node;
    } else if (parent) {
        parent->child = node->prev = node;
    }
    return node;
}

cJSON *tramp_add_object(tramp_arena *arena, cJSON *parent, const char *key)
{
    return append(arena, parent, &(cJSON){.type = cJSON_Object, .string = (char *)key});
}

cJSON *tramp_add_text(tramp_arena *arena, cJSON *parent, const char *key, const char *text)
{
    return append(arena, parent, &(cJSON){.type = cJSON_String, .string = (char *)key, .valuestring = (char *)text});
}

cJSON *tramp_add_number(tramp_arena *arena, cJSON *parent, const char *key, uint64_t value)
{
    return tramp_add_text(arena, parent, key, tramp_format(arena, "0x%" PRIx64, value));
}

static bool has_key(const cJSON *node, const char *key)
{
    return node->string && strcmp(node->string, key) == 0;
}

static const char *identity(const cJSON *item)
{
    if (item->string)
        return item->string;
    const char *name = tramp_json_text(item, "name");
    return name ? name : tramp_json_text(item, "to");
}

/* The member of `container` that stands for the same thing as `item`, which is at `position` in its own. */
static const cJSON *counterpart(const cJSON *container, const cJSON *item, int position)
{
    if (has_key(container, "steps"))
        return cJSON_GetArrayItem(container, position);
    const char *name = identity(item);
    for (const cJSON *other = container->child; other && name; other = other->next)
        if (identity(other) && strcmp(identity(other), name) == 0)
            return other;
    return NULL;
}

static const cJSON *merge_set(tramp_arena *arena, const cJSON *base, const cJSON *overlay)
{
    const char *old = cJSON_GetStringValue(tramp_entry_value(base));
    const char *text = cJSON_GetStringValue(tramp_entry_value(overlay));
    if (!old || !text)
        return overlay;
    tramp_strings words = tramp_strings_split(arena, text, " ,\t");
    for (size_t i = 0; i < words.count; i++)
        if (strcmp(words.items[i], overlay->string) == 0)
            words.items[i] = tramp_format(arena, "( %s )", old);
    return tramp_add_text(arena, NULL, overlay->string, tramp_strings_join(arena, &words, " "));
}

static bool merges_by_member(const cJSON *base, const cJSON *overlay)
{
    if (cJSON_IsArray(base) && cJSON_IsArray(overlay))
        return overlay->child && (has_key(overlay, "steps") || identity(overlay->child));
    return cJSON_IsObject(base) && cJSON_IsObject(overlay);
}

const cJSON *tramp_overlay(tramp_arena *arena, const cJSON *base, const cJSON *overlay)
{
    /* A bare value over an entry with options changes the value alone. */
    if (base && tramp_entry_value(base) != base && (cJSON_IsString(overlay) || cJSON_IsNumber(overlay))) {
        cJSON *wrapped = tramp_add_object(arena, NULL, overlay->string);
        append(arena, wrapped, overlay)->string = (char *)"is";
        overlay = wrapped;
    }
    if (!base || !merges_by_member(base, overlay))
        return overlay;

    cJSON *merged = append(arena, NULL, overlay);
    merged->child = NULL;
    int position = 0;
    for (const cJSON *old = base->child; old; old = old->next) {
        const cJSON *change = counterpart(overlay, old, position++);
        if (!change)
            append(arena, merged, old);
        else if (!cJSON_IsNull(change))
            append(arena, merged, (has_key(overlay, "sets") ? merge_set : tramp_overlay)(arena, old, change));
    }
    position = 0;
    for (const cJSON *added = overlay->child; added; added = added->next)
        if (!counterpart(base, added, position++) && !cJSON_IsNull(added))
            append(arena, merged, added);
    return merged;
}
