/* RISC-V on qemu. */
#include "emulate/isa/riscv64.h"

#include "emulate/qemu/guest.h"

static const tramp_linux system_calls = {.instruction = TRAMP_ONCE(4, RISCV_SYSTEM),
                                         .number = 17,
                                         .result = 10,
                                         .arguments = {10, 11, 12, 13, 14, 15},
                                         TRAMP_GENERIC_LINUX};

static const tramp_field core[] = {TRAMP_ROW(RISCV_X0, 0, 8, 33), {0}};
static const tramp_field rest[] = {
    TRAMP_ROW(RISCV_F0, 0, 8, 32), TRAMP_BITS(RISCV_FRM, 256, 4, 5, 7), TRAMP_BITS(RISCV_FFLAGS, 256, 4, 0, 0x1f), {0}};

enum { ADVANCE = 0x00850513 /* addi a0, a0, 8 */ };

static const tramp_code_row save[] = {
    {4, 0x00053027, 32, 1 << 20, ADVANCE}, /* fsd ft0, 0(a0) */
    {4, 0x003025f3, 1, 0, 0x00b52023},     /* frcsr a1; sw a1, 0(a0) */
    {0},
};

static const tramp_code_row load[] = {
    {4, 0x00053007, 32, 1 << 7, ADVANCE}, /* fld ft0, 0(a0) */
    {4, 0x00052583, 1, 0, 0x00359073},    /* lw a1, 0(a0); fscsr a1 */
    {0},
};

static bool keeps_to_core(const tramp_isa *isa, const uint8_t *bytes)
{
    (void)isa;
    uint32_t opcode = tramp_riscv64_word(bytes) & 0x7f;
    return opcode >> 5 != 2 && opcode != RISCV_LOAD_FP && opcode != RISCV_STORE_FP && opcode != RISCV_SYSTEM;
}

const tramp_qemu_target tramp_qemu_riscv64 = {
    .isa = &tramp_isa_riscv64,
    .program = "qemu-riscv64",
    .cpu = "rv64",
    .elf_flags = 5, /* compressed instructions, and doubles in registers */
    .address_bits = 47,
    .system = &system_calls,
    .core_size = 264,
    .core = core,
    .rest = rest,
    .save = save,
    .load = load,
    .illegal = TRAMP_ONCE(4, 0),
    .keeps_to_core = keeps_to_core,
};
