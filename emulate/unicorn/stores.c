/*
 * Unicorn 2.0 takes every page for one that may hold translated code, so each store allocates a tree to look for some:
 * 40 to 100 ns. That is needless for memory that cannot be executed. QEMU marks such a page in its TLB by one bit of
 * the entry's write address, which this clears. Unicorn 2.1 has a supported way, the virtual TLB.
 */
#include "emulate/unicorn/machine.h"

/* The tables of the MMU modes end 16 bytes below the CPU's registers: see CPUNegativeOffsetState. */
typedef struct fast_table {
    uintptr_t mask; /* of an entry's offset */
    uint8_t *entries;
} fast_table;

enum { ENTRY_SIZE = 32, FEWEST_ENTRIES = 64, MOST_MODES = 12 };
enum { LOW_MEMORY = 0x10000 }; /* s390x has a bit of its own for pages here */

static bool is_table(const fast_table *table)
{
    uintptr_t size = table->mask + ENTRY_SIZE;
    return size >= (uintptr_t)FEWEST_ENTRIES * ENTRY_SIZE && __builtin_popcountll(size) == 1 && table->entries;
}

/* An entry is three addresses, for reading, writing and fetching, and what to add to them for the host's. */
static void quicken(const tramp_machine *machine, uint8_t *entry)
{
    size_t word = machine->engine.isa->word_size;
    uint64_t read = word == 8 ? ((uint64_t *)entry)[0] : ((uint32_t *)entry)[0];
    uint64_t write = word == 8 ? ((uint64_t *)entry)[1] : ((uint32_t *)entry)[1];
    if (write <= read || write - read >= TRAMP_PAGE_SIZE || __builtin_popcountll(write - read) != 1 ||
        read < LOW_MEMORY)
        return;
    const tramp_guest_mapping *mapping = tramp_mappings_at(&machine->mappings, read);
    uintptr_t addend = ((uintptr_t *)entry)[word == 8 ? 3 : 2];
    if (!mapping || (mapping->installed & (TRAMP_PAGE_WRITE | TRAMP_PAGE_EXECUTE)) != TRAMP_PAGE_WRITE ||
        addend != (uintptr_t)mapping->bytes - mapping->address)
        return;
    if (word == 8)
        ((uint64_t *)entry)[1] = read;
    else
        ((uint32_t *)entry)[1] = (uint32_t)read;
}

void tramp_machine_quicken_stores(const tramp_machine *machine)
{
    const fast_table *table = (const fast_table *)machine->cpu - 2;
    for (size_t mode = 0; UC_API_MINOR == 0 && mode < MOST_MODES && is_table(table); mode++, table--)
        for (size_t offset = 0; offset <= table->mask; offset += ENTRY_SIZE)
            quicken(machine, table->entries + offset);
}
