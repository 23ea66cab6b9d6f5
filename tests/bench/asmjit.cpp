// The benchmark's stub, by asmjit at its fastest: one assembler that is rewound, with no logger and no validation.
#include "tests/bench/bench.h"

#include <asmjit/arm/a64assembler.h>
#include <asmjit/x86.h>
#include <cstring>

using namespace asmjit;

template <typename Assembler, typename Body> static double repeat(Arch arch, bench_stub *stub, Body body)
{
    CodeHolder code;
    code.init(Environment(arch));
    Assembler out(&code);
    for (int copy = 0; copy < BENCH_STUBS; copy++) {
        out.setOffset(0);
        body(out);
    }
    stub->size = out.offset();
    std::memcpy(stub->bytes, out.bufferData(), stub->size);
    return double(BENCH_STUBS) * BENCH_STUB_INSTRUCTIONS;
}

double bench_asmjit_x86_64(void *context)
{
    using namespace x86;
    auto *stub = static_cast<bench_stub *>(context);
    return repeat<x86::Assembler>(Arch::kX64, stub, [stub](x86::Assembler &out) {
        out.lea(rsp, ptr(rsp, -stub->frame));
        for (size_t i = 0; i < BENCH_SAVED; i++) {
            out.mov(ptr(rsp, stub->integer_offsets[i]), gpq(stub->integers[i]));
            out.movups(ptr(rsp, stub->vector_offsets[i]), xmm(stub->vectors[i]));
        }
        out.call(gpq(stub->callee));
        for (size_t i = 0; i < BENCH_SAVED; i++) {
            out.mov(gpq(stub->integers[i]), ptr(rsp, stub->integer_offsets[i]));
            out.movups(xmm(stub->vectors[i]), ptr(rsp, stub->vector_offsets[i]));
        }
        out.lea(rsp, ptr(rsp, stub->frame));
        out.ret();
    });
}

double bench_asmjit_aarch64(void *context)
{
    using namespace a64;
    auto *stub = static_cast<bench_stub *>(context);
    return repeat<a64::Assembler>(Arch::kAArch64, stub, [stub](a64::Assembler &out) {
        out.sub(sp, sp, stub->frame);
        for (size_t i = 0; i < BENCH_SAVED; i++) {
            out.str(x(stub->integers[i]), ptr(sp, stub->integer_offsets[i]));
            out.str(v(stub->vectors[i]).q(), ptr(sp, stub->vector_offsets[i]));
        }
        out.blr(x(stub->callee));
        for (size_t i = 0; i < BENCH_SAVED; i++) {
            out.ldr(x(stub->integers[i]), ptr(sp, stub->integer_offsets[i]));
            out.ldr(v(stub->vectors[i]).q(), ptr(sp, stub->vector_offsets[i]));
        }
        out.add(sp, sp, stub->frame);
        out.ret(x30);
    });
}
