/* A profile whose layouts come from a runtime's DWARF. */
#ifndef TRAMP_ORACLES_DERIVE_H
#define TRAMP_ORACLES_DERIVE_H

#include "base/json.h"

typedef struct tramp_derived {
    const cJSON *profile; /* extends the base, with a section for the file's target */
    const char *target;
    size_t count;          /* of the fields and sizes that were derived */
    tramp_strings changes; /* a line for each value that is not the base's */
    tramp_strings kept;    /* the fields for which the base has no C name */
} tramp_derived;

/* `base` is a profile's id or path. Its "c_names" say what to look for in the file. */
bool tramp_profile_derive(tramp_arena *arena, const char *path, const char *base, tramp_derived *derived,
                          tramp_error *error);

#endif
