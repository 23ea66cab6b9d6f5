/* ELF files of every target, made by GNU as and ld. The expected addresses are nm's and readelf's. */
#include "tests/unit/files_support.h"

#include "corpus/files/elf.h"

#include <stdlib.h>

static const struct toolchain {
    const char *target;
    const char *prefix;
    const char *as_flags;
    const char *ld_flags;
    size_t word;
    bool big_endian;
    const char *call; /* of \name, through the PLT */
} toolchains[] = {
    {"x86_64", "x86_64", "", "", 8, false, "call \\name@PLT"},
    {"aarch64", "aarch64", "", "", 8, false, "bl \\name"},
    {"s390x", "s390x", "", "", 8, true, "brasl %r14, \\name@PLT"},
    {"ppc32", "powerpc", "", "", 4, true, "bl \\name@plt"},
    {"ppc64", "powerpc64", "-a64", "", 8, true, "bl \\name; nop"},
    {"ppc64le", "powerpc64le", "", "", 8, false, "bl \\name; nop"},
    {"sparc32", "sparc64", "-32 -K PIC", "-m elf32_sparc", 4, true, "call \\name; nop"},
    {"sparc64", "sparc64", "-64 -K PIC", "", 8, true, "call \\name; nop"},
    {"riscv64", "riscv64", "-mno-relax", "", 8, false, "call \\name@plt"},
};
enum { X86_64, AARCH64, S390X, PPC32, PPC64, PPC64LE, SPARC32, SPARC64, RISCV64 };

#define EACH_TOOLCHAIN(tools) \
    for (const struct toolchain *(tools) = toolchains; (tools) < toolchains + TRAMP_COUNT(toolchains); (tools)++)

static const char plain_function[] = ".macro function name; .text; .globl \\name; .type \\name, %function\n"
                                     "\\name: .L\\name:\n.endm\n";
static const char described_function[] =
    ".macro function name; .section .opd, \"aw\"; .balign 8; .globl \\name; .type \\name, @function\n"
    "\\name: .quad .L\\name, .TOC.@tocbase, 0; .text\n.L\\name:\n.endm\n";

static const char complete[] = "function first\n.cfi_startproc\n.long 0x11223344, 0\n.cfi_endproc\n.size first, 8\n"
                               "label: nop\n"
                               ".equ constant, 160\n"
                               ".data\n.balign 8\n.type table, %object\ntable: .dc.a label + 4\n.size table, 4\n"
                               ".bss\nzeroed: .skip 64\n";
static const char calling[] = "function caller\ninvoke add\ninvoke inner\nfunction inner\n.long 0, 0\n";

static void assemble(file_bench *bench, const struct toolchain *tools, const char *source)
{
    const char *function = tools == &toolchains[PPC64] ? described_function : plain_function;
    bench_write_text("a.s",
                     tramp_format(&bench->arena, "%s.macro invoke name; %s; .endm\n%s", function, tools->call, source));
    bench_shell(bench, "rm -f a.o; %s-linux-gnu-as %s -o a.o a.s", tools->prefix, tools->as_flags);
}

static void build(file_bench *bench, const struct toolchain *tools, const char *source, const char *flags)
{
    assemble(bench, tools, source);
    bench_shell(bench, "rm -f a.elf; %s-linux-gnu-ld %s %s -o a.elf a.o", tools->prefix, tools->ld_flags, flags);
}

static tramp_addr address_by_nm(file_bench *bench, const struct toolchain *tools, const char *name)
{
    return strtoull(bench_shell(bench, "%s-linux-gnu-nm a.elf | grep -F -w '%s'", tools->prefix, name), NULL, 16);
}

