/* Where things lie in CPUSPARCState, for the two files that run SPARC on Unicorn. */
#ifndef TRAMP_EMULATE_UNICORN_SPARC_H
#define TRAMP_EMULATE_UNICORN_SPARC_H

#include "emulate/isa/sparc.h"
#include "emulate/unicorn/machine.h"

enum { SPARC32_WINDOW_FILE = 248, SPARC64_WINDOW_FILE = 440 };
enum { SPARC_WINDOWS = 8, SPARC_FILE_WORDS = 16 * SPARC_WINDOWS + 8 }; /* the last window's ins have a second home */

/* Leaves the current window the only live one. */
void tramp_sparc_reset_windows(tramp_machine *machine);
/* Each stops the machine if the frame is not there. */
void tramp_sparc_window_overflow(tramp_machine *machine, uint64_t pc);
void tramp_sparc_window_underflow(tramp_machine *machine, uint64_t pc);
void tramp_sparc_flush_windows(tramp_machine *machine, uint64_t pc);
bool tramp_sparc_spill_windows(tramp_engine *engine, uint64_t *bad_address);

#endif
