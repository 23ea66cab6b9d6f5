/* The dynamic loader's work on a linked file: what the file defines is bound, and each slot gets its name. */
#include "corpus/files/elf.h"

#include "base/bytes.h"

#include <inttypes.h>

enum { INSTRUCTION_SIZE = 4 };

typedef struct relocation {
    unsigned type;
    tramp_addr place;
    uint64_t addend;
    tramp_elf_symbol symbol;
    bool bound; /* its value is known without running anything */
} relocation;

static const tramp_section *code_section_at(const tramp_elf *elf, tramp_addr address)
{
    for (const tramp_section *section = elf->sections; section < elf->sections + elf->section_count; section++)
        if (section->header.sh_flags & SHF_EXECINSTR && address - section->address < section->header.sh_size)
            return section;
    return NULL;
}

static void name_slot(tramp_image *image, const relocation *slot, tramp_symbol_kind kind, uint64_t size)
{
    if (*slot->symbol.name && !slot->addend)
        tramp_symbols_add(image->elf->input.arena, &image->symbols, kind, slot->symbol.name,
                          (tramp_range){slot->place, size});
}

static bool fill_word(tramp_image *image, const relocation *slot)
{
    size_t word = image->elf->machine->word_size;
    if (!slot->bound || slot->type != image->elf->machine->relocations.word)
        name_slot(image, slot, TRAMP_SYMBOL_IMPORT, word);
    return !slot->bound || tramp_image_store(image, slot->place, word, slot->symbol.address + slot->addend);
}

static bool fill_descriptor(tramp_image *image, const relocation *slot)
{
    size_t word = image->elf->machine->word_size;
    name_slot(image, slot, TRAMP_SYMBOL_IMPORT, TRAMP_DESCRIPTOR_SIZE);
    uint64_t value = 0;
    for (size_t offset = 0; slot->bound && offset < TRAMP_DESCRIPTOR_SIZE; offset += word)
        if (tramp_image_load(image, slot->symbol.address + slot->addend + offset, word, &value) &&
            !tramp_image_store(image, slot->place + offset, word, value))
            return false;
    return true;
}

/* On SPARC, and in 32-bit PowerPC's old PLT, the slot is code. Where no branch can be put, it stands for the callee. */
static bool fill_code(tramp_image *image, const relocation *slot)
{
    const tramp_plt_branch *branch = &image->elf->machine->plt_branch;
    tramp_addr place = slot->place + branch->offset;
    uint64_t words = (uint64_t)((int64_t)(slot->symbol.address + slot->addend - place) / INSTRUCTION_SIZE);
    if (slot->bound && tramp_sign_extend(words, branch->bits) == words)
        return tramp_image_store(image, place, INSTRUCTION_SIZE,
                                 branch->opcode | (words & tramp_low_bits(branch->bits)) << branch->shift);
    name_slot(image, slot, TRAMP_SYMBOL_FUNCTION, 0);
    return true;
}

static bool fill_plt_slot(tramp_image *image, const relocation *slot)
{
    const tramp_machine *machine = image->elf->machine;
    if (machine->linkage == TRAMP_LINKAGE_DESCRIPTORS)
        return fill_descriptor(image, slot);
    if (machine->plt_branch.bits && code_section_at(image->elf, slot->place))
        return fill_code(image, slot);
    return fill_word(image, slot);
}

static bool apply(tramp_image *image, const relocation *entry)
{
    const tramp_elf *elf = image->elf;
    const tramp_relocation_types *types = &elf->machine->relocations;
    if (entry->type == types->relative)
        return tramp_image_store(image, entry->place, elf->machine->word_size, elf->bias + entry->addend);
    if (entry->type == types->word || entry->type == types->got_slot)
        return fill_word(image, entry);
    if (entry->type == types->plt_slot)
        return fill_plt_slot(image, entry);
    /* Thread-local, copy and indirect-function slots stay as they are. An instruction left so would be misjudged. */
    const tramp_section *code = entry->type ? code_section_at(elf, entry->place) : NULL;
    return !code || code->header.sh_flags & SHF_WRITE ||
           TRAMP_FAIL_IN(&elf->input,
                         "the loader would rewrite its code at 0x%" PRIx64 " (a text relocation of type %u); link "
                         "it as an executable, without -shared or -pie",
                         entry->place - elf->bias, entry->type);
}

static bool apply_table(tramp_image *image, const tramp_section *table)
{
    const tramp_elf *elf = image->elf;
    size_t count = tramp_elf_entry_count(elf, table, ELF_T_RELA);
    for (size_t i = 0; i < count; i++) {
        GElf_Rela raw;
        relocation entry;
        if (!tramp_elf_relocation_get(elf, table, i, &raw, &entry.symbol))
            return false;
        entry.type = (unsigned)GELF_R_TYPE(raw.r_info);
        entry.place = raw.r_offset + elf->bias;
        entry.addend = (uint64_t)raw.r_addend;
        entry.bound = entry.symbol.defined && GELF_ST_TYPE(entry.symbol.entry.st_info) != STT_GNU_IFUNC;
        if (!apply(image, &entry))
            return false;
    }
    return true;
}

static bool add_bias(tramp_image *image, tramp_addr place)
{
    size_t word = image->elf->machine->word_size;
    uint64_t value = 0;
    tramp_image_load(image, place, word, &value);
    return tramp_image_store(image, place, word, value + image->elf->bias);
}

/* SHT_RELR: an even word is an address, and an odd one a bitmap of the words that follow. */
static bool apply_packed_table(tramp_image *image, const tramp_section *table)
{
    const tramp_elf *elf = image->elf;
    const uint8_t *bytes = (const uint8_t *)elf->input.contents.at + table->header.sh_offset;
    size_t word = elf->machine->word_size;
    tramp_addr next = 0;
    for (size_t i = 0; i < table->header.sh_size / word; i++) {
        uint64_t entry = tramp_load(bytes + i * word, word, elf->machine->big_endian);
        bool is_bitmap = entry & 1;
        tramp_addr place = is_bitmap ? next : entry + elf->bias;
        next = place + (is_bitmap ? 8 * word - 1 : 1) * word;
        for (uint64_t bits = is_bitmap ? entry >> 1 : 1; bits; bits >>= 1, place += word)
            if (bits & 1 && !add_bias(image, place))
                return false;
    }
    return true;
}

/* Packed relocations go first and linkers put the PLT's last, so a descriptor is whole before it is copied. */
bool tramp_image_relocate(tramp_image *image)
{
    const tramp_elf *elf = image->elf;
    const tramp_section *end = elf->sections + elf->section_count;
    if (!elf->section_count && tramp_elf_program(elf, PT_DYNAMIC))
        return TRAMP_FAIL_IN(&elf->input, "its section headers were removed, and its relocations are found by them");
    for (const tramp_section *table = elf->sections; table < end; table++)
        if (table->header.sh_type == SHT_RELR && !apply_packed_table(image, table))
            return false;
    for (const tramp_section *table = elf->sections; table < end; table++)
        if (table->header.sh_type == SHT_RELA && table->header.sh_flags & SHF_ALLOC && !apply_table(image, table))
            return false;
    return true;
}
