/* An expression in a real case's scope, for the unit tests and the fuzzer. */
#ifndef TRAMP_TESTS_EXPRESSION_PROMISES_H
#define TRAMP_TESTS_EXPRESSION_PROMISES_H

#include "corpus/builtin.h"
#include "oracles/plan/stage.h"

static inline const tramp_plan *generic_plan(tramp_arena *arena, const char *target)
{
    static const char *oracle = "mono/generic", *profile = "mono-6.8";
    tramp_options *options = TRAMP_NEW(arena, tramp_options, 1);
    *options = (tramp_options){.provider = &tramp_builtin_provider, .oracles = {&oracle, 1}, .profiles = {&profile, 1}};
    tramp_strings_add(arena, &options->targets, target);
    return tramp_plan_open(arena, options, &(tramp_error){0});
}

typedef struct expression_trial {
    tramp_scope *scope;
    const char *text;
    tramp_term term;
} expression_trial;

/* The text is taken as a value, and then as the place of a claim. */
static inline void compile_expression(void *argument)
{
    expression_trial *trial = argument;
    tramp_condition condition = {0};
    trial->term = tramp_term_parse(trial->scope, trial->text, NULL, false);
    if (trial->term.kind != TRAMP_TERM_NUMBER) {
        tramp_term value = trial->term;
        value.at_entry = true;
        tramp_condition_claim(trial->scope, &condition, &trial->term, &value, &(tramp_claim){.place = trial->text},
                              NULL);
    }
}

/* False, with the error set, if the expression is refused. */
static inline bool try_expression(tramp_arena *arena, const tramp_plan *plan, const char *text, tramp_term *term,
                                  tramp_error *error)
{
    tramp_stage *stage = tramp_stage_preview(arena, plan, 0, error);
    expression_trial trial = {stage ? &stage->scope : NULL, text, {0}};
    bool taken = stage && tramp_attempt(&stage->context, compile_expression, &trial);
    *term = trial.term;
    return taken;
}

#endif