static void check_complete(file_bench *bench, const struct toolchain *tools)
{
    const tramp_symbol *first = bench_symbol(bench, "first", TRAMP_SYMBOL_STUB);
    const tramp_symbol *label = bench_symbol(bench, "label", TRAMP_SYMBOL_STUB);
    const tramp_symbol *table = bench_symbol(bench, "table", TRAMP_SYMBOL_DATA);
    CHECK(strcmp(bench->subject.target, tools->target) == 0, "%s was read as %s", tools->target, bench->subject.target);
    CHECK_EQUAL(bench_load(bench, first->start, 4, tools->big_endian), 0x11223344);
    CHECK_EQUAL(first->size, 8);
    CHECK_EQUAL(first->function.entry, first->start);
    CHECK_EQUAL(first->function.pointer != first->start, tools == &toolchains[PPC64]);
    CHECK_EQUAL(label->start, first->start + 8);
    CHECK_EQUAL(label->function.pointer, label->start);
    CHECK_EQUAL(label->size, 0);
    CHECK_EQUAL(bench_load(bench, table->start, tools->word, tools->big_endian), label->start + 4);
    CHECK_EQUAL(bench_load(bench, bench_symbol(bench, "zeroed", TRAMP_SYMBOL_DATA)->start + 56, 8, true), 0);
    CHECK_EQUAL(bench_count_named(bench, "first"), 1);
    CHECK_EQUAL(bench_count_named(bench, "constant") + bench_count_named(bench, "$x") + bench_count_named(bench, "$d"),
                0);
    const tramp_segment *code = tramp_subject_segment_at(&bench->subject, first->start);
    CHECK(code && code->access & TRAMP_EXECUTE, "%s: the code cannot be run", tools->target);

    /* The first FDE follows the CIE, and its third word leads to the code. */
    REQUIRE(bench->subject.unwind_count == 1);
    tramp_addr frames = bench->subject.unwind[0].address;
    tramp_addr field = frames + 4 + bench_load(bench, frames, 4, tools->big_endian) + 8;
    CHECK_EQUAL(field + (uint64_t)(int32_t)bench_load(bench, field, 4, tools->big_endian), first->start);
}

FILE_TEST(executables_lie_where_they_were_linked)
{
    EACH_TOOLCHAIN(tools)
    {
        build(bench, tools, complete, "-e first");
        REQUIRE(BENCH_READ(bench, .path = "a.elf"));
        check_complete(bench, tools);
        CHECK_EQUAL(bench_symbol(bench, "first", TRAMP_SYMBOL_STUB)->function.pointer,
                    address_by_nm(bench, tools, "first"));
    }
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "a.elf", .has_base = true), "--base cannot move it");
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "a.elf", .perf_map = "a.s"), "--perf-map goes with a core");
}

FILE_TEST(shared_objects_are_moved_and_relocated)
{
    EACH_TOOLCHAIN(tools)
    {
        build(bench, tools, complete, "-shared");
        tramp_addr linked = address_by_nm(bench, tools, "label");
        REQUIRE(BENCH_READ(bench, .path = "a.elf"));
        check_complete(bench, tools);
        tramp_addr loaded = bench_symbol(bench, "label", TRAMP_SYMBOL_STUB)->start;
        CHECK(loaded > linked && loaded >> (tools->word == 4 ? 31 : 40) == 0, "%s: a poor default base", tools->target);
        REQUIRE(BENCH_READ(bench, .path = "a.elf", .has_base = true, .base = 0x70000000));
        check_complete(bench, tools);
        CHECK_EQUAL(bench_symbol(bench, "label", TRAMP_SYMBOL_STUB)->start, 0x70000000 + linked);
    }
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "a.elf", .has_base = true, .base = 0x10010), "multiple of 4096");
    build(bench, &toolchains[PPC32], complete, "-shared");
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "a.elf", .has_base = true, .base = 0x100000000), "32-bit address");
}

FILE_TEST(packed_relocations_are_applied)
{
    build(bench, &toolchains[X86_64], "label: nop\n.data\n.balign 8\ntable: .rept 100\n.quad label, 7\n.endr\n",
          "-shared -z pack-relative-relocs");
    CHECK_CONTAINS(bench_shell(bench, "readelf -S a.elf"), "RELR");
    REQUIRE(BENCH_READ(bench, .path = "a.elf"));
    tramp_addr table = bench_symbol(bench, "table", TRAMP_SYMBOL_DATA)->start;
    tramp_addr label = bench_symbol(bench, "label", TRAMP_SYMBOL_STUB)->start;
    for (size_t i = 0; i < 200; i++)
        CHECK_EQUAL(bench_load(bench, table + 8 * i, 8, false), i % 2 ? 7 : label);
}

static tramp_addr slot_by_readelf(file_bench *bench, const char *name)
{
    return strtoull(bench_shell(bench, "readelf -rW a.elf | grep -E 'J.?MP_SLOT.* %s '", name), NULL, 16);
}

