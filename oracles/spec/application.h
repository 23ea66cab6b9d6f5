/* The step `apply`, compiled: one operation of the provider's patcher or decoder. */
#ifndef TRAMP_ORACLES_SPEC_APPLICATION_H
#define TRAMP_ORACLES_SPEC_APPLICATION_H

#include "oracles/spec/claims.h"
#include "trampcheck_provider.h"

/* Which of the subject's bytes an operation may store to. */
typedef enum tramp_licence { TRAMP_CHANGES_NOTHING, TRAMP_CHANGES_DATA, TRAMP_CHANGES_ANYTHING } tramp_licence;

typedef struct tramp_application {
    tramp_operation operation; /* its operands get their values in each round */
    tramp_operand *operands;
    const tramp_expression **values; /* one for each operand */
    const tramp_expression *result;  /* null if any will do */
    const char *meaning;             /* of the result, as the JSON has it */
    bool may_refuse, must_refuse;
    tramp_licence licence;
    tramp_addr address; /* that the stub was made for */
} tramp_application;

tramp_application *tramp_application_compile(tramp_scope *scope, const cJSON *step);

#endif
