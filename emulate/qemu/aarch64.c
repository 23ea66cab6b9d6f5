/* AArch64 on qemu. */
#include "emulate/isa/aarch64.h"

#include "base/bytes.h"
#include "emulate/qemu/guest.h"

static const tramp_linux system_calls = {
    .instruction = TRAMP_ONCE(4, 0xd4000001), .number = 8, .arguments = {0, 1, 2, 3, 4, 5}, TRAMP_GENERIC_LINUX};

static const tramp_field core[] = {
    TRAMP_ROW(AARCH64_X0, 0, 8, 33), TRAMP_BITS(AARCH64_NZCV, 264, 4, 0, 0xf0000000), {0}};
static const tramp_field rest[] = {TRAMP_ROW(AARCH64_Q0, 0, 8, 64), TRAMP_ROW(AARCH64_FPCR, 512, 8, 3), {0}};

enum { NEXT_PAIR = 2 << 15 | 2 << 10 | 2 };

static const tramp_code_row save[] = {
    {4, 0xad000400, 16, NEXT_PAIR, 0}, /* stp q0, q1, [x0] */
    {4, 0xd53b4401, 1, 0, 0xf9010001}, /* mrs x1, fpcr; str x1, [x0, #512] */
    {4, 0xd53b4421, 1, 0, 0xf9010401}, /* fpsr */
    {4, 0xd53bd041, 1, 0, 0xf9010801}, /* tpidr_el0 */
    {0},
};

static const tramp_code_row load[] = {
    {4, 0xad400400, 16, NEXT_PAIR, 0}, /* ldp q0, q1, [x0] */
    {4, 0xf9410001, 1, 0, 0xd51b4401}, /* ldr x1, [x0, #512]; msr fpcr, x1 */
    {4, 0xf9410401, 1, 0, 0xd51b4421}, /* fpsr */
    {4, 0xf9410801, 1, 0, 0xd51bd041}, /* tpidr_el0 */
    {0},
};

/* All but floating point, vectors and the system instructions. */
static bool keeps_to_core(const tramp_isa *isa, const uint8_t *bytes)
{
    (void)isa;
    return (bytes[3] & 0x0c) != 0x0c && (bytes[3] & 0x18) != 0 && bytes[3] != 0xd5;
}

/* qemu drops the exclusive monitor at each step, so a store-exclusive would never succeed. */
static bool distrusts(const tramp_isa *isa, const uint8_t *bytes, const tramp_instruction *instruction)
{
    (void)isa;
    return (tramp_load(bytes, 4, false) & 0x3fc00000) == 0x08000000 && instruction->level == 0;
}

/* Signed pointers would differ from run to run, and the state has no room for SVE's registers. */
const tramp_qemu_target tramp_qemu_aarch64 = {
    .isa = &tramp_isa_aarch64,
    .program = "qemu-aarch64",
    .cpu = "max,pauth=off,sve=off,sme=off",
    .address_bits = 47,
    .system = &system_calls,
    .core_size = 268,
    .core = core,
    .rest = rest,
    .save = save,
    .load = load,
    .illegal = TRAMP_ONCE(4, 0),
    .keeps_to_core = keeps_to_core,
    .distrusts = distrusts,
};
