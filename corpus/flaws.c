/* Whether a subject that a user's code filled in can be relied on by the rest of the checker. */
#include "corpus/subject.h"

/* The checker keeps a few bytes for each byte of a stub, and maps whatever a segment covers. */
#define LARGEST_STUB ((uint64_t)16 << 20)
#define LARGEST_SEGMENT ((uint64_t)1 << 40)
enum { MOST_SEGMENTS = 4096 };

static const char *segment_flaw(const tramp_segment *segments, size_t index)
{
    const tramp_segment *segment = &segments[index];
    if (segment->stored > segment->size)
        return "a segment stores more bytes than its size";
    if (segment->stored && !segment->bytes)
        return "a segment's bytes are null";
    if (segment->size > LARGEST_SEGMENT || segment->address + segment->size < segment->address)
        return "a segment is larger than 1 TiB, or passes the end of the address space";
    for (const tramp_segment *other = segments; other < segment; other++)
        if (segment->size && other->size && segment->address < other->address + other->size &&
            other->address < segment->address + segment->size)
            return "two segments overlap";
    return NULL;
}

static bool are_whole(const tramp_setting *settings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!settings || !settings[i].name || !settings[i].value)
            return false;
    return true;
}

static const char *symbol_flaw(const tramp_symbol *symbol)
{
    if (!symbol->name)
        return "a symbol has no name";
    if (symbol->kind > TRAMP_SYMBOL_IMPORT)
        return "a symbol's kind is no tramp_symbol_kind";
    if (!are_whole(symbol->settings, symbol->setting_count) || !are_whole(symbol->bindings, symbol->binding_count))
        return "a symbol has a null setting or binding";
    return NULL;
}

const char *tramp_subject_flaw(const tramp_subject *subject)
{
    if (!subject->segment_count || !subject->symbol_count)
        return "there is no segment, or no symbol";
    if (!subject->segments || !subject->symbols || (subject->unwind_count && !subject->unwind) ||
        (subject->flush_count && !subject->flushes) || (subject->line_count && !subject->lines))
        return "a list is null although its count is not zero";
    const char *flaw = subject->segment_count > MOST_SEGMENTS ? "there are more than 4096 segments" : NULL;
    for (size_t i = 0; !flaw && i < subject->segment_count; i++)
        flaw = segment_flaw(subject->segments, i);
    for (size_t i = 0; !flaw && i < subject->symbol_count; i++)
        flaw = symbol_flaw(&subject->symbols[i]);
    for (size_t i = 0; !flaw && i < subject->unwind_count; i++)
        if (!subject->unwind[i].bytes && subject->unwind[i].size)
            flaw = "the bytes of unwind data are null";
    for (size_t i = 0; !flaw && i < subject->line_count; i++)
        if (!subject->lines[i].file || (i && subject->lines[i].address < subject->lines[i - 1].address))
            flaw = "a source line has no file, or is not in the order of addresses";
    return flaw;
}

const char *tramp_stub_flaw(const tramp_subject *subject, const tramp_symbol *stub)
{
    if (stub->size > LARGEST_STUB)
        return "a stub is larger than 16 MiB";
    if (!tramp_subject_segment_at(subject, stub->start) ||
        (stub->size && !tramp_subject_segment_at(subject, stub->start + stub->size - 1)))
        return "a stub's start and size lead outside the segments";
    if (!tramp_subject_segment_at(subject, stub->function.entry))
        return "a stub's function.entry is in no segment";
    return NULL;
}

const char *tramp_product_flaw(const tramp_subject *subject)
{
    const char *flaw = tramp_subject_flaw(subject);
    uint64_t size = 0;
    for (size_t i = 0; !flaw && i < subject->segment_count; i++)
        size += subject->segments[i].size;
    if (!flaw && size > LARGEST_STUB)
        flaw = "the segments cover more than 16 MiB";
    return flaw ? flaw : tramp_stub_flaw(subject, subject->symbols);
}
