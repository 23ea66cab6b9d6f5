/* Turns .symtab and .dynsym into a subject's symbols. */
#include "corpus/files/elf.h"

#include <stdlib.h>

enum { TOC_OFFSET = 0x8000, WORD = 8, TOC_TO_COME = 1 };

typedef struct collector {
    const tramp_image *image;
    const tramp_elf *elf;
    tramp_symbol_kind code_kind;
    tramp_symbols found;
    tramp_addr toc;
} collector;

static bool is_wanted(const tramp_elf_symbol *symbol)
{
    unsigned type = GELF_ST_TYPE(symbol->entry.st_info);
    bool local = GELF_ST_BIND(symbol->entry.st_info) == STB_LOCAL;
    const char *name = symbol->name;
    if (!symbol->defined || !*name || (type > STT_FUNC && type != STT_GNU_IFUNC))
        return false;
    /* A local absolute symbol is an assembler's constant, and one at zero names a version. */
    if (!symbol->section)
        return !local && symbol->address;
    bool is_marker = strncmp(name, "$x", 2) == 0 || strncmp(name, "$d", 2) == 0 || strncmp(name, ".L", 2) == 0;
    is_marker |= strstr(name, ".plt_") != NULL; /* a PowerPC linker's call stub */
    return symbol->section->header.sh_flags & SHF_ALLOC && !(local && type == STT_NOTYPE && is_marker);
}

/* A linker's marks, such as _end, may be given to a code section that they lie beyond. */
static bool is_code(const tramp_elf_symbol *symbol)
{
    const tramp_section *section = symbol->section;
    return GELF_ST_TYPE(symbol->entry.st_info) != STT_OBJECT &&
           (!section ||
            (section->header.sh_flags & SHF_EXECINSTR && symbol->address - section->address < section->header.sh_size));
}

static bool load_descriptor(const collector *symbols, const tramp_elf_symbol *symbol, tramp_function *function)
{
    *function = (tramp_function){.pointer = symbol->address};
    return symbols->elf->machine->linkage == TRAMP_LINKAGE_DESCRIPTORS && symbol->section &&
           strcmp(symbol->section->name, ".opd") == 0 &&
           tramp_image_load(symbols->image, symbol->address, WORD, &function->entry) &&
           tramp_image_load(symbols->image, symbol->address + WORD, WORD, &function->toc);
}

/* Another module enters an ELFv2 function with its own TOC, so one that has no second entry gets none of this file's.
 */
static bool has_toc(const tramp_elf *elf, const tramp_elf_symbol *symbol)
{
    return elf->machine->linkage != TRAMP_LINKAGE_TWO_ENTRIES || elf->header.e_type != ET_DYN ||
           PPC64_LOCAL_ENTRY_OFFSET(symbol->entry.st_other) != 0 || GELF_ST_BIND(symbol->entry.st_info) == STB_LOCAL ||
           GELF_ST_VISIBILITY(symbol->entry.st_other) == STV_HIDDEN;
}

static void add(collector *symbols, const tramp_elf_symbol *symbol)
{
    tramp_range range = {symbol->address, symbol->entry.st_size};
    tramp_symbol *added =
        tramp_symbols_add(symbols->elf->input.arena, &symbols->found, TRAMP_SYMBOL_DATA, symbol->name, range);
    tramp_function described;
    if (load_descriptor(symbols, symbol, &described)) {
        added->kind = symbols->code_kind;
        added->start = described.entry;
        added->function = described;
        symbols->toc = symbols->toc ? symbols->toc : described.toc;
    } else if (strcmp(symbol->name, ".TOC.") == 0 || strcmp(symbol->name, "__global_pointer$") == 0) {
        symbols->toc = symbol->address;
    } else if (is_code(symbol)) {
        added->kind = symbol->section ? symbols->code_kind : TRAMP_SYMBOL_FUNCTION;
        added->function.toc = has_toc(symbols->elf, symbol) ? TOC_TO_COME : 0;
        int distance = PPC64_LOCAL_ENTRY_OFFSET(symbol->entry.st_other);
        if (symbols->elf->machine->linkage == TRAMP_LINKAGE_TWO_ENTRIES && distance)
            added->local_entry = symbol->address + (unsigned)distance;
    }
}

/* An old ELFv1 compiler names a function's code ".name", which this order puts right after "name". */
static int compare_symbols(const void *left, const void *right)
{
    const tramp_symbol *a = left;
    const tramp_symbol *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    bool a_dot = *a->name == '.';
    bool b_dot = *b->name == '.';
    int order = strcmp(a->name + a_dot, b->name + b_dot);
    return order ? order : a_dot - b_dot;
}

/* The ABI puts the TOC base 0x8000 bytes into the GOT, where no symbol or descriptor gives it. */
static tramp_addr toc_base(const collector *symbols)
{
    const tramp_elf *elf = symbols->elf;
    if (elf->machine->linkage == TRAMP_LINKAGE_PLAIN)
        return symbols->toc;
    for (size_t i = 0; i < elf->section_count && !symbols->toc; i++)
        if (strcmp(elf->sections[i].name, ".got") == 0)
            return elf->sections[i].address + TOC_OFFSET;
    return symbols->toc;
}

/* Leaves each symbol once, though both tables have it, and completes what depends on other symbols. */
static void settle(collector *symbols)
{
    tramp_symbol *items = symbols->found.items;
    tramp_addr toc = toc_base(symbols);
    size_t kept = 0;
    qsort(items, symbols->found.count, sizeof *items, compare_symbols);
    for (size_t i = 0; i < symbols->found.count; i++) {
        tramp_symbol symbol = items[i];
        tramp_symbol *last = kept && items[kept - 1].start == symbol.start ? &items[kept - 1] : NULL;
        if (last && strcmp(last->name, symbol.name) == 0)
            continue;
        if (last && last->function.pointer != last->start && *symbol.name == '.' &&
            strcmp(last->name, symbol.name + 1) == 0 && (symbol.size || last->size == TRAMP_DESCRIPTOR_SIZE))
            last->size = symbol.size;
        if (symbol.function.toc == TOC_TO_COME)
            symbol.function.toc = toc;
        items[kept++] = symbol;
    }
    symbols->found.count = kept;
}

bool tramp_image_add_symbols(tramp_image *image, const tramp_elf *elf, tramp_symbol_kind code_kind)
{
    collector symbols = {.image = image, .elf = elf, .code_kind = code_kind};
    size_t total = 0;
    for (const tramp_section *table = elf->sections; table < elf->sections + elf->section_count; table++) {
        if (table->header.sh_type != SHT_SYMTAB && table->header.sh_type != SHT_DYNSYM)
            continue;
        size_t count = tramp_elf_entry_count(elf, table, ELF_T_SYM);
        if ((total += count) > TRAMP_MOST_NAMES)
            return TRAMP_FAIL_IN(&elf->input, "it has more symbols than the limit of %d", TRAMP_MOST_NAMES);
        for (size_t i = 1; i < count; i++) {
            tramp_elf_symbol symbol;
            if (!tramp_elf_symbol_get(elf, table, i, &symbol))
                return false;
            if (is_wanted(&symbol))
                add(&symbols, &symbol);
        }
    }
    if (!symbols.found.count)
        return elf == image->elf || TRAMP_FAIL_IN(&elf->input, "it has no symbols, so it cannot serve as --symbols");
    settle(&symbols);
    for (size_t i = 0; i < symbols.found.count; i++)
        *TRAMP_APPEND(elf->input.arena, image->symbols.items, image->symbols.count) = symbols.found.items[i];
    return true;
}
