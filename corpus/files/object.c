/* An object file: loaded as it is if its code is complete, else refused with the command that links it. */
#include "corpus/files/elf.h"

#include "base/text.h"

#include <inttypes.h>

/* Undefined symbols get addresses just below the code, within the reach of a conditional branch. */
enum { LINKED_AT = 0x10000000, FIRST_UNDEFINED = LINKED_AT - 0x4000, UNDEFINED_SPACING = 0x100, MOST_UNDEFINED = 32 };

/* A leading dash would be an option to the linker, and a leading @ a file of options. */
static const char *path_argument(tramp_arena *arena, const char *path)
{
    return tramp_shell_word(arena, *path == '-' || *path == '@' ? tramp_format(arena, "./%s", path) : path);
}

static bool is_linker_symbol(const char *name)
{
    return strcmp(name, ".TOC.") == 0 || strcmp(name, "_GLOBAL_OFFSET_TABLE_") == 0;
}

/* In quotes, since ld takes a name such as "add" for a number. */
static bool define_undefined(const tramp_elf *elf, tramp_strings *options)
{
    tramp_arena *arena = elf->input.arena;
    const tramp_section *table = tramp_elf_section(elf, ".symtab");
    size_t count = table ? tramp_elf_entry_count(elf, table, ELF_T_SYM) : 0;
    for (size_t i = 1; i < count && options->count <= MOST_UNDEFINED; i++) {
        tramp_elf_symbol symbol;
        if (!tramp_elf_symbol_get(elf, table, i, &symbol))
            return false;
        if (symbol.entry.st_shndx != SHN_UNDEF || GELF_ST_TYPE(symbol.entry.st_info) > STT_FUNC || !*symbol.name ||
            is_linker_symbol(symbol.name))
            continue;
        size_t address = FIRST_UNDEFINED + options->count * UNDEFINED_SPACING;
        const char *definition = tramp_shell_word(arena, tramp_format(arena, "\"%s\"=0x%zx", symbol.name, address));
        tramp_strings_add(arena, options, tramp_format(arena, " --defsym %s", definition));
    }
    return true;
}

/* --no-relax keeps the instructions as they were written. */
static bool ask_for_link(const tramp_elf *elf, const tramp_section *section)
{
    tramp_arena *arena = elf->input.arena;
    const char *path = elf->input.path;
    size_t length = strlen(path);
    int stem = (int)(length > 2 && strcmp(path + length - 2, ".o") == 0 ? length - 2 : length);
    tramp_strings definitions = {0};
    if (!define_undefined(elf, &definitions))
        return false;
    const char *files =
        tramp_format(arena, "-o %s %s", path_argument(arena, tramp_format(arena, "%.*s.elf", stem, path)),
                     path_argument(arena, path));
    const char *start = tramp_format(arena,
                                     "this object file has relocations in %s; link it, and check the result: "
                                     "%s --no-relax -z noexecstack",
                                     section->name, elf->machine->linker);
    const char *message = tramp_format(arena, "%s -e 0 -Ttext-segment=0x%x%s %s", start, LINKED_AT,
                                       tramp_strings_join(arena, &definitions, ""), files);
    if (definitions.count > MOST_UNDEFINED || strlen(message) >= sizeof elf->input.error->message)
        message = tramp_format(arena, "%s -shared %s", start, files);
    return TRAMP_FAIL_IN(&elf->input, "%s", message);
}

static bool is_loaded(const tramp_section *section)
{
    return section->header.sh_flags & SHF_ALLOC && !(section->header.sh_flags & SHF_TLS) && section->header.sh_size;
}

/* Code comes first, so that the first of it lies at the base. */
static bool place_sections(tramp_image *image, tramp_elf *elf, bool code, tramp_addr *next)
{
    for (tramp_section *section = elf->sections; section < elf->sections + elf->section_count; section++) {
        const GElf_Shdr *header = &section->header;
        if (!is_loaded(section) || code != ((header->sh_flags & SHF_EXECINSTR) != 0))
            continue;
        uint64_t padding = header->sh_addralign ? (0 - *next) % header->sh_addralign : 0;
        if (padding && !image->segment_count)
            return TRAMP_FAIL_IN(&elf->input, "--base must be a multiple of %" PRIu64 ", the alignment of section %s",
                                 header->sh_addralign, section->name);
        section->address = *next + padding;
        *next = section->address + header->sh_size;
        bool stored = header->sh_type != SHT_NOBITS;
        *TRAMP_APPEND(elf->input.arena, image->segments, image->segment_count) = (tramp_segment){
            .address = section->address,
            .size = header->sh_size,
            .bytes = (const uint8_t *)elf->input.contents.at + (stored ? header->sh_offset : 0),
            .stored = stored ? header->sh_size : 0,
            .access = TRAMP_READ | (header->sh_flags & SHF_WRITE ? TRAMP_WRITE : 0U) | (code ? TRAMP_EXECUTE : 0U)};
    }
    return true;
}

/* Code without relocations cannot reach another section, so of the rest only descriptors and unwind data matter. */
static bool relocate_section(tramp_image *image, const tramp_section *table, const tramp_section *section)
{
    const tramp_elf *elf = image->elf;
    const tramp_relocation_types *types = &elf->machine->relocations;
    bool code = section->header.sh_flags & SHF_EXECINSTR;
    size_t count = tramp_elf_entry_count(elf, table, ELF_T_RELA);
    for (size_t i = 0; i < count; i++) {
        GElf_Rela entry;
        tramp_elf_symbol symbol;
        if (!tramp_elf_relocation_get(elf, table, i, &entry, &symbol))
            return false;
        uint64_t type = GELF_R_TYPE(entry.r_info);
        tramp_addr place = section->address + entry.r_offset;
        uint64_t value = symbol.address + (uint64_t)entry.r_addend;
        bool stored = true;
        if (!code && symbol.defined && type == types->word)
            stored = tramp_image_store(image, place, elf->machine->word_size, value);
        else if (!code && symbol.defined && type == types->pc_relative32)
            stored = tramp_image_store(image, place, sizeof(uint32_t), value - place);
        else if (type && (code || strcmp(section->name, ".eh_frame") == 0))
            return ask_for_link(elf, section);
        if (!stored)
            return false;
    }
    return true;
}

bool tramp_image_add_object(tramp_image *image, tramp_elf *elf, tramp_addr base)
{
    if (!place_sections(image, elf, true, &base) || !place_sections(image, elf, false, &base) ||
        !tramp_image_settle(image))
        return false;
    for (const tramp_section *table = elf->sections; table < elf->sections + elf->section_count; table++) {
        if (table->header.sh_type != SHT_RELA)
            continue;
        if (table->header.sh_info >= elf->section_count)
            return TRAMP_FAIL_IN(&elf->input, "section %s is damaged: it relocates no section", table->name);
        const tramp_section *section = &elf->sections[table->header.sh_info];
        if (is_loaded(section) && !relocate_section(image, table, section))
            return false;
    }
    return true;
}
