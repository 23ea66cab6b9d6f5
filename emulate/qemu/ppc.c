/* PowerPC on qemu. */
#include "emulate/isa/ppc.h"

#include "base/bytes.h"
#include "emulate/qemu/guest.h"

static const tramp_linux system_calls = {
    .instruction = TRAMP_ONCE(4, 0x44000002),
    .result = 3,
    .arguments = {3, 4, 5, 6, 7, 8},
    .mmap = 90,
    .munmap = 91,
    .sigaction = 173,
    .sigaltstack = 185,
    .handler_flags = TRAMP_USUAL_HANDLER_FLAGS,
};

/* After the general registers come pc, msr, cr, lr, ctr and xer. */
#define CORE(w)                                                                                            \
    TRAMP_ROW(PPC_R0, 0, w, 33), TRAMP_ROW(PPC_CR, 34 * (w), 4, 1), TRAMP_ROW(PPC_LR, 34 * (w) + 4, w, 2), \
        TRAMP_ROW(PPC_XER, 36 * (w) + 4, 4, 1)

static const tramp_field core32[] = {CORE(4), {0}};
static const tramp_field core64[] = {CORE(8), {0}};

enum { FPSCR = 8, VECTORS = 16, FLOATS = VECTORS + 32 * 16 };

/* `low` is where a vector's less significant half lies in memory. */
#define SHARED_REST(low)                                                                         \
    TRAMP_ROW(PPC_VRSAVE, 0, 4, 1), TRAMP_BITS(PPC_FPSCR_CONTROL, FPSCR, 8, 0, PPC_FPSCR_MODES), \
        TRAMP_BITS(PPC_FPSCR_FLAGS, FPSCR, 8, 0, ~(uint32_t)PPC_FPSCR_MODES),                    \
        TRAMP_SPREAD(PPC_V0, 2, VECTORS + (low), 16, 8, 32),                                     \
        TRAMP_SPREAD(PPC_V0 + 1, 2, VECTORS + 8 - (low), 16, 8, 32)
#define VSX TRAMP_SPREAD(PPC_F0 + 1, 2, FLOATS, 16, 8, 32), TRAMP_SPREAD(PPC_F0, 2, FLOATS + 8, 16, 8, 32)

static const tramp_field rest32[] = {SHARED_REST(8), TRAMP_SPREAD(PPC_F0, 1, FLOATS, 16, 8, 32), {0}};
static const tramp_field rest64[] = {SHARED_REST(8), VSX, {0}};
static const tramp_field rest64le[] = {SHARED_REST(0), VSX, {0}};

enum { NEXT_REGISTER = 1 << 21, ADVANCE = 0x38630010 /* addi 3, 3, 16 */ };
enum { STFDX = 0x7c001dae, LFDX = 0x7c001cae, STXVD2X = 0x7c001f98, LXVD2X = 0x7c001e98 }; /* each with 0, 0, 3 */

/* `store` and `load` move f0, or vs0, to and from the address in r3. */
#define SAVE(store, load)                                                                \
    {                                                                                    \
        {4, 0x7c8042a6, 1, 0, 0x90830000},               /* mfspr 4, 256; stw 4, 0(3) */ \
            {4, 0x7c651b78, 1, 0, ADVANCE},              /* mr 5, 3 */                   \
            {4, 0x7c0019ce, 32, NEXT_REGISTER, ADVANCE}, /* stvx 0, 0, 3 */              \
            {4, store, 32, NEXT_REGISTER, ADVANCE},                                      \
            {4, 0xfc00048e, 1, 0, 0xd8050000 | FPSCR}, /* mffs 0; stfd 0, 8(5) */        \
            {4, 0x38650000 | FLOATS, 1, 0, load},      /* addi 3, 5, 528 */              \
            {0},                                                                         \
    }
