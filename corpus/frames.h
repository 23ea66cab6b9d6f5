/* The FDEs of a subject's unwind data, one by one. */
#ifndef TRAMP_CORPUS_FRAMES_H
#define TRAMP_CORPUS_FRAMES_H

#include "base/arena.h"
#include "trampcheck_provider.h"

/* Leaves only the FDEs that cover some of the subject's segments, each with its CIE as a section of its own. */
void tramp_frames_narrow(tramp_arena *arena, tramp_subject *subject, size_t word_size, bool big_endian);
/* The code that the FDE for an address covers. Its size is zero if there is none. */
tramp_range tramp_frames_range(const tramp_subject *subject, tramp_addr address, size_t word_size, bool big_endian);

#endif
