/* SPARC on Unicorn. The CPU is never reset, so it starts in user mode with its FPU off and no valid flags. */
#include "emulate/unicorn/sparc.h"

#include "base/bytes.h"

/* Offsets in CPUSPARCState. In both widths the fields from the pc to the FP registers are a row of words. */
enum { PC, NPC, Y, CC_SRC, CC_SRC2, CC_DST, CC_OP, CONDITION, PSR, FSR, DOUBLES };
enum { WINDOW_POINTER32 = 32, ROW32 = 40, PSR_EF = 240, FP_STATUS32 = 2656 };
enum { WINDOW_POINTER64 = 64, ROW64 = 72, FP_STATUS64 = 6968, XCC = 7232, ASI = 7236, PSTATE = 7240 };
enum { WINDOW_STATE_END = 7272, FPRS = 8040, GSR_END = 8088 };

enum { FLAGS_SHIFT = 20, ROUNDING_SHIFT = 30, PSTATE_PEF = 0x10, FPRS_FEF = 4, ASI_PRIMARY_NO_FAULT = 0x82 };
enum { FLUSH_WINDOWS_TRAP = 3, DYNAMIC_PC = 1, OP_CALL = 1, IMMEDIATE = 1 << 13 };
#define JUMP_MASK UINT32_C(0xc1f00000)
#define JMPL_OR_RETURN UINT32_C(0x81c00000)

/* Values of CC_OP: the operation whose operands stand for the flags. */
enum { CC_FLAGS = 1, CC_DIVIDE, CC_ADD, CC_TAGGED_ADD = 5, CC_SUBTRACT = 7, CC_TAGGED_SUBTRACT = 9, CC_LOGIC = 11 };
enum { FLAG_C = 1, FLAG_V = 2, FLAG_Z = 4, FLAG_N = 8 };

typedef struct layout {
    size_t word, window_pointer, row, fp_status, doubles;
    uint64_t fsr_status;
    struct {
        uint32_t overflow, underflow, misaligned, division, privileged, software;
    } trap;
} layout;

static const layout narrow = {
    4, WINDOW_POINTER32, ROW32, FP_STATUS32, 16, SPARC32_FSR_STATUS, {0x05, 0x06, 0x07, 0x2a, 0x03, 0x80}};
static const layout wide = {
    8, WINDOW_POINTER64, ROW64, FP_STATUS64, 32, SPARC64_FSR_STATUS, {0x80, 0xc0, 0x34, 0x28, 0x11, 0x100}};

static const layout *layout_of(const tramp_machine *machine)
{
    return machine->engine.isa->word_size == 8 ? &wide : &narrow;
}

static inline uint64_t field(const tramp_machine *machine, const layout *at, size_t index)
{
    return tramp_cpu_word(machine, at->row + index * at->word, at->word);
}

static inline void set_field(tramp_machine *machine, const layout *at, size_t index, uint64_t value)
{
    tramp_cpu_set_word(machine, at->row + index * at->word, at->word, value);
}

static inline size_t current_window(const tramp_machine *machine, const layout *at)
{
    return (size_t)(*(uint8_t **)(machine->cpu + at->window_pointer) - machine->cpu);
}

static void set_up(tramp_machine *machine)
{
    if (layout_of(machine) == &wide) {
        *tramp_cpu32(machine, PSTATE) = PSTATE_PEF;
        *tramp_cpu32(machine, ASI) = ASI_PRIMARY_NO_FAULT; /* as Linux sets it */
        *tramp_cpu64(machine, FPRS) = FPRS_FEF;
    } else {
        *tramp_cpu32(machine, PSR_EF) = 1;
    }
    tramp_sparc_reset_windows(machine);
}

/* The flags that the last operation gives at a width of 32 or 64 bits (The SPARC Architecture Manual, appendix C). */
static uint64_t lazy_flags(const tramp_machine *machine, const layout *at, uint32_t operation, unsigned bits)
{
    uint64_t a = field(machine, at, CC_SRC), b = field(machine, at, CC_SRC2), result = field(machine, at, CC_DST);
    uint64_t sign = UINT64_C(1) << (bits - 1), carries = 0, overflows = 0;
    if (operation >= CC_ADD && operation < CC_SUBTRACT) {
        carries = (a & b) | (~result & (a | b));
        overflows = ~(a ^ b) & (a ^ result);
    } else if (operation >= CC_SUBTRACT && operation < CC_LOGIC) {
        carries = (~a & b) | (result & (~a | b));
        overflows = (a ^ b) & (a ^ result);
    }
    bool is_tagged = operation == CC_TAGGED_ADD || operation == CC_TAGGED_SUBTRACT;
    if (bits == 32 && ((is_tagged && (a | b) & 3) || (operation == CC_DIVIDE && b)))
        overflows = sign;
    return (result & sign ? FLAG_N : 0U) | (result & tramp_low_bits(bits) ? 0U : FLAG_Z) |
           (overflows & sign ? FLAG_V : 0U) | (carries & sign ? FLAG_C : 0U);
}

