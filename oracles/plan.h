/* The way into the checker: choose cases, then judge them one by one. */
#ifndef TRAMP_ORACLES_PLAN_H
#define TRAMP_ORACLES_PLAN_H

#include "base/error.h"
#include "emulate/isa.h"
#include "reports/result.h"
#include "trampcheck_provider.h"

enum { TRAMP_DEFAULT_SEED = 1, TRAMP_DEFAULT_ROUNDS = 16 };

/* In `required`, this stands for every rule. */
#define TRAMP_ALL_RULES "all"

/* What to check and how. An empty list means all that apply. The plan keeps pointers into this. */
typedef struct tramp_options {
    const tramp_provider *provider; /* makes code for each point of the sweeps; or else */
    const tramp_subject *subject;   /* code that exists already */
    const char *subject_name;       /* its file, for messages */

    tramp_strings targets;
    tramp_strings oracles;  /* ids or paths */
    tramp_strings profiles; /* ids or paths */
    tramp_strings patterns; /* a case is taken if one matches its id, or a part of it */
    tramp_strings symbols;  /* the subject's stubs */
    tramp_strings settings; /* NAME=VALUE */
    tramp_strings bindings; /* ROLE=WHERE */
    tramp_strings required; /* rules */

    uint64_t seed;
    uint64_t rounds;    /* zero for the default, which depends on the engine */
    const char *engine; /* null for each target's usual one */
    bool trace;
    struct tramp_shelf *shelf; /* keeps the built-in files from plan to plan; may be null */
} tramp_options;

typedef struct tramp_plan tramp_plan;

/* Lists the cases, in an order that depends on the options alone. Null on bad input, or if nothing is selected. */
tramp_plan *tramp_plan_open(tramp_arena *arena, const tramp_options *options, tramp_error *error);
size_t tramp_plan_size(const tramp_plan *plan);
const tramp_case_name *tramp_plan_case(const tramp_plan *plan, size_t index);

/* The subject's stubs that have cases, and those that matched no contract. Each name stands once. */
const tramp_strings *tramp_plan_judged(const tramp_plan *plan);
const tramp_strings *tramp_plan_unmatched(const tramp_plan *plan);

/* A case with real registers, offsets and calls, as lines of text. */
bool tramp_plan_describe(const tramp_plan *plan, size_t index, tramp_arena *arena, tramp_strings *lines,
                         tramp_error *error);
/* The code that a case runs. Its first symbol is the stub. */
bool tramp_plan_subject(const tramp_plan *plan, size_t index, tramp_arena *arena, tramp_subject *subject,
                        tramp_error *error);

/* Holds the engines from case to case. Neighbouring cases share most of their set-up, so give it runs of them. */
typedef struct tramp_judge tramp_judge;
tramp_judge *tramp_judge_open(tramp_arena *arena, const tramp_plan *plan);
/* Goes on with another plan, and keeps the engines if they suit it. The old plan may be gone already. */
void tramp_judge_turn_to(tramp_judge *judge, const tramp_plan *plan);

/*
 * Judges one case, in this process. The result lives in `arena` and does not depend on which cases came before.
 * False means bad input, such as an unbound role or a mistake in a contract. `replay` is left to the caller.
 */
bool tramp_judge_case(tramp_judge *judge, size_t index, tramp_arena *arena, tramp_result *result, tramp_error *error);

/* What is built in, for `list`. */
typedef struct tramp_catalogue_entry {
    const char *id;
    const char *about;
    tramp_strings targets; /* where it applies */
} tramp_catalogue_entry;

typedef enum tramp_catalogue { TRAMP_TARGETS, TRAMP_ORACLES, TRAMP_PROFILES, TRAMP_RULES } tramp_catalogue;

bool tramp_catalogue_list(tramp_arena *arena, tramp_catalogue what, tramp_catalogue_entry **entries, size_t *count,
                          tramp_error *error);

#endif
