/* Opens an ELF file. libelf passes over a cut-off table in silence, so every range is checked here. */
#include "corpus/files/elf.h"

#include <inttypes.h>

static void close_elf(void *handle)
{
    elf_end(handle);
}

bool tramp_elf_holds(const tramp_elf *elf, const char *what, uint64_t offset, uint64_t size)
{
    size_t file_size = tramp_span_size(elf->input.contents);
    return !size || (offset <= file_size && size <= file_size - offset) ||
           TRAMP_FAIL_IN(&elf->input,
                         "it is truncated or damaged: %s takes %" PRIu64 " bytes at offset %" PRIu64
                         ", but the file ends at %zu",
                         what, size, offset, file_size);
}

static bool read_header(tramp_elf *elf)
{
    const tramp_input *input = &elf->input;
    const GElf_Ehdr *header = &elf->header;
    size_t size = tramp_span_size(input->contents);
    bool narrow = size > EI_CLASS && input->contents.at[EI_CLASS] == ELFCLASS32;
    if (!tramp_elf_holds(elf, "the ELF header", 0, narrow ? sizeof(Elf32_Ehdr) : sizeof(Elf64_Ehdr)))
        return false;
    elf_version(EV_CURRENT);
    elf->handle = elf_memory((char *)input->contents.at, size);
    if (!elf->handle)
        return TRAMP_FAIL_LIBELF(elf, "the ELF header");
    tramp_arena_defer(input->arena, close_elf, elf->handle);
    if (!gelf_getehdr(elf->handle, &elf->header))
        return TRAMP_FAIL_IN(input, "the ELF header is damaged: its class, byte order or version is not valid");
    elf->machine = tramp_machine_of(header);
    if (elf->machine)
        return true;
    const char *name = tramp_machine_foreign_name(header);
    return TRAMP_FAIL_IN(input, "it is for %s (%d-bit, %s-endian), which is not among trampcheck's targets",
                         name ? name : tramp_format(input->arena, "ELF machine %u", header->e_machine),
                         narrow ? 32 : 64, header->e_ident[EI_DATA] == ELFDATA2MSB ? "big" : "little");
}

static bool read_programs(tramp_elf *elf)
{
    const GElf_Ehdr *header = &elf->header;
    size_t entry_size = gelf_fsize(elf->handle, ELF_T_PHDR, 1, EV_CURRENT);
    if (!tramp_elf_holds(elf, "the program header table", header->e_phoff, header->e_phnum * entry_size))
        return false;
    if (elf_getphdrnum(elf->handle, &elf->program_count) != 0)
        return TRAMP_FAIL_LIBELF(elf, "the program header table");
    elf->programs = TRAMP_NEW(elf->input.arena, GElf_Phdr, elf->program_count);
    for (size_t i = 0; i < elf->program_count; i++)
        if (!gelf_getphdr(elf->handle, (int)i, &elf->programs[i]))
            return TRAMP_FAIL_LIBELF(elf, "the program header table");
    return true;
}

static bool read_sections(tramp_elf *elf)
{
    const GElf_Ehdr *header = &elf->header;
    size_t entry_size = gelf_fsize(elf->handle, ELF_T_SHDR, 1, EV_CURRENT);
    size_t names = 0;
    if (!tramp_elf_holds(elf, "the section header table", header->e_shoff, header->e_shnum * entry_size))
        return false;
    if (elf_getshdrnum(elf->handle, &elf->section_count) != 0 || elf_getshdrstrndx(elf->handle, &names) != 0)
        return TRAMP_FAIL_LIBELF(elf, "the section header table");
    elf->sections = TRAMP_NEW(elf->input.arena, tramp_section, elf->section_count);
    for (size_t i = 0; i < elf->section_count; i++) {
        tramp_section *section = &elf->sections[i];
        section->handle = elf_getscn(elf->handle, i);
        if (!gelf_getshdr(section->handle, &section->header) ||
            !(section->name = i ? elf_strptr(elf->handle, names, section->header.sh_name) : ""))
            return TRAMP_FAIL_LIBELF(elf, tramp_format(elf->input.arena, "the header of section %zu", i));
        if (i && section->header.sh_type != SHT_NOBITS &&
            !tramp_elf_holds(elf, tramp_format(elf->input.arena, "section %zu (%s)", i, section->name),
                             section->header.sh_offset, section->header.sh_size))
            return false;
    }
    if (elf->section_count) /* the first header only extends the ELF header's counts */
        elf->sections[0].header = (GElf_Shdr){0};
    return true;
}

bool tramp_elf_open(const tramp_input *input, tramp_elf *elf)
{
    *elf = (tramp_elf){.input = *input};
    if (!tramp_input_is_elf(input))
        return TRAMP_FAIL_IN(input, "this is not an ELF file");
    return read_header(elf) && read_programs(elf) && read_sections(elf);
}

bool tramp_elf_open_path(tramp_arena *arena, const char *path, tramp_elf *elf, tramp_error *error)
{
    tramp_input input;
    return tramp_input_open(arena, path, &input, error) && tramp_elf_open(&input, elf);
}

