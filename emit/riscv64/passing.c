/* Argument passing on RISC-V. A misaligned access may trap, to be emulated slowly, so the stubs make none. */
#include "emit/flattening.h"
#include "emit/riscv64/sequences.h"

/* Even an unsigned 32-bit integer is widened by its sign. */
static void load(tramp_emitter *e, tramp_reg to, unsigned size, bool is_signed, tramp_reg base, int64_t offset)
{
    (void)is_signed;
    tramp_riscv64_load(&e->code, to, size, base, offset);
}

static void store(tramp_emitter *e, tramp_reg from, unsigned size, tramp_reg base, int64_t offset)
{
    tramp_riscv64_store(&e->code, from, size, base, offset);
}

static void load_rounded(tramp_emitter *e, tramp_reg to, tramp_reg base, int64_t offset)
{
    tramp_riscv64_load(&e->code, to, sizeof(double), base, offset);
    r_type(&e->code, FCVT_S_D, tramp_number_of(to), tramp_number_of(to), ZERO);
}

const struct tramp_passing tramp_riscv64_passing = {
    .place_result = tramp_flattening_place_result,
    .place_argument = tramp_flattening_place_argument,
    .callee = T1,
    .pointer = T2,
    .data = T4,
    .float_temporary = TRAMP_FLOAT + FT0,
    .strict_alignment = true,
    .load = load,
    .store = store,
    .load_rounded = load_rounded,
};
