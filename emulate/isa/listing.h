/* Listings for the instruction sets that Capstone 4 lacks. They name the common instructions only. */
#ifndef TRAMP_EMULATE_ISA_LISTING_H
#define TRAMP_EMULATE_ISA_LISTING_H

#include "base/arena.h"

#include <stdint.h>

/*
 * A family of instructions that differ only in the field at `shift`, whose values have the `names` in turn, with '-'
 * for a gap. A table of them ends with a null name.
 */
typedef struct tramp_family {
    uint32_t mask, bits; /* the mask leaves out that field */
    uint8_t shift, width;
    const char *names, *operands;
} tramp_family;

/* Gives the text of the operand that a letter stands for. */
typedef const char *tramp_operand_lister(tramp_arena *arena, char letter, uint32_t word, uint64_t address);

/* Null if no family has the word. */
const char *tramp_list_word(tramp_arena *arena, const tramp_family *families, tramp_operand_lister *operand,
                            uint32_t word, uint64_t address);

#endif