const tramp_section *tramp_elf_section(const tramp_elf *elf, const char *name)
{
    for (size_t i = 0; i < elf->section_count; i++) {
        const tramp_section *section = &elf->sections[i];
        if (section->header.sh_type != SHT_NOBITS && section->header.sh_size && strcmp(section->name, name) == 0)
            return section;
    }
    return NULL;
}

const GElf_Phdr *tramp_elf_program(const tramp_elf *elf, unsigned type)
{
    for (size_t i = 0; i < elf->program_count; i++)
        if (elf->programs[i].p_type == type)
            return &elf->programs[i];
    return NULL;
}

static tramp_span find_note(Elf_Data *notes, const char *owner, unsigned type)
{
    GElf_Nhdr note;
    size_t name = 0;
    size_t description = 0;
    for (size_t next = 0; notes && (next = gelf_getnote(notes, next, &note, &name, &description));) {
        const char *bytes = notes->d_buf;
        if (note.n_type == type && note.n_namesz == strlen(owner) + 1 && !memcmp(bytes + name, owner, note.n_namesz))
            return (tramp_span){bytes + description, bytes + description + note.n_descsz};
    }
    return (tramp_span){0};
}

tramp_span tramp_elf_note(const tramp_elf *elf, const char *owner, unsigned type)
{
    tramp_span found = {0};
    for (size_t i = 0; i < elf->section_count && !found.at; i++)
        if (elf->sections[i].header.sh_type == SHT_NOTE)
            found = find_note(elf_getdata(elf->sections[i].handle, NULL), owner, type);
    for (size_t i = 0; i < elf->program_count && !found.at; i++) {
        const GElf_Phdr *program = &elf->programs[i];
        if (program->p_type == PT_NOTE)
            found = find_note(elf_getdata_rawchunk(elf->handle, (int64_t)program->p_offset, program->p_filesz,
                                                   program->p_align == 8 ? ELF_T_NHDR8 : ELF_T_NHDR),
                              owner, type);
    }
    return found;
}

void tramp_elf_place(tramp_elf *elf, tramp_addr bias)
{
    elf->bias = bias;
    for (size_t i = 0; i < elf->section_count; i++)
        elf->sections[i].address = elf->sections[i].header.sh_addr + bias;
}

size_t tramp_elf_entry_count(const tramp_elf *elf, const tramp_section *table, Elf_Type type)
{
    return table->header.sh_size / gelf_fsize(elf->handle, type, 1, EV_CURRENT);
}

static bool refuse_entry(const tramp_elf *elf, const tramp_section *table, size_t index)
{
    return TRAMP_FAIL_LIBELF(elf, tramp_format(elf->input.arena, "entry %zu of section %s", index, table->name));
}

bool tramp_elf_symbol_get(const tramp_elf *elf, const tramp_section *table, size_t index, tramp_elf_symbol *symbol)
{
    *symbol = (tramp_elf_symbol){0};
    GElf_Sym *entry = &symbol->entry;
    Elf_Data *data = elf_getdata(table->handle, NULL);
    if (!data || !gelf_getsym(data, (int)index, entry) ||
        !(symbol->name = elf_strptr(elf->handle, table->header.sh_link, entry->st_name)))
        return refuse_entry(elf, table, index);
    const char *version = strchr(symbol->name, '@');
    if (version && GELF_ST_BIND(entry->st_info) != STB_LOCAL)
        symbol->name = tramp_copy(elf->input.arena, symbol->name, (size_t)(version - symbol->name));
    symbol->address = entry->st_value;
    symbol->defined = entry->st_shndx == SHN_ABS;
    if (entry->st_shndx == SHN_UNDEF || entry->st_shndx >= SHN_LORESERVE)
        return true;
    if (entry->st_shndx >= elf->section_count)
        return TRAMP_FAIL_IN(&elf->input, "entry %zu of section %s is damaged: there is no section %u", index,
                             table->name, entry->st_shndx);
    symbol->section = &elf->sections[entry->st_shndx];
    symbol->defined = true;
    symbol->address += elf->header.e_type == ET_REL ? symbol->section->address : elf->bias;
    return true;
}

bool tramp_elf_relocation_get(const tramp_elf *elf, const tramp_section *table, size_t index, GElf_Rela *relocation,
                              tramp_elf_symbol *symbol)
{
    Elf_Data *data = elf_getdata(table->handle, NULL);
    if (!data || !gelf_getrela(data, (int)index, relocation))
        return refuse_entry(elf, table, index);
    *symbol = (tramp_elf_symbol){.name = "", .defined = true};
    if (GELF_R_SYM(relocation->r_info) == STN_UNDEF)
        return true;
    if (table->header.sh_link >= elf->section_count)
        return TRAMP_FAIL_IN(&elf->input, "section %s is damaged: it has no symbol table", table->name);
    return tramp_elf_symbol_get(elf, &elf->sections[table->header.sh_link], GELF_R_SYM(relocation->r_info), symbol);
}
