/* The checker catches each patcher that has a planted fault, and passes its repaired twin. */
#include "base/text.h"
#include "corpus/defects/patchers.h"
#include "oracles/plan.h"
#include "tests/unit/unit.h"

#include <string.h>

typedef void verdict_check(const tramp_patcher_defect *defect, const tramp_result *result);

static void judge(const tramp_patcher_defect *defect, const tramp_provider *provider, verdict_check *check)
{
    tramp_arena arena = {0};
    tramp_error error = {0};
    tramp_options options = {.provider = provider, .seed = TRAMP_DEFAULT_SEED, .rounds = 2};
    tramp_strings_add(&arena, &options.targets, defect->target);
    tramp_strings_add(&arena, &options.patterns, defect->pattern);
    tramp_strings_add(&arena, &options.required, TRAMP_ALL_RULES);
    if (defect->setting)
        tramp_strings_add(&arena, &options.settings, defect->setting);
    tramp_plan *plan = tramp_plan_open(&arena, &options, &error);
    tramp_judge *judge = plan ? tramp_judge_open(&arena, plan) : NULL;
    tramp_result result;
    for (size_t i = 0; plan && i < tramp_plan_size(plan) && tramp_judge_case(judge, i, &arena, &result, &error); i++)
        check(defect, &result);
    CHECK(!error.failed, "%s: %s", defect->name, error.message);
    tramp_arena_clear(&arena);
}

static const char *outcome(const tramp_result *result)
{
    return result->finding_count ? result->findings[0].message : result->reason ? result->reason : "it passes";
}

static void check_caught(const tramp_patcher_defect *defect, const tramp_result *result)
{
    bool caught = false;
    for (size_t i = 0; i < result->finding_count; i++)
        caught |=
            strcmp(result->findings[i].rule, defect->rule) == 0 && strstr(result->findings[i].message, defect->message);
    CHECK(caught && result->status == TRAMP_FAILED, "%s in %s: [%s] %s", defect->name, result->name.id,
          result->finding_count ? result->findings[0].rule : "", outcome(result));
}

static void check_passes(const tramp_patcher_defect *defect, const tramp_result *result)
{
    CHECK(result->status == TRAMP_PASS, "%s in %s: %s", defect->name, result->name.id, outcome(result));
}

TEST(each_planted_patcher_breaks_its_rule)
{
    const tramp_patcher_defect *defect = NULL;
    for (size_t i = 0; (defect = tramp_patcher_defect_at(i)); i++)
        judge(defect, &defect->faulty, check_caught);
}

TEST(each_repaired_patcher_passes)
{
    const tramp_patcher_defect *defect = NULL;
    for (size_t i = 0; (defect = tramp_patcher_defect_at(i)); i++)
        judge(defect, &defect->repaired, check_passes);
}

static void check_unchecked(const tramp_patcher_defect *defect, const tramp_result *result)
{
    (void)defect;
    CHECK_EQUAL(result->status, TRAMP_UNCHECKED);
    CHECK_CONTAINS(outcome(result), "does not provide the operation");
}

TEST(a_provider_without_a_patcher_leaves_the_case_unchecked)
{
    const tramp_patcher_defect *defect = tramp_patcher_defect_at(0);
    tramp_provider provider = defect->repaired;
    provider.apply = NULL;
    judge(defect, &provider, check_unchecked);
}