/* objdump says where the branch that the reader put into a slot leads. */
static void check_code_slot(file_bench *bench, const struct toolchain *tools, tramp_addr slot, tramp_addr callee)
{
    uint8_t code[8];
    bench_write("slot", code, tramp_subject_bytes(&bench->subject, slot, code, sizeof code));
    CHECK_CONTAINS(bench_shell(bench, "%s-linux-gnu-objdump -D -EB -b binary -m %s --adjust-vma=%zu slot",
                               tools->prefix, tools == &toolchains[PPC32] ? "powerpc" : "sparc", (size_t)slot),
                   tramp_format(&bench->arena, " 0x%zx\n", (size_t)callee));
}

FILE_TEST(plt_slots_are_named_and_bound_where_the_file_has_the_callee)
{
    enum { BASE = 0x20000000 };
    EACH_TOOLCHAIN(tools)
    {
        build(bench, tools, calling, "-shared");
        REQUIRE(BENCH_READ(bench, .path = "a.elf", .has_base = true, .base = BASE));
        bool is_code = tools == &toolchains[PPC32] || strncmp(tools->target, "sparc", 5) == 0;
        const tramp_symbol *outer = bench_symbol(bench, "add", is_code ? TRAMP_SYMBOL_FUNCTION : TRAMP_SYMBOL_IMPORT);
        const tramp_function *inner = &bench_symbol(bench, "inner", TRAMP_SYMBOL_STUB)->function;
        tramp_addr slot = BASE + slot_by_readelf(bench, "inner");
        CHECK_EQUAL(outer->start, BASE + slot_by_readelf(bench, "add"));
        if (is_code) {
            check_code_slot(bench, tools, slot, inner->entry);
            continue;
        }
        CHECK_EQUAL(bench_symbol(bench, "inner", TRAMP_SYMBOL_IMPORT)->start, slot);
        CHECK_EQUAL(bench_load(bench, slot, tools->word, tools->big_endian), inner->entry);
        CHECK_EQUAL(outer->size, tools == &toolchains[PPC64] ? 24 : tools->word);
        if (tools == &toolchains[PPC64])
            CHECK_EQUAL(bench_load(bench, slot + 8, 8, true), inner->toc);
    }
}

FILE_TEST(a_version_is_no_part_of_a_name)
{
    bench_write_text("v.map", "V1 { global: *; };\n");
    build(bench, &toolchains[X86_64], "function add\nnop\n", "-shared --version-script v.map");
    bench_shell(bench, "mv a.elf v.so");
    build(bench, &toolchains[X86_64], "function old\n.symver old, renamed@V1\nmovq add@GOTPCREL(%rip), %rax\n",
          "-shared --version-script v.map v.so");
    REQUIRE(BENCH_READ(bench, .path = "a.elf"));
    bench_symbol(bench, "add", TRAMP_SYMBOL_IMPORT);
    CHECK_EQUAL(bench_count_named(bench, "renamed"), 1);
    CHECK_EQUAL(bench_count_named(bench, "V1"), 0);
}

FILE_TEST(a_text_relocation_is_refused)
{
    build(bench, &toolchains[PPC32], "function f\nlis 3, word@ha\n.data\nword: .long 0\n", "-shared");
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "a.elf"), "text relocation");
}

FILE_TEST(an_object_with_complete_code_loads_as_it_is)
{
    EACH_TOOLCHAIN(tools)
    {
        assemble(bench, tools, complete);
        /* Its assembler leaves even the length of a function to the linker. */
        if (tools == &toolchains[RISCV64]) {
            CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "a.o"), "relocations in .eh_frame; link it");
            continue;
        }
        REQUIRE(BENCH_READ(bench, .path = "a.o", .has_base = true, .base = 0x5000));
        check_complete(bench, tools);
        CHECK_EQUAL(bench_symbol(bench, "first", TRAMP_SYMBOL_STUB)->start, 0x5000);
    }
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "a.o", .symbols = "a.o"), "this is an object file");
}

static bool run_link_command(file_bench *bench, const char *object)
{
    static const char before[] = "check the result: ";
    const char *refusal = BENCH_REFUSAL(bench, .path = object);
    const char *command = strstr(refusal, before);
    if (!CHECK(command, "%s", refusal) || !command)
        return false;
    const char *output = bench_shell(bench, "%s", command + strlen(before));
    return CHECK(!*output, "the linker said: %s", output);
}

