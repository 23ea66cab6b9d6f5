/* What the file of an instruction set gives beyond tramp_isa, and the macros that its tables are written with. */
#ifndef TRAMP_EMULATE_ISA_DETAILS_H
#define TRAMP_EMULATE_ISA_DETAILS_H

#include "emulate/isa.h"

#include <capstone.h>
#include <elf.h>

/* A flags or control word of the state: its first value, and the bits that may take any other. */
typedef struct tramp_special_word {
    uint16_t word;
    uint64_t initial, free_bits;
} tramp_special_word;

/* A word's value before and after a probe. If it is right, it vouches for `count` words from `first` on. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that tables read best */
typedef struct tramp_marker {
    uint16_t word;
    uint64_t before, after;
    uint16_t first, count, stride;
} tramp_marker;

typedef struct tramp_probe_instruction {
    uint8_t size;
    uint64_t bits; /* in the target's byte order */
} tramp_probe_instruction;

/* Guest code that reads and writes each special register, and both ends of each bank of registers. */
typedef struct tramp_probe {
    const tramp_probe_instruction *code;
    size_t instruction_count;
    const tramp_marker *markers;
    size_t marker_count;
} tramp_probe;

enum { TRAMP_PROBE_STACK = 0x16000 }; /* where a probe's stack pointer starts, with room on both sides */

#define TRAMP_MARK(n) (UINT64_C(0x0123456789abcdef) * (2 * (n) + 1))
#define TRAMP_MARK32(n) (TRAMP_MARK(n) >> 32)
#define TRAMP_ALONE(word) word, 1, 1
/* A special register gives its value to the word `out` and takes that of the word `in`. */
#define TRAMP_EXCHANGE(word, old, out, in, new)                            \
    {word, old, new, TRAMP_ALONE(word)}, {out, 0, old, TRAMP_ALONE(word)}, \
    {                                                                      \
        in, new, new, TRAMP_ALONE(word)                                    \
    }

typedef struct tramp_isa_details {
    const char *const *spellings; /* other names of the target, ending with null */
    const tramp_special_word *special_words;
    size_t special_word_count;
    const tramp_probe *probe;
    const tramp_probe *exotic_probe; /* for registers that only exotic instructions reach; may be null */

    /* `bytes` is padded with zeros to TRAMP_LONGEST_INSTRUCTION. */
    tramp_instruction (*decode)(const tramp_isa *isa, const uint8_t *bytes, uint64_t address);
    /* Whether `decode` knows every opcode. If not, Capstone has the last word on those of the first level. */
    bool knows_opcodes;

    /* Listings come from Capstone, unless the ISA has this. It gives null for what it does not know. */
    const char *(*list)(tramp_arena *arena, const uint8_t *bytes, uint64_t address);
    cs_arch capstone_arch;
    cs_mode capstone_mode;
} tramp_isa_details;

/* A row of a decoder's table. The first that fits counts, and the last has an empty mask. */
typedef struct tramp_pattern {
    uint32_t mask, bits;
    tramp_instruction is;
} tramp_pattern;

static inline tramp_instruction tramp_match(const tramp_pattern *row, uint32_t word)
{
    while ((word & row->mask) != row->bits)
        row++;
    return row->is;
}

#define TRAMP_WHOLE(name, word, shift, bits, dwarf, kind)            \
    {                                                                \
        name, word, shift, bits, dwarf, TRAMP_REGISTER_##kind, false \
    }
#define TRAMP_PART(name, word, shift, bits, dwarf, kind)            \
    {                                                               \
        name, word, shift, bits, dwarf, TRAMP_REGISTER_##kind, true \
    }

/* Rows of numbered registers. */
#define TRAMP_0_TO_7(row) row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7)
#define TRAMP_8_TO_15(row) row(8), row(9), row(10), row(11), row(12), row(13), row(14), row(15)
#define TRAMP_0_TO_15(row) TRAMP_0_TO_7(row), TRAMP_8_TO_15(row)
#define TRAMP_16_TO_30(row)                                                                                     \
    row(16), row(17), row(18), row(19), row(20), row(21), row(22), row(23), row(24), row(25), row(26), row(27), \
        row(28), row(29), row(30)
#define TRAMP_0_TO_31(row) TRAMP_0_TO_15(row), TRAMP_16_TO_30(row), row(31)

#endif
