/* A world in a machine: loading it, reading and writing it, and putting it back between rounds. */
#include "oracles/mock/world.h"

#include <inttypes.h>
#include <string.h>

struct tramp_undo {
    tramp_region *region;
    uint64_t offset;
    size_t size;
    uint8_t bytes[8];
};

static bool maps(const struct tramp_mapping *mapping, const tramp_region *region)
{
    return mapping->address == region->address && mapping->size == region->size && mapping->access == region->access;
}

static void drop_other_mappings(tramp_world *world, tramp_machine *machine)
{
    size_t kept = 0;
    for (size_t i = 0; i < machine->mapping_count; i++) {
        const struct tramp_mapping *mapping = &machine->mappings[i];
        tramp_region *region = tramp_world_search(world, mapping->address);
        if (region && maps(mapping, region)) {
            region->live = mapping->view;
            machine->mappings[kept++] = *mapping;
        } else {
            machine->engine->operations->unmap(machine->engine, mapping->address, mapping->size);
        }
    }
    machine->mapping_count = kept;
}

static void put(const tramp_world *world, tramp_region *region, uint64_t offset, const uint8_t *bytes, size_t size)
{
    tramp_engine *engine = world->machine->engine;
    bool new_code = region->access & TRAMP_PAGE_EXECUTE && memcmp(region->live + offset, bytes, size) != 0;
    if (new_code || !(region->access & TRAMP_PAGE_EXECUTE))
        memcpy(region->live + offset, bytes, size);
    if (new_code)
        engine->operations->code_changed(engine, region->address + offset, size);
}

static bool load_region(tramp_world *world, tramp_region *region)
{
    tramp_machine *machine = world->machine;
    if (region->live) {
        put(world, region, 0, region->image, region->size);
        return true;
    }
    region->live = machine->engine->operations->map(machine->engine, region->address, region->size, region->access);
    if (!region->live) {
        world->trouble = tramp_format(world->arena, "%s cannot map memory at 0x%" PRIx64 " on %s",
                                      machine->engine->name, region->address, world->isa->name);
        return false;
    }
    machine->mappings[machine->mapping_count++] =
        (struct tramp_mapping){region->address, region->size, region->access, region->live};
    memcpy(region->live, region->image, region->size);
    if (region->access & TRAMP_PAGE_EXECUTE)
        machine->engine->operations->code_changed(machine->engine, region->address, region->size);
    return true;
}

static bool load(tramp_world *world, tramp_machine *machine)
{
    tramp_world_rewind(world);
    if (world->region_count > TRAMP_MOST_REGIONS) {
        world->trouble =
            tramp_format(world->arena, "the code touches more than %d pieces of memory", TRAMP_MOST_REGIONS);
        return false;
    }
    world->machine = machine;
    for (size_t i = 0; i < world->region_count; i++)
        world->regions[i]->live = NULL;
    drop_other_mappings(world, machine);
    for (size_t i = 0; i < world->region_count; i++)
        if (!load_region(world, world->regions[i]))
            return false;
    return true;
}

bool tramp_world_load(tramp_world *world, tramp_machine *machine)
{
    world->machine = load(world, machine) ? machine : NULL;
    return world->machine != NULL;
}

/* How many of `size` bytes lie in the region. */
static size_t within(const tramp_region *region, uint64_t address, size_t size)
{
    uint64_t left = region->address + region->size - address;
    return size < left ? size : (size_t)left;
}

size_t tramp_world_read(tramp_world *world, uint64_t address, bool from_image, uint8_t *bytes, size_t size)
{
    size_t done = 0;
    for (const tramp_region *region = NULL; done < size && (region = tramp_world_find(world, address + done));) {
        size_t part = within(region, address + done, size - done);
        memcpy(bytes + done, (from_image ? region->image : region->live) + (address + done - region->address), part);
        done += part;
    }
    return done;
}

static void remember(tramp_world *world, tramp_region *region, uint64_t offset, size_t size)
{
    if (world->undo_count == world->undo_capacity) {
        world->undo_capacity = 2 * world->undo_capacity + 16;
        struct tramp_undo *larger = TRAMP_NEW(world->arena, struct tramp_undo, world->undo_capacity);
        if (world->undo_count)
            memcpy(larger, world->undo, world->undo_count * sizeof *larger);
        world->undo = larger;
    }
    struct tramp_undo *undo = &world->undo[world->undo_count++];
    *undo = (struct tramp_undo){region, offset, size, {0}};
    memcpy(undo->bytes, region->image + offset, size);
}

bool tramp_world_write(tramp_world *world, uint64_t address, const uint8_t *bytes, size_t size)
{
    for (size_t part = 0; size; address += part, bytes += part, size -= part) {
        tramp_region *region = tramp_world_find(world, address);
        if (!region)
            return false;
        part = within(region, address, size);
        remember(world, region, address - region->address, part);
        memcpy(region->image + (address - region->address), bytes, part);
        put(world, region, address - region->address, bytes, part);
    }
    return true;
}

void tramp_world_accept(tramp_world *world, uint64_t address, size_t size)
{
    uint8_t bytes[8];
    tramp_world_write(world, address, bytes, tramp_world_read(world, address, false, bytes, size));
}

void tramp_world_rewind(tramp_world *world)
{
    while (world->undo_count) {
        const struct tramp_undo *undo = &world->undo[--world->undo_count];
        memcpy(undo->region->image + undo->offset, undo->bytes, undo->size);
        if (world->machine)
            put(world, undo->region, undo->offset, undo->bytes, undo->size);
    }
}
