/* A real compiler as the judge of argument passing: it makes the callees, and our code calls them. */
#ifndef TRAMP_TESTS_COMPILERS_H
#define TRAMP_TESTS_COMPILERS_H

#include "emulate/engine.h"
#include "oracles/passing/model.h"
#include "trampcheck_provider.h"

#include <stdio.h>

/*
 * A callee copies each scalar of its arguments to a cell from SEEN on, and takes each of its result from a cell from
 * WANTED on. A cell has 8 bytes: an integer is extended to fill it, and an f32 is in the first four.
 */
enum { SEEN = 0x30000000, WANTED = SEEN + 0x1000, CELL = 8 };

/* What this test needs to know of a target to compile for it, and to make a call. */
typedef struct toolchain {
    const char *target;
    const char *compiler;
    const char *link;             /* the register for the return address; null if that is pushed */
    const char *entry;            /* the register that holds a function's own address; may be null */
    const char *toc;              /* the register for a function's TOC, if the compiler's code needs it */
    unsigned bias, return_offset; /* SPARC's */
    unsigned callees_bytes;       /* of its caller's frame, that every callee may write */
} toolchain;

typedef struct sample {
    const char *text;
    tramp_signature signature;
    const tramp_model *model;
    tramp_function callee;
} sample;

/* The function for a sample is `f` and its index. */
void write_callees(FILE *out, tramp_arena *arena, const sample *samples, size_t count);

typedef struct bench bench;
/* Null on failure. The arena closes it. */
bench *bench_open(tramp_arena *arena, const toolchain *tools, const tramp_subject *callees, tramp_error *error);
/* Each gives what went wrong, or null. */
const char *call_through_stub(bench *b, const sample *s);
const char *call_as_modelled(bench *b, const sample *s);

#endif
