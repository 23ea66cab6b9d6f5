/* A CPU with one area of memory, for code, data and the stack, and a patcher that works on it. */
#ifndef TRAMP_TESTS_UNIT_PATCH_GUEST_H
#define TRAMP_TESTS_UNIT_PATCH_GUEST_H

#include "emit/backend.h"
#include "emulate/engine.h"
#include "trampemit_patch.h"

/* Offsets in the area. Its code starts as traps. */
enum { GUEST_DATA = TRAMP_PAGE_SIZE, GUEST_STACK = 3 * TRAMP_PAGE_SIZE, GUEST_SIZE = 4 * TRAMP_PAGE_SIZE };

typedef struct patch_guest {
    const tramp_target *target;
    const tramp_isa *isa;
    tramp_engine *engine;
    tramp_state cpu;
    tramp_addr base;
    uint8_t *code, *data;
    tramp_patcher patcher;
    unsigned stores;
} patch_guest;

void patch_guest_on_each_target(void (*test)(patch_guest *guest));

/* Fills the code with traps again. */
void patch_guest_wipe(patch_guest *guest);
tramp_site patch_guest_site(patch_guest *guest, size_t offset, size_t capacity);
/* Does the loader's work for a stub. */
void patch_guest_load(patch_guest *guest, const tramp_stub *stub);
/* Where functions have descriptors, this puts one at an offset in the area. */
tramp_function patch_guest_function(patch_guest *guest, tramp_addr entry, size_t descriptor);

uint64_t *patch_guest_register(patch_guest *guest, tramp_reg reg);
/* As if a call that returns to `caller` had just arrived at `pc`. */
void patch_guest_start(patch_guest *guest, tramp_addr pc, tramp_addr caller);
/* Gives where it met a trap or left the mapped code, or zero after any other stop. */
tramp_addr patch_guest_run(patch_guest *guest);
/* From a function that has just been reached. */
void patch_guest_return(patch_guest *guest, uint64_t result);

#endif
