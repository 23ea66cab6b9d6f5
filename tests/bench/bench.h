/* Benchmarks. Each is a ratio of two rates that are measured in turns, in one run. */
#ifndef TRAMP_TESTS_BENCH_H
#define TRAMP_TESTS_BENCH_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bench_side {
    double (*work)(void *context); /* gives how many things it did */
    void *context;
    double rate; /* the best, in things a second of CPU time */
} bench_side;

void bench_compare(bench_side *ours, bench_side *theirs);
void bench_give_up(const char *what, const char *why) __attribute__((noreturn));

void bench_rounds(const char *only_target);
void bench_encoders(void);
void bench_api(void);

/* A stub that saves registers, calls, and restores them. Its operands are data, so no range check is folded away. */
enum { BENCH_SAVED = 14, BENCH_STUB_INSTRUCTIONS = 4 * BENCH_SAVED + 4, BENCH_STUBS = 50000, BENCH_ROOM = 1024 };

typedef struct bench_stub {
    unsigned integers[BENCH_SAVED], vectors[BENCH_SAVED];
    int32_t integer_offsets[BENCH_SAVED], vector_offsets[BENCH_SAVED];
    int32_t frame;
    unsigned callee;
    uint8_t bytes[BENCH_ROOM];
    size_t size;
} bench_stub;

/* Each takes a bench_stub and encodes it BENCH_STUBS times. */
double bench_encode_x86_64(void *context);
double bench_encode_aarch64(void *context);
double bench_asmjit_x86_64(void *context);
double bench_asmjit_aarch64(void *context);

#ifdef __cplusplus
}
#endif

#endif
