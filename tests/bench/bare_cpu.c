/* The fastest plain use of Unicorn: a warm engine, host memory, and an exit by trap. */
#include "tests/bench/bare_cpu.h"

#include "emulate/unicorn/machine.h"
#include "tests/bench/bench.h"

#include <stdlib.h>

struct bare_cpu {
    tramp_machine machine;
    tramp_arena *arena;
    uint64_t exit;
    bool arrived;
};

static uint64_t pc_of(const bare_cpu *cpu)
{
    return tramp_cpu_word(&cpu->machine, cpu->machine.target->pc_offset, cpu->machine.engine.isa->word_size);
}

static void on_exception(uc_engine *unicorn, uint32_t number, void *context)
{
    bare_cpu *cpu = context;
    uint64_t pc = pc_of(cpu) - cpu->machine.target->exception_lag;
    cpu->arrived = pc == cpu->exit;
    if (cpu->arrived)
        uc_emu_stop(unicorn);
    else
        cpu->machine.target->exception(&cpu->machine, number, pc);
}

static void release(void *object)
{
    bare_cpu *cpu = object;
    uc_close(cpu->machine.unicorn);
    free(cpu->machine.mappings.items);
}

bare_cpu *bare_cpu_open(tramp_arena *arena, tramp_engine *like)
{
    bare_cpu *cpu = TRAMP_NEW(arena, bare_cpu, 1);
    tramp_machine *machine = &cpu->machine;
    const tramp_unicorn_target *target = machine->target = tramp_machine_of(like)->target;
    tramp_error error = {0};
    uc_hook hook;
    cpu->arena = arena;
    machine->engine.isa = like->isa;
    machine->faulted_slot = TRAMP_NOWHERE;
    if (uc_open(target->arch, target->mode, &machine->unicorn) ||
        (target->model != TRAMP_DEFAULT_MODEL && uc_ctl_set_cpu_model(machine->unicorn, target->model)) ||
        uc_ctl_exits_enable(machine->unicorn) ||
        uc_hook_add(machine->unicorn, &hook, UC_HOOK_INTR, (void *)on_exception, cpu, 1, 0) ||
        !(machine->cpu = tramp_unicorn_find_cpu(machine->unicorn, &error)))
        bench_give_up(like->isa->name, "Unicorn does not open");
    tramp_arena_defer(arena, release, cpu);
    target->set_up(machine);
    return cpu;
}

uint8_t *bare_cpu_map(bare_cpu *cpu, uint64_t address, uint64_t size, unsigned access)
{
    uint8_t *room = tramp_allocate(cpu->arena, size + TRAMP_PAGE_SIZE, 1);
    tramp_guest_mapping *mapping = tramp_mappings_add(&cpu->machine.mappings, address, size);
    mapping->bytes = room + (0 - (uintptr_t)room) % TRAMP_PAGE_SIZE;
    mapping->access = mapping->installed = access;
    uint32_t rights = UC_PROT_READ | (access & TRAMP_PAGE_EXECUTE ? UC_PROT_EXEC : UC_PROT_WRITE);
    if (uc_mem_map_ptr(cpu->machine.unicorn, address, size, rights, mapping->bytes))
        bench_give_up(cpu->machine.engine.isa->name, "Unicorn does not map the memory");
    return mapping->bytes;
}

void bare_cpu_quicken_stores(bare_cpu *cpu)
{
    tramp_machine_quicken_stores(&cpu->machine);
}

bool bare_cpu_run(bare_cpu *cpu, const tramp_state *state, uint64_t exit)
{
    tramp_machine *machine = &cpu->machine;
    cpu->exit = exit;
    cpu->arrived = false;
    machine->target->set_state(&machine->engine, state);
    /* The trap of x86-64 is an invalid instruction, which ends the run with no hook. */
    uc_err ending = uc_emu_start(machine->unicorn, state->word[machine->engine.isa->pc], 0, 0, 0);
    return cpu->arrived || (ending == UC_ERR_INSN_INVALID && pc_of(cpu) == exit);
}
