/* PowerPC on Unicorn. */
#include "emulate/isa/ppc.h"

#include "base/bytes.h"
#include "emulate/unicorn/machine.h"

/* Offsets in CPUPPCState. In both widths it opens with a row of words, of which the first are the general registers. */
enum { LR_WORD = 64, CTR_WORD, CR_WORD };
enum { XER_WORD, SO_WORD, OV_WORD, CA_WORD, OV32_WORD, CA32_WORD, RESERVATION_WORD, MSR_WORD = 9 };
enum {
    XER32 = 296,
    NIP32 = 352,
    VRSAVE32 = 1720,
    VSCR32 = 70328,
    VSCR_SAT32 = 71360,
    FP_STATUS32 = 71396,
    FPSCR32 = 71404,
    ERROR32 = 71472
};
enum {
    XER64 = 568,
    NIP64 = 680,
    VRSAVE64 = 4888,
    VSCR64 = 76568,
    VSCR_SAT64 = 77600,
    FPSCR64 = 77648,
    ERROR64 = 77728
};

typedef struct layout {
    size_t word, xer, nip, vrsave, vectors, fpscr, error_code;
} layout;

static const layout narrow = {4, XER32, NIP32, VRSAVE32, VSCR32 + 8, FPSCR32, ERROR32};
static const layout wide = {8, XER64, NIP64, VRSAVE64, VSCR64 + 8, FPSCR64, ERROR64};

/* The bits of XER that QEMU keeps in words of their own, from SO_WORD on. */
static const unsigned xer_bits[] = {31, 30, 29, 19, 18};
#define XER_SEPARATE_BITS UINT64_C(0xe00c0000)

static const uint8_t rounding[] = {TRAMP_ROUND_NEAREST, TRAMP_ROUND_TO_ZERO, TRAMP_ROUND_UP, TRAMP_ROUND_DOWN};

#define MSR_SF (UINT64_C(1) << 63)
#define MSR_HV (UINT64_C(1) << 60)
enum { MSR_LE = 1, MSR_FP = 1 << 13, MSR_PR = 1 << 14, MSR_VSX = 1 << 23, MSR_VEC = 1 << 25 };

enum { ALIGNMENT = 5, PROGRAM = 6, EMULATION_ASSIST = 96 };
enum { CAUSE_FLOAT = 0x10, CAUSE_INVALID = 0x20, CAUSE_PRIVILEGED = 0x30, CAUSE_TRAP = 0x40, CAUSE_MASK = 0xf0 };

static const layout *layout_of(const tramp_machine *machine)
{
    return machine->engine.isa->word_size == 8 ? &wide : &narrow;
}

/*
 * The API can set neither HV, without which real mode goes through a hash table, nor PR without turning translation on.
 * It is still needed for the flags that QEMU derives from the rest.
 */
static void set_up(tramp_machine *machine)
{
    const layout *at = layout_of(machine);
    size_t offset = at->xer + MSR_WORD * at->word;
    uint64_t msr = MSR_FP | MSR_VEC | (at == &wide ? MSR_SF | MSR_HV | MSR_VSX : 0);
    if (!machine->engine.isa->big_endian)
        msr |= MSR_LE;
    tramp_cpu_set_word(machine, offset, at->word, msr & MSR_HV);
    uc_reg_write(machine->unicorn, UC_PPC_REG_MSR, &msr);
    tramp_cpu_set_word(machine, offset, at->word, msr | MSR_PR);
    tramp_cpu_set_word(machine, at->xer + RESERVATION_WORD * at->word, at->word, UINT64_MAX);
}

