/* Escaping, and the hash table. */
#include "base/table.h"
#include "base/text.h"
#include "tests/unit/unit.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

static void check_written(const tramp_syntax *syntax, const char *text, const char *expected)
{
    tramp_arena arena = {0};
    tramp_sheet *sheet = tramp_sheet_open(&arena);
    tramp_write_text(sheet->out, syntax, text);
    const char *written = tramp_sheet_take(sheet);
    CHECK(strcmp(written, expected) == 0, "'%s' is not '%s'", written, expected);
    tramp_arena_clear(&arena);
}

TEST(what_is_not_printable_utf8_is_spelt_out)
{
    check_written(&tramp_plain_syntax, "naïve 日本 \xf0\x9f\x99\x82", "naïve 日本 \xf0\x9f\x99\x82");
    check_written(&tramp_plain_syntax, "\033[2J\n\x7f", "\\x1b[2J\\x0a\\x7f");
    check_written(&tramp_plain_syntax, "overlong \xc0\xaf", "overlong \\xc0\\xaf");
    check_written(&tramp_plain_syntax, "surrogate \xed\xa0\x80", "surrogate \\xed\\xa0\\x80");
    check_written(&tramp_plain_syntax, "too high \xf4\x90\x80\x80", "too high \\xf4\\x90\\x80\\x80");
    check_written(&tramp_plain_syntax, "cut \xe6\x97", "cut \\xe6\\x97");
    check_written(&tramp_markup_syntax, "<a b=\"'\">&\xef\xbf\xbf",
                  "&lt;a b=&quot;&#39;&quot;&gt;&amp;\\xef\\xbf\\xbf");
}

TEST(any_bytes_come_out_as_utf8_that_libc_accepts)
{
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    REQUIRE(utf8 != NULL);
    locale_t before = uselocale(utf8);
    tramp_arena arena = {0};
    tramp_sheet *sheet = tramp_sheet_open(&arena);
    unsigned seed = 1;
    for (int round = 0; round < 20000; round++) {
        char bytes[7] = "";
        for (size_t i = 0; i + 1 < sizeof bytes; i++)
            bytes[i] = (char)(rand_r(&seed) % 8 ? 0x80 | rand_r(&seed) : rand_r(&seed));
        tramp_write_text(sheet->out, &tramp_plain_syntax, bytes);
        CHECK(mbstowcs(NULL, tramp_sheet_take(sheet), 0) != (size_t)-1, "round %d", round);
    }
    tramp_arena_clear(&arena);
    freelocale(uselocale(before));
}

TEST(a_table_keeps_its_entries_as_it_grows)
{
    enum { KEYS = 5000 };
    static char values[KEYS];
    tramp_arena arena = {0};
    tramp_table table = {0};
    CHECK(!tramp_table_value(&table, "key 0"), "an empty table has a key");
    for (size_t i = 0; i < KEYS; i++)
        tramp_table_enter_text(&arena, &table, tramp_format(&arena, "key %zu", i))->value = &values[i];
    for (size_t i = 0; i < KEYS; i++) {
        const char *key = tramp_format(&arena, "key %zu", i);
        CHECK(tramp_table_value(&table, key) == &values[i], "%s", key);
        CHECK_EQUAL(tramp_table_enter_text(&arena, &table, key)->number, i);
    }
    CHECK(!tramp_table_value(&table, "key"), "a prefix was found");
    CHECK_EQUAL(tramp_table_enter(&arena, &table, "key 1\0", sizeof "key 1")->number, KEYS);
    tramp_arena_clear(&arena);
}
