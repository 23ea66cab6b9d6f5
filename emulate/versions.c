/* Gathering versions. */
#include "emulate/versions.h"

#include "emulate/engine.h"

tramp_strings tramp_versions(tramp_arena *arena, const tramp_strings *engines)
{
    tramp_strings versions = {0};
    tramp_strings_add(arena, &versions, "trampcheck " TRAMP_VERSION);
    for (size_t i = 0; i < engines->count; i++) {
        const char *engine = engines->items[i] ? engines->items[i] : tramp_engine_name_at(0);
        const char *version = tramp_engine_version(arena, engine);
        tramp_strings_add(arena, &versions, tramp_format(arena, "%s %s", engine, version ? version : "(not found)"));
    }
    tramp_strings_add(arena, &versions, tramp_format(arena, "capstone %s", tramp_capstone_version(arena)));
    return versions;
}
