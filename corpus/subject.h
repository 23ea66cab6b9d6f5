/* Look-ups by address in a subject, whose segments and symbols may be in any order. */
#ifndef TRAMP_CORPUS_SUBJECT_H
#define TRAMP_CORPUS_SUBJECT_H

#include "base/arena.h"
#include "trampcheck_provider.h"

/* The segment that holds `address`, or null. */
const tramp_segment *tramp_subject_segment_at(const tramp_subject *subject, tramp_addr address);

/* Copies up to `size` bytes, across neighbouring segments and zero fill, and says how many there were. */
size_t tramp_subject_bytes(const tramp_subject *subject, tramp_addr address, uint8_t *out, size_t size);

/* For a subject that a user's code filled in: what is wrong with it, as a clause, or null. */
const char *tramp_subject_flaw(const tramp_subject *subject);
/* The same for one of its symbols as code to check, once the subject has no flaw. */
const char *tramp_stub_flaw(const tramp_subject *subject, const tramp_symbol *stub);
/* Both, for what a provider made. */
const char *tramp_product_flaw(const tramp_subject *subject);

/* A copy that has only the bytes within the ranges, which it sorts. They may overlap. */
tramp_subject tramp_subject_part(tramp_arena *arena, const tramp_subject *whole, tramp_range *ranges, size_t count);

#endif
