/* Laying out a case's memory. */
#include "oracles/mock/world.h"

#include "base/bytes.h"

enum { GAP = 0x100000, DEEPEST_STACK = 8 << 20, STACK_GROWTH = 4 };

static bool overlap(uint64_t a, uint64_t a_size, uint64_t b, uint64_t b_size)
{
    return a_size && b_size && (a - b < b_size || b - a < a_size);
}

/* The end of something that lies in the range, or zero. */
static uint64_t obstacle(const tramp_world *world, uint64_t address, uint64_t size)
{
    for (size_t i = 0; i < world->subject->segment_count; i++) {
        const tramp_segment *segment = &world->subject->segments[i];
        if (overlap(address, size, segment->address, segment->size))
            return segment->address + segment->size;
    }
    for (size_t i = 0; i < world->region_count; i++)
        if (overlap(address, size, world->regions[i]->address, world->regions[i]->size))
            return world->regions[i]->address + world->regions[i]->size;
    return 0;
}

static uint64_t past_gap(uint64_t end)
{
    return (end + 2 * (uint64_t)GAP - 1) & ~(uint64_t)(GAP - 1);
}

uint64_t tramp_world_place(tramp_world *world, uint64_t size)
{
    uint64_t highest = tramp_low_bits(world->isa->word_size == 4 ? 32 : 48) - GAP;
    uint64_t address = world->next_free;
    for (uint64_t end = 0; address < highest && (end = obstacle(world, address - GAP / 2, size + GAP));)
        address = end < highest ? past_gap(end) : highest;
    if (address >= highest || size > highest - address)
        return 0;
    world->next_free = past_gap(address + size);
    return address;
}

void tramp_world_leap(tramp_world *world)
{
    if (world->isa->word_size == 8)
        world->next_free = (world->next_free | UINT32_MAX) + 1;
}

static tramp_region *new_region(tramp_world *world, uint64_t address, uint64_t size, unsigned access)
{
    tramp_region *region = TRAMP_NEW(world->arena, tramp_region, 1);
    *region = (tramp_region){.address = address,
                             .size = size,
                             .access = access,
                             .origin = address,
                             .in_use = {address, 0},
                             .image = tramp_allocate(world->arena, size, 1)};
    return world->recent = *TRAMP_APPEND(world->arena, world->regions, world->region_count) = region;
}

static void fill(const tramp_world *world, tramp_region *region)
{
    tramp_noise_fill(world->noise, tramp_mix(world->key, region->address), region->image, region->size);
}

tramp_region *tramp_world_add(tramp_world *world, const char *name, uint64_t address, uint64_t size)
{
    uint64_t first = tramp_page_of(address);
    tramp_region *region = new_region(world, first, tramp_page_of(address + size + TRAMP_PAGE_SIZE - 1) - first,
                                      TRAMP_PAGE_READ | TRAMP_PAGE_WRITE);
    region->name = name;
    region->origin = address;
    fill(world, region);
    return region;
}

static unsigned subject_access(const tramp_world *world, uint64_t page)
{
    unsigned access = page - world->thread.address < world->thread.size ? TRAMP_PAGE_READ | TRAMP_PAGE_WRITE : 0;
    for (size_t i = 0; i < world->subject->segment_count; i++) {
        const tramp_segment *segment = &world->subject->segments[i];
        if (overlap(page, TRAMP_PAGE_SIZE, segment->address, segment->size))
            access |= TRAMP_PAGE_READ | (segment->access & TRAMP_WRITE ? TRAMP_PAGE_WRITE : 0U) |
                      (segment->access & TRAMP_EXECUTE ? TRAMP_PAGE_EXECUTE : 0U);
    }
    return access;
}

static void copy_subject(const tramp_world *world, tramp_region *page)
{
    for (size_t i = 0; i < world->subject->segment_count; i++) {
        const tramp_segment *segment = &world->subject->segments[i];
        if (!overlap(page->address, page->size, segment->address, segment->size))
            continue;
        uint64_t skipped = page->address > segment->address ? page->address - segment->address : 0;
        uint64_t at = segment->address + skipped - page->address;
        uint64_t size = segment->size - skipped < page->size - at ? segment->size - skipped : page->size - at;
        uint64_t stored = segment->stored > skipped ? segment->stored - skipped : 0;
        memset(page->image + at, 0, size);
        if (stored)
            memcpy(page->image + at, segment->bytes + skipped, stored < size ? stored : size);
    }
}

tramp_region *tramp_world_page(tramp_world *world, uint64_t address, unsigned access)
{
    tramp_region *page = tramp_world_search(world, address);
    if (page) {
        page->access |= page->name ? 0 : access;
        return page;
    }
    page = new_region(world, tramp_page_of(address), TRAMP_PAGE_SIZE,
                      access | subject_access(world, tramp_page_of(address)));
    if (page->access & TRAMP_PAGE_EXECUTE) {
        memcpy(page->image, world->isa->trap, world->isa->trap_size);
        for (size_t done = world->isa->trap_size; done < page->size; done *= 2)
            memcpy(page->image + done, page->image, done);
    }
    copy_subject(world, page);
    /* x86-64 code reads the thread pointer from the word that it points to. */
    if (world->thread.size && page->address == tramp_thread_pointer(world))
        tramp_store(page->image, world->isa->word_size, world->isa->big_endian, page->address);
    return page;
}

void tramp_world_plant(tramp_world *world, uint64_t address, const uint8_t *bytes, size_t size, unsigned access)
{
    for (size_t i = 0; i < size; i++) {
        tramp_region *page = tramp_world_page(world, address + i, access);
        page->image[address + i - page->address] = bytes[i];
    }
}

void tramp_world_plant_word(tramp_world *world, uint64_t address, uint64_t value)
{
    uint8_t bytes[8];
    tramp_store(bytes, world->isa->word_size, world->isa->big_endian, value);
    tramp_world_plant(world, address, bytes, world->isa->word_size, TRAMP_PAGE_READ);
}

static bool deepen_stack(tramp_world *world, uint64_t address)
{
    tramp_region *stack = world->stack;
    uint64_t top = stack->address + stack->size;
    uint64_t size = stack->size;
    if (address >= stack->address || top - address > DEEPEST_STACK)
        return false;
    while (top - size > address)
        size *= STACK_GROWTH;
    if (obstacle(world, top - size, size - stack->size))
        return false;
    stack->address = top - size;
    stack->size = size;
    stack->image = tramp_allocate(world->arena, size, 1);
    stack->seen = NULL;
    fill(world, stack);
    return true;
}

bool tramp_world_supply(tramp_world *world, uint64_t address)
{
    if (tramp_world_search(world, address))
        return false;
    tramp_world_rewind(world);
    if (subject_access(world, tramp_page_of(address)))
        return tramp_world_page(world, address, 0) != NULL;
    return deepen_stack(world, address);
}

tramp_region *tramp_world_search(tramp_world *world, uint64_t address)
{
    for (size_t i = 0; i < world->region_count; i++)
        if (address - world->regions[i]->address < world->regions[i]->size)
            return world->recent = world->regions[i];
    return NULL;
}

bool tramp_world_is_private(const tramp_world *world, uint64_t address)
{
    if (address - world->stub->start < world->stub->size)
        return false;
    for (size_t i = 0; i < world->subject->segment_count; i++) {
        const tramp_segment *segment = &world->subject->segments[i];
        if (address - segment->address < segment->size)
            return segment->access & TRAMP_WRITE;
    }
    return address - world->thread.address < world->thread.size;
}
