/* A subject from an executable, a shared object or an object file. */
#include "corpus/files/elf.h"

#include "base/bytes.h"

/* Above 4 GiB where there is room, so that code which cuts an address to 32 bits shows it. */
#define WIDE_BASE UINT64_C(0x5500000000)
enum { NARROW_BASE = 0x10000000 };

static bool is_debug_file(const tramp_elf *elf)
{
    for (size_t i = 0; i < elf->section_count; i++)
        if (elf->sections[i].header.sh_type == SHT_NOBITS && strcmp(elf->sections[i].name, ".text") == 0)
            return true;
    return false;
}

static bool load(tramp_image *image, tramp_elf *elf, const tramp_file_options *options)
{
    const tramp_input *input = &elf->input;
    tramp_addr base = options->has_base ? options->base : elf->machine->word_size == 8 ? WIDE_BASE : NARROW_BASE;
    if (is_debug_file(elf))
        return TRAMP_FAIL_IN(input, "it holds debugging data and no code; give it as --symbols, beside its program");
    if (elf->header.e_type == ET_REL)
        return tramp_image_add_object(image, elf, base);
    if (elf->header.e_type == ET_EXEC && options->has_base)
        return TRAMP_FAIL_IN(input, "it was linked for a fixed address, so --base cannot move it");
    if (base % TRAMP_ELF_PAGE)
        return TRAMP_FAIL_IN(input, "--base must be a multiple of %d for a linked file", TRAMP_ELF_PAGE);
    const GElf_Phdr *first = tramp_elf_program(elf, PT_LOAD);
    bool moves = elf->header.e_type == ET_DYN && first;
    tramp_elf_place(elf, moves ? base - first->p_vaddr / TRAMP_ELF_PAGE * TRAMP_ELF_PAGE : 0);
    return tramp_image_add_programs(image) && tramp_image_settle(image) && tramp_image_relocate(image);
}

static bool check_same_build(const tramp_elf *elf, const tramp_elf *symbols)
{
    tramp_span ours = tramp_elf_note(elf, "GNU", NT_GNU_BUILD_ID);
    tramp_span theirs = tramp_elf_note(symbols, "GNU", NT_GNU_BUILD_ID);
    const char *difference = NULL;
    if (tramp_span_size(ours) != tramp_span_size(theirs) ||
        (ours.at && theirs.at && memcmp(ours.at, theirs.at, tramp_span_size(ours)) != 0))
        difference = "build ids";
    else if (elf->header.e_entry != symbols->header.e_entry || elf->header.e_type != symbols->header.e_type)
        difference = "ELF headers";
    return !difference || TRAMP_FAIL_IN(&symbols->input, "these are not the symbols of %s: their %s differ",
                                        elf->input.path, difference);
}

static bool read_debug_frame(const tramp_elf *elf, const tramp_section *section, tramp_unwind_data *frames)
{
    GElf_Chdr compression;
    if (section->header.sh_flags & SHF_COMPRESSED) {
        if (!gelf_getchdr(section->handle, &compression))
            return TRAMP_FAIL_LIBELF(elf, "section .debug_frame");
        if (compression.ch_size > TRAMP_LARGEST_OTHER_FILE)
            return TRAMP_FAIL_IN(&elf->input, "section .debug_frame unpacks to more than the limit of %d MiB",
                                 TRAMP_LARGEST_OTHER_FILE >> 20);
        if (elf_compress(section->handle, 0, 0) < 0)
            return TRAMP_FAIL_IN(&elf->input, "cannot unpack section .debug_frame: %s", elf_errmsg(-1));
    }
    const Elf_Data *data = elf_getdata(section->handle, NULL);
    if (!data)
        return TRAMP_FAIL_LIBELF(elf, "section .debug_frame");
    *frames = (tramp_unwind_data){.bytes = data->d_buf, .size = data->d_size, .debug_frame = true, .bias = elf->bias};
    return true;
}

static bool add_unwind_data(const tramp_image *image, const tramp_elf *symbols, tramp_subject *subject)
{
    const tramp_elf *elf = image->elf;
    tramp_unwind_data *unwind = TRAMP_NEW(elf->input.arena, tramp_unwind_data, 2);
    subject->unwind = unwind;
    const tramp_section *section = tramp_elf_section(elf, ".eh_frame");
    if (section) {
        const uint8_t *bytes = tramp_image_bytes(image, section->address, section->header.sh_size);
        if (!bytes)
            return TRAMP_FAIL_IN(&elf->input, "section .eh_frame is damaged: it lies outside the file's segments");
        unwind[subject->unwind_count++] =
            (tramp_unwind_data){.bytes = bytes, .size = section->header.sh_size, .address = section->address};
    }
    /* An object file's .debug_frame holds no addresses until it is linked. */
    const tramp_elf *holder = symbols && tramp_elf_section(symbols, ".debug_frame") ? symbols : elf;
    section = elf->header.e_type == ET_REL ? NULL : tramp_elf_section(holder, ".debug_frame");
    return !section || read_debug_frame(holder, section, &unwind[subject->unwind_count++]);
}

/* Each property is a type, a size and its data, padded to a word. */
static bool has_landing_pads(const tramp_elf *elf)
{
    const tramp_machine *machine = elf->machine;
    tramp_span note = tramp_elf_note(elf, "GNU", NT_GNU_PROPERTY_TYPE_0);
    enum { FIELD = 4, HEADING = 2 * FIELD };
    for (size_t at = 0; machine->landing_property && at + HEADING + FIELD <= tramp_span_size(note);) {
        const uint8_t *property = (const uint8_t *)note.at + at;
        if (tramp_load(property, FIELD, machine->big_endian) == machine->landing_property)
            return tramp_load(property + HEADING, FIELD, machine->big_endian) & 1;
        uint64_t size = tramp_load(property + FIELD, FIELD, machine->big_endian);
        at += HEADING + (size + machine->word_size - 1) / machine->word_size * machine->word_size;
    }
    return false;
}

bool tramp_program_read(tramp_elf *elf, tramp_elf *symbols, const tramp_file_options *options, tramp_subject *subject)
{
    tramp_image image = {.elf = elf};
    if ((symbols && !check_same_build(elf, symbols)) || !load(&image, elf, options))
        return false;
    if (symbols)
        tramp_elf_place(symbols, elf->bias);
    if (!tramp_image_add_symbols(&image, symbols ? symbols : elf, TRAMP_SYMBOL_STUB))
        return false;
    tramp_image_finish(&image, subject);
    subject->landing_pads = has_landing_pads(elf);
    return add_unwind_data(&image, symbols, subject);
}
