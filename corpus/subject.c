/* Look-ups by address in a subject. */
#include "corpus/subject.h"

#include <stdlib.h>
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

static int compare_ranges(const void *left, const void *right)
{
    const tramp_range *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

/* Its size is zero if the segment has no byte from `start` up to `end`. */
static tramp_segment cut_segment(const tramp_segment *segment, uint64_t start, uint64_t end)
{
    uint64_t from = start > segment->address ? least(start - segment->address, segment->size) : 0;
    uint64_t to = end > segment->address ? least(end - segment->address, segment->size) : 0;
    uint64_t stored = segment->stored > from ? least(segment->stored, to) - from : 0;
    return (tramp_segment){segment->address + from, to - from, stored ? segment->bytes + from : NULL, stored,
                           segment->access};
}

tramp_subject tramp_subject_part(tramp_arena *arena, const tramp_subject *whole, tramp_range *ranges, size_t count)
{
    tramp_subject part = *whole;
    tramp_segment *segments = NULL;
    part.segment_count = 0;
    if (count)
        qsort(ranges, count, sizeof *ranges, compare_ranges);
    for (size_t i = 0; i < count;) {
        uint64_t start = ranges[i].address, end = start;
        for (; i < count && ranges[i].address <= end; i++)
            end = ranges[i].address + ranges[i].size > end ? ranges[i].address + ranges[i].size : end;
        for (size_t j = 0; j < whole->segment_count; j++) {
            tramp_segment piece = cut_segment(&whole->segments[j], start, end);
            if (piece.size)
                *TRAMP_APPEND(arena, segments, part.segment_count) = piece;
        }
    }
    part.segments = segments;
    return part;
}