FILE_TEST(an_object_that_needs_relocating_gets_a_link_command_that_works)
{
    EACH_TOOLCHAIN(tools)
    {
        assemble(bench, tools, calling);
        bench_shell(bench, "rm -f ./-*; mv a.o \"./-it's \xc3\xa9 \\$x.o\"");
        REQUIRE(run_link_command(bench, "-it's \xc3\xa9 $x.o") && BENCH_READ(bench, .path = "-it's \xc3\xa9 $x.elf"));
        bench_symbol(bench, "caller", TRAMP_SYMBOL_STUB);
        tramp_addr helper = bench_symbol(bench, "add", TRAMP_SYMBOL_FUNCTION)->start;
        CHECK_CONTAINS(bench_shell(bench, "%s-linux-gnu-objdump -d ./-*.elf", tools->prefix),
                       tramp_format(&bench->arena, "%zx <add>", (size_t)helper));
    }
    assemble(bench, &toolchains[X86_64], ".irpc a, 0123456789\n.irpc b, 0123456789\ninvoke f\\a\\b\n.endr\n.endr\n");
    REQUIRE(run_link_command(bench, "a.o") && BENCH_READ(bench, .path = "a.elf"));
    bench_symbol(bench, "f99", TRAMP_SYMBOL_IMPORT);
}

FILE_TEST(elfv1_functions_have_descriptors_and_labels_have_the_toc)
{
    build(bench, &toolchains[PPC64],
          "function new\nld 3, word@toc(2)\nlabel: nop\n"
          "function old\n.size old, 24\n.type .old, @function\n.old: nop\n.size .old, 4\n"
          ".section .toc, \"aw\"\nword: .quad 0\n",
          "-e new");
    REQUIRE(BENCH_READ(bench, .path = "a.elf"));
    const tramp_symbol *function = bench_symbol(bench, "new", TRAMP_SYMBOL_STUB);
    int16_t displacement = (int16_t)bench_load(bench, function->start + 2, 2, true);
    CHECK_EQUAL(function->function.toc + (uint64_t)displacement, address_by_nm(bench, &toolchains[PPC64], "word"));
    CHECK_EQUAL(bench_symbol(bench, "label", TRAMP_SYMBOL_STUB)->function.toc, function->function.toc);
    CHECK_EQUAL(bench_symbol(bench, "old", TRAMP_SYMBOL_STUB)->size, 4);
}

FILE_TEST(elfv2_functions_have_a_local_entry_and_the_toc)
{
    build(
        bench, &toolchains[PPC64LE],
        ".abiversion 2\nfunction two\naddis 2, 12, .TOC.-two@ha\naddi 2, 2, .TOC.-two@l\n.localentry two, .-two\nnop\n"
        "function one\nld 3, two@got(2)\n",
        "-e two");
    tramp_addr toc = address_by_nm(bench, &toolchains[PPC64LE], ".TOC.");
    for (int stripped = 0; stripped < 2; stripped++) {
        REQUIRE(BENCH_READ(bench, .path = "a.elf"));
        const tramp_symbol *two = bench_symbol(bench, "two", TRAMP_SYMBOL_STUB);
        CHECK_EQUAL(two->local_entry, two->start + 8);
        CHECK_EQUAL(two->function.toc, toc);
        CHECK_EQUAL(bench_symbol(bench, "one", TRAMP_SYMBOL_STUB)->local_entry, 0);
        bench_shell(bench, "powerpc64le-linux-gnu-strip -N .TOC. a.elf");
    }
}

FILE_TEST(other_abis_are_refused_by_name)
{
    static const char *const cases[][2] = {
        {"x86_64-linux-gnu-as --32", "i386 (32-bit"},
        {"x86_64-linux-gnu-as --x32", "x32 (32-bit"},
        {"s390x-linux-gnu-as -m31", "s390 (32-bit"},
        {"aarch64-linux-gnu-as -EB", "AArch64 (64-bit, big-endian)"},
        {"powerpc-linux-gnu-as -mlittle", "PowerPC (32-bit, little-endian)"},
        {"(echo .abiversion 2; cat) | powerpc64-linux-gnu-as -a64", "ELFv2 (64-bit, big-endian)"},
        {"(echo .abiversion 1; cat) | powerpc64le-linux-gnu-as", "ELFv1 (64-bit, little-endian)"},
    };
    for (size_t i = 0; i < TRAMP_COUNT(cases); i++) {
        bench_shell(bench, "echo nop | %s -o a.o", cases[i][0]);
        CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "a.o"), cases[i][1]);
    }
}

