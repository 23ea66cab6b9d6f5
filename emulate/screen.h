/* What every engine asks of an instruction before it may run. */
#ifndef TRAMP_EMULATE_SCREEN_H
#define TRAMP_EMULATE_SCREEN_H

#include "emulate/mappings.h"

typedef struct tramp_screen {
    const tramp_isa *isa;
    const tramp_guest_mappings *mappings;
    tramp_decoder *decoder;
    const char *excuse[2]; /* the words before and after an instruction that the engine does not support */
    tramp_arena reasons;   /* holds the text of the last stop */
} tramp_screen;

/* Whether a run must end before this instruction, and then how. `distrusted` is the engine's own opinion of it. */
bool tramp_screen_bars(const tramp_screen *screen, const uint8_t *bytes, const tramp_instruction *instruction,
                       bool distrusted, tramp_stop_kind *kind);
/* The stop before a barred instruction, with a reason that names it. */
tramp_stop tramp_screen_stop(tramp_screen *screen, uint64_t pc, tramp_stop_kind kind);
/* The stop at one that the CPU would not run: illegal if no real CPU would, and else unsupported. */
tramp_stop tramp_screen_refusal(tramp_screen *screen, uint64_t pc);

#endif
