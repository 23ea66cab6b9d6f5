/* The self-test of SPARC. Only V9 can read its flags, so V8 shows them through the carry. */
#include "emulate/isa/details.h"
#include "emulate/isa/sparc.h"

static const tramp_probe_instruction code32[] = {
    {4, 0xbe10000e}, /* mov %sp, %i7 */
    {4, 0x83400000}, /* rd %y, %g1 */
    {4, 0x81800002}, /* wr %g2, %y */
    {4, 0x86402000}, /* addx %g0, 0, %g3 */
    {4, 0x80a00000}, /* cmp %g0, %g0 */
    {4, 0x81a0003f}, /* fmovs %f31, %f0 */
    {4, 0xc12b8000}, /* st %fsr, [%sp] */
    {4, 0xca038000}, /* ld [%sp], %g5 */
    {4, 0xcc238000}, /* st %g6, [%sp] */
    {4, 0xc10b8000}, /* ld [%sp], %fsr */
};

static const tramp_probe_instruction code64[] = {
    {4, 0xbe10000e}, /* mov %sp, %i7 */
    {4, 0x83400000}, /* rd %y, %g1 */
    {4, 0x81800002}, /* wr %g2, %y */
    {4, 0x87408000}, /* rd %ccr, %g3 */
    {4, 0x85800004}, /* wr %g4, %ccr */
    {4, 0x81a0005f}, /* fmovd %f62, %f0 */
    {4, 0xc32b8000}, /* stx %fsr, [%sp] */
    {4, 0xca5b8000}, /* ldx [%sp], %g5 */
    {4, 0xcc738000}, /* stx %g6, [%sp] */
    {4, 0xc30b8000}, /* ldx [%sp], %fsr */
};

#define GENERAL SPARC_G0, 32, 1
#define FSR SPARC_FSR_CONTROL, 2, 1

#define SHARED_MARKERS                                                                                              \
    {SPARC_I0 + 7, 0, TRAMP_PROBE_STACK, GENERAL}, TRAMP_EXCHANGE(SPARC_Y, TRAMP_MARK32(1), 1, 2, TRAMP_MARK32(2)), \
        {SPARC_FSR_CONTROL, 0x40000000, 0x80000000, FSR}, {SPARC_FSR_FLAGS, 0x4a0, 0x85a, FSR},                     \
        {5, 0, 0x400004a0, FSR},                                                                                    \
    {                                                                                                               \
        6, 0x8000085a, 0x8000085a, FSR                                                                              \
    }

static const tramp_marker markers32[] = {
    SHARED_MARKERS,
    {3, 0, 1, TRAMP_ALONE(SPARC_CCR)},
    {SPARC_CCR, 0x9, 0x4, TRAMP_ALONE(SPARC_CCR)},
    {SPARC_D0 + 15, TRAMP_MARK32(3), TRAMP_MARK32(3), SPARC_D0, 16, 1},
    {SPARC_D0, 0, TRAMP_MARK32(3) << 32, SPARC_D0, 16, 1},
};

static const tramp_marker markers64[] = {
    SHARED_MARKERS,
    TRAMP_EXCHANGE(SPARC_CCR, 0x69, 3, 4, 0x96),
    {SPARC_D0 + 31, TRAMP_MARK(3), TRAMP_MARK(3), SPARC_D0, 32, 1},
    {SPARC_D0, 0, TRAMP_MARK(3), SPARC_D0, 32, 1},
};

const tramp_probe tramp_sparc32_probe = {code32, TRAMP_COUNT(code32), markers32, TRAMP_COUNT(markers32)};
const tramp_probe tramp_sparc64_probe = {code64, TRAMP_COUNT(code64), markers64, TRAMP_COUNT(markers64)};
