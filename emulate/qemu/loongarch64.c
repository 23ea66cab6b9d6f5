/* LoongArch on qemu. */
#include "emulate/isa/loongarch64.h"

#include "base/bytes.h"
#include "emulate/qemu/guest.h"

enum { PC_AS_WRITTEN = 256, PC = 264 };

static const tramp_linux system_calls = {.instruction = TRAMP_ONCE(4, 0x002b0000),
                                         .number = 11,
                                         .result = 4,
                                         .arguments = {4, 5, 6, 7, 8, 9},
                                         TRAMP_GENERIC_LINUX};

static const tramp_field core[] = {TRAMP_ROW(LOONGARCH_R0, 0, 8, 32), TRAMP_ROW(LOONGARCH_PC, PC, 8, 1), {0}};

static const tramp_field rest[] = {
    TRAMP_ROW(LOONGARCH_F0, 0, 8, 32),
    TRAMP_ROW(LOONGARCH_FCC0, 256, 1, 8),
    TRAMP_BITS(LOONGARCH_FCSR_CONTROL, 264, 4, 0, LOONGARCH_FCSR_MODES),
    TRAMP_BITS(LOONGARCH_FCSR_FLAGS, 264, 4, 0, LOONGARCH_FCSR_STATUS),
    {0},
};

/* The eight conditions go through t0 to t7. */
enum { NEXT_DOUBLE = 8 << 10 | 1, NEXT_BYTE = 1 << 10 | 1, NEXT_CONDITION = 1 << 5 | 1 };

static const tramp_code_row save[] = {
    {4, 0x2bc00080, 32, NEXT_DOUBLE, 0},   /* fst.d $fa0, $a0, 0 */
    {4, 0x0114dc0c, 8, NEXT_CONDITION, 0}, /* movcf2gr $t0, $fcc0 */
    {4, 0x2904008c, 8, NEXT_BYTE, 0},      /* st.b $t0, $a0, 256 */
    {4, 0x0114c80c, 1, 0, 0x2984208c},     /* movfcsr2gr $t0, $fcsr0; st.w $t0, $a0, 264 */
    {0},
};

static const tramp_code_row load[] = {
    {4, 0x2b800080, 32, NEXT_DOUBLE, 0},   /* fld.d $fa0, $a0, 0 */
    {4, 0x2a04008c, 8, NEXT_BYTE, 0},      /* ld.bu $t0, $a0, 256 */
    {4, 0x0114d980, 8, NEXT_CONDITION, 0}, /* movgr2cf $fcc0, $t0 */
    {4, 0x2884208c, 1, 0, 0x0114c180},     /* ld.w $t0, $a0, 264; movgr2fcsr $fcsr0, $t0 */
    {0},
};

/* By the top byte: integer arithmetic, loads and stores with an offset, and branches on general registers. */
static bool keeps_to_core(const tramp_isa *isa, const uint8_t *bytes)
{
    (void)isa;
    uint8_t top = bytes[3];
    return top == 0 || top == 2 || top == 3 || (top >= 0x10 && top <= 0x2a) ||
           (top >= 0x40 && top < 0x70 && top >> 2 != 0x48 >> 2);
}

/* fst.s and fst.d */
static bool only_reads_rest(const uint8_t *bytes)
{
    return (tramp_load(bytes, 4, false) & 0xff400000) == 0x2b400000;
}

/* qemu 7.2 gives orig_a0 before the pc, but takes none. */
static void before_writing(tramp_image *image)
{
    memcpy(image->bytes + PC_AS_WRITTEN, image->bytes + PC, sizeof(uint64_t));
}

const tramp_qemu_target tramp_qemu_loongarch64 = {
    .isa = &tramp_isa_loongarch64,
    .program = "qemu-loongarch64",
    .cpu = "la464",
    .elf_flags = 0x43, /* version 1 of the ABI, with doubles in registers */
    .address_bits = 47,
    .system = &system_calls,
    .core_size = 272,
    .core = core,
    .rest = rest,
    .save = save,
    .load = load,
    .illegal = TRAMP_ONCE(4, 0),
    .keeps_to_core = keeps_to_core,
    .only_reads_rest = only_reads_rest,
    .before_writing = before_writing,
};
