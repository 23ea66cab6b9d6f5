/* Picking single FDEs out of .eh_frame and .debug_frame. */
#include "corpus/frames.h"

#include "base/bytes.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

enum { FORMAT_BITS = 0x07, LENGTH_SIZE = 4 };

typedef struct section {
    const tramp_unwind_data *data;
    size_t word_size;
    bool big_endian;
} section;

typedef struct entry {
    Dwarf_Off start, end;
    Dwarf_CFI_Entry parts;
} entry;

static bool read_entry(const section *from, Dwarf_Off offset, entry *found)
{
    const unsigned char identity[EI_NIDENT] = {[EI_CLASS] = from->word_size == 8 ? ELFCLASS64 : ELFCLASS32,
                                               [EI_DATA] = from->big_endian ? ELFDATA2MSB : ELFDATA2LSB};
    Elf_Data data = {.d_buf = (void *)from->data->bytes, .d_size = from->data->size};
    found->start = offset;
    return dwarf_next_cfi(identity, &data, !from->data->debug_frame, offset, &found->end, &found->parts) == 0;
}

/* Zero for LEB128. */
static size_t encoded_size(const section *from, uint8_t encoding)
{
    const size_t sizes[FORMAT_BITS + 1] = {
        [DW_EH_PE_absptr] = from->word_size, [DW_EH_PE_udata2] = 2, [DW_EH_PE_udata4] = 4, [DW_EH_PE_udata8] = 8};
    return sizes[encoding & FORMAT_BITS];
}

static uint8_t address_encoding(const section *from, const Dwarf_CIE *cie)
{
    size_t at = 0;
    for (const char *letter = cie->augmentation; *letter && at < cie->augmentation_data_size; letter++) {
        if (*letter == 'R')
            return cie->augmentation_data[at];
        at += *letter == 'P' ? 1 + encoded_size(from, cie->augmentation_data[at]) : *letter == 'L';
    }
    return DW_EH_PE_absptr;
}

/* All addresses, if the encoding is one that no compiler uses here. */
static tramp_range range_of(const section *from, const Dwarf_CIE *cie, const Dwarf_FDE *fde)
{
    uint8_t encoding = address_encoding(from, cie);
    size_t size = encoded_size(from, encoding);
    if (!size || (size_t)(fde->end - fde->start) < 2 * size)
        return (tramp_range){0, UINT64_MAX};
    uint64_t start = tramp_load(fde->start, size, from->big_endian);
    if (encoding & DW_EH_PE_signed)
        start = tramp_sign_extend(start, 8 * (unsigned)size);
    if (encoding & DW_EH_PE_pcrel)
        start += from->data->address + (uint64_t)(fde->start - from->data->bytes);
    return (tramp_range){(start + from->data->bias) & tramp_low_bits(8 * (unsigned)from->word_size),
                         tramp_load(fde->start + size, size, from->big_endian)};
}

/* Moves `fde`, which starts zeroed, to the next one. */
static bool next_fde(const section *from, entry *cie, entry *fde)
{
    while (read_entry(from, fde->end, fde))
        if (!dwarf_cfi_cie_p(&fde->parts) && read_entry(from, fde->parts.fde.CIE_pointer, cie) &&
            dwarf_cfi_cie_p(&cie->parts))
            return true;
    return false;
}

tramp_range tramp_frames_range(const tramp_subject *subject, tramp_addr address, size_t word_size, bool big_endian)
{
    for (size_t i = 0; i < subject->unwind_count; i++) {
        const section from = {&subject->unwind[i], word_size, big_endian};
        for (entry cie, fde = {0}; next_fde(&from, &cie, &fde);) {
            tramp_range range = range_of(&from, &cie.parts.cie, &fde.parts.fde);
            if (range.size != UINT64_MAX && address - range.address < range.size)
                return range;
        }
    }
    return (tramp_range){address, 0};
}

static bool holds_some(const tramp_subject *subject, tramp_range range)
{
    for (const tramp_segment *at = subject->segments; at < subject->segments + subject->segment_count; at++)
        if (at->address - range.address < range.size || range.address - at->address < at->size)
            return true;
    return false;
}

/* The FDE keeps its address, which its pc-relative pointers count from, and the CIE moves up to it. */
static tramp_unwind_data pair(tramp_arena *arena, const section *from, const entry *cie, const entry *fde)
{
    tramp_unwind_data part = *from->data;
    size_t head = cie->end - cie->start;
    part.size = head + (fde->end - fde->start);
    part.address += part.debug_frame ? 0 : fde->start - head;
    uint8_t *bytes = tramp_allocate(arena, part.size, 1);
    memcpy(bytes, from->data->bytes + cie->start, head);
    memcpy(bytes + head, from->data->bytes + fde->start, part.size - head);
    size_t end = head + (size_t)(fde->parts.fde.start - from->data->bytes) - fde->start;
    size_t size = end - head == 2 * (size_t)LENGTH_SIZE ? LENGTH_SIZE : sizeof(uint64_t);
    tramp_store(bytes + end - size, size, from->big_endian, part.debug_frame ? 0 : end - size);
    part.bytes = bytes;
    return part;
}

void tramp_frames_narrow(tramp_arena *arena, tramp_subject *subject, size_t word_size, bool big_endian)
{
    tramp_unwind_data *kept = NULL;
    size_t count = 0;
    for (size_t i = 0; i < subject->unwind_count; i++) {
        const section from = {&subject->unwind[i], word_size, big_endian};
        for (entry cie, fde = {0}; next_fde(&from, &cie, &fde);)
            if (holds_some(subject, range_of(&from, &cie.parts.cie, &fde.parts.fde)))
                *TRAMP_APPEND(arena, kept, count) = pair(arena, &from, &cie, &fde);
    }
    subject->unwind = kept;
    subject->unwind_count = count;
}
