/* Lists an instruction from a table of families. */
#include "emulate/isa/listing.h"

#include <string.h>

const char *tramp_list_word(tramp_arena *arena, const tramp_family *families, tramp_operand_lister *operand,
                            uint32_t word, uint64_t address)
{
    for (const tramp_family *family = families; family->names; family++) {
        if ((word & family->mask) != family->bits)
            continue;
        tramp_strings names = tramp_strings_split(arena, family->names, " ");
        size_t index = word >> family->shift & ((1U << family->width) - 1);
        if (index >= names.count || strcmp(names.items[index], "-") == 0)
            continue;
        const char *text = names.items[index];
        for (const char *letter = family->operands; *letter; letter++)
            text = tramp_format(arena, "%s%s%s", text, letter == family->operands ? " " : ", ",
                                operand(arena, *letter, word, address));
        return text;
    }
    return NULL;
}
