/* Finding targets and their registers by name. */
#include "emit/backend.h"

#define TARGET(name) extern const tramp_target tramp_##name##_target;
#include "emit/targets.def"
#undef TARGET

static const tramp_target *const targets[] = {
#define TARGET(name) &tramp_##name##_target,
#include "emit/targets.def"
#undef TARGET
};

const tramp_target *tramp_target_find(const char *name)
{
    for (size_t i = 0; i < TRAMP_LENGTH(targets); i++)
        if (strcmp(targets[i]->name, name) == 0)
            return targets[i];
    return NULL;
}

unsigned tramp_target_word_size(const tramp_target *target)
{
    return target->word_size;
}

bool tramp_target_big_endian(const tramp_target *target)
{
    return target->big_endian;
}

const char *tramp_register_name(const tramp_target *target, tramp_reg reg)
{
    return reg < TRAMP_NO_REG ? target->register_names[reg] : NULL;
}

tramp_reg tramp_register_find(const tramp_target *target, const char *name)
{
    for (tramp_reg reg = 0; reg < TRAMP_NO_REG; reg++)
        if (target->register_names[reg] && strcmp(target->register_names[reg], name) == 0)
            return reg;
    return TRAMP_NO_REG;
}
