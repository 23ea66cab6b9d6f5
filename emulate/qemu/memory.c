/*
 * Guest memory: parts of a file that both processes map, so that the host's view needs no copying. Changes other than
 * a new mapping wait until the next run, and a range that is unmapped and mapped again in between costs little.
 */
#include "emulate/qemu/guest.h"

enum { TERRITORY_SIZE = 4 << 20 };

static uint64_t offset_of(const tramp_guest *guest, const tramp_guest_mapping *mapping)
{
    return (uint64_t)(mapping->bytes - guest->shared);
}

/* The first part of the file that is free. It may lie past the end. */
static uint64_t free_offset(const tramp_guest *guest, uint64_t size)
{
    uint64_t offset = TRAMP_RESIDENT_SIZE;
    for (size_t i = 0; i < guest->mappings.count;) {
        const tramp_guest_mapping *other = &guest->mappings.items[i++];
        if (offset < offset_of(guest, other) + other->size && offset_of(guest, other) < offset + size) {
            offset = offset_of(guest, other) + other->size;
            i = 0;
        }
    }
    return offset;
}

static void drop_retired(tramp_guest *guest, uint64_t address, uint64_t last)
{
    size_t kept = 0;
    for (size_t i = 0; i < guest->mappings.count; i++) {
        const tramp_guest_mapping *mapping = &guest->mappings.items[i];
        if (mapping->retired && mapping->address <= last && address < mapping->address + mapping->size)
            tramp_guest_munmap(guest, mapping->address, mapping->size);
        else
            guest->mappings.items[kept++] = *mapping;
    }
    guest->mappings.count = kept;
}

void tramp_guest_install_mappings(tramp_guest *guest)
{
    drop_retired(guest, 0, UINT64_MAX);
    for (size_t i = 0; i < guest->mappings.count; i++) {
        tramp_guest_mapping *mapping = &guest->mappings.items[i];
        /* Mapping a range anew also drops its translations. */
        bool is_stale = mapping->rewritten && mapping->installed & TRAMP_PAGE_EXECUTE;
        if ((is_stale || mapping->installed != mapping->access) &&
            !tramp_guest_mmap(guest, mapping->address, mapping->size, mapping->access, offset_of(guest, mapping), true))
            tramp_link_fail(&guest->link, "could not change a mapping");
        mapping->installed = mapping->access;
        mapping->rewritten = false;
    }
}

/* qemu 7.2 never frees the table of a territory's pages, and walks all such tables after every step. */
static void add_wear(tramp_guest *guest, uint64_t address)
{
    for (size_t i = 0; i < guest->territory_count; i++)
        if (guest->territories[i] == address / TERRITORY_SIZE)
            return;
    if (guest->territory_count < TRAMP_MOST_TERRITORIES)
        guest->territories[guest->territory_count++] = address / TERRITORY_SIZE;
    else
        guest->engine.worn = true;
}

uint8_t *tramp_guest_map(tramp_engine *engine, uint64_t address, uint64_t size, unsigned access)
{
    tramp_guest *guest = tramp_guest_of(engine);
    if (!tramp_mappings_have_room(&guest->mappings, address, size, guest->target->address_bits))
        return NULL;
    for (size_t i = 0; i < guest->mappings.count; i++) {
        tramp_guest_mapping *mapping = &guest->mappings.items[i];
        if (mapping->address == address && mapping->size == size) {
            mapping->access = access;
            mapping->retired = false;
            mapping->rewritten = true;
            return mapping->bytes;
        }
    }
    drop_retired(guest, address, address + size - 1);
    uint64_t offset = free_offset(guest, size);
    if (size > TRAMP_SHARED_SIZE - offset)
        return NULL;
    /* If qemu is gone the mapping is still given, so that the next run can say what became of it.
     * Zero is no hint to mmap, but qemu has nothing there. */
    if (!tramp_guest_mmap(guest, address, size, access, offset, address == 0) && !guest->link.failure.failed)
        return NULL;
    tramp_guest_mapping *mapping = tramp_mappings_add(&guest->mappings, address, size);
    if (!mapping)
        return NULL;
    add_wear(guest, address);
    mapping->access = mapping->installed = access;
    return mapping->bytes = guest->shared + offset;
}

void tramp_guest_unmap(tramp_engine *engine, uint64_t address, uint64_t size)
{
    tramp_guest_mapping *mapping = tramp_mappings_whole(&tramp_guest_of(engine)->mappings, address, size);
    if (mapping)
        mapping->retired = true;
}

bool tramp_guest_protect(tramp_engine *engine, uint64_t address, uint64_t size, unsigned access)
{
    tramp_guest_mapping *mapping = tramp_mappings_whole(&tramp_guest_of(engine)->mappings, address, size);
    if (mapping)
        mapping->access = access;
    return mapping != NULL;
}

void tramp_guest_code_changed(tramp_engine *engine, uint64_t address, uint64_t size)
{
    tramp_guest_mapping *mapping = tramp_mappings_at(&tramp_guest_of(engine)->mappings, address);
    if (mapping && size)
        mapping->rewritten = true;
}
