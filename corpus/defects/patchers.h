/* Patchers with a planted fault. Each is the built-in provider with one part replaced, and has a repaired twin. */
#ifndef TRAMP_CORPUS_DEFECTS_PATCHERS_H
#define TRAMP_CORPUS_DEFECTS_PATCHERS_H

#include "trampcheck_provider.h"

typedef struct tramp_patcher_defect {
    const char *name;
    const char *about;
    const char *target;
    const char *pattern; /* the cases that expose it */
    const char *setting; /* as for --set; may be null */
    const char *rule;    /* that each of them breaks */
    const char *message; /* a part of that finding's */
    tramp_provider faulty, repaired;
} tramp_patcher_defect;

/* Null past the last. */
const tramp_patcher_defect *tramp_patcher_defect_at(size_t index);

#endif
