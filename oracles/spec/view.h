/* A contract, a profile and an ABI, merged for one target. */
#ifndef TRAMP_ORACLES_SPEC_VIEW_H
#define TRAMP_ORACLES_SPEC_VIEW_H

#include "emulate/isa.h"
#include "oracles/spec/library.h"

/* Later layers win: the ABI, the profile, the contract, then --set. */
typedef struct tramp_view {
    const tramp_isa *isa;
    const tramp_document *profile;  /* may be null */
    const tramp_document *contract; /* may be null */
    const char *stub;               /* the id of the first contract in the chain of `extend` */
    bool from_file;                 /* the code exists already, and no provider made it */
    const cJSON *root;
    const cJSON *given; /* the parameters that were set, as text */

    /* Sets and layouts depend on no parameter, so each is worked out once. */
    tramp_arena *arena;
    struct tramp_known_set *sets;
    struct tramp_layout_type *layouts;
} tramp_view;

/* Null if the profile has no such port. */
tramp_view *tramp_view_open(const tramp_context *context, const tramp_isa *isa, const tramp_document *profile,
                            const tramp_document *contract, bool from_file);

/*
 * A copy in which a parameter, a name, a set or a LAYOUT.FIELD has a new value. Null if the view has no such thing.
 * `source` says where the setting came from, for errors.
 */
tramp_view *tramp_view_set(const tramp_context *context, const tramp_view *view, const char *name, const char *value,
                           const char *source);

/* Adds all that tramp_view_set would take. */
void tramp_view_settable(const tramp_context *context, const tramp_view *view, tramp_strings *names);

static inline const cJSON *tramp_view_section(const tramp_view *view, const char *section)
{
    return tramp_json_get(view->root, section);
}

static inline const cJSON *tramp_view_entry(const tramp_view *view, const char *section, const char *name)
{
    return tramp_json_get(tramp_view_section(view, section), name);
}

#endif