#define LOAD(load)                                                                                               \
    {                                                                                                            \
        {4, 0xc8030000 | FPSCR, 1, 0, 0xfdfe058e},                               /* lfd 0, 8(3); mtfsf 255, 0 */ \
            {4, 0x80830000, 1, 0, 0x7c8043a6},                                   /* lwz 4, 0(3); mtspr 256, 4 */ \
            TRAMP_ONCE(4, ADVANCE), {4, 0x7c0018ce, 32, NEXT_REGISTER, ADVANCE}, /* lvx 0, 0, 3 */               \
            {4, load, 32, NEXT_REGISTER, ADVANCE}, {0},                                                          \
    }

static const tramp_code_row save32[] = SAVE(STFDX, LFDX), load32[] = LOAD(LFDX);
static const tramp_code_row save64[] = SAVE(STXVD2X, LXVD2X), load64[] = LOAD(LXVD2X);

enum { TDI = 2, TWI = 3, MULLI = 7, X_FORM = 31, STMW = 47, LD = 58, STD = 62 };
enum { TW = 4, TD = 68, ADD = 266, OR = 444, STWCX = 150, STDCX = 214, STBCX = 694, STHCX = 726, STQCX = 182 };

/* The fixed-point instructions with primary opcodes, branches, mr, add, and moves of lr and ctr. */
static bool keeps_to_core(const tramp_isa *isa, const uint8_t *bytes)
{
    uint32_t word = (uint32_t)tramp_load(bytes, 4, isa->big_endian), opcode = word >> 26, extended = word >> 1 & 0x3ff;
    if (opcode == X_FORM)
        return extended == OR || extended == ADD || (word & 0x001efeff) == 0x000802a6;
    return (opcode >= MULLI && opcode <= STMW) || opcode == LD || opcode == STD;
}

/* qemu drops the reservation at each step, so a conditional store would never succeed. */
static bool distrusts(const tramp_isa *isa, const uint8_t *bytes, const tramp_instruction *instruction)
{
    (void)instruction;
    uint32_t word = (uint32_t)tramp_load(bytes, 4, isa->big_endian), extended = word >> 1 & 0x3ff;
    return word >> 26 == X_FORM &&
           (extended == STWCX || extended == STDCX || extended == STBCX || extended == STHCX || extended == STQCX);
}

/* A trap that is taken raises the same signal as the end of a step, but leaves the pc where it was. */
static bool intercept(tramp_guest *guest, const uint8_t *bytes, uint64_t pc)
{
    uint32_t word = (uint32_t)tramp_load(bytes, 4, guest->engine.isa->big_endian);
    uint32_t opcode = word >> 26, extended = word >> 1 & 0x3ff;
    if (opcode != TDI && opcode != TWI && (opcode != X_FORM || (extended != TW && extended != TD)))
        return false;
    tramp_guest_step(guest);
    if (tramp_guest_word(guest, &guest->core, PPC_PC) == pc)
        tramp_guest_stop(guest, (tramp_stop){.kind = TRAMP_STOP_EXCEPTION, .pc = pc, .reason = "conditional trap"});
    return true;
}

#define SHARED_FACTS(width)                                                                 \
    .system = &system_calls, .core = core##width, .save = save##width, .load = load##width, \
    .illegal = TRAMP_ONCE(4, 0), .keeps_to_core = keeps_to_core, .distrusts = distrusts, .intercept = intercept
/* The resident program is ELFv2 in both byte orders, so that its addresses need no descriptors. */
#define WIDE_FACTS SHARED_FACTS(64), .cpu = "power10", .elf_flags = 2, .address_bits = 47, .core_size = 296

const tramp_qemu_target tramp_qemu_ppc32 = {.isa = &tramp_isa_ppc32,
                                            .program = "qemu-ppc",
                                            .cpu = "7457",
                                            .address_bits = 32,
                                            .core_size = 152,
                                            .rest = rest32,
                                            SHARED_FACTS(32)};
const tramp_qemu_target tramp_qemu_ppc64 = {
    .isa = &tramp_isa_ppc64, .program = "qemu-ppc64", .rest = rest64, WIDE_FACTS};
const tramp_qemu_target tramp_qemu_ppc64le = {
    .isa = &tramp_isa_ppc64le, .program = "qemu-ppc64le", .rest = rest64le, WIDE_FACTS};
