/* What the tests of the file readers share: a scratch folder, tools that run in it, and seeded damage. */
#ifndef TRAMP_TESTS_FILES_SUPPORT_H
#define TRAMP_TESTS_FILES_SUPPORT_H

#include "corpus/files/readers.h"
#include "corpus/subject.h"
#include "tests/unit/unit.h"

/* The working directory is a scratch folder until the bench is closed. */
typedef struct file_bench {
    tramp_arena arena;
    tramp_error error;
    tramp_subject subject;
    uint64_t seed;
} file_bench;

void bench_run(void (*test)(file_bench *bench));

#define FILE_TEST(name)                         \
    static void name##_body(file_bench *bench); \
    TEST(name)                                  \
    {                                           \
        bench_run(name##_body);                 \
    }                                           \
    static void name##_body(file_bench *bench)

void bench_write(const char *path, const void *bytes, size_t size);
void bench_write_text(const char *path, const char *text);

/* Runs a shell command, which must succeed, and gives its output. */
const char *bench_shell(file_bench *bench, const char *format, ...) TRAMP_PRINTF(2, 3);

/* Reads into `bench->subject`, and fails the test if it cannot. */
#define BENCH_READ(bench, ...) bench_read(bench, &(tramp_file_options){__VA_ARGS__})
bool bench_read(file_bench *bench, const tramp_file_options *options);

/* "WHERE: MESSAGE" of a read that should fail, or "accepted". */
#define BENCH_REFUSAL(bench, ...) bench_refusal(bench, &(tramp_file_options){__VA_ARGS__})
const char *bench_refusal(file_bench *bench, const tramp_file_options *options);
const char *bench_failure(file_bench *bench);

/* The first symbol of that name and kind. A missing one fails the test, and is all zeros. */
const tramp_symbol *bench_symbol(file_bench *bench, const char *name, tramp_symbol_kind kind);
size_t bench_count_named(const file_bench *bench, const char *name);
uint64_t bench_load(file_bench *bench, tramp_addr address, size_t size, bool big_endian);

uint64_t bench_random(file_bench *bench, uint64_t limit);

/* A copy with a few bytes changed or its end cut off, in memory of just its size so that ASan sees an overrun. */
tramp_input bench_damage(file_bench *bench, tramp_arena *arena, tramp_span original);

/* Fails the test unless a reader either said where and why it failed, or gave a subject that keeps its promises. */
void bench_check_outcome(file_bench *bench, bool read);

#endif
