/* Cores that gdb and qemu-user write of a small program, which prints its own addresses as a perf map. */
#include "tests/unit/files_support.h"

#include "corpus/files/elf.h"

/* The stub straddles two mappings, neither of which can be run. */
static const char program[] =
    "#include <signal.h>\n#include <stdio.h>\n#include <string.h>\n#include <sys/mman.h>\n"
    "static long variable = VALUE;\n"
    "static long helper(void) { return variable; }\n"
    "int main(void) {\n"
    "    char *pages = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);\n"
    "    memcpy(pages + 4092, \"abcdefgh\", 8);\n"
    "    mprotect(pages, 4096, PROT_READ);\n"
    "    FILE *map = fopen(\"map\", \"w\");\n"
    "    fprintf(map, \"%p 8 split stub\\n%p 0 helper\\n\", pages + 4092, helper);\n"
    "    fclose(map);\n"
    "    raise(SIGTRAP);\n"
    "}\n";

static void make_core(file_bench *bench, const char *compiler, const char *runner)
{
    bench_write_text("a.c", program);
    bench_shell(bench, "rm -f a core map && %s -DVALUE=77 -o a a.c && { %s; mv *.core core; }", compiler, runner);
}

static void check_core(file_bench *bench, const char *target, bool big_endian)
{
    REQUIRE(BENCH_READ(bench, .path = "core", .perf_map = "map", .symbols = "a"));
    CHECK_CONTAINS(bench->subject.target, target);
    tramp_addr stub = bench_symbol(bench, "split stub", TRAMP_SYMBOL_STUB)->start;
    CHECK_EQUAL(bench_load(bench, stub, 8, true), 0x6162636465666768);
    const tramp_segment *first = tramp_subject_segment_at(&bench->subject, stub);
    const tramp_segment *second = tramp_subject_segment_at(&bench->subject, stub + 7);
    CHECK(first && second && first != second && first->access & second->access & TRAMP_EXECUTE, "it cannot be run");
    CHECK_EQUAL(bench_symbol(bench, "helper", TRAMP_SYMBOL_FUNCTION)->start,
                bench_symbol(bench, "helper", TRAMP_SYMBOL_STUB)->start);
    tramp_addr variable = bench_symbol(bench, "variable", TRAMP_SYMBOL_DATA)->start;
    REQUIRE(CHECK_EQUAL(bench_load(bench, variable, 8, big_endian), 77));
    CHECK_EQUAL(tramp_subject_segment_at(&bench->subject, variable)->access, TRAMP_READ | TRAMP_WRITE);
}

static const char under_gdb[] = "gdb -batch -nx -readnever -ex run -ex 'gcore a.core' -ex kill ./a";

FILE_TEST(a_core_from_gdb_gets_its_load_bias)
{
    make_core(bench, "x86_64-linux-gnu-gcc -static", under_gdb);
    check_core(bench, "x86_64", false);
    make_core(bench, "x86_64-linux-gnu-gcc -pie", under_gdb);
    check_core(bench, "x86_64", false);
    bench_shell(bench, "x86_64-linux-gnu-gcc -pie -DVALUE=78 -o rebuilt a.c");
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "core", .perf_map = "map", .symbols = "rebuilt"), "build ids differ");
}

static void read_damaged_cores(file_bench *bench, const tramp_input *core, const tramp_input *map, tramp_elf *symbols)
{
    /* The headers and the notes come first, and are damaged in place. */
    enum { HEAD = 2048 };
    char *head = (char *)core->contents.at;
    const char *original = tramp_copy(&bench->arena, head, HEAD);
    for (int round = 0; round < 1000; round++) {
        tramp_arena arena = {0};
        tramp_input input = bench_damage(bench, &arena, (tramp_span){original, original + HEAD});
        memcpy(memcpy(head, original, HEAD), input.contents.at, tramp_span_size(input.contents));
        input.contents = core->contents;
        tramp_elf elf;
        bench_check_outcome(bench,
                            tramp_elf_open(&input, &elf) && tramp_core_read(&elf, map, symbols, &bench->subject));
        tramp_arena_clear(&arena);
    }
}

FILE_TEST(a_core_from_qemu_is_read_and_wrong_companions_are_refused)
{
    make_core(bench, "s390x-linux-gnu-gcc -pie", "ulimit -c unlimited; qemu-s390x -L /usr/s390x-linux-gnu ./a");
    check_core(bench, "s390x", true);
    REQUIRE(BENCH_READ(bench, .path = "core", .perf_map = "map"));
    CHECK_EQUAL(bench->subject.symbol_count, 2);

    bench_shell(bench, "s390x-linux-gnu-gcc -pie -DVALUE=77 -e main -o other a.c && head -c 100000 core > cut");
    bench_write_text("stranger", "1000 8 stub\n");
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "core", .perf_map = "map", .symbols = "other"),
                   "other: these are not the symbols of the program in core");
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "core", .perf_map = "map", .symbols = "core"),
                   "takes a linked program");
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "core", .perf_map = "stranger"), "the map of another process");
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "core", .perf_map = "a"), "a:1:1: expected an address in hex");
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "core", .symbols = "a"), "a core needs --perf-map");
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "core", .perf_map = "map", .has_base = true), "--base does not apply");
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "cut", .perf_map = "map"), "cut: it is truncated or damaged: segment");

    tramp_input core;
    tramp_input map;
    tramp_elf symbols;
    REQUIRE(tramp_input_open(&bench->arena, "core", &core, &bench->error) &&
            tramp_input_open(&bench->arena, "map", &map, &bench->error) &&
            tramp_elf_open_path(&bench->arena, "a", &symbols, &bench->error));
    read_damaged_cores(bench, &core, &map, &symbols);
}
