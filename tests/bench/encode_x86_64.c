/* The benchmark's stub, by our x86-64 encoders. */
#include "emit/x86_64/encode.h"
#include "tests/bench/bench.h"

double bench_encode_x86_64(void *context)
{
    bench_stub *stub = context;
    for (int copy = 0; copy < BENCH_STUBS; copy++) {
        tramp_buffer code;
        tramp_buffer_open(&code, stub->bytes, sizeof stub->bytes, 0, false);
        x86_rm(&code, X86_LEA, RSP, RSP, -stub->frame);
        for (size_t i = 0; i < BENCH_SAVED; i++) {
            x86_rm(&code, X86_MOV_STORE, stub->integers[i], RSP, stub->integer_offsets[i]);
            x86_rm(&code, X86_MOVUPS_STORE, stub->vectors[i], RSP, stub->vector_offsets[i]);
        }
        x86_rr(&code, X86_CALL_INDIRECT, x86_digit(X86_CALL_INDIRECT), stub->callee);
        for (size_t i = 0; i < BENCH_SAVED; i++) {
            x86_rm(&code, X86_MOV_LOAD, stub->integers[i], RSP, stub->integer_offsets[i]);
            x86_rm(&code, X86_MOVUPS_LOAD, stub->vectors[i], RSP, stub->vector_offsets[i]);
        }
        x86_rm(&code, X86_LEA, RSP, RSP, stub->frame);
        x86_zo(&code, X86_RET);
        stub->size = tramp_buffer_failed(&code) ? 0 : tramp_offset(&code);
    }
    return (double)BENCH_STUBS * BENCH_STUB_INSTRUCTIONS;
}
