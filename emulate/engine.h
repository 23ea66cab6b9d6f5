/* A guest machine. It knows no runtime and no oracle. */
#ifndef TRAMP_EMULATE_ENGINE_H
#define TRAMP_EMULATE_ENGINE_H

#include "emulate/isa.h"

enum { TRAMP_PAGE_SIZE = 16384 }; /* the largest of any target, and the unit of every mapping */

enum tramp_page_access { TRAMP_PAGE_READ = 1, TRAMP_PAGE_WRITE = 2, TRAMP_PAGE_EXECUTE = 4 };

typedef enum tramp_stop_kind {
    TRAMP_STOP_TRAP,        /* ran into the ISA's trap bytes at `pc` */
    TRAMP_STOP_FETCH_FAULT, /* `address` is not executable; `pc` is there too, or before it in code that leads there */
    TRAMP_STOP_READ_FAULT,  /* at `address` */
    TRAMP_STOP_WRITE_FAULT,
    TRAMP_STOP_ILLEGAL,     /* the CPU has no such instruction, or not for a user program */
    TRAMP_STOP_EXCEPTION,   /* any other: a system call, a misaligned access, a division by zero; see `reason` */
    TRAMP_STOP_LIMIT,       /* used up its instructions */
    TRAMP_STOP_WATCHER,     /* the watcher asked for it; the run cannot go on */
    TRAMP_STOP_UNSUPPORTED, /* an instruction that this engine lacks or gets wrong; see `reason` */
    TRAMP_STOP_LOST         /* the engine broke and must be closed; see `reason` */
} tramp_stop_kind;

/* After a fault `pc` and the state are exact only on an engine that steps. */
typedef struct tramp_stop {
    tramp_stop_kind kind;
    uint64_t pc;
    uint64_t address;
    const char *reason; /* valid until the engine is next used */
} tramp_stop;

/*
 * Told before each instruction runs, delay slots included, but not before a trap. It may use the engine's memory,
 * `get_state` (where the flags may be stale) and `spill_windows`. It returns false to stop the run.
 */
typedef struct tramp_watcher {
    bool (*before)(void *context, uint64_t pc);
    void *context;
} tramp_watcher;

typedef struct tramp_engine tramp_engine;

typedef struct tramp_engine_operations {
    void (*close)(tramp_engine *engine);

    /*
     * Maps whole pages and gives the host's view of them, whose contents start undefined. The view and the guest
     * agree whenever the guest is not running. Null if the engine cannot map there. Any access implies reading. A few
     * instructions that move many bytes (s390x mvc, PowerPC stmw) can write to executable memory that is read-only.
     * Mappings are not changed from a watcher.
     */
    uint8_t *(*map)(tramp_engine *engine, uint64_t address, uint64_t size, unsigned access);
    /* These two take exactly what one `map` gave. `protect` keeps the view and its contents. */
    void (*unmap)(tramp_engine *engine, uint64_t address, uint64_t size);
    bool (*protect)(tramp_engine *engine, uint64_t address, uint64_t size, unsigned access);
    /* To be called after the host writes to executable memory. The range lies within one mapping. */
    void (*code_changed)(tramp_engine *engine, uint64_t address, uint64_t size);

    /* Starts afresh from a state: nothing of earlier runs is left in the CPU, and only one register window is live. */
    void (*start)(tramp_engine *engine, const tramp_state *state);
    /*
     * Changes the registers after a stop, pc included, and keeps the register windows. After a fault in a delay slot,
     * leaving the pc there runs the slot again and then finishes the branch.
     */
    void (*set_state)(tramp_engine *engine, const tramp_state *state);
    /* Writes the ISA's `state_words` words, and no others. */
    void (*get_state)(tramp_engine *engine, tramp_state *state);

    /*
     * Does what a signal or a deep call does: stores every live window, the current one too, in its frame, and makes
     * the outer ones come back from memory. False, with the address, if a frame cannot be written. Null where the ISA
     * has no windows.
     */
    bool (*spill_windows)(tramp_engine *engine, uint64_t *bad_address);

    /* Runs from the state's pc, for about `limit` instructions at most. Only an engine that steps takes a watcher. */
    tramp_stop (*run)(tramp_engine *engine, uint64_t limit, const tramp_watcher *watcher);
} tramp_engine_operations;

struct tramp_engine {
    const tramp_engine_operations *operations;
    const tramp_isa *isa;
    const char *name;
    tramp_state observable; /* the bits that really reach the CPU and come back, as its self-test found */
    bool always_steps;      /* so a run costs as much without a watcher as with one */
    bool worn;              /* it has piled up tables or translations: close it and open another before the next case */
};

typedef enum tramp_engine_mode { TRAMP_ENGINE_FAST, TRAMP_ENGINE_STEPPING } tramp_engine_mode;

/* `name` is an engine's, or null for the target's usual one. Null on failure. */
tramp_engine *tramp_engine_open(const char *name, const tramp_isa *isa, tramp_engine_mode mode, tramp_error *error);

/* Whether the engine of that name is made for the target, installed or not. */
bool tramp_engine_has(const char *name, const tramp_isa *isa);
/* The engines' names. Null past the last. */
const char *tramp_engine_name_at(size_t index);
/* The version of what an engine is built on, such as "2.0.1". Null if that is unknown or not installed. */
const char *tramp_engine_version(tramp_arena *arena, const char *name);

#endif