FILE_TEST(landing_pads_follow_the_gnu_property)
{
    static const struct {
        size_t toolchain;
        const char *flags;
        bool promised;
    } cases[] = {{X86_64, "-z ibt -z x86-64-v2 -z indirect-extern-access", true},
                 {X86_64, "-z shstk", false},
                 {AARCH64, "-z force-bti", true},
                 {AARCH64, "", false}};
    for (size_t i = 0; i < TRAMP_COUNT(cases); i++) {
        build(bench, &toolchains[cases[i].toolchain], complete, cases[i].flags);
        REQUIRE(BENCH_READ(bench, .path = "a.elf"));
        CHECK_EQUAL(bench->subject.landing_pads, cases[i].promised);
    }
}

FILE_TEST(a_stripped_file_takes_symbols_and_compressed_frames_from_its_debug_file)
{
    const struct toolchain *tools = &toolchains[S390X];
    build(bench, tools, ".cfi_sections .debug_frame\n.rept 50\n.cfi_startproc\nnop\n.cfi_endproc\n.endr\nlabel: nop\n",
          "-shared --build-id");
    bench_shell(bench,
                "o=s390x-linux-gnu-objcopy; $o --dump-section .debug_frame=frames a.elf && $o -S a.elf stripped &&"
                "$o --only-keep-debug --compress-debug-sections a.elf debug && readelf -t debug | grep ZLIB");
    REQUIRE(BENCH_READ(bench, .path = "stripped", .symbols = "debug", .has_base = true, .base = 0x40000));
    CHECK_EQUAL(bench_symbol(bench, "label", TRAMP_SYMBOL_STUB)->start, 0x40000 + address_by_nm(bench, tools, "label"));
    const tramp_unwind_data *frames = &bench->subject.unwind[bench->subject.unwind_count - 1];
    REQUIRE(bench->subject.unwind_count && frames->debug_frame);
    CHECK_EQUAL(frames->bias, 0x40000);
    bench_write("read", frames->bytes, frames->size);
    bench_shell(bench, "cmp read frames");

    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "debug"), "give it as --symbols");
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "stripped", .symbols = "stripped"), "it has no symbols");
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "stripped", .symbols = "a.s"), "a.s: this is not an ELF file");
    build(bench, tools, complete, "-shared --build-id");
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "stripped", .symbols = "a.elf"), "build ids differ");
    build(bench, &toolchains[X86_64], complete, "-shared");
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "stripped", .symbols = "a.elf"), "are for x86_64, but stripped is for");
}

FILE_TEST(a_file_cut_short_anywhere_is_refused)
{
    tramp_input whole;
    build(bench, &toolchains[S390X], complete, "-shared");
    REQUIRE(tramp_input_open(&bench->arena, "a.elf", &whole, &bench->error));
    for (size_t size = SELFMAG; size < tramp_span_size(whole.contents); size += 1 + size / 16) {
        bench_write("cut", whole.contents.at, size);
        CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "cut"), "cut: it is truncated");
    }
}

static void read_damaged_copies(file_bench *bench, const char *path)
{
    tramp_input whole;
    REQUIRE(tramp_input_open(&bench->arena, path, &whole, &bench->error));
    for (int round = 0; round < 400; round++) {
        tramp_arena arena = {0};
        tramp_input input = bench_damage(bench, &arena, whole.contents);
        tramp_elf elf;
        bench_check_outcome(bench, tramp_elf_open(&input, &elf) &&
                                       tramp_program_read(&elf, NULL, &(tramp_file_options){0}, &bench->subject));
        tramp_arena_clear(&arena);
    }
}

FILE_TEST(a_damaged_file_is_read_or_refused_with_a_cause)
{
    EACH_TOOLCHAIN(tools)
    {
        build(bench, tools, tramp_format(&bench->arena, "%s%s", complete, calling),
              "-shared -z max-page-size=16 -z common-page-size=16 -z norelro");
        read_damaged_copies(bench, "a.elf");
        read_damaged_copies(bench, "a.o");
    }
}
