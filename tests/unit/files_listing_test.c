/* What objdump, gdb, xxd and hexdump print of some code must read as the bytes that objcopy takes from it. */
#include "tests/unit/files_support.h"

#include "base/file.h"

enum { LINKED = 0x400000, UNPLACED = 0x10000000 };

/* The text columns of these bytes look like hex, like a label and like hexdump's bars. */
static const char x86_64_code[] = "movabs $0x3132206665646362, %rax\nadd %rax, %rbx\nfadd %st(1)\n"
                                  "movabs $0x7c20203a3e613c20, %rcx\njmp *%r11\n";

static void build(file_bench *bench, const char *prefix, const char *code)
{
    bench_write_text("a.s", tramp_format(&bench->arena, ".globl f\nf: %s", code));
    bench_shell(bench,
                "t=%s-linux-gnu; $t-as -o a.o a.s && $t-ld -e f -Ttext=0x%x -o a a.o && "
                "$t-objcopy -O binary -j .text a raw",
                prefix, LINKED);
}

static void check_listing(file_bench *bench, const char *target, const char *command, tramp_addr base)
{
    size_t size = 0;
    const char *raw = tramp_read_text(&bench->arena, "raw", TRAMP_LARGEST_OTHER_FILE, &size, &bench->error);
    static const char *const savings[] = {"cat", "expand | sed 's/$/\\r/'"};
    for (size_t i = 0; raw && i < TRAMP_COUNT(savings); i++) {
        bench_shell(bench, "rm -f a.hex; %s | %s > a.hex", command, savings[i]);
        REQUIRE(BENCH_READ(bench, .path = "a.hex", .target = target));
        const tramp_segment *code = bench->subject.segments;
        CHECK(code->address == base && code->size == size && memcmp(code->bytes, raw, size) == 0, "misread: %s | %s",
              command, savings[i]);
    }
    REQUIRE(raw != NULL);
}

FILE_TEST(dumps_and_disassemblies_give_the_bytes_of_the_code)
{
    static const char *const unplaced[] = {"xxd raw", "xxd -g1 -u raw", "xxd -p raw", "hexdump -C raw",
                                           "x86_64-linux-gnu-objdump -d a.o"};
    static const char *const placed[] = {"x86_64-linux-gnu-objdump -d a", "llvm-objdump-14 -d a",
                                         "gdb -batch -nx -ex 'x/28xb f' a", "gdb -batch -nx -ex 'x/7xw f' a",
                                         "gdb -batch -nx -ex 'disassemble /r f' a"};
    build(bench, "x86_64", x86_64_code);
    for (size_t i = 0; i < TRAMP_COUNT(unplaced); i++)
        check_listing(bench, "x86_64", unplaced[i], UNPLACED);
    for (size_t i = 0; i < TRAMP_COUNT(placed); i++)
        check_listing(bench, "x86_64", placed[i], LINKED);
    REQUIRE(BENCH_READ(bench, .path = "a.hex", .has_base = true, .base = 0x5000));
    CHECK_EQUAL(bench->subject.symbols->start, 0x5000);
}

FILE_TEST(a_disassembled_word_is_stored_in_the_order_of_its_target)
{
    static const char *const cases[][3] = {
        {"s390x", "s390x", "aghi %r2, 16\nlg %r1, 8(%r2)\nlgr %r1, %r2\nbr %r1\n"},
        {"ppc64le", "powerpc64le", "addi 3, 3, 16\nbctr\n"},
        {"sparc64", "sparc64", "retl\nadd %o0, 16, %o0\n"},
        {"riscv64", "riscv64", ".option rvc\nld s0, 0(sp)\nfld fa0, 8(sp)\nld t1, 4(a0)\nadd a0, a0, a1\njr t1\n"},
        {"aarch64", "aarch64", "add x0, x0, 16\nbr x16\n"}};
    for (size_t i = 0; i < TRAMP_COUNT(cases); i++) {
        build(bench, cases[i][1], cases[i][2]);
        check_listing(bench, cases[i][0], tramp_format(&bench->arena, "%s-linux-gnu-objdump -d a", cases[i][1]),
                      LINKED);
    }
    CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "a.hex"), "give --target");
}

FILE_TEST(a_listing_that_leaves_bytes_in_doubt_is_refused)
{
    static const char *const cases[][2] = {
        {"x86_64-linux-gnu-objdump -d a", "bytes are left out here"},
        {"hexdump -C raw", "bytes are left out here"},
        {"xxd raw | sed 2d", "a.hex:2:1: this line is for 0x20, but the bytes before it end at 0x10"},
        {"xxd -e raw", "a.hex:1:11: groups this wide may be in either byte order"},
        {"(xxd raw; echo 90 c3)", "expected an address and its bytes, as on the lines before, found '90 c3'"},
        {"x86_64-linux-gnu-objdump -d --no-show-raw-insn a", "expected the line's bytes in hex, found 'call'"},
        {"x86_64-linux-gnu-objdump -drz a.o", "this line is for 0x1, but"},
    };
    build(bench, "x86_64", "call f\n.skip 64\nret\n");
    for (size_t i = 0; i < TRAMP_COUNT(cases); i++) {
        bench_shell(bench, "rm -f a.hex; %s > a.hex", cases[i][0]);
        CHECK_CONTAINS(BENCH_REFUSAL(bench, .path = "a.hex", .target = "x86_64"), cases[i][1]);
    }
}

FILE_TEST(a_damaged_listing_is_read_or_refused_with_a_cause)
{
    build(bench, "x86_64", x86_64_code);
    const char *const texts[] = {bench_shell(bench, "x86_64-linux-gnu-objdump -d a"), bench_shell(bench, "xxd raw"),
                                 bench_shell(bench, "hexdump -C raw")};
    for (size_t round = 0; round < 5000; round++) {
        tramp_arena arena = {0};
        const char *text = texts[round % TRAMP_COUNT(texts)];
        tramp_input input = bench_damage(bench, &arena, (tramp_span){text, text + strlen(text)});
        tramp_segment code;
        bench_check_outcome(bench, tramp_listing_parse(&input, tramp_machine_named("aarch64"), &code));
        tramp_arena_clear(&arena);
    }
}
