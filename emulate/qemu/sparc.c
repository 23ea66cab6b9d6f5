/*
 * SPARC on qemu. The stub shows one register window, and qemu ignores a frame that it cannot spill to. So qemu stays in
 * that one window, and this file runs the instructions that change windows.
 */
#include "emulate/isa/sparc.h"

#include "base/bytes.h"
#include "emulate/qemu/guest.h"
#include "emulate/sparc_frames.h"

enum { PC32 = 272, PC64 = 512 }; /* in the core, where npc comes next */
enum { FLUSHW = 0x2b, FPOP1 = 0x34, FPOP2 = 0x35, VIS = 0x36, RETURN = 0x39, TICC = 0x3a, SAVE = 0x3c, RESTORE = 0x3d };
enum { ARITHMETIC = 2, MEMORY = 3, LDFSR = 0x21, IMMEDIATE = 1 << 13, TA_3 = 0x11d02003, BANK = 8 };

#define LINUX(trap)                                                                                         \
    {                                                                                                       \
        .instruction = TRAMP_ONCE(4, 0x91d02000 | (trap)), .number = 1, .result = SPARC_O0,                 \
        .arguments = {8, 9, 10, 11, 12, 13}, .mmap = 71, .munmap = 73, .sigaction = 102, .sigaltstack = 28, \
        .handler_flags = 0x221                                                                              \
    }

static const tramp_linux system_calls32 = LINUX(0x10), system_calls64 = LINUX(0x6d);

static const tramp_field core32[] = {
    TRAMP_ROW(SPARC_G0, 0, 4, 32),
    TRAMP_ROW(SPARC_PC, PC32, 4, 1),
    TRAMP_ROW(SPARC_D0, 128, 8, 16),
    TRAMP_ROW(SPARC_Y, 256, 4, 1),
    TRAMP_BITS(SPARC_CCR, 260, 4, 20, 0xf),
    TRAMP_BITS(SPARC_FSR_CONTROL, 280, 4, 0, SPARC_FSR_MODES),
    TRAMP_BITS(SPARC_FSR_FLAGS, 280, 4, 0, SPARC32_FSR_STATUS),
    {0},
};

static const tramp_field core64[] = {
    TRAMP_ROW(SPARC_G0, 0, 8, 32),
    TRAMP_ROW(SPARC_PC, PC64, 8, 1),
    TRAMP_ROW(SPARC_D0, 256, 8, 32),
    TRAMP_BITS(SPARC_Y, 552, 8, 0, UINT32_MAX),
    TRAMP_BITS(SPARC_CCR, 528, 8, 32, 0xff),
    TRAMP_BITS(SPARC_FSR_CONTROL, 536, 8, 0, SPARC_FSR_MODES),
    TRAMP_BITS(SPARC_FSR_FLAGS, 536, 8, 0, SPARC64_FSR_STATUS),
    {0},
};

/* The core has the FSR, but only loading it makes its rounding mode take effect. */
static const tramp_field rest[] = {TRAMP_ROW(SPARC_FSR_CONTROL, 0, 4, 1), {0}};
static const tramp_code_row load[] = {TRAMP_ONCE(4, 0xc10a0000) /* ld [%o0], %fsr */, {0}};

static bool keeps_to_core(const tramp_isa *isa, const uint8_t *bytes)
{
    (void)isa;
    unsigned format = bytes[0] >> 6, operation = tramp_load(bytes, 4, true) >> 19 & 0x3f;
    return format == ARITHMETIC ? operation < FPOP1 || operation > VIS : format != MEMORY || operation != LDFSR;
}

static uint8_t *pc_in(const tramp_guest *guest, tramp_image *core)
{
    return core->bytes + (guest->engine.isa->word_size == 8 ? PC64 : PC32);
}

static void after_jump(const tramp_guest *guest, tramp_image *core)
{
    size_t size = guest->engine.isa->word_size;
    tramp_store(pc_in(guest, core) + size, size, true, tramp_load(pc_in(guest, core), size, true) + 4);
}

static uint64_t get(const tramp_guest *guest, unsigned number)
{
    return tramp_guest_word(guest, &guest->core, (uint16_t)number);
}

static void set(tramp_guest *guest, unsigned number, uint64_t value)
{
    if (number != SPARC_G0)
        tramp_guest_set_word(guest, &guest->core, (uint16_t)number, value);
    guest->core_unsent = true;
}

static void read_window(const tramp_guest *guest, uint64_t *window)
{
    for (unsigned i = 0; i < TRAMP_WINDOW_WORDS; i++)
        window[i] = get(guest, SPARC_L0 + i);
}

/* A caller's sp is the fp of the window after it. */
static bool spill_callers(tramp_guest *guest, size_t kept, uint64_t *bad_address)
{
    while (guest->caller_count > kept) {
        uint64_t sp = guest->caller_count > 1 ? guest->callers[1][SPARC_FP - SPARC_L0] : get(guest, SPARC_FP);
        if (!tramp_sparc_move_window(guest->engine.isa, &guest->mappings, sp, guest->callers[0], TRAMP_PAGE_WRITE,
                                     bad_address))
            return false;
        memmove(guest->callers[0], guest->callers[1], --guest->caller_count * sizeof guest->callers[0]);
    }
    return true;
}

