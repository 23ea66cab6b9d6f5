/* The expression language. The C compiler gives the expected values. */
#include "tests/unit/expression_promises.h"
#include "tests/unit/unit.h"

#include <string.h>

static void check_value(tramp_arena *arena, const tramp_plan *plan, const char *text, uint64_t expected)
{
    tramp_error error = {0};
    tramp_term term;
    if (CHECK(try_expression(arena, plan, text, &term, &error), "%s: %s", text, error.message))
        CHECK(term.number && term.number->kind == TRAMP_CONSTANT && term.number->value == expected, "%s is not as in C",
              text);
}

#pragma GCC diagnostic ignored "-Wparentheses"
#define AS_IN_C(expression) check_value(&arena, plan, #expression, (uint64_t)(expression))

TEST(operators_bind_as_in_c)
{
    tramp_arena arena = {0};
    const tramp_plan *plan = generic_plan(&arena, "x86_64");
    AS_IN_C(1 + 2 * 3 - 14 / 4 % 2);
    AS_IN_C(1 << 2 + 3 | 6 ^ 3 & 10);
    AS_IN_C(100 - 10 - 1 >> 1);
    AS_IN_C(-0x8001 & ~7);
    AS_IN_C(3 < 2 || 5 >= 4 && !0);
    AS_IN_C(0 ? 1 : 2 != 3 ? 4 : 5);
    check_value(&arena, plan, "i8(0x180)", (uint64_t)INT8_MIN);
    check_value(&arena, plan, "word == 4 ? no_such_name : u16(-1)", UINT16_MAX);
    tramp_arena_clear(&arena);
}

TEST(a_mistake_is_refused_with_its_place)
{
    static const char *const rows[][2] = {
        {"1 + ", "column 5"},
        {"[sp + 8", "expected ']' at column 8"},
        {"0x10000000000000000", "at most 64 bits"},
        {"lmf.previus", "did you mean 'previous'?"},
        {"r16 + 1", "unknown name 'r16' on x86_64"},
        {"xmm0 + 1", "128 bits are not a number"},
        {"new(1 << 40)", "at most"},
        {"new(rax)", "before the code runs"},
    };
    tramp_arena arena = {0};
    const tramp_plan *plan = generic_plan(&arena, "x86_64");
    for (size_t i = 0; i < TRAMP_COUNT(rows); i++) {
        tramp_error error = {0};
        CHECK(!try_expression(&arena, plan, rows[i][0], &(tramp_term){0}, &error), "%s was taken", rows[i][0]);
        CHECK_CONTAINS(error.message, rows[i][1]);
    }
    tramp_arena_clear(&arena);
}

TEST(any_row_of_tokens_is_taken_or_refused_with_a_reason)
{
    enum { TRIES = 1000, LONGEST = 9 };
    tramp_arena lasting = {0};
    const tramp_plan *plan = generic_plan(&lasting, "sparc32");
    tramp_strings tokens = tramp_strings_split(
        &lasting, "( ) [ ] ? : + - / << & ! . , ' 0 7 o0 d2 lmf sp entry preserved u8 i32 as new bytes any word", " ");
    size_t taken = 0;
    for (uint64_t seed = 0; seed < TRIES; seed++) {
        tramp_arena arena = {0};
        tramp_strings words = {0};
        for (uint64_t i = 0; i <= seed % LONGEST; i++)
            tramp_strings_add(&arena, &words, tokens.items[tramp_mix(seed, i) % tokens.count]);
        const char *text = tramp_strings_join(&arena, &words, " ");
        tramp_error error = {0};
        bool good = try_expression(&arena, plan, text, &(tramp_term){0}, &error);
        CHECK(good == (strlen(error.message) == 0), "%s", text);
        taken += good;
        tramp_arena_clear(&arena);
    }
    CHECK(taken > 0 && taken < TRIES, "%zu were taken", taken);
    tramp_arena_clear(&lasting);
}
