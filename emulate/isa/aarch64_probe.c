/* The self-test of AArch64. */
#include "emulate/isa/aarch64.h"
#include "emulate/isa/details.h"

static const tramp_probe_instruction code[] = {
    {4, 0xd53b4200}, /* mrs x0, nzcv */
    {4, 0xd51b4201}, /* msr nzcv, x1 */
    {4, 0xd53b4402}, /* mrs x2, fpcr */
    {4, 0xd51b4403}, /* msr fpcr, x3 */
    {4, 0xd53b4424}, /* mrs x4, fpsr */
    {4, 0xd51b4425}, /* msr fpsr, x5 */
    {4, 0xd53bd046}, /* mrs x6, tpidr_el0 */
    {4, 0xd51bd047}, /* msr tpidr_el0, x7 */
    {4, 0x4e083c08}, /* mov x8, v0.d[0] */
    {4, 0x4e183ffe}, /* mov x30, v31.d[1] */
    {4, 0x4e181cff}, /* mov v31.d[1], x7 */
    {4, 0x910003e9}, /* mov x9, sp */
};

enum { Q31_HIGH = AARCH64_Q0 + 63 };

#define GENERAL AARCH64_X0, 32, 1
#define VECTORS AARCH64_Q0, 64, 1

static const tramp_marker markers[] = {
    TRAMP_EXCHANGE(AARCH64_NZCV, 0xa0000000, 0, 1, 0x50000000),
    TRAMP_EXCHANGE(AARCH64_FPCR, 0x01400000, 2, 3, 0x02800000),
    TRAMP_EXCHANGE(AARCH64_FPSR, 0x08000015, 4, 5, 0x8a),
    TRAMP_EXCHANGE(AARCH64_TPIDR, TRAMP_MARK(1), 6, 7, TRAMP_MARK(2)),
    {AARCH64_Q0, TRAMP_MARK(3), TRAMP_MARK(3), VECTORS},
    {8, 0, TRAMP_MARK(3), VECTORS},
    {30, 0, TRAMP_MARK(4), VECTORS},
    {Q31_HIGH, TRAMP_MARK(4), TRAMP_MARK(2), VECTORS},
    {9, 0, TRAMP_PROBE_STACK, GENERAL},
};

const tramp_probe tramp_aarch64_probe = {code, TRAMP_COUNT(code), markers, TRAMP_COUNT(markers)};
