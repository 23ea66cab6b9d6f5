/* The stub dump: reading what a JIT appends, and writing a subject so that it comes back the same. */
#include "tests/unit/files_support.h"

#include <stdlib.h>

static const char appended[] = "\xef\xbb\xbf# from the board\r\n"
                               "trampcheck-dump 1\r\n"
                               "target ppc64\r\n"
                               "profile mono-3.2\r\n"
                               "\r\n"
                               "stub 0x2018 unbox (Point:Size)\r\n"
                               "  bytes 38630010\r\n"
                               "  BYTES 4E 80 04 20\r\n"
                               "  descriptor 0x2000 0x9000\r\n"
                               "  oracle mono/unbox\r\n"
                               "  set slot=a=b\r\n"
                               "  bind target=0x3000\r\n"
                               "  reserved 32\r\n"
                               "function 0x3000 \"odd\\x0a\\\"name\\\\\"\r\n"
                               "trampcheck-dump 1\r\n"
                               "target ppc64\r\n"
                               "stub 0x2018 unbox (Point:Size)\r\n"
                               "  bytes 38630010\r\n"
                               "memory 0x201c r-x\r\n"
                               "  bytes 4e80042060000000\r\n"
                               "data 0x1000 variable\r\n"
                               "  bytes 01\r\n"
                               "  zeros 7\r\n"
                               "import 0x1008 fixup\r\n"
                               "eh-frame 0x4000\r\n"
                               "  bytes 00000000";

static bool same_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

FILE_TEST(a_dump_is_read_as_a_jit_appended_it)
{
    const tramp_subject *subject = &bench->subject;
    bench_write_text("any.hex", appended);
    REQUIRE(BENCH_READ(bench, .path = "any.hex"));
    CHECK(same_text(subject->target, "ppc64") && same_text(subject->profile, "mono-3.2"), "the heading was misread");
    CHECK_EQUAL(bench_count_named(bench, "unbox (Point:Size)"), 2);
    const tramp_symbol *stub = bench_symbol(bench, "unbox (Point:Size)", TRAMP_SYMBOL_STUB);
    CHECK(stub->start == 0x2018 && stub->size == 8 && stub->reserved == 32, "the stub's range was misread");
    CHECK(stub->function.pointer == 0x2000 && stub->function.entry == 0x2018 && stub->function.toc == 0x9000,
          "the descriptor was misread");
    REQUIRE(stub->setting_count == 1 && stub->binding_count == 1);
    CHECK(same_text(stub->oracle, "mono/unbox") && same_text(stub->settings[0].name, "slot") &&
              same_text(stub->settings[0].value, "a=b") && same_text(stub->bindings[0].value, "0x3000"),
          "the stub's options were misread");
    CHECK_EQUAL(bench_load(bench, 0x2000, 8, true), 0x2018);
    CHECK_EQUAL(bench_load(bench, 0x2008, 8, true), 0x9000);
    CHECK_EQUAL(bench_load(bench, 0x2018, 8, true), 0x386300104e800420);
    CHECK_EQUAL(bench_load(bench, 0x2020, 4, true), 0x60000000);
    CHECK_EQUAL(bench_load(bench, 0x1000, 8, false), 1);
    CHECK_EQUAL(bench_symbol(bench, "odd\n\"name\\", TRAMP_SYMBOL_FUNCTION)->start, 0x3000);
    CHECK_EQUAL(bench_symbol(bench, "variable", TRAMP_SYMBOL_DATA)->size, 8);
    CHECK_EQUAL(bench_symbol(bench, "fixup", TRAMP_SYMBOL_IMPORT)->start, 0x1008);
    REQUIRE(subject->segment_count == 3 && subject->unwind_count == 1);
    CHECK_EQUAL(subject->segments[0].access, TRAMP_READ | TRAMP_WRITE);
    CHECK_EQUAL(subject->segments[2].access, TRAMP_READ | TRAMP_EXECUTE);
    CHECK(subject->unwind[0].address == 0x4000 && subject->unwind[0].size == 4, "the unwind data was misread");
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "any.hex", .has_base = true), "--base does not apply to a stub dump");
}

