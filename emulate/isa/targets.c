/* The table of targets, and look-ups in it. */
#include "base/bytes.h"
#include "emulate/isa/aarch64.h"
#include "emulate/isa/details.h"
#include "emulate/isa/loongarch64.h"
#include "emulate/isa/ppc.h"
#include "emulate/isa/riscv64.h"
#include "emulate/isa/s390x.h"
#include "emulate/isa/sparc.h"
#include "emulate/isa/x86_64.h"

#include <strings.h>

static const tramp_isa *const targets[] = {
    &tramp_isa_s390x,   &tramp_isa_ppc32,  &tramp_isa_ppc64,   &tramp_isa_ppc64le, &tramp_isa_sparc32,
    &tramp_isa_sparc64, &tramp_isa_x86_64, &tramp_isa_aarch64, &tramp_isa_riscv64, &tramp_isa_loongarch64,
};

const tramp_isa *tramp_isa_at(size_t index)
{
    return index < TRAMP_COUNT(targets) ? targets[index] : NULL;
}

const tramp_isa *tramp_isa_find(const char *name)
{
    for (size_t i = 0; i < TRAMP_COUNT(targets); i++) {
        if (strcasecmp(name, targets[i]->name) == 0)
            return targets[i];
        for (const char *const *spelling = targets[i]->details->spellings; *spelling; spelling++)
            if (strcasecmp(name, *spelling) == 0)
                return targets[i];
    }
    return NULL;
}

const tramp_register *tramp_isa_register(const tramp_isa *isa, const char *name)
{
    for (size_t i = 0; i < isa->register_count; i++)
        if (name[0] == isa->registers[i].name[0] && strcmp(name, isa->registers[i].name) == 0)
            return &isa->registers[i];
    return NULL;
}

void tramp_register_mark(const tramp_register *which, tramp_state *mask)
{
    for (unsigned done = 0; done < which->bits; done += 64)
        mask->word[which->word + done / 64] |= tramp_low_bits(which->bits - done) << which->shift;
}

void tramp_isa_reset_state(const tramp_isa *isa, tramp_state *initial, tramp_state *free_bits)
{
    *initial = *free_bits = (tramp_state){{0}};
    for (size_t i = 0; i < isa->register_count; i++)
        if (isa->registers[i].kind != TRAMP_REGISTER_CONTROL && isa->registers[i].kind != TRAMP_REGISTER_FIXED)
            tramp_register_mark(&isa->registers[i], free_bits);
    for (size_t i = 0; i < isa->details->special_word_count; i++) {
        const tramp_special_word *special = &isa->details->special_words[i];
        initial->word[special->word] = special->initial;
        free_bits->word[special->word] = special->free_bits;
    }
}
