/* What every file reader promises, whatever its input. The property tests and the fuzz targets both hold it to this. */
#ifndef TRAMP_TESTS_FILES_PROMISES_H
#define TRAMP_TESTS_FILES_PROMISES_H

#include "base/error.h"
#include "trampcheck_provider.h"

/* Touches both ends, for ASan. */
static inline bool is_readable(const uint8_t *bytes, uint64_t size)
{
    const volatile uint8_t *ends = bytes;
    return !size || (ends && ends[0] + ends[size - 1] >= 0);
}

/* Null if the reader either said where and why it failed, or gave a sound subject. */
static inline const char *broken_promise(bool read, const tramp_error *error, const tramp_subject *subject)
{
    if (read == error->failed)
        return "the result and the error disagree";
    if (!read)
        return *error->where && *error->message ? NULL : "a failure has no place or no cause";
    tramp_addr end = 0;
    for (size_t i = 0; i < subject->segment_count; i++) {
        const tramp_segment *segment = &subject->segments[i];
        if (segment->address < end || segment->address + segment->size <= segment->address ||
            segment->stored > segment->size || !is_readable(segment->bytes, segment->stored))
            return "a segment is out of order, empty or overfull";
        end = segment->address + segment->size;
    }
    for (size_t i = 0; i < subject->unwind_count; i++)
        if (!is_readable(subject->unwind[i].bytes, subject->unwind[i].size))
            return "unwind data has no bytes";
    for (size_t i = 0; i < subject->symbol_count; i++)
        if (!is_readable((const uint8_t *)subject->symbols[i].name, 1))
            return "a symbol has no name";
    return NULL;
}

#endif
