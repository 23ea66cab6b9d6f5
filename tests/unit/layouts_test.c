/* Layouts from DWARF, against the compiler's own offsetof and sizeof and the bits that it sets, in both byte orders. */
#include "tests/unit/files_support.h"

#include "corpus/layouts.h"

static const char types[] = "typedef struct { char tag; long pair[2]; } inner;\n"
                            "typedef volatile struct outer_tag {\n"
                            "    char first; short grid[3][5]; const inner nested[4];\n"
                            "    union { int either; struct { char low; double wide; }; };\n"
                            "    unsigned one : 1, three : 3, across : 13; unsigned long long many : 40;\n"
                            "    struct __attribute__((packed)) { char lead : 5; int odd : 30; } packed;\n"
                            "    void *tail[];\n"
                            "} outer;\n";
static const char *const members[] = {"first",  "grid", "grid[2]",           "grid[1][4]", "nested",
                                      "either", "wide", "nested[3].pair[1]", "tail[7]"};
static const char *const bit_fields[] = {"one", "three", "across", "many", "packed.odd"};

static void write_source(file_bench *bench)
{
    const char *text = tramp_format(&bench->arena, "%sconst long whole = sizeof(outer);\n", types);
    for (size_t i = 0; i < TRAMP_COUNT(members); i++)
        text = tramp_format(&bench->arena,
                            "%sconst long member%zu[] = {__builtin_offsetof(outer, %s), sizeof ((outer *)0)->%s};\n",
                            text, i, members[i], members[i]);
    for (size_t i = 0; i < TRAMP_COUNT(bit_fields); i++)
        text = tramp_format(&bench->arena, "%souter bits%zu = {.%s = -1};\n", text, i, bit_fields[i]);
    bench_write_text("a.c", text);
}

static tramp_layouts *open_layouts(file_bench *bench, const char *path)
{
    tramp_layouts *layouts = tramp_layouts_open(&bench->arena, path, &bench->error);
    CHECK(layouts, "%s", bench_failure(bench));
    return layouts;
}

static tramp_dwarf_member find(file_bench *bench, tramp_layouts *layouts, const char *name)
{
    tramp_dwarf_member member = {0};
    bool found = tramp_layouts_find(layouts, name, &member, &bench->error);
    CHECK(found, "%s", bench_failure(bench));
    return member;
}

static tramp_addr address_of(file_bench *bench, const char *stem, size_t number)
{
    return bench_symbol(bench, tramp_format(&bench->arena, "%s%zu", stem, number), TRAMP_SYMBOL_DATA)->start;
}

static void check_build(file_bench *bench, const char *target, const char *flags, bool big_endian)
{
    bench_shell(bench, "rm -f a; %s-linux-gnu-gcc -w -nostdlib %s -o a a.c", target, flags);
    tramp_layouts *layouts = open_layouts(bench, "a");
    REQUIRE(layouts && BENCH_READ(bench, .path = "a"));
    CHECK_CONTAINS(tramp_layouts_target(layouts), target);
    uint64_t size = bench_load(bench, bench_symbol(bench, "whole", TRAMP_SYMBOL_DATA)->start, 8, big_endian);
    CHECK_EQUAL(find(bench, layouts, "outer").size, size);
    CHECK_EQUAL(find(bench, layouts, "outer_tag").size, size);
    CHECK_EQUAL(find(bench, layouts, "outer.tail").size, 0);
    for (size_t i = 0; i < TRAMP_COUNT(members); i++) {
        tramp_dwarf_member member = find(bench, layouts, tramp_format(&bench->arena, "outer.%s", members[i]));
        tramp_addr expected = address_of(bench, "member", i);
        CHECK(member.offset == bench_load(bench, expected, 8, big_endian) &&
                  member.size == bench_load(bench, expected + 8, 8, big_endian) && !member.mask,
              "%s %s: %s is misplaced", target, flags, members[i]);
    }
    for (size_t i = 0; i < TRAMP_COUNT(bit_fields); i++) {
        tramp_dwarf_member member = find(bench, layouts, tramp_format(&bench->arena, "outer.%s", bit_fields[i]));
        uint64_t set = bench_load(bench, address_of(bench, "bits", i) + member.offset, member.size, big_endian);
        CHECK(member.mask && member.mask == set, "%s %s: %s is misplaced", target, flags, bit_fields[i]);
    }
}

