/* Writes a stub's .eh_frame. Each rule holds from the next instruction on, so state it after the one that made it true.
 */
#ifndef TRAMP_EMIT_UNWIND_H
#define TRAMP_EMIT_UNWIND_H

#include "emit/buffer.h"

/* How a target's functions start. Registers are DWARF columns throughout this file. */
typedef struct tramp_unwind_rules {
    unsigned sp, return_address;
    unsigned cfa_offset; /* the CFA less sp, at entry */
} tramp_unwind_rules;

typedef struct tramp_unwind {
    tramp_buffer data;
    const tramp_buffer *code;
    unsigned word_size;
    size_t entry, range; /* where in `data` the FDE and its address range stand */
    size_t first, last;  /* offsets in `code`: of the first instruction, and of the latest rule */
} tramp_unwind;

/* The code starts at the buffer's cursor. With `pushed`, the return address lies that far below the CFA. */
void tramp_unwind_open(tramp_unwind *unwind, const tramp_buffer *code, uint8_t bytes[TRAMP_UNWIND_SIZE],
                       const tramp_unwind_rules *rules, unsigned word_size, unsigned pushed);
/* Gives the size. A failure is in `unwind->data`. */
size_t tramp_unwind_close(tramp_unwind *unwind);

void tramp_unwind_cfa(tramp_unwind *unwind, unsigned column, int64_t offset);
void tramp_unwind_cfa_offset(tramp_unwind *unwind, int64_t offset);
void tramp_unwind_saved(tramp_unwind *unwind, unsigned column, int64_t offset_from_cfa);
void tramp_unwind_held_in(tramp_unwind *unwind, unsigned column, unsigned holder);
/* The register holds its caller's value again. */
void tramp_unwind_restored(tramp_unwind *unwind, unsigned column);
/* The caller's value is lost. For the return address, this ends a stack walk. */
void tramp_unwind_undefined(tramp_unwind *unwind, unsigned column);
/* SPARC's `save`. */
void tramp_unwind_window_saved(tramp_unwind *unwind);
/* Around code that leaves the stub, so that the code after it has the rules from before. They nest. */
void tramp_unwind_remember(tramp_unwind *unwind);
void tramp_unwind_recall(tramp_unwind *unwind);

#endif
