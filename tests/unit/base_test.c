/* Numbers, lists, suggestions and strict JSON. */
#include "base/bytes.h"
#include "base/json.h"
#include "tests/unit/unit.h"

TEST(numbers_are_decimal_or_hex_and_never_octal)
{
    static const struct {
        const char *text;
        uint64_t value;
    } good[] = {{"010", 10}, {"0X1f", 31}, {"-1", UINT64_MAX}, {"0xffffffffffffffff", UINT64_MAX}};
    static const char *const bad[] = {"", "-", "0x", "12a", " 1", "+1", "0x10000000000000000", "-0x8000000000000001"};
    uint64_t value = 0;
    for (size_t i = 0; i < TRAMP_COUNT(good); i++)
        CHECK(tramp_parse_number(good[i].text, &value) && value == good[i].value, "%s", good[i].text);
    for (size_t i = 0; i < TRAMP_COUNT(bad); i++)
        CHECK(!tramp_parse_number(bad[i], &value), "'%s' was accepted", bad[i]);
}

TEST(a_list_keeps_its_items_as_it_grows)
{
    tramp_arena arena = {0};
    size_t *items = NULL;
    size_t count = 0;
    for (size_t i = 0; i < 100000; i++)
        *TRAMP_APPEND(&arena, items, count) = i;
    size_t wrong = 0;
    for (size_t i = 0; i < count; i++)
        wrong += items[i] != i;
    CHECK_EQUAL(count, 100000);
    CHECK_EQUAL(wrong, 0);
    tramp_arena_clear(&arena);
}

TEST(only_a_near_name_is_suggested)
{
    tramp_arena arena = {0};
    tramp_strings known = tramp_strings_split(&arena, "given, calls, keeps", ", ");
    CHECK_CONTAINS(tramp_suggest(&arena, "gvien", &known), "'given'");
    CHECK_EQUAL(*tramp_suggest(&arena, "exit", &known), 0);
    tramp_arena_clear(&arena);
}

TEST(bad_json_is_refused_with_its_place)
{
    static const char *const rows[][3] = {
        {"{\n  \"a\": x}", "f:2:8", "not valid JSON: it cannot go on with 'x}'"},
        {"{\"a\": 1,\n}\n", "f:2:2", "a comma comes before the closing bracket"},
        {"// note\n{}", "f:1:1", "no comments"},
        {"{\"a\": [1", "f:1:8", "ends too early"},
        {"{} {}", "f:1:4", "text after"},
        {"{\"a\": [{\"b\": 1, \"b\": 2}]}", "f", "a[0].b: the key 'b' is there twice"},
    };
    for (size_t i = 0; i < TRAMP_COUNT(rows); i++) {
        tramp_arena arena = {0};
        tramp_error error = {0};
        CHECK(!tramp_json_parse(&arena, "f", rows[i][0], strlen(rows[i][0]), &error), "%s", rows[i][0]);
        CHECK_CONTAINS(error.where, rows[i][1]);
        CHECK_CONTAINS(error.message, rows[i][2]);
        tramp_arena_clear(&arena);
    }
}