__attribute__((always_inline)) static inline void get(const tramp_machine *machine, const layout *at, uint64_t *word)
{
    for (size_t i = 0; i < 32; i++)
        word[PPC_R0 + i] = tramp_cpu_word(machine, i * at->word, at->word);
    word[PPC_PC] = tramp_cpu_word(machine, at->nip, at->word);
    word[PPC_LR] = tramp_cpu_word(machine, LR_WORD * at->word, at->word);
    word[PPC_CTR] = tramp_cpu_word(machine, CTR_WORD * at->word, at->word);
    uint64_t xer = tramp_cpu_word(machine, at->xer, at->word) & UINT32_MAX, cr = 0;
    for (size_t i = 0; i < TRAMP_COUNT(xer_bits); i++)
        xer |= (tramp_cpu_word(machine, at->xer + (SO_WORD + i) * at->word, at->word) & 1) << xer_bits[i];
    for (size_t i = 0; i < 8; i++)
        cr = cr << 4 | (tramp_cpu32(machine, CR_WORD * at->word)[i] & 0xf);
    word[PPC_XER] = xer;
    word[PPC_CR] = cr;
    word[PPC_VRSAVE] = tramp_cpu_word(machine, at->vrsave, at->word) & UINT32_MAX;
    uint64_t fpscr = tramp_cpu_word(machine, at->fpscr, at->word) & UINT32_MAX;
    word[PPC_FPSCR_CONTROL] = fpscr & PPC_FPSCR_MODES;
    word[PPC_FPSCR_FLAGS] = fpscr & ~(uint64_t)PPC_FPSCR_MODES;

    const uint64_t *vectors = tramp_cpu64(machine, at->vectors);
    memcpy(&word[PPC_V0], vectors + 64, 64 * sizeof *word);
    if (at == &wide)
        memcpy(&word[PPC_F0], vectors, 64 * sizeof *word);
    else
        for (size_t i = 0; i < 32; i++)
            word[PPC_F0 + i] = vectors[2 * i + 1];
}

__attribute__((always_inline)) static inline void set(tramp_machine *machine, const layout *at, const uint64_t *word)
{
    for (size_t i = 0; i < 32; i++)
        tramp_cpu_set_word(machine, i * at->word, at->word, word[PPC_R0 + i]);
    tramp_cpu_set_word(machine, at->nip, at->word, word[PPC_PC]);
    tramp_cpu_set_word(machine, LR_WORD * at->word, at->word, word[PPC_LR]);
    tramp_cpu_set_word(machine, CTR_WORD * at->word, at->word, word[PPC_CTR]);
    tramp_cpu_set_word(machine, at->xer, at->word, word[PPC_XER] & ~XER_SEPARATE_BITS);
    for (size_t i = 0; i < TRAMP_COUNT(xer_bits); i++)
        tramp_cpu_set_word(machine, at->xer + (SO_WORD + i) * at->word, at->word, word[PPC_XER] >> xer_bits[i] & 1);
    for (size_t i = 0; i < 8; i++)
        tramp_cpu32(machine, CR_WORD * at->word)[i] = word[PPC_CR] >> (28 - 4 * i) & 0xf;
    tramp_cpu_set_word(machine, at->vrsave, at->word, word[PPC_VRSAVE]);
    uint32_t modes = (uint32_t)word[PPC_FPSCR_CONTROL];
    machine->cpu[FP_STATUS32 + TRAMP_ROUNDING_MODE_OFFSET] = rounding[modes & 3];
    tramp_cpu_set_word(machine, at->fpscr, at->word, modes | word[PPC_FPSCR_FLAGS]);

    uint64_t *vectors = tramp_cpu64(machine, at->vectors);
    memcpy(vectors + 64, &word[PPC_V0], 64 * sizeof *word);
    if (at == &wide)
        memcpy(vectors, &word[PPC_F0], 64 * sizeof *word);
    else
        for (size_t i = 0; i < 32; i++)
            vectors[2 * i + 1] = word[PPC_F0 + i];
}

static void get_state(tramp_engine *engine, tramp_state *state)
{
    if (engine->isa->word_size == 8)
        get(tramp_machine_of(engine), &wide, state->word);
    else
        get(tramp_machine_of(engine), &narrow, state->word);
}

static void set_state(tramp_engine *engine, const tramp_state *state)
{
    if (engine->isa->word_size == 8)
        set(tramp_machine_of(engine), &wide, state->word);
    else
        set(tramp_machine_of(engine), &narrow, state->word);
}

