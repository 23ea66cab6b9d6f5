/* Look-ups by address in a subject. */
#include "corpus/subject.h"

#include <string.h>

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

const tramp_segment *tramp_subject_segment_at(const tramp_subject *subject, tramp_addr address)
{
    for (size_t i = 0; i < subject->segment_count; i++)
        if (address - subject->segments[i].address < subject->segments[i].size)
            return &subject->segments[i];
    return NULL;
}

size_t tramp_subject_bytes(const tramp_subject *subject, tramp_addr address, uint8_t *out, size_t size)
{
    size_t done = 0;
    while (done < size && address + done >= address) {
        const tramp_segment *segment = tramp_subject_segment_at(subject, address + done);
        if (!segment)
            break;
        uint64_t offset = address + done - segment->address;
        size_t length = least(size - done, segment->size - offset);
        size_t stored = offset < segment->stored ? least(length, segment->stored - offset) : 0;
        if (stored)
            memcpy(out + done, segment->bytes + offset, stored);
        memset(out + done + stored, 0, length - stored);
        done += length;
    }
    return done;
}

/* Between symbols that start at one address, a sized one says more, and of those the smaller. */
static bool is_nearer(const tramp_symbol *symbol, const tramp_symbol *best)
{
    if (!best || symbol->start != best->start)
        return !best || symbol->start > best->start;
    return symbol->size && (!best->size || symbol->size < best->size);
}

const tramp_symbol *tramp_subject_symbol_at(const tramp_subject *subject, tramp_addr address)
{
    const tramp_symbol *covering = NULL;
    const tramp_symbol *last = NULL;
    for (size_t i = 0; i < subject->symbol_count; i++) {
        const tramp_symbol *symbol = &subject->symbols[i];
        if (symbol->start > address)
            continue;
        if (address - symbol->start < symbol->size && is_nearer(symbol, covering))
            covering = symbol;
        if (is_nearer(symbol, last))
            last = symbol;
    }
    if (covering || !last || last->size)
        return covering;
    const tramp_segment *segment = tramp_subject_segment_at(subject, address);
    return last->start == address || (segment && last->start >= segment->address) ? last : NULL;
}