static uint64_t condition_codes(const tramp_machine *machine, const layout *at)
{
    uint32_t operation = (uint32_t)field(machine, at, CC_OP);
    if (operation != CC_FLAGS)
        return lazy_flags(machine, at, operation, 32) | (at == &wide ? lazy_flags(machine, at, operation, 64) << 4 : 0);
    uint64_t icc = field(machine, at, PSR) >> FLAGS_SHIFT & 0xf;
    return at == &wide ? icc | (*tramp_cpu32(machine, XCC) >> FLAGS_SHIFT & 0xf) << 4 : icc;
}

__attribute__((always_inline)) static inline void get(const tramp_machine *machine, const layout *at, uint64_t *word)
{
    size_t window = current_window(machine, at);
    word[SPARC_G0] = 0;
    for (size_t i = 1; i < 8; i++)
        word[SPARC_G0 + i] = tramp_cpu_word(machine, i * at->word, at->word);
    for (size_t i = 0; i < 24; i++)
        word[SPARC_O0 + i] = tramp_cpu_word(machine, window + i * at->word, at->word);
    word[SPARC_PC] = field(machine, at, PC);
    word[SPARC_Y] = field(machine, at, Y) & UINT32_MAX;
    word[SPARC_CCR] = condition_codes(machine, at);
    word[SPARC_FSR_CONTROL] = field(machine, at, FSR) & SPARC_FSR_MODES;
    word[SPARC_FSR_FLAGS] = field(machine, at, FSR) & at->fsr_status;
    memcpy(&word[SPARC_D0], machine->cpu + at->row + DOUBLES * at->word, at->doubles * sizeof *word);
}

__attribute__((always_inline)) static inline void set(tramp_machine *machine, const layout *at, const uint64_t *word)
{
    static const uint8_t rounding[] = {TRAMP_ROUND_NEAREST, TRAMP_ROUND_TO_ZERO, TRAMP_ROUND_UP, TRAMP_ROUND_DOWN};
    size_t window = current_window(machine, at);
    for (size_t i = 1; i < 8; i++)
        tramp_cpu_set_word(machine, i * at->word, at->word, word[SPARC_G0 + i]);
    for (size_t i = 0; i < 24; i++)
        tramp_cpu_set_word(machine, window + i * at->word, at->word, word[SPARC_O0 + i]);
    set_field(machine, at, PC, word[SPARC_PC]);
    set_field(machine, at, Y, word[SPARC_Y]);
    set_field(machine, at, CC_OP, CC_FLAGS);
    set_field(machine, at, PSR, (word[SPARC_CCR] & 0xf) << FLAGS_SHIFT);
    if (at == &wide)
        *tramp_cpu32(machine, XCC) = (uint32_t)(word[SPARC_CCR] >> 4 & 0xf) << FLAGS_SHIFT;
    set_field(machine, at, FSR, word[SPARC_FSR_CONTROL] | word[SPARC_FSR_FLAGS]);
    machine->cpu[at->fp_status + TRAMP_ROUNDING_MODE_OFFSET] = rounding[word[SPARC_FSR_CONTROL] >> ROUNDING_SHIFT & 3];
    memcpy(machine->cpu + at->row + DOUBLES * at->word, &word[SPARC_D0], at->doubles * sizeof *word);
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
    const layout *at = layout_of(machine);
    if (number == at->trap.overflow || number == at->trap.underflow) {
        (number == at->trap.overflow ? tramp_sparc_window_overflow : tramp_sparc_window_underflow)(machine, pc);
        machine->repeating = true;
    } else if (number == at->trap.software + FLUSH_WINDOWS_TRAP) {
        tramp_sparc_flush_windows(machine, pc);
        set_field(machine, at, PC, field(machine, at, NPC));
        set_field(machine, at, NPC, field(machine, at, NPC) + 4);
    } else if (number == at->trap.privileged) {
        tramp_machine_refused(machine, pc);
    } else {
        const char *cause = number == at->trap.misaligned ? "misaligned access"
                            : number == at->trap.division ? "division by zero"
                            : number >= at->trap.software ? "software trap"
                                                          : NULL;
        tramp_machine_raise(machine, pc, number, cause);
    }
}

/* QEMU keeps the next pc only when it comes from a register, and otherwise just the branch's condition. */
static uint64_t branch_target(tramp_machine *machine, uint64_t address)
{
    const layout *at = layout_of(machine);
    uint32_t word = (uint32_t)tramp_load(tramp_mappings_view(&machine->mappings, address, TRAMP_PAGE_EXECUTE), 4, true);
    tramp_sparc_branch branch = tramp_sparc_branch_of(word);
    if (!branch.is_relative)
        return field(machine, at, NPC);
    /* A slot that would be annulled runs only if the branch is taken. */
    bool taken = branch.always || (!branch.never && (branch.annuls || field(machine, at, CONDITION)));
    return (address + (taken ? (uint64_t)branch.displacement : 8)) & tramp_low_bits(8 * (unsigned)at->word);
}

