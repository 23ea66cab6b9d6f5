/* Choosing cases by their ids. A pattern takes the cases that it fits best, so "ppc64" does not take ppc64le's. */
#include "oracles/plan/cases.h"

#include <string.h>

typedef enum fit { FIT_NONE, FIT_ANYWHERE, FIT_COMPONENTS, FIT_WHOLE } fit;

static const char boundaries[] = "/[],";

/* Whether the pattern matches the start of the text, up to its end or to one of the `stops`. Null stops anywhere. */
static bool matches_start(const char *pattern, const char *text, const char *stops)
{
    const char *after_star = NULL;
    const char *retry = NULL;
    for (;;) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (!*pattern && (!stops || strchr(stops, *text))) {
            return true;
        } else if (*pattern && *text && (*pattern == '?' || *pattern == *text)) {
            pattern++;
            text++;
        } else if (after_star && *retry) {
            pattern = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
}

bool tramp_glob_matches(const char *pattern, const char *text)
{
    return matches_start(pattern, text, "");
}

static fit fit_of(const char *pattern, const char *id)
{
    if (strcmp(pattern, id) == 0)
        return FIT_WHOLE;
    fit best = FIT_NONE;
    for (const char *start = id; *start && best != FIT_COMPONENTS; start++)
        if (matches_start(pattern, start, NULL))
            best = (start == id || strchr(boundaries, start[-1])) && matches_start(pattern, start, boundaries)
                       ? FIT_COMPONENTS
                       : FIT_ANYWHERE;
    return best;
}

static _Noreturn void refuse_pattern(const tramp_planner *planner, const char *pattern)
{
    tramp_arena *arena = planner->context.arena;
    const tramp_plan *plan = planner->plan;
    tramp_strings known = {0};
    for (size_t i = 0; i < plan->count; i++) {
        if (plan->cases[i].leads) {
            tramp_strings_add(arena, &known, plan->cases[i].name.oracle);
            tramp_strings_add(arena, &known, plan->cases[i].name.target);
        }
    }
    tramp_refuse_option(&planner->context, pattern, "no case's id matches this%s",
                        tramp_suggest(arena, pattern, &known));
}

void tramp_plan_narrow(tramp_planner *planner)
{
    tramp_plan *plan = planner->plan;
    const tramp_strings *patterns = &plan->options->patterns;
    if (patterns->count == 0)
        return;
    bool *taken = TRAMP_NEW(planner->context.arena, bool, plan->count);
    fit *fits = TRAMP_NEW(planner->context.arena, fit, plan->count);
    for (size_t i = 0; i < patterns->count; i++) {
        fit best = FIT_NONE;
        for (size_t j = 0; j < plan->count; j++) {
            fits[j] = fit_of(patterns->items[i], plan->cases[j].name.id);
            best = fits[j] > best ? fits[j] : best;
        }
        if (best == FIT_NONE)
            refuse_pattern(planner, patterns->items[i]);
        for (size_t j = 0; j < plan->count; j++)
            taken[j] |= fits[j] == best;
    }
    size_t kept = 0;
    for (size_t i = 0; i < plan->count; i++)
        if (taken[i])
            plan->cases[kept++] = plan->cases[i];
    plan->count = kept;
}