static bool spill_windows(tramp_engine *engine, uint64_t *bad_address)
{
    tramp_guest *guest = tramp_guest_of(engine);
    uint64_t window[TRAMP_WINDOW_WORDS];
    read_window(guest, window);
    return spill_callers(guest, 0, bad_address) &&
           tramp_sparc_move_window(engine->isa, &guest->mappings, get(guest, SPARC_SP), window, TRAMP_PAGE_WRITE,
                                   bad_address);
}

static bool enter_window(tramp_guest *guest, uint64_t *bad_address)
{
    if (!spill_callers(guest, TRAMP_CALLER_WINDOWS - 1, bad_address))
        return false;
    read_window(guest, guest->callers[guest->caller_count++]);
    for (unsigned i = 0; i < BANK; i++) {
        set(guest, SPARC_I0 + i, get(guest, SPARC_O0 + i));
        set(guest, SPARC_L0 + i, SPARC_DEAD_WORD);
        set(guest, SPARC_O0 + i, SPARC_DEAD_WORD);
    }
    return true;
}

static bool leave_window(tramp_guest *guest, uint64_t *bad_address)
{
    if (guest->caller_count > 0)
        guest->caller_count--;
    else if (!tramp_sparc_move_window(guest->engine.isa, &guest->mappings, get(guest, SPARC_FP), guest->callers[0],
                                      TRAMP_PAGE_READ, bad_address))
        return false;
    for (unsigned i = 0; i < BANK; i++)
        set(guest, SPARC_O0 + i, get(guest, SPARC_I0 + i));
    for (unsigned i = 0; i < TRAMP_WINDOW_WORDS; i++)
        set(guest, SPARC_L0 + i, guest->callers[guest->caller_count][i]);
    return true;
}

/* Goes on to the next pc, and after that to `target` if there is one. */
static void finish(tramp_guest *guest, const uint64_t *target)
{
    size_t size = guest->engine.isa->word_size;
    uint8_t *next = pc_in(guest, &guest->core) + size;
    set(guest, SPARC_PC, tramp_load(next, size, true));
    if (target)
        tramp_store(next, size, true, *target);
}

static bool intercept(tramp_guest *guest, const uint8_t *bytes, uint64_t pc)
{
    uint32_t word = (uint32_t)tramp_load(bytes, 4, true), operation = word >> 19 & 0x3f;
    bool flushes = operation == FLUSHW || (word & 0x3fffe07f) == TA_3;
    bool leaves = operation == RESTORE || operation == RETURN;
    if (word >> 30 != ARITHMETIC || (!flushes && !leaves && operation != SAVE))
        return false;
    uint64_t sum =
        get(guest, word >> 14 & 31) + (word & IMMEDIATE ? tramp_sign_extend(word, 13) : get(guest, word & 31));
    tramp_stop fault = {.kind = leaves ? TRAMP_STOP_READ_FAULT : TRAMP_STOP_WRITE_FAULT, .pc = pc};
    if (!(flushes ? spill_callers(guest, 0, &fault.address)
                  : (leaves ? leave_window : enter_window)(guest, &fault.address))) {
        tramp_guest_stop(guest, fault);
        return true;
    }
    if (operation == SAVE || operation == RESTORE)
        set(guest, word >> 25 & 31, sum);
    finish(guest, operation == RETURN ? &sum : NULL);
    return true;
}

/* qemu has no handler for a conditional trap that is taken, and mistakes cbcond for a branch on a register. */
static bool distrusts(const tramp_isa *isa, const uint8_t *bytes, const tramp_instruction *instruction)
{
    (void)isa;
    uint32_t word = (uint32_t)tramp_load(bytes, 4, true);
    return (word >> 30 == ARITHMETIC && (word >> 19 & 0x3f) == TICC && instruction->conditional) ||
           tramp_sparc_is_compare_and_branch(word);
}

#define SHARED_FACTS(width)                                                                                          \
    .isa = &tramp_isa_sparc##width, .system = &system_calls##width, .core = core##width, .rest = rest, .load = load, \
    .illegal = TRAMP_ONCE(4, 0), .keeps_to_core = keeps_to_core, .distrusts = distrusts, .intercept = intercept,     \
    .after_jump = after_jump, .spill_windows = spill_windows

const tramp_qemu_target tramp_qemu_sparc32 = {
    .program = "qemu-sparc", .cpu = "Fujitsu MB86904", .address_bits = 32, .core_size = 284, SHARED_FACTS(32)};
const tramp_qemu_target tramp_qemu_sparc64 = {
    .program = "qemu-sparc64", .cpu = "TI UltraSparc II", .address_bits = 44, .core_size = 560, SHARED_FACTS(64)};
