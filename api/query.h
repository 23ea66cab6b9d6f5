/* From the public query to the planner's options. */
#ifndef TRAMP_API_QUERY_H
#define TRAMP_API_QUERY_H

#include "oracles/plan.h"
#include "trampcheck.h"

/* Reads a file if the query names one. Null on bad input. */
tramp_options *tramp_query_options(tramp_arena *arena, const tramp_query *query, tramp_error *error);

#endif