FILE_TEST(layouts_are_the_compilers_in_every_form_of_dwarf)
{
    static const char *const flags[] = {"-c -gdwarf-2",
                                        "-c -gdwarf-4",
                                        "-c -gdwarf-5",
                                        "-shared -g -gz",
                                        "-shared -gdwarf-4 -fdebug-types-section",
                                        "-shared -g -gsplit-dwarf"};
    write_source(bench);
    for (size_t i = 0; i < TRAMP_COUNT(flags); i++) {
        check_build(bench, "x86_64", flags[i], false);
        check_build(bench, "s390x", flags[i], true);
    }
}

static const char *refusal(file_bench *bench, tramp_layouts *layouts, const char *name)
{
    tramp_dwarf_member member;
    tramp_layouts_find(layouts, name, &member, &bench->error);
    return bench_failure(bench);
}

FILE_TEST(a_name_that_leads_nowhere_is_refused_with_the_step_that_failed)
{
    static const char *const cases[][2] = {
        {"absent.first", "a.o: its DWARF defines no type 'absent'"},
        {"outer.nested[1].pairs", "'outer.nested[1]' has no member 'pairs'; did you mean 'pair'?"},
        {"outer.grid[3]", "'outer.grid' has no element 3"},
        {"outer.grid[0][0][0]", "'outer.grid[0][0]' has no element 0"},
        {"outer.nested.tag", "'outer.nested' has no member 'tag'"},
        {"outer.grid[1", "is not a name such as"},
        {"outer.grid[1]x", "is not a name such as"},
        {"outer.", "is not a name such as"},
    };
    write_source(bench);
    bench_shell(bench, "x86_64-linux-gnu-gcc -w -g -c a.c && x86_64-linux-gnu-gcc -w -c -o bare.o a.c");
    tramp_layouts *layouts = open_layouts(bench, "a.o");
    for (size_t i = 0; layouts && i < TRAMP_COUNT(cases); i++)
        CHECK_CONTAINS(refusal(bench, layouts, cases[i][0]), cases[i][1]);
    tramp_layouts_open(&bench->arena, "bare.o", &bench->error);
    CHECK_CONTAINS(bench_failure(bench), "bare.o: it has no DWARF");
    tramp_layouts_open(&bench->arena, "a.c", &bench->error);
    CHECK_CONTAINS(bench_failure(bench), "a.c: this is not an ELF file");
}

FILE_TEST(units_complete_each_other_and_must_agree)
{
    bench_write_text("a.c", "typedef struct hidden handle; handle *a; struct twice { int x, y, only; } b;");
    bench_write_text("b.c", "struct hidden { int x, y; } c; struct twice { long x, y; } d;");
    bench_shell(bench, "x86_64-linux-gnu-gcc -g -shared -nostdlib -o a a.c b.c");
    tramp_layouts *layouts = open_layouts(bench, "a");
    REQUIRE(layouts != NULL);
    CHECK_EQUAL(find(bench, layouts, "handle.y").offset, 4);
    CHECK_EQUAL(find(bench, layouts, "twice.only").offset, 8);
    CHECK_CONTAINS(refusal(bench, layouts, "twice.y"), "its units disagree on 'twice.y'");
}

FILE_TEST(a_class_has_the_members_of_its_bases)
{
    bench_write_text("a.cc", "namespace vm { struct A { long a, hidden; }; struct B { static int s; long b; };\n"
                             "class C : A, B { long hidden; } c; }");
    bench_shell(bench, "x86_64-linux-gnu-g++ -gdwarf-4 -c a.cc");
    tramp_layouts *layouts = open_layouts(bench, "a.o");
    REQUIRE(layouts != NULL);
    CHECK_EQUAL(find(bench, layouts, "vm::C.b").offset, 16);
    CHECK_EQUAL(find(bench, layouts, "vm::C.hidden").offset, 24);
    CHECK_CONTAINS(refusal(bench, layouts, "vm::C.s"), "has no member 's'");
}
