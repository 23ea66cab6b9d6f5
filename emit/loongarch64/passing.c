/* Argument passing on LoongArch, whose LP64D classifies as RISC-V's does. */
#include "emit/flattening.h"
#include "emit/loongarch64/access.h"

/* Even an unsigned 32-bit value travels extended by its sign, so `is_signed` makes no difference. */
static void load(tramp_emitter *e, tramp_reg to, unsigned size, bool is_signed, tramp_reg base, int64_t offset)
{
    static const enum la_opcode integers[] = {LD_BU, LD_HU, LD_W, LD_D}, floats[] = {[2] = FLD_S, FLD_D};
    (void)is_signed;
    const enum la_opcode *loads = tramp_bank_of(to) == TRAMP_FLOAT ? floats : integers;
    tramp_loongarch64_access(e, loads[__builtin_ctz(size)], to, base, offset);
}

static void store(tramp_emitter *e, tramp_reg from, unsigned size, tramp_reg base, int64_t offset)
{
    static const enum la_opcode integers[] = {ST_B, ST_H, ST_W, ST_D}, floats[] = {[2] = FST_S, FST_D};
    const enum la_opcode *stores = tramp_bank_of(from) == TRAMP_FLOAT ? floats : integers;
    tramp_loongarch64_access(e, stores[__builtin_ctz(size)], from, base, offset);
}

static void load_rounded(tramp_emitter *e, tramp_reg to, tramp_reg base, int64_t offset)
{
    tramp_loongarch64_access(e, FLD_D, to, base, offset);
    format_2r(&e->code, FCVT_S_D, tramp_number_of(to), tramp_number_of(to));
}

const struct tramp_passing tramp_loongarch64_passing = {
    .place_result = tramp_flattening_place_result,
    .place_argument = tramp_flattening_place_argument,
    .callee = T8,
    .pointer = T0,
    .data = T1,
    .float_temporary = TRAMP_FLOAT + 8,
    .load = load,
    .store = store,
    .load_rounded = load_rounded,
};
