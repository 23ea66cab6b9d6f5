/* The block `page`, and changing a page's access while a round runs. */
#include "oracles/mock/mock.h"

#include <inttypes.h>

static uint64_t chosen_address(tramp_mock *mock, const tramp_block *block)
{
    tramp_scope *scope = mock->scope;
    tramp_term term = tramp_term_parse(scope, block->argument, block->entry, false);
    uint64_t address = tramp_term_constant(scope, &term, block->entry);
    if (tramp_world_search(mock->world, address))
        tramp_refuse(scope->context, NULL,
                     "%s cannot lie at 0x%" PRIx64 ": it needs %d aligned bytes to itself, and other memory is there",
                     block->name, address, TRAMP_PAGE_SIZE);
    return address;
}

tramp_term tramp_page_block(tramp_mock *mock, const tramp_block *block)
{
    uint64_t address =
        *block->argument ? chosen_address(mock, block) : tramp_mock_space(mock, block->name, TRAMP_PAGE_SIZE);
    tramp_region *page = tramp_world_add(mock->world, block->name, address, 1);
    page->access = TRAMP_PAGE_READ;
    tramp_term term = tramp_number_term(mock->scope, address);
    term.is_page = true;
    return term;
}

/* The machine keeps its mappings for the next world, which must see that this one is not as it was made. */
static bool set_access(tramp_machine *machine, const tramp_region *page, unsigned access)
{
    struct tramp_mapping *mapping = machine->mappings;
    while (mapping->address != page->address)
        mapping++;
    if (mapping->access == access)
        return true;
    mapping->access = access;
    return machine->engine->operations->protect(machine->engine, page->address, page->size, access);
}

bool tramp_world_protect(tramp_world *world, uint64_t address, unsigned access)
{
    tramp_region *page = tramp_world_search(world, address);
    page->reprotected = world->reprotected = true;
    return set_access(world->machine, page, access);
}

bool tramp_world_restore_access(tramp_world *world)
{
    bool restored = true;
    for (size_t i = 0; i < world->region_count; i++) {
        tramp_region *region = world->regions[i];
        if (region->reprotected)
            restored &= set_access(world->machine, region, region->access);
        region->reprotected = false;
    }
    world->reprotected = false;
    return restored;
}