FILE_TEST(a_bad_dump_is_refused_with_its_place)
{
    static const char *const cases[][2] = {
        {"trampcheck-dump 2", "d:2:17: this dump has format 2"},
        {"target s390x\ntarget ppc32", "d:3:8: an earlier line gave 's390x' as a target"},
        {"stbu 0x10 a", "d:2:1: unknown keyword 'stbu'; did you mean 'stub'?"},
        {"stub 0x10 a\n07fe", "d:3:1: unknown keyword '07fe'; each line of hex starts with 'bytes'"},
        {"stub 40001000 a", "d:2:6: expected an address in hex, with 0x, found '40001000'"},
        {"stub 0x10", "d:2:10: expected a name, found nothing"},
        {"stub 0x10 a\nstub 0x20 b", "d:2:1: this stub has no 'bytes' line"},
        {"stub 0x10 a\nbytes 07f", "d:3:7: '07f' has an odd number"},
        {"stub 0x10 \"a", "must end with one"},
        {"stub 0x10 \"a\\x00\"", "d:2:13: the escapes are"},
        {"stub 0x10 a\nset slot", "d:3:5: expected NAME=VALUE, found 'slot'"},
        {"stub 0x10 a\nreserved 32 bytes", "d:3:13: expected the line's end, found 'bytes'"},
        {"stub 0x10 a\nreserved -1", "d:3:10: expected a number"},
        {"bytes 00", "d:2:1: 'bytes' cannot stand here"},
        {"memory 0x10 rx\noracle a", "d:3:1: 'oracle' cannot stand here"},
        {"memory 0x10 code", "d:2:13: expected access rights"},
        {"memory 0x10 r\nzeros 1\nbytes 00", "d:4:1: 'bytes' cannot follow 'zeros'"},
        {"stub 0xffffffffffffffff a\nbytes 0000", "d:2:1: this runs past the end"},
        {"stub 0x10 a\nbytes 010203\nstub 0x11 b\nbytes 0204", "d:4:1: this puts 0x04 at 0x12, where line 2 puts 0x03"},
        {"data 0x10 a\nzeros 8\ndata 0x14 b\nbytes 01", "d:4:1: this puts 0x01 at 0x14, where line 2 puts 0x00"},
        {"data 0x10 a\nzeros 0x10000000000\ndata 0x14 b\nbytes 00", "more than the limit of 256 MiB"},
    };
    for (size_t i = 0; i < TRAMP_COUNT(cases); i++) {
        bench_write_text("d", tramp_format(&bench->arena, "trampcheck-dump 1\n%s\n", cases[i][0]));
        CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "d"), cases[i][1]);
    }
}

FILE_TEST(a_damaged_dump_is_read_or_refused_with_a_cause)
{
    for (int round = 0; round < 10000; round++) {
        tramp_arena arena = {0};
        tramp_input input = bench_damage(bench, &arena, (tramp_span){appended, appended + strlen(appended)});
        bench_check_outcome(bench, tramp_dump_parse(&input, &bench->subject));
        tramp_arena_clear(&arena);
    }
}

static const char *random_text(file_bench *bench)
{
    static const char likely[] = " \"\\#x0a\r\n\t";
    char *text = TRAMP_NEW(&bench->arena, char, 8);
    for (size_t i = bench_random(bench, 8); i--;)
        text[i] = (char)(bench_random(bench, 4) ? likely[bench_random(bench, strlen(likely))]
                                                : (char)(1 + bench_random(bench, 255)));
    return text;
}

static uint64_t random_value(file_bench *bench)
{
    return bench_random(bench, 3) ? bench_random(bench, UINT64_MAX) << bench_random(bench, 22) : 0;
}

static const uint8_t *random_bytes(file_bench *bench, size_t size)
{
    uint8_t *bytes = TRAMP_NEW(&bench->arena, uint8_t, size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)bench_random(bench, 256);
    return bytes;
}

static tramp_symbol random_symbol(file_bench *bench)
{
    tramp_setting *settings = TRAMP_NEW(&bench->arena, tramp_setting, 4);
    for (size_t i = 0; i < 4; i++)
        settings[i] = (tramp_setting){i % 2 ? "a b" : " \"", random_text(bench)};
    return (tramp_symbol){.name = random_text(bench),
                          .kind = (tramp_symbol_kind)bench_random(bench, 4),
                          .start = random_value(bench),
                          .size = random_value(bench),
                          .function = {random_value(bench), random_value(bench), random_value(bench)},
                          .local_entry = random_value(bench),
                          .reserved = random_value(bench),
                          .from_perf_map = bench_random(bench, 2),
                          .oracle = bench_random(bench, 2) ? random_text(bench) : NULL,
                          .settings = settings,
                          .setting_count = bench_random(bench, 3),
                          .bindings = settings + 2,
                          .binding_count = bench_random(bench, 3)};
}

