/* The text form of signatures. What the stubs do with them is in tests/e2e and tests/compilers. */
#include "tests/unit/unit.h"

#include "oracles/mock/noise.h"
#include "oracles/passing/generate.h"
#include "tests/unit/signature_promises.h"

static const char *repeated(tramp_arena *arena, const char *before, const char *part, unsigned count, const char *after)
{
    while (count--)
        before = tramp_format(arena, "%s%s", before, part);
    return tramp_format(arena, "%s%s", before, after);
}

TEST(a_struct_is_followed_by_its_fields)
{
    const tramp_type expected[] = {{TRAMP_TYPE_F64, 1, 1},    {TRAMP_TYPE_STRUCT, 1, 4}, {TRAMP_TYPE_U8, 3, 1},
                                   {TRAMP_TYPE_STRUCT, 2, 2}, {TRAMP_TYPE_F32, 1, 1},    {TRAMP_TYPE_I16, 1, 1}};
    tramp_signature signature;
    REQUIRE(tramp_signature_parse("f64(this, {u8[3], {f32}[2]}, i16)", &signature));
    CHECK_EQUAL(signature.has_this, true);
    CHECK_EQUAL(signature.parameter_count, 2);
    REQUIRE(signature.type_count == TRAMP_COUNT(expected));
    CHECK(memcmp(signature.types, expected, sizeof expected) == 0, "the types differ");
}

TEST(other_spellings_mean_the_same)
{
    static const char *const pairs[][2] = {
        {"new string(char)", "ptr(this,u16)"},
        {"new string(this)", "ptr(this)"},
        {" int\t( void )\r\n", "i32()"},
        {"enum : u8(enum, uint, float, double)", "u8(i32,u32,f32,f64)"},
        {"ref {i8,f64}(ref i8, void *, {f32[9]} **, object, {string})", "ptr(ptr,ptr,ptr,ptr,{ptr})"}};
    for (size_t i = 0; i < TRAMP_COUNT(pairs); i++) {
        tramp_signature one, other;
        REQUIRE(tramp_signature_parse(pairs[i][0], &one) && tramp_signature_parse(pairs[i][1], &other));
        CHECK(one.has_this == other.has_this && one.parameter_count == other.parameter_count &&
                  one.type_count == other.type_count &&
                  memcmp(one.types, other.types, one.type_count * sizeof *one.types) == 0,
              "%s is not %s", pairs[i][0], pairs[i][1]);
    }
}

static void check_refusal(const char *text, size_t column, const char *reason)
{
    tramp_signature signature;
    REQUIRE(!tramp_signature_parse(text, &signature));
    CHECK(signature.error_column == column, "%s: column %zu, not %zu", text, signature.error_column, column);
    CHECK_CONTAINS(signature.error, reason);
}

TEST(a_refusal_points_at_the_column)
{
    check_refusal("", 1, "but the text ends");
    check_refusal("i32", 4, "expected '('");
    check_refusal("i32(i32, i33)", 10, "not 'i33'");
    check_refusal("i32(i32 count)", 9, "expected ',' or ')', not 'count'");
    check_refusal("i32(i32,)", 9, "expected a type");
    check_refusal("i32(i32, void)", 10, "only a result can be void");
    check_refusal("i32(i32, this)", 10, "first parameter");
    check_refusal("i32(ptr, ...)", 10, "variadic");
    check_refusal("i32({})", 6, "expected a type");
    check_refusal("i32({i8)", 8, "expected ',' or '}'");
    check_refusal("i32({f32[1]})", 10, "at least 2");
    check_refusal("i32({u8[4294967298]})", 9, "at most 256 scalars");
    check_refusal("i32(enum:f32)", 10, "integer type");
    check_refusal("new i32()", 5, "expected 'string'");
    check_refusal("i32() x", 7, "expected the end");
    check_refusal("i32(\xc3\xa9)", 5, "0xc3");
    check_refusal("{{{{{{{{{i8}}}}}}}}}()", 9, "at most 8 deep");
}

TEST(every_target_has_a_stub_at_each_limit_and_none_past_it)
{
    tramp_arena arena = {0};
    const char *largest[] = {repeated(&arena, "void(this", ",{i8,f64,i8,f64}", 64, ")"),
                             repeated(&arena, "void(this", ",{u8[4]}", 64, ")"), "{i64[256]}()", "void({u8[256]})",
                             "void({{u8,i64}[128]})"};
    for (size_t i = 0; i < TRAMP_COUNT(largest); i++) {
        const char *broken = broken_signature_promise(&arena, largest[i]);
        CHECK(tramp_signature_parse(largest[i], &(tramp_signature){0}) && !broken, "%s: %s", largest[i],
              broken ? broken : "refused");
    }
    check_refusal(repeated(&arena, "void(", "i8,", 64, "i8)"), 6 + 3 * 64, "at most 64 parameters");
    check_refusal("void({u8[256]}, i8)", 17, "at most 256 scalars");
    check_refusal(repeated(&arena, "{", "{{i8}},", 128, "i8}()"), 4 + 7 * 127, "at most 384 types");
    tramp_arena_clear(&arena);
}

TEST(damaged_text_is_refused_or_has_a_stub_and_a_model)
{
    static const char marks[] = "{}[](),*: 0129fiu";
    unsigned accepted = 0, trials = 1500;
    for (unsigned i = 0; i < trials; i++) {
        tramp_arena arena = {0};
        char *text = tramp_format(&arena, "%s", tramp_generate_signature(&arena, 2, i).text);
        char *at = text + tramp_mix(3, i) % strlen(text);
        if (i % 7 < 3)
            *at = marks[tramp_mix(4, i) % (sizeof marks - 1)];
        else if (i % 7 < 6)
            memmove(at, at + 1, strlen(at));
        const char *broken = broken_signature_promise(&arena, text);
        CHECK(!broken, "%s: %s", text, broken);
        accepted += tramp_signature_parse(text, &(tramp_signature){0});
        tramp_arena_clear(&arena);
    }
    CHECK(accepted > trials / 7 && accepted < trials / 2, "%u of %u were accepted", accepted, trials);
}
