/* A SPARC register window in its stack frame, as the operating system keeps it there. */
#ifndef TRAMP_EMULATE_SPARC_FRAMES_H
#define TRAMP_EMULATE_SPARC_FRAMES_H

#include "emulate/mappings.h"

/* What a dead window holds, so that no stub passes by finding a zero or an old value there. */
#define SPARC_DEAD_WORD UINT64_C(0xdbdbdbdbdbdbdbdb)

enum { SPARC_SAVED_WORDS = 16 };

/* Moves locals and ins to the frame at `sp`, or from it if `access` is a read. False, with the address, at a fault. */
bool tramp_sparc_move_window(const tramp_isa *isa, const tramp_guest_mappings *mappings, uint64_t sp,
                             uint64_t window[SPARC_SAVED_WORDS], unsigned access, uint64_t *bad_address);

#endif
