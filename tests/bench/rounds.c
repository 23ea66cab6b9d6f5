/* Checked rounds beside a bare Unicorn loop. Ours is the time of a whole case, with its set-up and its watched rounds.
 */
#include "corpus/builtin.h"
#include "emulate/engine.h"
#include "tests/bench/bare.h"
#include "tests/bench/bench.h"

#include <stdio.h>
#include <string.h>

static double judge_first_case(void *judge)
{
    tramp_arena arena = {0};
    tramp_error error = {0};
    tramp_result result;
    if (!tramp_judge_case(judge, 0, &arena, &result, &error))
        bench_give_up(error.where, error.message);
    if (result.status != TRAMP_PASS)
        bench_give_up(result.name.id, "it does not pass");
    double rounds = (double)result.rounds;
    tramp_arena_clear(&arena);
    return rounds;
}

static const tramp_plan *open_plan(tramp_arena *arena, const tramp_options *options)
{
    tramp_error error = {0};
    const tramp_plan *plan = tramp_plan_open(arena, options, &error);
    if (!plan)
        bench_give_up(error.where, error.message);
    return plan;
}

/* With no profile, the stub is made first and then given to the checker as a file's would be. */
static void compare(const char *target, const char *oracle, const char *profile)
{
    tramp_arena arena = {0};
    tramp_options made = {.provider = &tramp_builtin_provider,
                          .targets = {&target, 1},
                          .oracles = {&oracle, 1},
                          .profiles = {&profile, profile != NULL},
                          .seed = TRAMP_DEFAULT_SEED,
                          .rounds = BENCH_ROUNDS};
    const tramp_plan *plan = open_plan(&arena, &made);
    tramp_subject subject;
    tramp_error error = {0};
    tramp_options given = made;
    given.provider = NULL;
    given.subject = &subject;
    given.subject_name = oracle;
    if (!profile && !tramp_plan_subject(plan, 0, &arena, &subject, &error))
        bench_give_up(error.where, error.message);
    plan = profile ? plan : open_plan(&arena, &given);

    bench_side ours = {judge_first_case, tramp_judge_open(&arena, plan), 0};
    bench_side theirs = {bare_loop, bare_open(&arena, plan), 0};
    bench_compare(&ours, &theirs);
    printf("%-10s %-13s %10.0f %10.0f %7.2f", target, oracle, ours.rate, theirs.rate, ours.rate / theirs.rate);
    bare_tune(theirs.context);
    ours.rate = theirs.rate = 0;
    bench_compare(&ours, &theirs);
    printf(" %10.0f %7.2f\n", theirs.rate, ours.rate / theirs.rate);
    fflush(stdout);
    tramp_arena_clear(&arena);
}

void bench_rounds(const char *only_target)
{
    printf("Rounds a second\n%-10s %-13s %10s %10s %7s %10s %7s\n", "target", "stub", "checked", "bare", "ratio",
           "tuned", "ratio");
    for (size_t i = 0; tramp_isa_at(i); i++) {
        const tramp_isa *isa = tramp_isa_at(i);
        tramp_engine *engine = tramp_engine_open("unicorn", isa, TRAMP_ENGINE_FAST, &(tramp_error){0});
        if (!engine)
            continue;
        engine->operations->close(engine);
        if (only_target && strcmp(only_target, isa->name) != 0)
            continue;
        compare(isa->name, "mono/generic", "mono-6.8");
        compare(isa->name, "abi/resolver", NULL);
    }
}
