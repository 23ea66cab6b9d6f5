/* An ELF file whose headers have been checked, and the readers of its kinds. */
#ifndef TRAMP_CORPUS_FILES_ELF_H
#define TRAMP_CORPUS_FILES_ELF_H

#include "corpus/files/machines.h"
#include "corpus/files/readers.h"

enum { TRAMP_ELF_PAGE = 4096, TRAMP_DESCRIPTOR_SIZE = 24 };

typedef struct tramp_section {
    const char *name;
    Elf_Scn *handle;
    GElf_Shdr header;   /* its contents lie inside the file */
    tramp_addr address; /* in the guest, once the file has been placed */
} tramp_section;

typedef struct tramp_elf {
    tramp_input input;
    Elf *handle;
    GElf_Ehdr header;
    const tramp_machine *machine;
    tramp_section *sections;
    size_t section_count;
    GElf_Phdr *programs; /* not checked against the file's size, which a separate debug file's may pass */
    size_t program_count;
    tramp_addr bias;
} tramp_elf;

/* The file stays open as long as the input's arena. */
bool tramp_elf_open(const tramp_input *input, tramp_elf *elf);
bool tramp_elf_open_path(tramp_arena *arena, const char *path, tramp_elf *elf, tramp_error *error);

/* Records libelf's last error, which arose in `place`, and is false. */
#define TRAMP_FAIL_LIBELF(elf, place) TRAMP_FAIL_IN(&(elf)->input, "%s is damaged: %s", place, elf_errmsg(-1))

/* Fails unless the file holds `size` bytes at `offset`. */
bool tramp_elf_holds(const tramp_elf *elf, const char *what, uint64_t offset, uint64_t size);

/* A section that has contents in this file, or null. */
const tramp_section *tramp_elf_section(const tramp_elf *elf, const char *name);
const GElf_Phdr *tramp_elf_program(const tramp_elf *elf, unsigned type);

/* The description in the first note of this owner and type; empty if there is none. */
tramp_span tramp_elf_note(const tramp_elf *elf, const char *owner, unsigned type);

/* Gives every section of a linked file its address. */
void tramp_elf_place(tramp_elf *elf, tramp_addr bias);

typedef struct tramp_elf_symbol {
    GElf_Sym entry;
    const char *name;             /* without a version */
    const tramp_section *section; /* null if it is undefined, absolute or common */
    bool defined;
    tramp_addr address;
} tramp_elf_symbol;

size_t tramp_elf_entry_count(const tramp_elf *elf, const tramp_section *table, Elf_Type type);
bool tramp_elf_symbol_get(const tramp_elf *elf, const tramp_section *table, size_t index, tramp_elf_symbol *symbol);
bool tramp_elf_relocation_get(const tramp_elf *elf, const tramp_section *table, size_t index, GElf_Rela *relocation,
                              tramp_elf_symbol *symbol);

/* A subject while it is being loaded. */
typedef struct tramp_image {
    const tramp_elf *elf;
    tramp_segment *segments;
    size_t segment_count;
    uint8_t **copies; /* of the segments that have been written to */
    tramp_symbols symbols;
} tramp_image;

/* Adds the PT_LOAD segments. Those of a core are cut to the bytes that it holds. */
bool tramp_image_add_programs(tramp_image *image);
/* Sorts the segments, and fails if they overlap or leave the address space. The calls below come after it. */
bool tramp_image_settle(tramp_image *image);
/* The first segment that ends after `address`; the end of the list if there is none. */
tramp_segment *tramp_image_segment_from(const tramp_image *image, tramp_addr address);
/* Null unless one segment stores all the bytes. */
const uint8_t *tramp_image_bytes(const tramp_image *image, tramp_addr address, uint64_t size);
bool tramp_image_load(const tramp_image *image, tramp_addr address, size_t size, uint64_t *value);
bool tramp_image_store(tramp_image *image, tramp_addr address, size_t size, uint64_t value);
void tramp_image_finish(const tramp_image *image, tramp_subject *subject);

/* Adds the symbols of a placed file. Code becomes `code_kind`. */
bool tramp_image_add_symbols(tramp_image *image, const tramp_elf *elf, tramp_symbol_kind code_kind);
/* Does the dynamic loader's work on a linked file, and adds its imports. */
bool tramp_image_relocate(tramp_image *image);
/* Places and loads an object file, or fails with the command that links it. */
bool tramp_image_add_object(tramp_image *image, tramp_elf *elf, tramp_addr base);

/* `symbols` is null or a linked file for the same target. */
bool tramp_program_read(tramp_elf *elf, tramp_elf *symbols, const tramp_file_options *options, tramp_subject *subject);
bool tramp_core_read(const tramp_elf *core, const tramp_input *perf_map, tramp_elf *symbols, tramp_subject *subject);

#endif
