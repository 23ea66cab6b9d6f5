/* The table of engines. */
#include "emulate/qemu/qemu.h"
#include "emulate/unicorn/unicorn.h"

#include <string.h>

/* A target's usual engine is the first that has it. */
static const struct {
    const char *name;
    bool (*has)(const tramp_isa *isa);
    tramp_engine *(*open)(const tramp_isa *isa, tramp_engine_mode mode, tramp_error *error);
    const char *(*version)(tramp_arena *arena);
} engines[] = {
    {"unicorn", tramp_unicorn_has, tramp_unicorn_open, tramp_unicorn_version},
    {"qemu", tramp_qemu_has, tramp_qemu_open, tramp_qemu_version},
};

tramp_engine *tramp_engine_open(const char *name, const tramp_isa *isa, tramp_engine_mode mode, tramp_error *error)
{
    for (size_t i = 0; i < TRAMP_COUNT(engines); i++)
        if ((!name || strcmp(name, engines[i].name) == 0) && engines[i].has(isa))
            return engines[i].open(isa, mode, error);
    if (name)
        tramp_error_set(error, NULL, "there is no engine '%s' for %s", name, isa->name);
    else
        tramp_error_set(error, NULL, "no engine runs %s", isa->name);
    return NULL;
}

bool tramp_engine_has(const char *name, const tramp_isa *isa)
{
    for (size_t i = 0; i < TRAMP_COUNT(engines); i++)
        if (strcmp(name, engines[i].name) == 0)
            return engines[i].has(isa);
    return false;
}

const char *tramp_engine_name_at(size_t index)
{
    return index < TRAMP_COUNT(engines) ? engines[index].name : NULL;
}

const char *tramp_engine_version(tramp_arena *arena, const char *name)
{
    for (size_t i = 0; i < TRAMP_COUNT(engines); i++)
        if (strcmp(name, engines[i].name) == 0)
            return engines[i].version(arena);
    return NULL;
}
