/* libFuzzer's entry points, which every target shares. */
#include "tests/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>

/* NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer fixes these prototypes */
int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    static tramp_arena lasting;
    (void)count;
    (void)arguments;
    fuzz_shell("mkdir -p corpus");
    fuzz_start(&lasting);
    return 0;
}
/* NOLINTEND(readability-identifier-naming, readability-non-const-parameter) */

/* The copy is not in the arena, so that ASan sees a read just past its end. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    tramp_arena arena = {0};
    tramp_error error = {0};
    char *copy = malloc(size ? size : 1);
    if (!copy)
        abort();
    memcpy(copy, bytes, size);
    fuzz_one(&(tramp_input){"input", {copy, copy + size}, &arena, &error});
    tramp_arena_clear(&arena);
    free(copy);
    return 0;
}

void fuzz_seed(const void *bytes, size_t size)
{
    static unsigned count;
    char path[32];
    snprintf(path, sizeof path, "corpus/seed-%u", ++count);
    FILE *stream = fopen(path, "wb");
    bool written = stream && fwrite(bytes, 1, size, stream) == size;
    fuzz_fail_on(stream && fclose(stream) == 0 && written ? NULL : "cannot write a seed");
}

void fuzz_seed_text(const char *text)
{
    fuzz_seed(text, strlen(text));
}

void fuzz_shell(const char *command)
{
    fuzz_fail_on(system(command) == 0 ? NULL : command);
}

void fuzz_fail_on(const char *fault)
{
    if (!fault)
        return;
    fprintf(stderr, "fuzz: %s\n", fault);
    abort();
}
