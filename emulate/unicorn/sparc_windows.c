/* SPARC's register windows. Unicorn runs no trap table, so this file does the operating system's work. */
#include "emulate/sparc_frames.h"
#include "emulate/unicorn/sparc.h"

/* Offsets in CPUSPARCState. */
enum { CWP32 = 208, WIM = 212, CWP64 = 408, CANSAVE = 7252, CANRESTORE = 7256, CLEANWIN = 7268 };

/* A window is its outs, locals and ins, and the ins are the outs of the caller's, which is the next one. */
enum { STACK_POINTER = 6, FIRST_LOCAL = 8, WINDOW_WORDS = 24, RING_WORDS = 16 * SPARC_WINDOWS };

static size_t word_size(const tramp_machine *machine)
{
    return machine->engine.isa->word_size;
}

static unsigned current_window(const tramp_machine *machine)
{
    return *tramp_cpu32(machine, word_size(machine) == 8 ? CWP64 : CWP32);
}

/* The offset of a word, counted from the first out of the window that is `depth` callers away. */
static size_t offset_of(const tramp_machine *machine, unsigned depth, unsigned word)
{
    size_t index = (16 * (current_window(machine) + depth) + word) % RING_WORDS;
    if (current_window(machine) == SPARC_WINDOWS - 1 && index < FIRST_LOCAL)
        index += RING_WORDS;
    return (word_size(machine) == 8 ? SPARC64_WINDOW_FILE : SPARC32_WINDOW_FILE) + index * word_size(machine);
}

/* How many callers' windows are still in registers. */
static unsigned live_callers(const tramp_machine *machine)
{
    if (word_size(machine) == 8)
        return *tramp_cpu32(machine, CANRESTORE);
    return ((unsigned)__builtin_ctz(*tramp_cpu32(machine, WIM)) - current_window(machine) - 1) % SPARC_WINDOWS;
}

static void set_live_callers(tramp_machine *machine, unsigned count)
{
    if (word_size(machine) == 8) {
        *tramp_cpu32(machine, CANRESTORE) = count;
        *tramp_cpu32(machine, CANSAVE) = SPARC_WINDOWS - 2 - count;
        *tramp_cpu32(machine, CLEANWIN) = SPARC_WINDOWS - 1;
    } else {
        *tramp_cpu32(machine, WIM) = 1U << (current_window(machine) + count + 1) % SPARC_WINDOWS;
    }
}

/* Moves a window's locals and ins to its frame, or from it if `access` is a read. */
static bool move_window(tramp_machine *machine, unsigned depth, unsigned access, uint64_t *bad_address)
{
    size_t size = word_size(machine);
    uint64_t sp = tramp_cpu_word(machine, offset_of(machine, depth, STACK_POINTER), size), window[SPARC_SAVED_WORDS];
    for (unsigned i = 0; i < SPARC_SAVED_WORDS && access == TRAMP_PAGE_WRITE; i++)
        window[i] = tramp_cpu_word(machine, offset_of(machine, depth, FIRST_LOCAL + i), size);
    if (!tramp_sparc_move_window(machine->engine.isa, &machine->mappings, sp, window, access, bad_address))
        return false;
    for (unsigned i = 0; i < SPARC_SAVED_WORDS && access == TRAMP_PAGE_READ; i++)
        tramp_cpu_set_word(machine, offset_of(machine, depth, FIRST_LOCAL + i), size, window[i]);
    return true;
}

/* Spills the oldest windows until `kept` callers are left. */
static bool spill_callers(tramp_machine *machine, unsigned kept, uint64_t *bad_address)
{
    for (unsigned depth = live_callers(machine); depth > kept; depth--) {
        if (!move_window(machine, depth, TRAMP_PAGE_WRITE, bad_address))
            return false;
        set_live_callers(machine, depth - 1);
    }
    return true;
}

static void spill_or_stop(tramp_machine *machine, unsigned kept, uint64_t pc)
{
    tramp_stop stop = {.kind = TRAMP_STOP_WRITE_FAULT, .pc = pc};
    if (!spill_callers(machine, kept, &stop.address))
        tramp_machine_stop(machine, stop);
}

void tramp_sparc_reset_windows(tramp_machine *machine)
{
    set_live_callers(machine, 0);
    for (unsigned word = WINDOW_WORDS; word < RING_WORDS; word++)
        tramp_cpu_set_word(machine, offset_of(machine, 0, word), word_size(machine), SPARC_DEAD_WORD);
}

/* V9's flushw comes here too, once for each live caller. */
void tramp_sparc_window_overflow(tramp_machine *machine, uint64_t pc)
{
    spill_or_stop(machine, live_callers(machine) - 1, pc);
}

void tramp_sparc_flush_windows(tramp_machine *machine, uint64_t pc)
{
    spill_or_stop(machine, 0, pc);
}

void tramp_sparc_window_underflow(tramp_machine *machine, uint64_t pc)
{
    tramp_stop stop = {.kind = TRAMP_STOP_READ_FAULT, .pc = pc};
    if (move_window(machine, 1, TRAMP_PAGE_READ, &stop.address))
        set_live_callers(machine, 1);
    else
        tramp_machine_stop(machine, stop);
}

bool tramp_sparc_spill_windows(tramp_engine *engine, uint64_t *bad_address)
{
    tramp_machine *machine = tramp_machine_of(engine);
    return spill_callers(machine, 0, bad_address) && move_window(machine, 0, TRAMP_PAGE_WRITE, bad_address);
}
