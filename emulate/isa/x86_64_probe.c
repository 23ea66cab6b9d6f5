/* The self-test of x86-64. A second probe is for the upper halves of ymm, which only VEX instructions reach. */
#include "emulate/isa/details.h"
#include "emulate/isa/x86_64.h"

static const tramp_probe_instruction code[] = {
    {1, 0x9c},         /* pushfq */
    {1, 0x58},         /* pop rax */
    {5, 0x00000cd525}, /* and eax, 0xcd5 */
    {1, 0x51},         /* push rcx */
    {1, 0x9d},         /* popfq */
    {4, 0x241cae0f},   /* stmxcsr [rsp] */
    {3, 0x241487},     /* xchg [rsp], edx */
    {4, 0x2414ae0f},   /* ldmxcsr [rsp] */
    {3, 0x243cd9},     /* fnstcw [rsp] */
    {4, 0x241c8766},   /* xchg [rsp], bx */
    {3, 0x242cd9},     /* fldcw [rsp] */
    {2, 0xe8d9},       /* fld1 */
    {4, 0x3e894c64},   /* mov fs:[rsi], r15 */
    {4, 0x243c8b4c},   /* mov r15, [rsp] */
    {5, 0xc07e0f4966}, /* movq r8, xmm0 */
    {4, 0xc7120f41},   /* movhlps xmm0, xmm15 */
    {5, 0xf96e0f4d66}, /* movq xmm15, r9 */
    {4, 0xff160f45},   /* movlhps xmm15, xmm15 */
};

enum { RCX = 1, RDX, RBX, RSI = 6, R8 = 8, R9, R15 = 15, YMM15 = X86_YMM0 + 15 * 4 };

#define GENERAL X86_RAX, 16, 1
#define LOW_QUARTERS X86_YMM0, 16, 4
#define SECOND_QUARTERS X86_YMM0 + 1, 16, 4

static const tramp_marker markers[] = {
    {X86_RAX, TRAMP_MARK(1), 0x481, X86_FLAGS, 2, 1},
    {RCX, 0x854, 0x854, GENERAL},
    {X86_FLAGS, 0x81, 0x854, TRAMP_ALONE(X86_FLAGS)},
    {X86_DF, 1, 0, TRAMP_ALONE(X86_DF)},
    {RDX, 0x3f8a, 0x5f95, TRAMP_ALONE(X86_MXCSR)},
    {X86_MXCSR, 0x5f95, 0x3f8a, TRAMP_ALONE(X86_MXCSR)},
    {RBX, 0x77f, 0xa7f, TRAMP_ALONE(X86_X87_CONTROL)},
    {X86_X87_CONTROL, 0xa7f, 0x77f, TRAMP_ALONE(X86_X87_CONTROL)},
    {X86_X87_STACK, 0, 0x80, TRAMP_ALONE(X86_X87_STACK)},
    {X86_FS_BASE, TRAMP_PROBE_STACK - 8, TRAMP_PROBE_STACK - 8, TRAMP_ALONE(X86_FS_BASE)},
    {RSI, 8, 8, GENERAL},
    {R15, TRAMP_MARK(2), TRAMP_MARK(2), TRAMP_ALONE(X86_FS_BASE)},
    {R8, 0, TRAMP_MARK(3), LOW_QUARTERS},
    {R9, TRAMP_MARK(4), TRAMP_MARK(4), GENERAL},
    {X86_YMM0, TRAMP_MARK(3), TRAMP_MARK(5), SECOND_QUARTERS},
    {YMM15, 0, TRAMP_MARK(4), LOW_QUARTERS},
    {YMM15 + 1, TRAMP_MARK(5), TRAMP_MARK(4), SECOND_QUARTERS},
};

const tramp_probe tramp_x86_64_probe = {code, TRAMP_COUNT(code), markers, TRAMP_COUNT(markers)};

static const tramp_probe_instruction avx_code[] = {
    {4, 0xf8287cc5},     /* vmovaps ymm15, ymm0 */
    {6, 0x1bc000fde3c4}, /* vpermq ymm0, ymm0, 0x1b, which reverses the quarters */
};

#define UPPER(quarter) X86_YMM0 + (quarter), 16, 4

static const tramp_marker avx_markers[] = {
    {X86_YMM0, TRAMP_MARK(1), TRAMP_MARK(4), UPPER(3)},
    {X86_YMM0 + 1, TRAMP_MARK(2), TRAMP_MARK(3), UPPER(2)},
    {X86_YMM0 + 2, TRAMP_MARK(3), TRAMP_MARK(2), UPPER(2)},
    {X86_YMM0 + 3, TRAMP_MARK(4), TRAMP_MARK(1), UPPER(3)},
    {YMM15 + 2, 0, TRAMP_MARK(3), UPPER(2)},
    {YMM15 + 3, 0, TRAMP_MARK(4), UPPER(3)},
};

const tramp_probe tramp_x86_64_avx_probe = {avx_code, TRAMP_COUNT(avx_code), avx_markers, TRAMP_COUNT(avx_markers)};
