/* Joins the bytes of a stub dump, which come in any order and may repeat, into segments that do not overlap. */
#include "corpus/files/readers.h"

#include <inttypes.h>
#include <stdlib.h>

static int compare_pieces(const void *left, const void *right)
{
    const tramp_piece *a = left;
    const tramp_piece *b = right;
    if (a->segment.address != b->segment.address)
        return a->segment.address < b->segment.address ? -1 : 1;
    return (a->at > b->at) - (a->at < b->at);
}

static tramp_addr end_of(const tramp_piece *piece)
{
    return piece->segment.address + piece->segment.size;
}

/* `joined` has the address and size of all the pieces together. */
static bool overlay(const tramp_input *input, const tramp_piece *pieces, size_t count, tramp_segment *joined)
{
    uint8_t *bytes = TRAMP_NEW(input->arena, uint8_t, joined->size);
    const tramp_piece *furthest = pieces;
    for (const tramp_piece *piece = pieces; piece < pieces + count; piece++) {
        const tramp_segment *segment = &piece->segment;
        uint8_t *place = bytes + (segment->address - joined->address);
        uint64_t known = piece == pieces ? 0 : end_of(furthest) - segment->address;
        for (uint64_t i = 0; i < segment->size; i++) {
            uint8_t byte = i < segment->stored ? segment->bytes[i] : 0;
            if (i < known && place[i] != byte)
                return TRAMP_FAIL_AT(input, piece->at, "this puts 0x%02x at 0x%" PRIx64 ", where line %zu puts 0x%02x",
                                     byte, segment->address + i, tramp_input_line_number(input, furthest->at),
                                     place[i]);
            place[i] = byte;
        }
        joined->access |= segment->access;
        if (end_of(piece) > end_of(furthest))
            furthest = piece;
    }
    joined->bytes = bytes;
    joined->stored = joined->size;
    return true;
}

bool tramp_pieces_join(const tramp_input *input, tramp_piece *pieces, size_t count, tramp_subject *subject)
{
    tramp_segment *segments = TRAMP_NEW(input->arena, tramp_segment, count);
    uint64_t budget = TRAMP_LARGEST_OTHER_FILE; /* only zero fill can use it up */
    if (count)
        qsort(pieces, count, sizeof *pieces, compare_pieces);
    subject->segments = segments;
    for (size_t first = 0, next = 0; first < count; first = next) {
        tramp_addr end = end_of(&pieces[first]);
        for (next = first + 1; next < count && pieces[next].segment.address < end; next++)
            end = end_of(&pieces[next]) > end ? end_of(&pieces[next]) : end;
        if (end == pieces[first].segment.address)
            continue;
        tramp_segment *segment = &segments[subject->segment_count++];
        *segment = pieces[first].segment;
        if (next == first + 1)
            continue;
        for (size_t i = first; i < next; i++)
            if (__builtin_sub_overflow(budget, pieces[i].segment.size, &budget))
                return TRAMP_FAIL_AT(input, pieces[i].at, "blocks that overlap add up to more than the limit of %d MiB",
                                     TRAMP_LARGEST_OTHER_FILE >> 20);
        segment->size = end - segment->address;
        if (!overlay(input, pieces + first, next - first, segment))
            return false;
    }
    return true;
}
