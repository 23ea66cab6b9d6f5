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

typedef struct tramp_isa_details {
    const char *const *spellings; /* other names of the target, ending with null */
    const tramp_special_word *special_words;
    size_t special_word_count;

    cs_arch capstone_arch;
    cs_mode capstone_mode;

    /* `size` is at least the ISA's `instruction_alignment`. */
    tramp_instruction (*decode)(tramp_decoder *decoder, const tramp_isa *isa, const uint8_t *bytes, size_t size);
} tramp_isa_details;

/* Capstone's view of the instruction, with its operands, until the decoder is next used. Null if it has none. */
const cs_insn *tramp_decoder_consult(tramp_decoder *decoder, const uint8_t *bytes, size_t size, uint64_t address);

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
