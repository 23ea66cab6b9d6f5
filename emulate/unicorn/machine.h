/* The inside of the Unicorn engine: what its shared files and those of the instruction sets give each other. */
#ifndef TRAMP_EMULATE_UNICORN_MACHINE_H
#define TRAMP_EMULATE_UNICORN_MACHINE_H

#include "emulate/screen.h"

#include <pthread.h>
#include <unicorn/unicorn.h>

/* Unicorn 2.0 writes global tables as it sets a CPU up, which it does for the first hook, and reads them as it runs. */
extern pthread_rwlock_t tramp_unicorn_globals;

typedef struct tramp_machine tramp_machine;

/* Bytes of QEMU's CPU structure. */
typedef struct tramp_cpu_range {
    uint32_t offset, size;
} tramp_cpu_range;

/* One for each target. The functions from `distrusts` on may be null. */
typedef struct tramp_unicorn_target {
    const tramp_isa *isa;
    uc_arch arch;
    uc_mode mode;
    int model;             /* or TRAMP_DEFAULT_MODEL */
    uint8_t address_bits;  /* higher addresses cannot be mapped: the CPU would drop the rest of their bits */
    uint8_t exception_lag; /* how far past its instruction Unicorn leaves the pc at an exception */
    uint32_t pc_offset;
    tramp_cpu_range changeable[4]; /* all that a user program can change and that `set_state` leaves alone */

    void (*set_up)(tramp_machine *machine); /* makes the new CPU that of a user program */
    void (*get_state)(tramp_engine *engine, tramp_state *state);
    void (*set_state)(tramp_engine *engine, const tramp_state *state);
    /* Serves an exception and lets the run go on, or calls tramp_machine_stop. Traps never come here. */
    void (*exception)(tramp_machine *machine, uint32_t number, uint64_t pc);

    /* Whether Unicorn would run this instruction wrongly. */
    bool (*distrusts)(const tramp_isa *isa, const uint8_t *bytes);
    /* Whether the one at `pc` would crash it, in a block that starts at `block`. Asked at each fetch, so it is quick.
     */
    bool (*crashes_on)(const tramp_machine *machine, uint64_t block, uint64_t pc, const uint8_t *bytes);
    /* Whether it is right only with the help of `before_step`. A fast engine that meets one steps from then on. */
    bool (*needs_steps)(const tramp_isa *isa, const uint8_t *bytes);
    /* Called before each stepped instruction. */
    void (*before_step)(tramp_machine *machine, uint64_t pc);
    /* Where the delayed branch at `branch`, whose slot has just faulted, was going. */
    uint64_t (*branch_target)(tramp_machine *machine, uint64_t branch);
    bool (*spill_windows)(tramp_engine *engine, uint64_t *bad_address);
} tramp_unicorn_target;

enum { TRAMP_DEFAULT_MODEL = -1, TRAMP_BLOCK_CACHE_SIZE = 256, TRAMP_SMALLEST_PAGE = 4096 };

/* An address at which no instruction starts. */
#define TRAMP_NOWHERE UINT64_MAX

/* What screening found in a translated block. */
typedef struct tramp_block {
    uint64_t address, generation;
    uint64_t barrier; /* its first instruction that is a trap or must not run, or TRAMP_NOWHERE */
    uint32_t size, instructions;
    tramp_stop_kind barrier_kind;
    bool needs_steps;
} tramp_block;

struct tramp_machine {
    tramp_engine engine;
    tramp_engine_operations operations;
    const tramp_unicorn_target *target;
    bool stepping;
    tramp_arena arena;
    tramp_screen screen;

    uc_engine *unicorn;
    uint8_t *cpu;      /* QEMU's CPUArchState */
    uint8_t *pristine; /* its changeable ranges as they were set up, end to end */

    tramp_guest_mappings mappings; /* one without access is not installed at all */
    bool mappings_changed;
    uint64_t runs;
    uint64_t generation; /* of the code: blocks screened in an earlier one are stale */
    uint64_t wear;       /* an estimate of the bytes of translated code */
    tramp_block blocks[TRAMP_BLOCK_CACHE_SIZE];
    uint8_t *hidden; /* the code for which a trap stands in while a block is translated, or null */
    uint8_t hidden_bytes[TRAMP_LONGEST_INSTRUCTION];

