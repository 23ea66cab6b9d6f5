/* A back end that lacks a part leaves cases unchecked, with that part's name, and fails none. */
#include "base/arena.h"
#include "corpus/builtin.h"
#include "emit/backend.h"
#include "tests/unit/unit.h"
#include "trampcheck.h"

#include <stdio.h>

#define PART(name) #name, offsetof(tramp_target, name)

/* Each part, and a case that needs it. */
static const struct part {
    const char *name;
    size_t offset;
    const char *oracle, *setting;
} parts[] = {
    {PART(move), "abi/resolver", "distance=near"},
    {PART(add), "mono/unbox", "distance=near"},
    {PART(constant), "mono/throw", "distance=near"},
    {PART(load_slot), "mono/throw-by-name", "form=aot"},
    {PART(load), "mono/delegate-invoke", NULL},
    {PART(store), "abi/resolver", "distance=near"},
    {PART(branch_if_zero), "mono/generic", "distance=near"},
    {PART(branch_if_clear), "mono/class-init", "distance=near"},
    {PART(branch_if), "mono/imt", "entries=3"},
    {PART(call), "abi/function", "distance=near"},
    {PART(jump), "mono/unbox", "distance=near"},
    {PART(return_to_caller), "mono/nullified-class-init", NULL},
    {PART(open_frame), "abi/function", "distance=near"},
    {PART(leave_and_return), "abi/function", "distance=near"},
    {PART(leave_and_jump), "abi/resolver", "distance=near"},
    {PART(hand_over), "mono/specific", "distance=near"},
    {PART(receive), "mono/generic", "distance=near"},
    {PART(passing), "mono/interp-call", "signature=void(i32)"},
    {PART(shapes), "patch/plt", NULL},
};

static tramp_conclusion check_with(tramp_checker *checker, tramp_target *target, const char *oracle,
                                   const char *setting)
{
    tramp_provider provider = tramp_builtin_provider;
    provider.context = target;
    return tramp_check(checker, &(tramp_query){.provider = &provider,
                                               .target = target->name,
                                               .oracle = oracle,
                                               .profile = strncmp(oracle, "abi/", 4) == 0 ? NULL : "mono-6.8",
                                               .set = (const char *const[]){setting, NULL},
                                               .rounds = 1});
}

static void remove_part(tramp_target *target, const struct part *part)
{
    memset((char *)target + part->offset, 0, sizeof(void *));
}

TEST(a_missing_part_of_a_back_end_is_named)
{
    tramp_checker *checker = tramp_checker_open();
    for (const struct part *part = parts; part < parts + TRAMP_COUNT(parts); part++) {
        tramp_target target = *tramp_target_find("riscv64");
        remove_part(&target, part);
        char expected[64];
        snprintf(expected, sizeof expected, "back end has no '%s' yet", part->name);
        CHECK_EQUAL(check_with(checker, &target, part->oracle, part->setting), TRAMP_CHECK_INCOMPLETE);
        CHECK_CONTAINS(tramp_check_text(checker), expected);
    }
    tramp_checker_close(checker);
}

TEST(a_back_end_of_one_operation_passes_what_needs_no_other)
{
    tramp_checker *checker = tramp_checker_open();
    tramp_target target = *tramp_target_find("riscv64");
    for (const struct part *part = parts; part < parts + TRAMP_COUNT(parts); part++)
        if (strcmp(part->name, "return_to_caller") != 0)
            remove_part(&target, part);
    CHECK_EQUAL(check_with(checker, &target, "mono/nullified-class-init", NULL), TRAMP_CHECK_PASSED);

    tramp_provider provider = tramp_builtin_provider;
    provider.context = &target;
    tramp_query all = {.provider = &provider, .target = "riscv64", .profile = "mono-6.8", .rounds = 1};
    CHECK_EQUAL(tramp_check(checker, &all), TRAMP_CHECK_INCOMPLETE);
    const tramp_case_result *result = NULL;
    for (size_t i = 0; (result = tramp_check_case(checker, i)); i++)
        if (!strstr(result->id, "nullified-class-init"))
            CHECK_CONTAINS(result->reason, "back end has no '");
    tramp_checker_close(checker);
}
