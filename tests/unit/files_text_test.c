/* Raw bytes, hex text and perf maps, and how a file's format is told. */
#include "tests/unit/files_support.h"

#include <unistd.h>

static const uint8_t code[] = {0x48, 0x89, 0xe5, 0x0f, 0x05, 0xc3};

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long texts are split
static const char *const spellings[] = {
    "48 89 e5 0f 05 c3",
    "4889e50f05c3\n",
    "\357\273\27748 89 E5\r\n\r\n0F 05\r\nC3\r\n",
    "4889e5 # mov\r0f05 // syscall\rc3 /* ret */\r",
    "0x48,0X89, 0xE5,\t0xf, 0x5, 0xc3,\n",
    "[0x48,0x89,0xe5]\n[0x0f,0x05]\n[0xc3]\n",
    "\\x48\\x89\\xe5\\x0f\\x05\\xc3",
    "code = b'\\x48\\x89\\xe5\\x0f\\x05\\xc3'\n",
    "\"48\",\"89\",\"e5\",\"0f\",\"05\",\"c3\"\n",
    "{ 0x48, 0x89, 0xe5, 0x0f, 0x05, 0xc3 };",
    "#include <stdint.h>\n/* 0x90 = {nop} */\nstatic const uint8_t add[6] =\n{\n 0x48, 0x89, 0xe5, // 0x90\n"
    " 15, 5, 0xc3,\n};\n",
    "const char *code = \"\\x48\\x89\\xe5\" /* mov */\n    \"\\x0f\\x05\\xc3\";\n",
    "unsigned char a_bin[] = {\n  0x48, 0x89, 0xe5, 0x0f, 0x05, 0xc3\n};\nunsigned int a_bin_len = 6;\n",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

static void check_is_code(file_bench *bench, tramp_addr base, const char *spelling)
{
    const tramp_symbol *stub = bench_symbol(bench, "stub", TRAMP_SYMBOL_STUB);
    uint8_t bytes[2 * sizeof code];
    CHECK(stub->start == base && stub->size == sizeof code && !bench->subject.target &&
              tramp_subject_bytes(&bench->subject, base, bytes, sizeof bytes) == sizeof code &&
              memcmp(bytes, code, sizeof code) == 0,
          "misread: %s", spelling);
}

FILE_TEST(hex_gives_the_same_bytes_however_it_is_spelt)
{
    for (size_t i = 0; i < TRAMP_COUNT(spellings); i++) {
        bench_write_text("a.HEX", spellings[i]);
        if (BENCH_READ(bench, .path = "a.HEX"))
            check_is_code(bench, 0x10000000, spellings[i]);
    }
}

FILE_TEST(utf16_reads_as_utf8_but_raw_bytes_are_never_decoded)
{
    static const char *const encodings[] = {"UTF-16LE", "UTF-16BE"};
    bench_write_text("plain", spellings[2]);
    for (size_t i = 0; i < TRAMP_COUNT(encodings); i++) {
        bench_shell(bench, "rm -f a.hex; iconv -f UTF-8 -t %s plain > a.hex", encodings[i]);
        if (BENCH_READ(bench, .path = "a.hex"))
            check_is_code(bench, 0x10000000, encodings[i]);
    }
    REQUIRE(rename("a.hex", "a.bin") == 0 && BENCH_READ(bench, .path = "a.bin"));
    CHECK_EQUAL(bench_load(bench, 0x10000000, 4, true), 0xfeff0034);
}

FILE_TEST(bad_or_ambiguous_hex_is_refused_with_its_place)
{
    static const char *const cases[][2] = {
        {"48 89\r\n e5 0g\n", "a.hex:2:6: 'g' in '0g' is not a hex digit"},
        {"\xef\xbb\xbf"
         "489",
         "a.hex:1:1: '489' has an odd number"},
        {"0x48 0x", "a.hex:1:6: '0x' is not a hex byte"},
        {"0xd65f03c0", "a.hex:1:1: '0xd65f03c0' is not a single byte"},
        {"d503201f\nd65f03c0\n", "a.hex:1:1: these groups of 8 digits"},
        {"0x48, 89", "a.hex:1:7: this has no 0x"},
        {"\"\\x48\" \"ab\"", "a.hex:1:9: this has no 0x"},
        {"char a[] = \"4889\";", "a.hex:1:13: '4889' has no 0x"},
        {"uint32_t a[] = {0x1, 0x2};", "a.hex:1:1: this is not an array of bytes"},
        {"char a[] = {010};", "a.hex:1:13: '010' is not a decimal byte"},
        {"char a[] = {256};", "a.hex:1:13: '256' is not a decimal byte"},
        {"char a[] = {0x90,\n", "a.hex:1:12: this brace is never closed"},
        {"char a[] = {0x90};\nchar b[] = {0x90};", "a.hex:2:1: text goes on"},
        {"char a[] = {\n#if A\n0x90\n#endif\n};", "a.hex:2:1: expected hex bytes, found '#if'"},
        {"48;89;e5", "a.hex:1:4: text goes on"},
        {"48:89:e5", "a.hex:1:3: expected hex bytes, found ':89:e5'; put spaces"},
        {"90 /* nop", "a.hex:1:4: this comment is never closed"},
        {"\xff\x01", "a.hex:1:1: expected hex bytes, found '\\xff\\x01'"},
        {"\xff\xfe!", "a.hex: it starts as UTF-16, but byte 2 is not"},
        {"# nothing\n", "a.hex: it holds no bytes"},
    };
    for (size_t i = 0; i < TRAMP_COUNT(cases); i++) {
        bench_write_text("a.hex", cases[i][0]);
        CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "a.hex"), cases[i][1]);
    }
}

