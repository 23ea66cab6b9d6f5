/* The self-test of PowerPC. The code is the same for every width and byte order. */
#include "emulate/isa/details.h"
#include "emulate/isa/ppc.h"

static const tramp_probe_instruction code[] = {
    {4, 0x7c3f0b78}, /* mr 31, 1 */
    {4, 0x7c4802a6}, /* mflr 2 */
    {4, 0x7c6803a6}, /* mtlr 3 */
    {4, 0x7c8902a6}, /* mfctr 4 */
    {4, 0x7ca903a6}, /* mtctr 5 */
    {4, 0x7cc102a6}, /* mfxer 6 */
    {4, 0x54c6003e}, /* clrlwi 6, 6, 0, as the upper half is reserved */
    {4, 0x7ce103a6}, /* mtxer 7 */
    {4, 0x7d000026}, /* mfcr 8 */
    {4, 0x7d2ff120}, /* mtcr 9 */
    {4, 0x7d4042a6}, /* mfspr 10, 256 */
    {4, 0x7d6043a6}, /* mtspr 256, 11 */
    {4, 0x10200484}, /* vor 1, 0, 0 */
    {4, 0x101ffa2c}, /* vsldoi 0, 31, 31, 8 */
    {4, 0xfc20048e}, /* mffs 1 */
    {4, 0xfdfe058e}, /* mtfsf 255, 0 */
    {4, 0xfc00f890}, /* fmr 0, 31 */
    {4, 0xf05ffa50}, /* xxswapd 2, 31, which ppc32 leaves out */
};

#define GENERAL PPC_R0, 32, 1
#define FPSCR PPC_FPSCR_CONTROL, 2, 1
#define VECTORS PPC_V0, 64, 1

/* `f` gives the word of a floating-point register. */
#define SHARED_MARKERS(f, floats)                                                                        \
    {31, 0, TRAMP_PROBE_STACK, GENERAL}, TRAMP_EXCHANGE(PPC_LR, TRAMP_MARK32(1), 2, 3, TRAMP_MARK32(2)), \
        TRAMP_EXCHANGE(PPC_CTR, TRAMP_MARK32(3), 4, 5, TRAMP_MARK32(4)),                                 \
        TRAMP_EXCHANGE(PPC_XER, 0xa0000005, 6, 7, 0x40000012),                                           \
        TRAMP_EXCHANGE(PPC_CR, TRAMP_MARK32(5), 8, 9, TRAMP_MARK32(6)),                                  \
        TRAMP_EXCHANGE(PPC_VRSAVE, TRAMP_MARK32(7), 10, 11, TRAMP_MARK32(8)),                            \
        {PPC_V0, TRAMP_MARK(1), TRAMP_MARK(2), VECTORS}, {PPC_V0 + 2, 0, TRAMP_MARK(1), VECTORS},        \
        {PPC_V0 + 63, TRAMP_MARK(2), TRAMP_MARK(2), VECTORS}, {PPC_FPSCR_CONTROL, 1, 2, FPSCR},          \
        {PPC_FPSCR_FLAGS, 0x5000, 0xa000, FPSCR}, {f(1), 0, 0x5001, FPSCR},                              \
        {f(0), 0xa002, TRAMP_MARK(3), PPC_F0, floats, 1},                                                \
    {                                                                                                    \
        f(31), TRAMP_MARK(3), TRAMP_MARK(3), PPC_F0, floats, 1                                           \
    }

#define F32(n) (PPC_F0 + (n))
#define F64(n) (PPC_F0 + 2 * (n) + 1)

static const tramp_marker markers32[] = {SHARED_MARKERS(F32, 32)};
static const tramp_marker markers64[] = {
    SHARED_MARKERS(F64, 64),
    {F64(31) - 1, TRAMP_MARK(4), TRAMP_MARK(4), PPC_F0, 64, 1},
    {F64(2), 0, TRAMP_MARK(4), PPC_F0, 64, 1},
    {F64(2) - 1, 0, TRAMP_MARK(3), PPC_F0, 64, 1},
};

const tramp_probe tramp_ppc32_probe = {code, TRAMP_COUNT(code) - 1, markers32, TRAMP_COUNT(markers32)};
const tramp_probe tramp_ppc64_probe = {code, TRAMP_COUNT(code), markers64, TRAMP_COUNT(markers64)};
