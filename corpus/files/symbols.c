/* The list of symbols that a reader builds. */
#include "corpus/files/readers.h"

tramp_symbol *tramp_symbols_add(tramp_arena *arena, tramp_symbols *list, tramp_symbol_kind kind, const char *name,
                                tramp_range range)
{
    tramp_symbol *symbol = TRAMP_APPEND(arena, list->items, list->count);
    *symbol = (tramp_symbol){.name = name,
                             .kind = kind,
                             .start = range.address,
                             .size = range.size,
                             .function = {.pointer = range.address, .entry = range.address}};
    return symbol;
}
