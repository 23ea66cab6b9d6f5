/* Subjects from files: linked ELF, cores, stub dumps, raw bytes and hex text. */
#ifndef TRAMP_CORPUS_FILES_H
#define TRAMP_CORPUS_FILES_H

#include "base/error.h"
#include "trampcheck_provider.h"

typedef struct tramp_file_options {
    const char *path;
    const char *perf_map; /* may be null */
    const char *symbols;  /* an ELF file with the symbols of a core's program; may be null */
    bool has_base;
    tramp_addr base; /* where raw bytes or a shared object are loaded */
} tramp_file_options;

/*
 * Segments come sorted by address. Raw bytes and hex text give one stub, named "stub", and no target.
 * The subject lives as long as the arena.
 */
bool tramp_subject_read(tramp_arena *arena, const tramp_file_options *options, tramp_subject *subject,
                        tramp_error *error);

#endif