    /* The run in progress. */
    const tramp_watcher *watcher;
    uint64_t budget;
    const tramp_block *block;
    uint64_t pc, previous_pc; /* of the instruction when stepping, and else of the block */
    bool repeating;           /* the next instruction is the last one again, which the watcher has seen */
    uint64_t carried;         /* by `before_step`, from one instruction to the next. It starts as zero */
    bool stopped, wants_steps;
    tramp_stop stop;

    /* A branch whose delay slot faulted. Unicorn can only start with the next pc at pc + 4. */
    uint64_t faulted_slot, pending_target;
    uint64_t indirect_target; /* where the last delayed jump through a register went */
};

static inline tramp_machine *tramp_machine_of(tramp_engine *engine)
{
    return (tramp_machine *)engine;
}

static inline uint64_t *tramp_cpu64(const tramp_machine *machine, size_t offset)
{
    return (uint64_t *)(machine->cpu + offset);
}

static inline uint32_t *tramp_cpu32(const tramp_machine *machine, size_t offset)
{
    return (uint32_t *)(machine->cpu + offset);
}

/* A field that is as wide as the target's word. */
static inline uint64_t tramp_cpu_word(const tramp_machine *machine, size_t offset, size_t size)
{
    return size == 8 ? *tramp_cpu64(machine, offset) : *tramp_cpu32(machine, offset);
}

static inline void tramp_cpu_set_word(tramp_machine *machine, size_t offset, size_t size, uint64_t value)
{
    if (size == 8)
        *tramp_cpu64(machine, offset) = value;
    else
        *tramp_cpu32(machine, offset) = (uint32_t)value;
}

/* Softfloat's rounding modes, and where a float_status keeps the one in force. */
enum { TRAMP_ROUND_NEAREST, TRAMP_ROUND_DOWN, TRAMP_ROUND_UP, TRAMP_ROUND_TO_ZERO, TRAMP_ROUND_TO_ODD = 5 };
enum { TRAMP_ROUNDING_MODE_OFFSET = 1 };

/* cpu.c. Null on failure. */
uint8_t *tramp_unicorn_find_cpu(uc_engine *unicorn, tramp_error *error);

/* memory.c */
uint8_t *tramp_machine_map(tramp_engine *engine, uint64_t address, uint64_t size, unsigned access);
void tramp_machine_unmap(tramp_engine *engine, uint64_t address, uint64_t size);
bool tramp_machine_protect(tramp_engine *engine, uint64_t address, uint64_t size, unsigned access);
void tramp_machine_code_changed(tramp_engine *engine, uint64_t address, uint64_t size);
/* Tells Unicorn what has changed since the last run. */
uc_err tramp_machine_install_mappings(tramp_machine *machine);
void tramp_machine_drop_all_translations(tramp_machine *machine);
void tramp_machine_flush_tlb(tramp_machine *machine);
void tramp_machine_free_mappings(tramp_machine *machine);

/* guard.c. Whether the translator's fetches from memory with this access are to be reported. */
bool tramp_machine_guards(const tramp_machine *machine, unsigned access);
/* Sees one of them. False if it is a real fault. */
bool tramp_machine_admit_fetch(tramp_machine *machine, uint64_t block, uint64_t address);
void tramp_machine_remove_stand_in(tramp_machine *machine);

/* stores.c. It holds for the pages that are in the TLB, until they leave it. */
void tramp_machine_quicken_stores(const tramp_machine *machine);

/* run.c */
uc_err tramp_machine_add_hooks(tramp_machine *machine);
tramp_stop tramp_machine_run(tramp_engine *engine, uint64_t limit, const tramp_watcher *watcher);
/* Ends the run, unless something has already. */
void tramp_machine_stop(tramp_machine *machine, tramp_stop stop);
/* Ends it because the CPU would not run the instruction at `pc`. */
void tramp_machine_refused(tramp_machine *machine, uint64_t pc);
/* Ends it with TRAMP_STOP_EXCEPTION. A null `cause` stands for one that is known only by its number. */
void tramp_machine_raise(tramp_machine *machine, uint64_t pc, uint32_t number, const char *cause);

#endif
