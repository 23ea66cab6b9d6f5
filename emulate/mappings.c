/* An engine's list of guest mappings. There are few, so it is searched from end to end. */
#include "emulate/mappings.h"

#include "base/bytes.h"

#include <stdlib.h>

bool tramp_mappings_have_room(const tramp_guest_mappings *list, uint64_t address, uint64_t size, unsigned address_bits)
{
    uint64_t last = address + size - 1;
    /* The end of the top page would wrap round to zero. */
    if (size == 0 || (address | size) % TRAMP_PAGE_SIZE || address + size < address ||
        last > tramp_low_bits(address_bits))
        return false;
    for (size_t i = 0; i < list->count; i++) {
        const tramp_guest_mapping *other = &list->items[i];
        if (!other->retired && other->address <= last && address < other->address + other->size)
            return false;
    }
    return true;
}

tramp_guest_mapping *tramp_mappings_add(tramp_guest_mappings *list, uint64_t address, uint64_t size)
{
    if (list->count == list->capacity) {
        size_t capacity = 2 * list->capacity + 16;
        tramp_guest_mapping *larger = reallocarray(list->items, capacity, sizeof *larger);
        if (!larger)
            return NULL;
        list->items = larger;
        list->capacity = capacity;
    }
    tramp_guest_mapping *mapping = &list->items[list->count++];
    *mapping = (tramp_guest_mapping){.address = address, .size = size};
    return mapping;
}

tramp_guest_mapping *tramp_mappings_at(const tramp_guest_mappings *list, uint64_t address)
{
    for (size_t i = 0; i < list->count; i++) {
        tramp_guest_mapping *mapping = &list->items[i];
        if (address - mapping->address < mapping->size && !mapping->retired)
            return mapping;
    }
    return NULL;
}

tramp_guest_mapping *tramp_mappings_whole(const tramp_guest_mappings *list, uint64_t address, uint64_t size)
{
    tramp_guest_mapping *mapping = tramp_mappings_at(list, address);
    return mapping && mapping->address == address && mapping->size == size ? mapping : NULL;
}

uint8_t *tramp_mappings_view(const tramp_guest_mappings *list, uint64_t address, unsigned access)
{
    const tramp_guest_mapping *mapping = tramp_mappings_at(list, address);
    if (!mapping || !mapping->access || ((mapping->access | TRAMP_PAGE_READ) & access) != access)
        return NULL;
    return mapping->bytes + (address - mapping->address);
}

size_t tramp_mappings_fetch(const tramp_guest_mappings *list, uint64_t address, uint8_t *bytes)
{
    size_t count = 0;
    memset(bytes, 0, TRAMP_LONGEST_INSTRUCTION);
    while (count < TRAMP_LONGEST_INSTRUCTION) {
        const uint8_t *view = tramp_mappings_view(list, address + count, TRAMP_PAGE_EXECUTE);
        if (!view)
            break;
        size_t in_page = TRAMP_PAGE_SIZE - (address + count) % TRAMP_PAGE_SIZE;
        size_t part = in_page < TRAMP_LONGEST_INSTRUCTION - count ? in_page : TRAMP_LONGEST_INSTRUCTION - count;
        memcpy(bytes + count, view, part);
        count += part;
    }
    return count;
}
