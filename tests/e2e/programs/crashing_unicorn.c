/* Preloaded, it counts the emulator's starts in the file $STARTS, and aborts at the one that $FATAL_START names. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unicorn/unicorn.h>

uc_err uc_emu_start(uc_engine *uc, uint64_t begin, uint64_t until, uint64_t timeout, size_t count)
{
    const char *path = getenv("STARTS"), *fatal = getenv("FATAL_START");
    FILE *starts = path ? fopen(path, "a") : NULL;
    if (!starts)
        abort();
    fputc('.', starts);
    long number = ftell(starts);
    fclose(starts);
    if (fatal && number == strtol(fatal, NULL, 10)) {
        fputs("the emulator's last words\n", stderr);
        abort();
    }
    __typeof__(uc_emu_start) *real = NULL;
    *(void **)&real = dlsym(RTLD_NEXT, "uc_emu_start");
    return real(uc, begin, until, timeout, count);
}
