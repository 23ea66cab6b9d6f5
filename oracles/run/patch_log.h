/* What a round has run, stored and flushed so far, for the rules about patches. */
#ifndef TRAMP_ORACLES_RUN_PATCH_LOG_H
#define TRAMP_ORACLES_RUN_PATCH_LOG_H

#include "base/arena.h"
#include "trampcheck_provider.h"

enum { TRAMP_MOST_CHANGES = 1024 };

/* One byte that a patcher changed. */
typedef struct tramp_patched_byte {
    uint64_t address;
    uint8_t before;
    bool flushed; /* since */
    bool had_run; /* as part of an instruction, before it was changed */
} tramp_patched_byte;

/* One store that changed something. */
typedef struct tramp_patch_store {
    tramp_range range;
    const tramp_patched_byte *changes; /* by rising address */
    size_t change_count;
    bool took_effect; /* the code has stopped doing what it did before the patch */
} tramp_patch_store;

/* Keeps its room from round to round. */
typedef struct tramp_ranges {
    tramp_range *items;
    size_t count, room;
} tramp_ranges;

typedef struct tramp_patch_log {
    tramp_patched_byte changes[TRAMP_MOST_CHANGES];
    size_t change_count;
    tramp_ranges instructions; /* each that has run, once */
    tramp_ranges flushes;
    bool racing; /* the code is being run between the stores of a live patch */
} tramp_patch_log;

void tramp_patch_log_clear(tramp_patch_log *log);
void tramp_patch_log_run(tramp_patch_log *log, tramp_arena *arena, tramp_range instruction);
void tramp_patch_log_flush(tramp_patch_log *log, tramp_arena *arena, tramp_range flushed);
/* Whether any patch has flushed this byte. */
bool tramp_patch_log_flushed(const tramp_patch_log *log, uint64_t address);
/* The latest instruction that ran and held this byte, or null. */
const tramp_range *tramp_patch_log_instruction(const tramp_patch_log *log, uint64_t address);
/* The latest change of this byte, or null. */
const tramp_patched_byte *tramp_patch_log_change(const tramp_patch_log *log, uint64_t address);

#endif
