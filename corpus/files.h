/* Subjects from files: linked ELF, cores, stub dumps, raw bytes and hex text. */
#ifndef TRAMP_CORPUS_FILES_H
#define TRAMP_CORPUS_FILES_H

#include "base/error.h"
#include "trampcheck_provider.h"

#include <stdio.h>

typedef struct tramp_file_options {
    const char *path;
    const char *perf_map; /* may be null */
    const char *symbols;  /* an ELF file with the symbols of a core's program or a stripped file; may be null */
    const char *target;   /* the canonical name of the target that the user gave; may be null */
    bool has_base;
    tramp_addr base; /* where raw bytes or a shared object are loaded */
} tramp_file_options;

/*
 * Segments come sorted by address. Raw bytes and hex text give one stub, named "stub", and no target.
 * A stub dump's target is as its author spelt it. The subject lives as long as the arena.
 */
bool tramp_subject_read(tramp_arena *arena, const tramp_file_options *options, tramp_subject *subject,
                        tramp_error *error);

/* As if the file held these raw bytes. They are not copied. */
bool tramp_subject_of_bytes(tramp_arena *arena, const tramp_file_options *options, const void *bytes, size_t size,
                            tramp_subject *subject, tramp_error *error);

/* Writes every field of the subject as a stub dump. The caller checks the stream for errors. */
void tramp_dump_write(FILE *stream, const tramp_subject *subject);

#endif
