/* What a plan holds. */
#ifndef TRAMP_ORACLES_PLAN_CASES_H
#define TRAMP_ORACLES_PLAN_CASES_H

#include "oracles/mock/roles.h"
#include "oracles/plan.h"

typedef struct tramp_planned {
    tramp_case_name name;
    tramp_view *view;
    const cJSON *contract_case;
    const tramp_binding *bindings; /* its parameters and rows */
    const tramp_symbol *stub;      /* null for a provider's */
    const tramp_symbol *recipe;    /* the stub, with its contract and all the options for it written in */
    bool leads;                    /* it is the first of its target, profile and contract */
    bool repeats;                  /* the sweep has had the contract's case of this name before */
} tramp_planned;

struct tramp_plan {
    const tramp_options *options;
    tramp_library *library;
    tramp_planned *cases;
    size_t count;
    tramp_setting *settings, *bindings; /* the options', split */
    tramp_directory directory;          /* of a subject that exists already */
    tramp_strings judged, unmatched;
};

/* A plan in the making. */
typedef struct tramp_planner {
    tramp_context context;
    tramp_plan *plan;
    bool *settings_used, *bindings_used;
    tramp_strings settable, roles; /* for "did you mean" */
    tramp_table ids;
} tramp_planner;

/* An error about an option. */
_Noreturn void tramp_refuse_option(const tramp_context *context, const char *option, const char *format, ...)
    TRAMP_PRINTF(3, 4);
const tramp_isa *tramp_target_named(const tramp_context *context, const char *name, const char *where);
/* The targets that have an ABI file. */
tramp_strings tramp_usable_targets(const tramp_context *context);
/* The runtime that a contract or a profile is for, or null. */
const char *tramp_runtime_of(const tramp_document *document);

/* Applies --set to a view and adds its cases. `stub` may be null; with `labelled`, its name goes into their ids. */
void tramp_plan_add(tramp_planner *planner, tramp_view *view, const tramp_symbol *stub, bool labelled);
/* Adds the cases of the stubs in the options' subject. */
void tramp_plan_add_stubs(tramp_planner *planner);
/* Drops the cases that no pattern takes. */
void tramp_plan_narrow(tramp_planner *planner);

/* `*` stands for any text and `?` for one byte. */
bool tramp_glob_matches(const char *pattern, const char *text);

#endif
