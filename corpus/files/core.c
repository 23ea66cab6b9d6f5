/* A subject from a core: its memory, the stubs of a perf map, and the symbols of the program that ran. */
#include "corpus/files/elf.h"

#include "base/bytes.h"

/* An entry of the auxiliary vector, or zero. */
static uint64_t auxiliary_value(const tramp_machine *machine, tramp_span vector, uint64_t key)
{
    size_t word = machine->word_size;
    for (; tramp_span_size(vector) >= 2 * word; vector.at += 2 * word)
        if (tramp_load((const uint8_t *)vector.at, word, machine->big_endian) == key)
            return tramp_load((const uint8_t *)vector.at + word, word, machine->big_endian);
    return 0;
}

/* Where the program headers lie before the file is moved. A static program has no PT_PHDR. */
static tramp_addr program_headers_address(const tramp_elf *elf)
{
    const GElf_Phdr *own = tramp_elf_program(elf, PT_PHDR);
    const GElf_Phdr *first = tramp_elf_program(elf, PT_LOAD);
    if (own || !first)
        return own ? own->p_vaddr : 0;
    return first->p_vaddr - first->p_offset + elf->header.e_phoff;
}

/* Most of qemu's cores lack the page with the build id. */
static bool build_ids_differ(const tramp_image *image, const tramp_elf *symbols)
{
    const tramp_section *note = tramp_elf_section(symbols, ".note.gnu.build-id");
    const uint8_t *loaded = note ? tramp_image_bytes(image, note->address, note->header.sh_size) : NULL;
    return loaded && memcmp(loaded, symbols->input.contents.at + note->header.sh_offset, note->header.sh_size) != 0;
}

static bool place_symbols(const tramp_image *image, tramp_elf *symbols)
{
    const tramp_elf *core = image->elf;
    tramp_span vector = tramp_elf_note(core, "CORE", NT_AUXV);
    tramp_addr entry = auxiliary_value(core->machine, vector, AT_ENTRY);
    if (!entry)
        return TRAMP_FAIL_IN(&core->input, "it has no NT_AUXV note with AT_ENTRY, which says where its program lay");
    tramp_addr bias = entry - symbols->header.e_entry;
    tramp_elf_place(symbols, bias);
    const char *difference = NULL;
    if (bias % TRAMP_ELF_PAGE || (bias && symbols->header.e_type == ET_EXEC) ||
        auxiliary_value(core->machine, vector, AT_PHDR) != program_headers_address(symbols) + bias)
        difference = "entry points";
    else if (auxiliary_value(core->machine, vector, AT_PHNUM) != symbols->program_count)
        difference = "program headers";
    else if (build_ids_differ(image, symbols))
        difference = "build ids";
    return !difference || TRAMP_FAIL_IN(&symbols->input,
                                        "these are not the symbols of the program in %s: their %s differ. Give those "
                                        "of the same build, and start the program directly, not through ld.so",
                                        core->input.path, difference);
}

/* A core's rights cannot be trusted for generated code: a runtime may have turned them off, or qemu left them out. */
static bool make_stubs_executable(const tramp_image *image, const tramp_input *perf_map)
{
    const tramp_segment *end = image->segments + image->segment_count;
    bool any = false;
    for (const tramp_symbol *stub = image->symbols.items; stub < image->symbols.items + image->symbols.count; stub++) {
        tramp_addr last = stub->start + (stub->size ? stub->size - 1 : 0);
        tramp_segment *segment = tramp_image_segment_from(image, stub->start);
        for (; segment < end && segment->address <= last; segment++) {
            segment->access |= TRAMP_READ | TRAMP_EXECUTE;
            any = true;
        }
    }
    return any || TRAMP_FAIL_IN(perf_map, "none of its entries has bytes in %s; is it the map of another process?",
                                image->elf->input.path);
}

bool tramp_core_read(const tramp_elf *core, const tramp_input *perf_map, tramp_elf *symbols, tramp_subject *subject)
{
    tramp_image image = {.elf = core};
    const GElf_Phdr *notes = tramp_elf_program(core, PT_NOTE);
    if (!tramp_image_add_programs(&image) || !tramp_image_settle(&image) ||
        (notes && !tramp_elf_holds(core, "the segment of notes", notes->p_offset, notes->p_filesz)) ||
        !tramp_perf_map_parse(perf_map, &image.symbols) || !make_stubs_executable(&image, perf_map))
        return false;
    if (symbols && !(place_symbols(&image, symbols) && tramp_image_add_symbols(&image, symbols, TRAMP_SYMBOL_FUNCTION)))
        return false;
    tramp_image_finish(&image, subject);
    return true;
}