FILE_TEST(words_are_not_ambiguous_on_a_big_endian_target)
{
    bench_write_text("a.hex", "81c3e008 01000000\n");
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "a.hex", .target = "ppc64le"), "groups of 8 digits");
    REQUIRE(BENCH_READ(bench, .path = "a.hex", .target = "sparc32"));
    CHECK_EQUAL(bench_load(bench, 0x10000000, 8, true), 0x81c3e00801000000);
}

FILE_TEST(random_bytes_survive_any_spelling)
{
    static const char *const formats[] = {"%02x", "%02X", "0x%x", "0X%02X", "\\x%02x"};
    static const char *const gaps[] = {" ", ",", ", ", "\r\n", "\n\n", "\t", " /* 0x12 */ ", " # ab\n"};
    for (int round = 0; round < 300; round++) {
        uint8_t written[40];
        size_t count = 1 + bench_random(bench, sizeof written);
        const char *format = formats[bench_random(bench, TRAMP_COUNT(formats))];
        const char *text = "";
        for (size_t i = 0; i < count; i++) {
            char byte[8];
            written[i] = (uint8_t)bench_random(bench, 256);
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
            snprintf(byte, sizeof byte, format, written[i]);
            text = tramp_format(&bench->arena, "%s%s%s", text, byte, gaps[bench_random(bench, TRAMP_COUNT(gaps))]);
        }
        tramp_input input = {"random", {text, text + strlen(text)}, &bench->arena, &bench->error};
        const uint8_t *bytes = NULL;
        size_t size = 0;
        CHECK(tramp_hex_parse(&input, false, &bytes, &size) && size == count && !memcmp(bytes, written, count),
              "misread: %s", text);
    }
}

static const char perf_map[] = "\xef\xbb\xbf"
                               "40001000 257 generic_trampoline_jit\r\n"
                               "\r\n"
                               "0x00007F0000002000 0x1A (wrapper alloc) object:Alloc (intptr)\r\n"
                               "40003000\t10  (null)\r\n"
                               "40003000 10 (null)\r\n";

