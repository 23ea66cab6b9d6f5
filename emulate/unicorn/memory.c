/*
 * Guest memory. Each change to Unicorn's map rebuilds its tables, so changes wait until the next run, and a range that
 * is unmapped and mapped again in between costs nothing.
 */
#include "emulate/unicorn/machine.h"

#include <stdlib.h>

static void drop_translations(tramp_machine *machine, const tramp_guest_mapping *mapping, uint64_t address,
                              uint64_t size)
{
    if (!(mapping->installed & TRAMP_PAGE_EXECUTE) || size == 0)
        return;
    /* On s390x a block's extent leaves out an illegal instruction that ends it, so start just before. */
    uint64_t first =
        address - mapping->address > TRAMP_LONGEST_INSTRUCTION ? address - TRAMP_LONGEST_INSTRUCTION : mapping->address;
    uc_ctl_remove_cache(machine->unicorn, first, address + size);
    machine->generation++;
}

void tramp_machine_drop_all_translations(tramp_machine *machine)
{
    for (size_t i = 0; i < machine->mappings.count; i++) {
        const tramp_guest_mapping *mapping = &machine->mappings.items[i];
        drop_translations(machine, mapping, mapping->address, mapping->size);
    }
}

/* Translations are filed by an offset that Unicorn gives to the next mapping too, so they must go first. */
static void uninstall(tramp_machine *machine, tramp_guest_mapping *mapping)
{
    if (!mapping->installed)
        return;
    drop_translations(machine, mapping, mapping->address, mapping->size);
    uc_mem_unmap(machine->unicorn, mapping->address, mapping->size);
    mapping->installed = 0;
}

/* Memory without access is left out, as Unicorn forgets that a page is unreadable once it is in the TLB. */
static uc_err install(tramp_machine *machine, tramp_guest_mapping *mapping)
{
    uint32_t rights = UC_PROT_READ;
    if (mapping->access & TRAMP_PAGE_WRITE)
        rights |= UC_PROT_WRITE;
    if (mapping->access & TRAMP_PAGE_EXECUTE && !tramp_machine_guards(machine, mapping->access))
        rights |= UC_PROT_EXEC;
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): clang 14 misses that free_retired overwrites what it frees */
    uc_err failure = uc_mem_map_ptr(machine->unicorn, mapping->address, mapping->size, rights, mapping->bytes);
    if (failure)
        return failure;
    mapping->installed = mapping->access;
    /* Only this stops helpers such as mvc and stmw from writing. On code it would stop s390x from fetching too. */
    bool is_constant = !(mapping->access & (TRAMP_PAGE_WRITE | TRAMP_PAGE_EXECUTE));
    return is_constant ? uc_mem_protect(machine->unicorn, mapping->address, mapping->size, rights) : UC_ERR_OK;
}

static void free_retired(tramp_guest_mappings *list)
{
    tramp_guest_mapping *items = list->items;
    size_t kept = 0;
    for (size_t i = 0, count = list->count; i < count; i++) {
        if (items[i].retired)
            free(items[i].bytes);
        else
            items[kept++] = items[i];
    }
    list->count = kept;
}

uc_err tramp_machine_install_mappings(tramp_machine *machine)
{
    for (size_t i = 0; i < machine->mappings.count; i++) {
        tramp_guest_mapping *mapping = &machine->mappings.items[i];
        if (mapping->retired || mapping->installed != mapping->access)
            uninstall(machine, mapping);
    }
    free_retired(&machine->mappings);
    for (size_t i = 0; i < machine->mappings.count; i++) {
        tramp_guest_mapping *mapping = &machine->mappings.items[i];
        uc_err failure = mapping->installed != mapping->access ? install(machine, mapping) : UC_ERR_OK;
        if (failure)
            return failure;
    }
    machine->mappings_changed = false;
    return UC_ERR_OK;
}

/* Unicorn 2.0 has no call for it, but any change to the map does it. */
void tramp_machine_flush_tlb(tramp_machine *machine)
{
    for (size_t i = 0; i < machine->mappings.count; i++) {
        if (machine->mappings.items[i].installed) {
            uninstall(machine, &machine->mappings.items[i]);
            machine->mappings_changed = true;
            return;
        }
    }
}

static tramp_guest_mapping *add_mapping(tramp_machine *machine, uint64_t address, uint64_t size)
{
    uint8_t *bytes = aligned_alloc(TRAMP_PAGE_SIZE, size);
    tramp_guest_mapping *mapping = bytes ? tramp_mappings_add(&machine->mappings, address, size) : NULL;
    if (mapping)
        mapping->bytes = bytes;
    else
        free(bytes);
    return mapping;
}

uint8_t *tramp_machine_map(tramp_engine *engine, uint64_t address, uint64_t size, unsigned access)
{
    tramp_machine *machine = tramp_machine_of(engine);
    if (!tramp_mappings_have_room(&machine->mappings, address, size, machine->target->address_bits))
        return NULL;
    tramp_guest_mapping *mapping = NULL;
    for (size_t i = 0; i < machine->mappings.count; i++)
        if (machine->mappings.items[i].address == address && machine->mappings.items[i].size == size)
            mapping = &machine->mappings.items[i];
    if (!mapping && !(mapping = add_mapping(machine, address, size)))
        return NULL;
    drop_translations(machine, mapping, address, size);
    mapping->retired = false;
    mapping->access = access;
    machine->mappings_changed = true;
    return mapping->bytes;
}

void tramp_machine_unmap(tramp_engine *engine, uint64_t address, uint64_t size)
{
    tramp_machine *machine = tramp_machine_of(engine);
    tramp_guest_mapping *mapping = tramp_mappings_whole(&machine->mappings, address, size);
    if (mapping)
        mapping->retired = machine->mappings_changed = true;
}

bool tramp_machine_protect(tramp_engine *engine, uint64_t address, uint64_t size, unsigned access)
{
    tramp_machine *machine = tramp_machine_of(engine);
    tramp_guest_mapping *mapping = tramp_mappings_whole(&machine->mappings, address, size);
    if (!mapping)
        return false;
    mapping->access = access;
    machine->mappings_changed = true;
    return true;
}

void tramp_machine_code_changed(tramp_engine *engine, uint64_t address, uint64_t size)
{
    tramp_machine *machine = tramp_machine_of(engine);
    const tramp_guest_mapping *mapping = tramp_mappings_at(&machine->mappings, address);
    if (mapping)
        drop_translations(machine, mapping, address, size);
}

void tramp_machine_free_mappings(tramp_machine *machine)
{
    for (size_t i = 0; i < machine->mappings.count; i++)
        free(machine->mappings.items[i].bytes);
    free(machine->mappings.items);
}
