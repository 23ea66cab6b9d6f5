/* Whole files in memory. */
#ifndef TRAMP_BASE_FILE_H
#define TRAMP_BASE_FILE_H

#include "base/error.h"

/*
 * Reads a file or a pipe of at most `limit` bytes. The text has a zero byte after it and no UTF-8 byte order mark
 * before it. Null on failure.
 */
char *tramp_read_text(tramp_arena *arena, const char *path, size_t limit, size_t *size, tramp_error *error);

#endif
