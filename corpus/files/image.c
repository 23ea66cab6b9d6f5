/* The memory of an ELF file as a guest sees it. Segments point into the mapped file until they are written to. */
#include "corpus/files/elf.h"

#include "base/bytes.h"

#include <inttypes.h>
#include <stdlib.h>

/* How far into a segment's zero fill a relocation can reach. PowerPC keeps its PLT there, before .bss. */
enum { WRITABLE_FILL = 16 << 20 };

bool tramp_image_add_programs(tramp_image *image)
{
    const tramp_elf *elf = image->elf;
    for (size_t i = 0; i < elf->program_count; i++) {
        const GElf_Phdr *program = &elf->programs[i];
        uint64_t size = elf->header.e_type == ET_CORE ? program->p_filesz : program->p_memsz;
        if (program->p_type != PT_LOAD || !size)
            continue;
        const char *name = tramp_format(elf->input.arena, "segment %zu", i);
        if (!tramp_elf_holds(elf, name, program->p_offset, program->p_filesz))
            return false;
        if (program->p_filesz > size)
            return TRAMP_FAIL_IN(&elf->input, "%s is damaged: it is larger in the file than in memory", name);
        *TRAMP_APPEND(elf->input.arena, image->segments, image->segment_count) = (tramp_segment){
            .address = program->p_vaddr + elf->bias,
            .size = size,
            .bytes = (const uint8_t *)elf->input.contents.at + (program->p_filesz ? program->p_offset : 0),
            .stored = program->p_filesz,
            .access = (program->p_flags & PF_R ? TRAMP_READ : 0U) | (program->p_flags & PF_W ? TRAMP_WRITE : 0U) |
                      (program->p_flags & PF_X ? TRAMP_EXECUTE : 0U)};
    }
    return true;
}

static int compare_segments(const void *left, const void *right)
{
    const tramp_segment *a = left;
    const tramp_segment *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

bool tramp_image_settle(tramp_image *image)
{
    const tramp_input *input = &image->elf->input;
    if (!image->segment_count)
        return TRAMP_FAIL_IN(input, "it holds no code or data to load");
    qsort(image->segments, image->segment_count, sizeof *image->segments, compare_segments);
    unsigned bits = 8 * image->elf->machine->word_size;
    for (size_t i = 0; i < image->segment_count; i++) {
        const tramp_segment *segment = &image->segments[i];
        if (segment->address > tramp_low_bits(bits) || segment->size > tramp_low_bits(bits) - segment->address)
            return TRAMP_FAIL_IN(input, "the segment at 0x%" PRIx64 " does not fit in a %u-bit address space",
                                 segment->address, bits);
        if (i && segment->address - segment[-1].address < segment[-1].size)
            return TRAMP_FAIL_IN(input, "it is damaged: the segments at 0x%" PRIx64 " and 0x%" PRIx64 " overlap",
                                 segment[-1].address, segment->address);
    }
    image->copies = TRAMP_NEW(input->arena, uint8_t *, image->segment_count);
    return true;
}

tramp_segment *tramp_image_segment_from(const tramp_image *image, tramp_addr address)
{
    size_t low = 0;
    for (size_t high = image->segment_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (image->segments[middle].address + image->segments[middle].size <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return &image->segments[low];
}

static tramp_segment *segment_holding(const tramp_image *image, tramp_addr address, uint64_t size)
{
    tramp_segment *segment = tramp_image_segment_from(image, address);
    bool holds = segment < image->segments + image->segment_count && segment->address <= address &&
                 size <= segment->address + segment->size - address;
    return holds ? segment : NULL;
}

const uint8_t *tramp_image_bytes(const tramp_image *image, tramp_addr address, uint64_t size)
{
    const tramp_segment *segment = segment_holding(image, address, size);
    if (!segment || address - segment->address + size > segment->stored)
        return NULL;
    return segment->bytes + (address - segment->address);
}

bool tramp_image_load(const tramp_image *image, tramp_addr address, size_t size, uint64_t *value)
{
    const uint8_t *bytes = tramp_image_bytes(image, address, size);
    if (bytes)
        *value = tramp_load(bytes, size, image->elf->machine->big_endian);
    return bytes != NULL;
}

static uint8_t *writable_copy(tramp_image *image, tramp_segment *segment)
{
    uint8_t **copy = &image->copies[segment - image->segments];
    if (!*copy) {
        uint64_t fill = segment->size - segment->stored;
        uint64_t stored = segment->stored + (fill < WRITABLE_FILL ? fill : WRITABLE_FILL);
        *copy = memcpy(TRAMP_NEW(image->elf->input.arena, uint8_t, stored), segment->bytes, segment->stored);
        segment->bytes = *copy;
        segment->stored = stored;
    }
    return *copy;
}

bool tramp_image_store(tramp_image *image, tramp_addr address, size_t size, uint64_t value)
{
    tramp_segment *segment = segment_holding(image, address, size);
    uint8_t *bytes = segment ? writable_copy(image, segment) : NULL;
    if (!bytes || address - segment->address + size > segment->stored)
        return TRAMP_FAIL_IN(&image->elf->input, "it is damaged: a relocation at 0x%" PRIx64 " lies outside its data",
                             address - image->elf->bias);
    tramp_store(bytes + (address - segment->address), size, image->elf->machine->big_endian, value);
    return true;
}

void tramp_image_finish(const tramp_image *image, tramp_subject *subject)
{
    *subject = (tramp_subject){.target = image->elf->machine->target,
                               .segments = image->segments,
                               .segment_count = image->segment_count,
                               .symbols = image->symbols.items,
                               .symbol_count = image->symbols.count};
}
