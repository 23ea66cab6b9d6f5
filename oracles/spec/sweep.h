/* Parameters, tables and `for`: how one contract becomes many cases. */
#ifndef TRAMP_ORACLES_SPEC_SWEEP_H
#define TRAMP_ORACLES_SPEC_SWEEP_H

#include "oracles/spec/scope.h"

/* Rows that take a loop to work out. Null if it has no table of that name. */
typedef const cJSON *tramp_table_maker(tramp_scope *scope, const char *name, const cJSON *at);

typedef struct tramp_sweep {
    tramp_table_maker *make_table;
    /* Told of each case, with its parameters and rows in the scope. `labels` is "name=value,..." or empty. */
    void (*visit)(void *context, const tramp_scope *scope, const cJSON *contract_case, const char *labels);
    void *context;
} tramp_sweep;

/* For code from a file, parameters are not swept: they have the values that were set, or their defaults, or none. */
void tramp_sweep_cases(tramp_context *context, tramp_view *view, const tramp_sweep *sweep);

/* Whether a parameter can take a value, as it must for a stub's name to fit a pattern. */
bool tramp_parameter_takes(tramp_context *context, tramp_view *view, tramp_table_maker *make_table, const char *name,
                           const char *value);

#endif
