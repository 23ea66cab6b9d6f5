/* Files of the source tree that are compiled into the binary. */
#ifndef TRAMP_BASE_EMBEDDED_H
#define TRAMP_BASE_EMBEDDED_H

#include <stddef.h>

typedef struct tramp_embedded {
    const char *path;
    const char *text; /* with a zero byte after it */
    size_t size;
} tramp_embedded;

/* Each ends with a null path. */
extern const tramp_embedded tramp_oracle_files[]; /* oracles/data */
extern const tramp_embedded tramp_report_files[]; /* reports/data */

#endif