static uint64_t general_register(const tramp_machine *machine, const layout *at, size_t number)
{
    size_t offset =
        number < SPARC_O0 ? number * at->word : current_window(machine, at) + (number - SPARC_O0) * at->word;
    return number ? tramp_cpu_word(machine, offset, at->word) : 0;
}

/* Before the code hook of a delay slot, Unicorn 2.1 overwrites a next pc that came from a register with a mere mark. */
static void restore_next_pc(tramp_machine *machine, uint64_t pc)
{
    const layout *at = layout_of(machine);
    if (field(machine, at, NPC) == DYNAMIC_PC)
        set_field(machine, at, NPC, machine->indirect_target);
    const uint8_t *bytes = tramp_mappings_view(&machine->mappings, pc, TRAMP_PAGE_EXECUTE);
    uint32_t word = bytes ? (uint32_t)tramp_load(bytes, 4, true) : 0;
    if ((word & JUMP_MASK) == JMPL_OR_RETURN)
        machine->indirect_target =
            general_register(machine, at, word >> 14 & 31) +
            (word & IMMEDIATE ? tramp_sign_extend(word, 13) : general_register(machine, at, word & 31));
}

/* The address spaces from 0xc0 up are for special doubleword accesses, and a helper asserts that no other uses them. */
static bool distrusts(const tramp_isa *isa, const uint8_t *bytes)
{
    enum { OP_MEMORY = 3, ALTERNATE = 0x10, LDDA = 0x13, STDA = 0x17, LDDFA = 0x33, STDFA = 0x37, PREFETCHA = 0x3d };
    enum { FIRST_SPECIAL = 0xc0, TWIN = 0xe2, SECONDARY = 1, LITTLE = 8 };
    (void)isa;
    uint32_t word = (uint32_t)tramp_load(bytes, 4, true), operation = word >> 19 & 0x3f, space = word >> 5 & 0xff;
    if (word >> 30 != OP_MEMORY || !(operation & ALTERNATE) || word & IMMEDIATE || space < FIRST_SPECIAL)
        return false;
    if (operation == LDDA || operation == STDA)
        return (space | SECONDARY | LITTLE) != (TWIN | SECONDARY | LITTLE);
    return operation != LDDFA && operation != STDFA && operation != PREFETCHA;
}

/*
 * In the delay slot of a conditional branch or of a jump through a register, the translator holds a mark in place of
 * the next pc. Some branches there use the mark as an address, which ends in an abort or in a jump to nowhere.
 */
static bool misreads_next_pc(const tramp_machine *machine, uint64_t pc, uint32_t word)
{
    tramp_sparc_branch second = tramp_sparc_branch_of(word);
    if (!second.is_relative || word >> 30 == OP_CALL)
        return false;
    const uint8_t *before = tramp_mappings_view(&machine->mappings, pc - 4, TRAMP_PAGE_EXECUTE);
    uint32_t previous = before ? (uint32_t)tramp_load(before, 4, true) : 0;
    tramp_sparc_branch first = tramp_sparc_branch_of(previous);
    bool after_condition = first.is_relative && !first.always && !first.never;
    if (second.always)
        return after_condition && !second.annuls;
    return (after_condition || (previous & JUMP_MASK) == JMPL_OR_RETURN) && (second.never || second.annuls);
}

static bool crashes_on(const tramp_machine *machine, uint64_t block, uint64_t pc, const uint8_t *bytes)
{
    uint32_t word = (uint32_t)tramp_load(bytes, 4, true);
    return tramp_sparc_lacks_register_condition(word) || (pc != block && misreads_next_pc(machine, pc, word));
}

#define SHARED_FACTS(width)                                                                                   \
    .isa = &tramp_isa_sparc##width, .arch = UC_ARCH_SPARC, .mode = UC_MODE_SPARC##width | UC_MODE_BIG_ENDIAN, \
    .model = TRAMP_DEFAULT_MODEL, .pc_offset = ROW##width, .set_up = set_up, .get_state = get_state,          \
    .set_state = set_state, .exception = exception, .branch_target = branch_target, .crashes_on = crashes_on, \
    .before_step = UC_API_MINOR >= 1 ? restore_next_pc : NULL, .spill_windows = tramp_sparc_spill_windows

const tramp_unicorn_target tramp_unicorn_sparc32 = {
    SHARED_FACTS(32),
    .address_bits = 32,
    .changeable = {{WINDOW_POINTER32, SPARC32_WINDOW_FILE + 4 * SPARC_FILE_WORDS - WINDOW_POINTER32}},
};

const tramp_unicorn_target tramp_unicorn_sparc64 = {
    SHARED_FACTS(64),
    .address_bits = 41,
    .distrusts = distrusts,
    .changeable = {{WINDOW_POINTER64, SPARC64_WINDOW_FILE + 8 * SPARC_FILE_WORDS - WINDOW_POINTER64},
                   {XCC, WINDOW_STATE_END - XCC},
                   {FPRS, GSR_END - FPRS}},
};