FILE_TEST(damaged_text_is_read_or_refused_with_a_cause)
{
    for (size_t round = 0; round < 10000; round++) {
        tramp_arena arena = {0};
        const char *text = round % 2 ? perf_map : spellings[round / 2 % TRAMP_COUNT(spellings)];
        tramp_input input = bench_damage(bench, &arena, (tramp_span){text, text + strlen(text)});
        tramp_symbols symbols = {0};
        const uint8_t *bytes = NULL;
        size_t size = 0;
        bench_check_outcome(bench, round % 2 ? tramp_perf_map_parse(&input, &symbols)
                                             : tramp_hex_parse(&input, false, &bytes, &size));
        tramp_arena_clear(&arena);
    }
}

static tramp_symbols parse_map(file_bench *bench, const char *start, const char *ending)
{
    const char *text = tramp_format(&bench->arena, "%s%s", start, ending);
    tramp_input input = {"map", {text, text + strlen(text)}, &bench->arena, &bench->error};
    tramp_symbols symbols = {0};
    tramp_perf_map_parse(&input, &symbols);
    return symbols;
}

FILE_TEST(a_perf_map_keeps_every_entry_as_given)
{
    tramp_symbols map = parse_map(bench, perf_map, "40004000 8 last");
    REQUIRE(map.count == 5 && !bench->error.failed);
    CHECK_EQUAL(map.items[0].size, 0x257);
    CHECK_EQUAL(map.items[1].start, 0x7f0000002000);
    CHECK_EQUAL(map.items[1].function.entry, 0x7f0000002000);
    CHECK(strcmp(map.items[1].name, "(wrapper alloc) object:Alloc (intptr)") == 0, "%s", map.items[1].name);
    CHECK(strcmp(map.items[2].name, "(null)") == 0, "%s", map.items[2].name);
    CHECK(map.items[4].from_perf_map && map.items[4].kind == TRAMP_SYMBOL_STUB, "not marked as a map's stub");
}

FILE_TEST(a_perf_map_loses_only_a_last_line_that_was_cut_off)
{
    static const char *const endings[] = {"4000", "0x", "40004000 ", "40004000 8", "40004000 8 "};
    for (size_t i = 0; i < TRAMP_COUNT(endings); i++)
        CHECK_EQUAL(parse_map(bench, perf_map, endings[i]).count, 4);
    const char *to_block_end = tramp_format(&bench->arena, "1 1 %0*d", (int)(4096 - strlen(perf_map) - 4), 0);
    CHECK_EQUAL(parse_map(bench, perf_map, to_block_end).count, 4);
    CHECK_CONTAINS(bench_failure(bench), "accepted");

    parse_map(bench, perf_map, "40004000 name\n");
    CHECK_CONTAINS(bench_failure(bench), "map:6:10: expected a size in hex, found 'name'");
    parse_map(bench, "ffffffffffffffff 2 name\n", "");
    CHECK_CONTAINS(bench_failure(bench), "past the end of the address space");
    parse_map(bench, "", "");
    CHECK_CONTAINS(bench_failure(bench), "map: this perf map is empty");
}

FILE_TEST(raw_bytes_are_taken_as_they_are)
{
    bench_write("a b.bin", code, sizeof code);
    REQUIRE(BENCH_READ(bench, .path = "a b.bin", .has_base = true, .base = 0x7f0000001234));
    check_is_code(bench, 0x7f0000001234, "raw");
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "a b.bin", .target = "ppc32", .has_base = true, .base = 0xfffffffe),
                   "does not fit in a 32-bit");
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "a b.bin", .symbols = "x"), "--symbols goes with");
    bench_write_text("mark.bin", "\xef\xbb\xbf\x90");
    REQUIRE(BENCH_READ(bench, .path = "mark.bin"));
    CHECK_EQUAL(bench_load(bench, 0x10000000, 4, true), 0xefbbbf90);
}

FILE_TEST(any_other_file_is_told_what_is_accepted)
{
    bench_write_text("a.txt", spellings[0]);
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "a.txt"), "a.txt: its format is not known; expected an ELF file");
    bench_write_text("empty", "");
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "empty"), "empty: it is empty");
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "absent"), "absent: cannot open it: No such file");
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "."), "Is a directory");
    REQUIRE(truncate("a.txt", (256 << 20) + 1) == 0);
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "a.txt"), "larger than the limit of 256 MiB");
}
