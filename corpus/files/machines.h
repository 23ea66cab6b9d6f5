/* What ELF says of each target. This table is the only place in corpus/ that tells targets apart. */
#ifndef TRAMP_CORPUS_FILES_MACHINES_H
#define TRAMP_CORPUS_FILES_MACHINES_H

#include <gelf.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum tramp_linkage {
    TRAMP_LINKAGE_PLAIN,
    TRAMP_LINKAGE_DESCRIPTORS, /* ELFv1 */
    TRAMP_LINKAGE_TWO_ENTRIES  /* ELFv2 */
} tramp_linkage;

typedef struct tramp_relocation_types {
    unsigned relative;
    unsigned word;
    unsigned got_slot;
    unsigned plt_slot;
    unsigned pc_relative32;
} tramp_relocation_types;

/* Where a PLT slot is code: the 32-bit branch that the loader puts into it, with a displacement in words. */
typedef struct tramp_plt_branch {
    unsigned offset;
    uint32_t opcode;
    unsigned bits;
    unsigned shift;
} tramp_plt_branch;

typedef struct tramp_machine {
    const char *target;
    const char *linker; /* a command, with the flags that choose the target */
    uint16_t number;    /* e_machine */
    uint8_t word_size;
    bool big_endian;
    tramp_relocation_types relocations;
    tramp_linkage linkage;
    unsigned foreign_flags;    /* bits of e_flags that mark another ABI */
    unsigned landing_property; /* the GNU property whose lowest bit promises landing pads */
    tramp_plt_branch plt_branch;
    bool lists_half_words; /* a disassembly shows a two-byte instruction as one value */
} tramp_machine;

/* Null if there is none. */
const tramp_machine *tramp_machine_of(const GElf_Ehdr *header);
const tramp_machine *tramp_machine_named(const char *target);

/* A name such as "x32" for a header that tramp_machine_of refuses, or null. */
const char *tramp_machine_foreign_name(const GElf_Ehdr *header);

#endif
