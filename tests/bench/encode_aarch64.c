/* The benchmark's stub, by our AArch64 encoders. */
#include "emit/aarch64/encode.h"
#include "tests/bench/bench.h"

double bench_encode_aarch64(void *context)
{
    bench_stub *stub = context;
    for (int copy = 0; copy < BENCH_STUBS; copy++) {
        tramp_buffer code;
        tramp_buffer_open(&code, stub->bytes, sizeof stub->bytes, 0, false);
        add_immediate(&code, SUB_IMMEDIATE, SP, SP, (uint64_t)stub->frame);
        for (size_t i = 0; i < BENCH_SAVED; i++) {
            unsigned_offset(&code, STR_X, stub->integers[i], SP, stub->integer_offsets[i]);
            unsigned_offset(&code, STR_Q, stub->vectors[i], SP, stub->vector_offsets[i]);
        }
        branch_register(&code, BLR, stub->callee);
        for (size_t i = 0; i < BENCH_SAVED; i++) {
            unsigned_offset(&code, LDR_X, stub->integers[i], SP, stub->integer_offsets[i]);
            unsigned_offset(&code, LDR_Q, stub->vectors[i], SP, stub->vector_offsets[i]);
        }
        add_immediate(&code, ADD_IMMEDIATE, SP, SP, (uint64_t)stub->frame);
        branch_register(&code, RET, LR);
        stub->size = tramp_buffer_failed(&code) ? 0 : tramp_offset(&code);
    }
    return (double)BENCH_STUBS * BENCH_STUB_INSTRUCTIONS;
}
