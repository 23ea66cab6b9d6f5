/* Symbols in the order of their addresses. They may nest and overlap. */
#include "corpus/symbol_map.h"

#include "corpus/subject.h"

#include <stdlib.h>

typedef struct tramp_symbol_place {
    const tramp_symbol *symbol;
    tramp_addr reach; /* neither this symbol nor one before it covers a higher address */
} place;

/* Of symbols that start together, the one that says most comes last: a sized one, the smaller, the first listed. */
static int compare_places(const void *left, const void *right)
{
    const tramp_symbol *a = ((const place *)left)->symbol, *b = ((const place *)right)->symbol;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->size != b->size)
        return a->size - 1 > b->size - 1 ? -1 : 1;
    return (a < b) - (a > b);
}

tramp_symbol_map tramp_symbol_map_of(tramp_arena *arena, const tramp_subject *subject)
{
    tramp_symbol_map map = {TRAMP_NEW(arena, place, subject->symbol_count), subject->symbol_count};
    for (size_t i = 0; i < map.count; i++)
        map.places[i].symbol = &subject->symbols[i];
    qsort(map.places, map.count, sizeof *map.places, compare_places);
    tramp_addr reach = 0;
    for (size_t i = 0; i < map.count; i++) {
        const tramp_symbol *symbol = map.places[i].symbol;
        tramp_addr end = symbol->size > UINT64_MAX - symbol->start ? UINT64_MAX : symbol->start + symbol->size;
        map.places[i].reach = reach = end > reach ? end : reach;
    }
    return map;
}

static size_t count_begun(const tramp_symbol_map *map, tramp_addr address)
{
    size_t low = 0, high = map->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (map->places[middle].symbol->start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const tramp_symbol *tramp_symbol_at(const tramp_symbol_map *map, const tramp_subject *subject, tramp_addr address)
{
    size_t begun = count_begun(map, address);
    for (size_t i = begun; i-- > 0 && map->places[i].reach >= address;)
        if (address - map->places[i].symbol->start < map->places[i].symbol->size)
            return map->places[i].symbol;
    const tramp_symbol *last = begun ? map->places[begun - 1].symbol : NULL;
    if (!last || last->size)
        return NULL;
    const tramp_segment *segment = tramp_subject_segment_at(subject, address);
    return last->start == address || (segment && last->start >= segment->address) ? last : NULL;
}
