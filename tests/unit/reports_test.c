/* Saved reports under the sanitizers: damaged ones are refused or rendered, and never crash a writer. */
#include "reports/baseline.h"
#include "reports/codec.h"
#include "reports/formats.h"
#include "tests/unit/unit.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define EVERY_FIELD                                                                                             \
    "{\"id\":\"s390x/p/o/c[n=1]\",\"target\":\"s390x\",\"profile\":\"p\",\"oracle\":\"o\",\"status\":\"fail\"," \
    "\"rounds\":3,\"findings\":[{\"rule\":\"register\",\"message\":\"m\\u000a\",\"place\":\"r6\","              \
    "\"pc\":\"0xffffffffffffffff\",\"known\":\"k\",\"details\":[\"d\"],\"listing\":[{\"address\":\"0x10\","     \
    "\"label\":\"+0x0\",\"text\":\"br %r14\",\"source\":\"a.c:4\",\"guilty\":true}]}],\"stub\":\"s\","          \
    "\"reason\":\"r\",\"accepted\":\"a\",\"replay\":\"x\",\"engine\":\"e\",\"synthetic\":true,"                 \
    "\"rules_applied\":[\"exit\"],\"rules_not_applied\":[\"unwind\"],\"code_size\":8,\"instructions\":2,"       \
    "\"stub_instructions\":3,\"covered_instructions\":2,\"covered\":\"101\",\"frame_size\":160,"                \
    "\"frame\":[[-16,8,\"r6\"],[48,8,null]],\"trace\":[\"t\"]}"

static const char saved[] =
    "{\"format\":1,\"subject\":\"s\",\"command\":\"c\",\"versions\":[\"v\"],\"seed\":\"1\","
    "\"rounds\":3,\"shard\":{\"index\":1,\"count\":1},\"planned\":1,\"cases\":[" EVERY_FIELD "]}";

TEST(the_codec_keeps_every_field)
{
    tramp_arena arena = {0};
    tramp_reader reader = {.arena = &arena, .error = &(tramp_error){0}};
    tramp_result result;
    REQUIRE(tramp_result_read(&reader, EVERY_FIELD, strlen(EVERY_FIELD), &result) && !reader.error->failed);
    CHECK_EQUAL(result.findings[0].pc, UINT64_MAX);
    CHECK_EQUAL(result.frame[0].offset, -16);
    tramp_sheet *sheet = tramp_sheet_open(&arena);
    tramp_result_write(sheet->out, &result);
    CHECK(strcmp(tramp_sheet_take(sheet), EVERY_FIELD) == 0, "it became %s", sheet->text);
    tramp_arena_clear(&arena);
}

static void use_everywhere(tramp_arena *arena, tramp_report *report)
{
    static tramp_writer *const writers[] = {tramp_write_json,     tramp_write_junit, tramp_write_tap,
                                            tramp_write_markdown, tramp_write_html,  tramp_write_annotations};
    FILE *out = tramp_sheet_open(arena)->out;
    tramp_summary *summary = tramp_summarise(arena, report);
    summary->comparison = tramp_report_compare(arena, &(tramp_report){0}, report);
    for (size_t i = 0; i < TRAMP_COUNT(writers); i++)
        writers[i](out, arena, summary);
    tramp_write_console(out, arena, summary, (tramp_console_style){0});
    tramp_baseline *baseline = tramp_baseline_read(arena, NULL, &(tramp_error){0});
    tramp_baseline_update(baseline, report, NULL, true);
    tramp_baseline_write(out, baseline);
    tramp_baseline_apply(baseline, report);
    CHECK_EQUAL(report->cases[0].status, report->cases[0].finding_count ? TRAMP_XFAIL : TRAMP_FAILED);
}

static bool is_read(const char *text, size_t size)
{
    tramp_arena arena = {0};
    tramp_error error = {0};
    tramp_report report;
    int file = memfd_create("report", 0);
    CHECK_EQUAL(write(file, text, size), size);
    bool read = tramp_report_read(&arena, tramp_format(&arena, "/proc/self/fd/%d", file), &report, &error);
    CHECK(read || (*error.where && *error.message), "no message for %.*s", (int)size, text);
    if (read)
        use_everywhere(&arena, &report);
    close(file);
    tramp_arena_clear(&arena);
    return read;
}

TEST(a_report_that_is_cut_short_is_refused)
{
    for (size_t size = 0; size < sizeof saved; size++)
        CHECK(is_read(saved, size) == (size == strlen(saved)), "at %zu bytes", size);
}

TEST(a_damaged_report_is_refused_or_rendered)
{
    static const char bytes[] = "\"{}[],:-09x\\\xff";
    unsigned seed = 1;
    size_t rendered = 0;
    for (int round = 0; round < 2000; round++) {
        char text[sizeof saved];
        memcpy(text, saved, sizeof saved);
        text[(size_t)rand_r(&seed) % strlen(saved)] = bytes[(size_t)rand_r(&seed) % sizeof bytes];
        rendered += is_read(text, strlen(saved));
    }
    CHECK(rendered > 100 && rendered < 1900, "%zu were rendered", rendered);
}