static tramp_subject random_subject(file_bench *bench)
{
    enum { COUNT = 3 };
    tramp_segment *segments = TRAMP_NEW(&bench->arena, tramp_segment, COUNT);
    tramp_symbol *symbols = TRAMP_NEW(&bench->arena, tramp_symbol, COUNT);
    tramp_unwind_data *unwind = TRAMP_NEW(&bench->arena, tramp_unwind_data, COUNT);
    tramp_range *flushes = TRAMP_NEW(&bench->arena, tramp_range, COUNT);
    tramp_source_line *lines = TRAMP_NEW(&bench->arena, tramp_source_line, COUNT);
    tramp_addr next = random_value(bench);
    for (size_t i = 0; i < COUNT; i++) {
        size_t stored = bench_random(bench, 100);
        uint64_t size = stored + !stored + random_value(bench) / 8;
        segments[i] =
            (tramp_segment){next, size, random_bytes(bench, stored), stored, (unsigned)bench_random(bench, 8)};
        symbols[i] = random_symbol(bench);
        unwind[i] = (tramp_unwind_data){random_bytes(bench, stored), stored, random_value(bench),
                                        bench_random(bench, 2), random_value(bench)};
        flushes[i] = (tramp_range){random_value(bench), random_value(bench)};
        lines[i] = (tramp_source_line){next, random_text(bench), (unsigned)random_value(bench)};
        next += size + bench_random(bench, 2);
    }
    bool knows_flushes = bench_random(bench, 2);
    return (tramp_subject){.target = "s390x",
                           .profile = bench_random(bench, 2) ? random_text(bench) : NULL,
                           .segments = segments,
                           .segment_count = bench_random(bench, COUNT + 1),
                           .symbols = symbols,
                           .symbol_count = bench_random(bench, COUNT + 1),
                           .unwind = unwind,
                           .unwind_count = bench_random(bench, COUNT + 1),
                           .flushes = flushes,
                           .flush_count = knows_flushes ? bench_random(bench, COUNT + 1) : 0,
                           .knows_flushes = knows_flushes,
                           .lines = lines,
                           .line_count = bench_random(bench, COUNT + 1),
                           .landing_pads = bench_random(bench, 2)};
}

static bool same_settings(const tramp_setting *a, const tramp_setting *b, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!same_text(a[i].name, b[i].name) || !same_text(a[i].value, b[i].value))
            return false;
    return true;
}

static bool same_symbol(const tramp_symbol *a, const tramp_symbol *b)
{
    return same_text(a->name, b->name) && a->kind == b->kind && a->start == b->start && a->size == b->size &&
           !memcmp(&a->function, &b->function, sizeof a->function) && a->local_entry == b->local_entry &&
           a->reserved == b->reserved && a->from_perf_map == b->from_perf_map && same_text(a->oracle, b->oracle) &&
           a->setting_count == b->setting_count && same_settings(a->settings, b->settings, a->setting_count) &&
           a->binding_count == b->binding_count && same_settings(a->bindings, b->bindings, a->binding_count);
}

static bool same_segment(const tramp_segment *a, const tramp_segment *b)
{
    return a->address == b->address && a->size == b->size && a->access == b->access && a->stored == b->stored &&
           !memcmp(a->bytes, b->bytes, a->stored);
}

static bool same_unwind(const tramp_unwind_data *a, const tramp_unwind_data *b)
{
    return a->address == b->address && a->debug_frame == b->debug_frame && a->bias == b->bias && a->size == b->size &&
           !memcmp(a->bytes, b->bytes, a->size);
}

static bool same_subject(const tramp_subject *a, const tramp_subject *b)
{
    bool same = same_text(a->target, b->target) && same_text(a->profile, b->profile) &&
                a->knows_flushes == b->knows_flushes && a->landing_pads == b->landing_pads &&
                a->segment_count == b->segment_count && a->symbol_count == b->symbol_count &&
                a->unwind_count == b->unwind_count && a->flush_count == b->flush_count &&
                a->line_count == b->line_count;
    for (size_t i = 0; same && i < a->segment_count; i++)
        same = same_segment(&a->segments[i], &b->segments[i]);
    for (size_t i = 0; same && i < a->symbol_count; i++)
        same = same_symbol(&a->symbols[i], &b->symbols[i]);
    for (size_t i = 0; same && i < a->unwind_count; i++)
        same = same_unwind(&a->unwind[i], &b->unwind[i]);
    for (size_t i = 0; same && i < a->flush_count; i++)
        same = a->flushes[i].address == b->flushes[i].address && a->flushes[i].size == b->flushes[i].size;
    for (size_t i = 0; same && i < a->line_count; i++)
        same = a->lines[i].address == b->lines[i].address && a->lines[i].line == b->lines[i].line &&
               same_text(a->lines[i].file, b->lines[i].file);
    return same;
}

FILE_TEST(every_field_of_a_subject_comes_back)
{
    for (int round = 0; round < 500; round++) {
        tramp_subject written = random_subject(bench);
        char *text = NULL;
        size_t size = 0;
        FILE *stream = open_memstream(&text, &size);
        tramp_dump_write(stream, &written);
        fclose(stream);
        tramp_arena_defer(&bench->arena, free, text);
        tramp_input input = {"written", {text, text + size}, &bench->arena, &bench->error};
        bool same = tramp_dump_parse(&input, &bench->subject) && same_subject(&written, &bench->subject);
        REQUIRE(CHECK(same, "%s\n%s", bench_failure(bench), text));
    }
}