static void exception(tramp_machine *machine, uint32_t number, uint64_t pc)
{
    uint32_t cause = *tramp_cpu32(machine, layout_of(machine)->error_code) & CAUSE_MASK;
    if (number == ALIGNMENT)
        tramp_machine_raise(machine, pc, number, "alignment interrupt");
    else if (number != PROGRAM && number != EMULATION_ASSIST)
        tramp_machine_raise(machine, pc, number, NULL);
    else if (cause == CAUSE_TRAP || cause == CAUSE_FLOAT)
        tramp_machine_raise(machine, pc, number, cause == CAUSE_TRAP ? "conditional trap" : "floating-point exception");
    else
        tramp_machine_refused(machine, pc);
}

/*
 * Unicorn 2.0.1 and 2.1.2 link the 64-bit CPU to the floating-point helpers of the 32-bit one, which look for the CR
 * and the FPSCR at their own offsets. Nothing lives there in the wider structure. So at each step, what has changed in
 * those places is taken back, and both are lent to them anew.
 */
enum { LENT_COPY = 400 /* in the upper halves of SPE's registers, as the lent CR is */, LENT_WORDS = 9 };
enum { SINGLE = 59, VSX = 60, DOUBLE = 63, FMR = 72 };

static bool uses_float_helpers(const tramp_isa *isa, const uint8_t *bytes)
{
    uint32_t word = (uint32_t)tramp_load(bytes, 4, isa->big_endian), opcode = word >> 26;
    return opcode == SINGLE || opcode == VSX || (opcode == DOUBLE && (word >> 1 & 0x3ff) != FMR);
}

/* A record form reads the FPSCR before it can be taken back. */
static bool records_float_status(const tramp_isa *isa, const uint8_t *bytes)
{
    uint32_t word = (uint32_t)tramp_load(bytes, 4, isa->big_endian);
    return (word >> 26 == SINGLE || word >> 26 == DOUBLE) && word & 1;
}

static void lend_status(tramp_machine *machine, uint64_t pc)
{
    (void)pc;
    uint32_t *as_lent = tramp_cpu32(machine, LENT_COPY);
    for (size_t i = 0; i < LENT_WORDS; i++) {
        uint32_t *own = tramp_cpu32(machine, i < 8 ? CR_WORD * wide.word + 4 * i : FPSCR64);
        uint32_t *lent = tramp_cpu32(machine, i < 8 ? CR_WORD * narrow.word + 4 * i : FPSCR32);
        if (*lent != as_lent[i])
            *own = *lent;
        *lent = as_lent[i] = *own;
    }
    machine->cpu[FP_STATUS32 + TRAMP_ROUNDING_MODE_OFFSET] = rounding[*tramp_cpu32(machine, FPSCR64) & 3];
}

#define SHARED_FACTS(width)                                                                             \
    .arch = UC_ARCH_PPC, .mode = UC_MODE_PPC##width | UC_MODE_BIG_ENDIAN, .model = TRAMP_DEFAULT_MODEL, \
    .exception_lag = 4, .pc_offset = NIP##width,                                                        \
    .changeable = {{XER##width, NIP##width - XER##width},                                               \
                   {VSCR##width, 4},                                                                    \
                   {VSCR_SAT##width, FPSCR##width + (width) / 8 - VSCR_SAT##width}},                    \
    .set_up = set_up, .get_state = get_state, .set_state = set_state, .exception = exception
#define WIDE_FACTS                                                                                              \
    SHARED_FACTS(64), .address_bits = 60, .distrusts = records_float_status, .needs_steps = uses_float_helpers, \
                      .before_step = lend_status

const tramp_unicorn_target tramp_unicorn_ppc32 = {.isa = &tramp_isa_ppc32, .address_bits = 32, SHARED_FACTS(32)};
const tramp_unicorn_target tramp_unicorn_ppc64 = {.isa = &tramp_isa_ppc64, WIDE_FACTS};
/* Unicorn opens only a big-endian CPU. It is the MSR that makes this one little-endian. */
const tramp_unicorn_target tramp_unicorn_ppc64le = {.isa = &tramp_isa_ppc64le, WIDE_FACTS};
