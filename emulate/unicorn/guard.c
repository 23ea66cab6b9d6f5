/*
 * Some instructions crash Unicorn as it translates their block, before any hook of that block can screen them. So code
 * is installed without the right to execute, which makes Unicorn report each fetch of its translator. A trap stands in
 * for such an instruction until the translation is over. Screening then finds the real one, and bars it.
 */
#include "emulate/unicorn/machine.h"

#include <string.h>

/* Unicorn 2.1 keeps stale translations if the guest writes to memory that it does not know to be executable. */
bool tramp_machine_guards(const tramp_machine *machine, unsigned access)
{
    return machine->target->crashes_on && (access & (TRAMP_PAGE_EXECUTE | TRAMP_PAGE_WRITE)) == TRAMP_PAGE_EXECUTE;
}

/* An x86 instruction is fetched in pieces. */
static bool starts_instruction(const tramp_machine *machine, uint64_t block, uint64_t address)
{
    uint64_t pc = block;
    while (pc < address) {
        uint8_t bytes[TRAMP_LONGEST_INSTRUCTION];
        size_t size = tramp_mappings_fetch(&machine->mappings, pc, bytes);
        pc += tramp_decode(machine->screen.decoder, bytes, size, pc).length;
    }
    return pc == address;
}

bool tramp_machine_admit_fetch(tramp_machine *machine, uint64_t block, uint64_t address)
{
    const tramp_guest_mapping *mapping = tramp_mappings_at(&machine->mappings, address);
    if (!mapping || !tramp_machine_guards(machine, mapping->access))
        return false;
    const tramp_isa *isa = machine->engine.isa;
    uint8_t *code = mapping->bytes + (address - mapping->address), joined[TRAMP_LONGEST_INSTRUCTION];
    bool near_end = mapping->address + mapping->size - address < sizeof joined;
    if (near_end)
        tramp_mappings_fetch(&machine->mappings, address, joined);
    if (machine->hidden || !machine->target->crashes_on(machine, block, address, near_end ? joined : code) ||
        address % isa->instruction_alignment || !starts_instruction(machine, block, address))
        return true;
    machine->hidden = code;
    memcpy(machine->hidden_bytes, code, isa->trap_size);
    memcpy(code, isa->trap, isa->trap_size);
    machine->generation++; /* so that the block is screened */
    return true;
}

void tramp_machine_remove_stand_in(tramp_machine *machine)
{
    if (machine->hidden)
        memcpy(machine->hidden, machine->hidden_bytes, machine->engine.isa->trap_size);
    machine->hidden = NULL;
}
