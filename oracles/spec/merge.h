/* JSON trees in an arena, and laying one over another. */
#ifndef TRAMP_ORACLES_SPEC_MERGE_H
#define TRAMP_ORACLES_SPEC_MERGE_H

#include "base/json.h"

#include <stdint.h>

/*
 * `base` with `overlay` laid over it; neither changes, and the result shares their parts. Objects merge by key, and
 * null removes a member. Steps merge by position, and other lists of objects by "name" or "to". Anything else is
 * replaced, but a set that names itself means the set that it replaces. `base` may be null.
 */
const cJSON *tramp_overlay(tramp_arena *arena, const cJSON *base, const cJSON *overlay);

/* These add a member to `parent`, which may be null, and give it. Keys and text are not copied. */
cJSON *tramp_add_object(tramp_arena *arena, cJSON *parent, const char *key);
cJSON *tramp_add_text(tramp_arena *arena, cJSON *parent, const char *key, const char *text);
cJSON *tramp_add_number(tramp_arena *arena, cJSON *parent, const char *key, uint64_t value);

/* An entry is written as its value, or as an object with the value in "is" and remarks or options beside it. */
static inline const cJSON *tramp_entry_value(const cJSON *entry)
{
    const cJSON *value = cJSON_IsObject(entry) ? tramp_json_get(entry, "is") : NULL;
    return value ? value : entry;
}

#endif
