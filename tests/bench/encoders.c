/* Our encoders beside asmjit. Both must give the same bytes. */
#include "tests/bench/bench.h"

#include <stdio.h>
#include <string.h>

static void compare(const char *target, double (*ours)(void *), double (*theirs)(void *))
{
    bench_stub stubs[2] = {{.frame = 112, .callee = 11}};
    for (unsigned i = 0; i < BENCH_SAVED; i++) {
        stubs->integers[i] = stubs->vectors[i] = i < 4 ? i : i + 2;
        stubs->integer_offsets[i] = (int32_t)(8 * i);
        stubs->vector_offsets[i] = (int32_t)(112 + 16 * i);
    }
    stubs[1] = stubs[0];
    bench_side sides[] = {{ours, &stubs[0], 0}, {theirs, &stubs[1], 0}};
    bench_compare(&sides[0], &sides[1]);
    if (!stubs[0].size || stubs[0].size != stubs[1].size || memcmp(stubs[0].bytes, stubs[1].bytes, stubs[0].size) != 0)
        bench_give_up(target, "the two encoders gave different bytes");
    printf("%-10s %12.0f %12.0f %7.2f\n", target, sides[0].rate / 1e6, sides[1].rate / 1e6,
           sides[0].rate / sides[1].rate);
}

void bench_encoders(void)
{
    printf("Million instructions encoded a second\n%-10s %12s %12s %7s\n", "target", "trampemit", "asmjit", "ratio");
    compare("x86_64", bench_encode_x86_64, bench_asmjit_x86_64);
    compare("aarch64", bench_encode_aarch64, bench_asmjit_aarch64);
}
