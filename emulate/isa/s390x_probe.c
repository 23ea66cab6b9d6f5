/* The self-test of z/Architecture. */
#include "emulate/isa/details.h"
#include "emulate/isa/s390x.h"

static const tramp_probe_instruction code[] = {
    {4, 0xb2220000},     /* ipm %r0 */
    {2, 0x0410},         /* spm %r1 */
    {4, 0xb38c0020},     /* efpc %r2 */
    {4, 0xb3840030},     /* sfpc %r3 */
    {4, 0xb24f0040},     /* ear %r4, %a0 */
    {4, 0xb24e00f5},     /* sar %a15, %r5 */
    {4, 0xb3cd0060},     /* lgdr %r6, %f0 */
    {6, 0xe77f00013421}, /* vlgvg %r7, %v31, 1 */
    {6, 0xe7f800013822}, /* vlvgg %v31, %r8, 1 */
    {4, 0xb904009f},     /* lgr %r9, %r15 */
};

enum { V0_HIGH = S390X_V0 + 1, V31_LOW = S390X_V0 + 62 };

#define GENERAL S390X_R0, 16, 1
#define PSW S390X_CC, 2, 1
#define FPC S390X_FPC_CONTROL, 2, 1
#define ACCESS S390X_A0, 16, 1
#define VECTORS S390X_V0, 64, 1

static const tramp_marker markers[] = {
    {0, 0, 0x15000000, PSW},
    {1, 0x2a000000, 0x2a000000, PSW},
    {S390X_CC, 1, 2, PSW},
    {S390X_PROGRAM_MASK, 0x5, 0xa, PSW},
    {2, 0, 0x00a80001, FPC},
    {3, 0x00500002, 0x00500002, FPC},
    {S390X_FPC_CONTROL, 1, 2, FPC},
    {S390X_FPC_FLAGS, 0xa80000, 0x500000, FPC},
    {S390X_A0, TRAMP_MARK32(1), TRAMP_MARK32(1), ACCESS},
    {4, 0, TRAMP_MARK32(1), ACCESS},
    {5, TRAMP_MARK32(2), TRAMP_MARK32(2), ACCESS},
    {S390X_A0 + 15, 0, TRAMP_MARK32(2), ACCESS},
    {V0_HIGH, TRAMP_MARK(3), TRAMP_MARK(3), VECTORS},
    {6, 0, TRAMP_MARK(3), VECTORS},
    {7, 0, TRAMP_MARK(4), VECTORS},
    {8, TRAMP_MARK(5), TRAMP_MARK(5), VECTORS},
    {V31_LOW, TRAMP_MARK(4), TRAMP_MARK(5), VECTORS},
    {9, 0, TRAMP_PROBE_STACK, GENERAL},
};

const tramp_probe tramp_s390x_probe = {code, TRAMP_COUNT(code), markers, TRAMP_COUNT(markers)};
