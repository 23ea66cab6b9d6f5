/* The one JSON form of a result, for workers, saved reports and the HTML page. */
#ifndef TRAMP_REPORTS_CODEC_H
#define TRAMP_REPORTS_CODEC_H

#include "reports/fields.h"
#include "reports/result.h"

/* One object, on one line. */
void tramp_result_write(FILE *out, const tramp_result *result);

/*
 * Reads the object that `text` starts with, and gives the end of it. Null if it is not JSON, and then the caller says
 * where; other faults go to the reader's error.
 */
const char *tramp_result_read(tramp_reader *reader, const char *text, size_t size, tramp_result *result);

#endif
