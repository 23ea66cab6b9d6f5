/* A fuzz target is one file, NAME_fuzz.c, that defines fuzz_start and fuzz_one. `make fuzz` finds it by its name. */
#ifndef TRAMP_TESTS_FUZZ_H
#define TRAMP_TESTS_FUZZ_H

#include "corpus/files/input.h"

/* Adds the target's seeds, and makes what every run needs. The arena lasts. */
void fuzz_start(tramp_arena *arena);

/*
 * Runs the code under test on `input->contents`, a writable copy of just the input's size. The input's arena and error
 * are fresh. Code that takes a string wants a tramp_copy of the contents.
 */
void fuzz_one(tramp_input *input);

void fuzz_seed(const void *bytes, size_t size);
void fuzz_seed_text(const char *text);

/* Runs a shell command, which must succeed, in the target's own folder. */
void fuzz_shell(const char *command);

/* Reports the input as a failure, unless `fault` is null. */
void fuzz_fail_on(const char *fault);

#endif
