/* JSON files, read strictly: what cJSON lets through is refused here, with the place. */
#ifndef TRAMP_BASE_JSON_H
#define TRAMP_BASE_JSON_H

#include "base/error.h"

#include <cJSON.h>

/* Both refuse trailing text and repeated keys. The tree lives as long as the arena. Null on failure. */
cJSON *tramp_json_parse(tramp_arena *arena, const char *name, const char *text, size_t size, tramp_error *error);
cJSON *tramp_json_read(tramp_arena *arena, const char *path, size_t limit, tramp_error *error);

/* Makes a tree live as long as the arena. */
cJSON *tramp_json_keep(tramp_arena *arena, cJSON *tree);

/* A member of an object, or null. `object` may be null. */
static inline cJSON *tramp_json_get(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static inline const char *tramp_json_text(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(tramp_json_get(object, key));
}

/* The path from `root` to `node`, such as "cases[0].steps[1].given". Null if the node is not in that tree. */
const char *tramp_json_path(tramp_arena *arena, const cJSON *root, const cJSON *node);

/* Adds the keys of `object`, which may be null. */
void tramp_json_keys(tramp_arena *arena, const cJSON *object, tramp_strings *keys);

#endif
