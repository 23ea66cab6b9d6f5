/* Reading text files. */
#include "base/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { PIPE_CAPACITY = 16 * 1024 };

/* Stops once it has more than `limit` bytes. */
static char *read_stream(tramp_arena *arena, FILE *stream, size_t capacity, size_t limit, size_t *size)
{
    char *text = tramp_allocate(arena, capacity + 1, 1);
    *size = 0;
    while ((*size += fread(text + *size, 1, capacity - *size, stream)) == capacity && *size <= limit) {
        capacity = capacity > limit / 2 ? limit + 1 : 2 * capacity;
        text = memcpy(tramp_allocate(arena, capacity + 1, 1), text, *size);
    }
    return text;
}

char *tramp_read_text(tramp_arena *arena, const char *path, size_t limit, size_t *size, tramp_error *error)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        tramp_error_set(error, path, "cannot open it: %s", strerror(errno));
        return NULL;
    }
    struct stat status;
    *size = fstat(fileno(stream), &status) == 0 ? (size_t)status.st_size : 0;
    char *text = *size > limit ? NULL : read_stream(arena, stream, *size ? *size + 1 : PIPE_CAPACITY, limit, size);
    int failure = ferror(stream) ? errno : 0;
    fclose(stream);
    if (failure || !text || *size > limit) {
        if (failure)
            tramp_error_set(error, path, "cannot read it: %s", strerror(failure));
        else
            tramp_error_set(error, path, "it is larger than the limit of %zu MiB", limit >> 20);
        return NULL;
    }
    static const char mark[] = "\xef\xbb\xbf";
    size_t skipped = strncmp(text, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    *size -= skipped;
    return text + skipped;
}
