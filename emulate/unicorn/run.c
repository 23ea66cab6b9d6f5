/* A run: the hooks that screen each block, step, count instructions and turn Unicorn's events into a stop. */
#include "emulate/unicorn/machine.h"

/* Generous estimates of translated code, measured on Unicorn 2.0.1, which never gives any of it back. */
enum { WEAR_PER_BLOCK = 512, WEAR_PER_INSTRUCTION = 256, WORN_OUT = 32 * 1024 * 1024 };
enum { RUNS_BETWEEN_TLB_SCANS = 1024 }; /* a scan takes as long as a few runs */

void tramp_machine_stop(tramp_machine *machine, tramp_stop stop)
{
    if (!machine->stopped)
        machine->stop = stop;
    machine->stopped = true;
    uc_emu_stop(machine->unicorn);
}

static uint64_t cpu_pc(const tramp_machine *machine)
{
    return tramp_cpu_word(machine, machine->target->pc_offset, machine->engine.isa->word_size);
}

static void stop_before(tramp_machine *machine, uint64_t pc, tramp_stop_kind kind)
{
    if (!machine->stopped)
        tramp_machine_stop(machine, tramp_screen_stop(&machine->screen, pc, kind));
}

void tramp_machine_refused(tramp_machine *machine, uint64_t pc)
{
    if (!machine->stopped)
        tramp_machine_stop(machine, tramp_screen_refusal(&machine->screen, pc));
}

void tramp_machine_raise(tramp_machine *machine, uint64_t pc, uint32_t number, const char *cause)
{
    if (machine->stopped)
        return;
    tramp_arena_clear(&machine->screen.reasons);
    const char *reason = cause ? cause : tramp_format(&machine->screen.reasons, "CPU exception 0x%x", number);
    tramp_machine_stop(machine, (tramp_stop){.kind = TRAMP_STOP_EXCEPTION, .pc = pc, .reason = reason});
}

static void screen(tramp_machine *machine, tramp_block *block, uint64_t address, uint32_t size)
{
    const tramp_unicorn_target *target = machine->target;
    /* Code that the guest can rewrite is screened every time. */
    bool lasting = !tramp_mappings_view(&machine->mappings, address, TRAMP_PAGE_WRITE) &&
                   !tramp_mappings_view(&machine->mappings, address + size - 1, TRAMP_PAGE_WRITE);
    *block = (tramp_block){
        .address = address, .size = size, .generation = lasting ? machine->generation : 0, .barrier = TRAMP_NOWHERE};
    uint64_t pc = address;
    do {
        uint8_t bytes[TRAMP_LONGEST_INSTRUCTION];
        size_t available = tramp_mappings_fetch(&machine->mappings, pc, bytes);
        tramp_instruction instruction = tramp_decode(machine->screen.decoder, bytes, available, pc);
        block->instructions++;
        block->needs_steps |= target->needs_steps && target->needs_steps(target->isa, bytes);
        bool distrusted = instruction.exotic || (target->distrusts && target->distrusts(target->isa, bytes)) ||
                          (target->crashes_on && target->crashes_on(machine, address, pc, bytes));
        if (tramp_screen_bars(&machine->screen, bytes, &instruction, distrusted, &block->barrier_kind))
            block->barrier = pc;
        pc += instruction.length;
    } while (pc - address < size && block->barrier == TRAMP_NOWHERE);

    machine->wear += WEAR_PER_BLOCK + (uint64_t)WEAR_PER_INSTRUCTION * block->instructions;
    /* An empty block, which is an illegal instruction on s390x, cannot be removed from the start of a page. */
    if (size == 0 && address % TRAMP_SMALLEST_PAGE == 0)
        machine->wear += WORN_OUT;
    machine->engine.worn = machine->wear > WORN_OUT;
}

static bool stopped_as_misaligned(tramp_machine *machine, uint64_t pc)
{
    bool misaligned = pc & (machine->engine.isa->instruction_alignment - 1U);
    if (misaligned)
        tramp_machine_raise(machine, pc, 0, "jump to a misaligned address");
    return misaligned;
}

static void on_block(uc_engine *unicorn, uint64_t address, uint32_t size, void *context)
{
    tramp_machine *machine = context;
    tramp_block *block = &machine->blocks[(address * 0x9e3779b97f4a7c15 >> 32) % TRAMP_BLOCK_CACHE_SIZE];
    if (block->address != address || block->size != size || block->generation != machine->generation) {
        tramp_machine_remove_stand_in(machine);
        if (stopped_as_misaligned(machine, address))
            return;
        screen(machine, block, address, size);
    }
    machine->block = block;
    if (machine->stepping || machine->stopped)
        return;

    machine->pc = address;
    bool starts_with_trap = block->barrier_kind == TRAMP_STOP_TRAP && block->barrier == address;
    if (block->needs_steps && !starts_with_trap) {
        machine->wants_steps = true;
        uc_emu_stop(unicorn);
        return;
    }
    if (starts_with_trap)
        tramp_machine_stop(machine, (tramp_stop){.kind = TRAMP_STOP_TRAP, .pc = address});
    else if (machine->budget == 0)
        tramp_machine_stop(machine, (tramp_stop){.kind = TRAMP_STOP_LIMIT, .pc = address});
    else if (block->barrier_kind != TRAMP_STOP_TRAP)
        stop_before(machine, block->barrier, block->barrier_kind);
    machine->budget -= block->instructions < machine->budget ? block->instructions : machine->budget;
}

static bool has_left_faulted_slot(const tramp_machine *machine, uint64_t pc)
{
    return machine->pc == machine->faulted_slot && pc != machine->pc && machine->pc != TRAMP_NOWHERE;
}

static void on_instruction(uc_engine *unicorn, uint64_t pc, uint32_t size, void *context)
{
    (void)size;
    tramp_machine *machine = context;
    if (machine->target->before_step)
        machine->target->before_step(machine, pc);
    if (machine->stopped || has_left_faulted_slot(machine, pc)) {
        uc_emu_stop(unicorn);
        return;
    }
    bool repeating = machine->repeating;
    machine->repeating = false;
    if (!repeating) {
        machine->previous_pc = machine->pc;
        machine->pc = pc;
    }

    const tramp_watcher *watcher = machine->watcher;
    bool at_barrier = pc == machine->block->barrier;
    if (at_barrier && machine->block->barrier_kind == TRAMP_STOP_TRAP)
        tramp_machine_stop(machine, (tramp_stop){.kind = TRAMP_STOP_TRAP, .pc = pc});
    else if (machine->budget-- == 0)
        tramp_machine_stop(machine, (tramp_stop){.kind = TRAMP_STOP_LIMIT, .pc = pc});
    else if (watcher && !repeating && !watcher->before(watcher->context, pc))
        tramp_machine_stop(machine, (tramp_stop){.kind = TRAMP_STOP_WATCHER, .pc = pc});
    else if (at_barrier)
        stop_before(machine, pc, machine->block->barrier_kind);
}

/* A fast engine runs into a trap in the middle of a block, so that the instructions before it take effect. */
static bool stopped_at_trap(tramp_machine *machine, uint64_t pc)
{
    if (!machine->block || pc != machine->block->barrier || machine->block->barrier_kind != TRAMP_STOP_TRAP)
        return false;
    tramp_machine_stop(machine, (tramp_stop){.kind = TRAMP_STOP_TRAP, .pc = pc});
    return true;
}

static void on_exception(uc_engine *unicorn, uint32_t number, void *context)
{
    tramp_machine *machine = context;
    uint64_t pc = cpu_pc(machine) - machine->target->exception_lag;
    if (machine->stopped)
        uc_emu_stop(unicorn);
    else if (!stopped_at_trap(machine, pc))
        machine->target->exception(machine, number, pc);
}

static bool on_invalid_instruction(uc_engine *unicorn, void *context)
{
    (void)unicorn;
    tramp_machine *machine = context;
    if (!stopped_at_trap(machine, cpu_pc(machine)))
        tramp_machine_refused(machine, cpu_pc(machine));
    return false;
}

static bool on_fault(uc_engine *unicorn, uc_mem_type type, uint64_t address, int size, int64_t value, void *context)
{
    (void)unicorn, (void)size, (void)value;
    tramp_machine *machine = context;
    if (type == UC_MEM_FETCH_PROT && tramp_machine_admit_fetch(machine, cpu_pc(machine), address))
        return true;
    tramp_stop stop = {.kind = TRAMP_STOP_READ_FAULT, .pc = machine->pc, .address = address};
    if (type == UC_MEM_WRITE_UNMAPPED || type == UC_MEM_WRITE_PROT)
        stop.kind = TRAMP_STOP_WRITE_FAULT;
    /* A block that runs into a missing page fails as it is translated, before any of it has run. */
    if (type == UC_MEM_FETCH_UNMAPPED || type == UC_MEM_FETCH_PROT) {
        uint64_t pc = cpu_pc(machine), next_page = (pc | (TRAMP_PAGE_SIZE - 1)) + 1;
        bool has_begun = tramp_mappings_view(&machine->mappings, pc, TRAMP_PAGE_EXECUTE);
        stop = (tramp_stop){.kind = TRAMP_STOP_FETCH_FAULT, .pc = pc, .address = has_begun ? next_page : pc};
    }
    tramp_machine_stop(machine, stop);
    return false;
}

static uc_err add_hook(tramp_machine *machine, int type, void *callback)
{
    uc_hook handle;
    return uc_hook_add(machine->unicorn, &handle, type, callback, machine, 1, 0);
}

#if UC_API_MINOR >= 1
/* A page that the TLB knows to hold no code is spared the search for translations at each store. */
static bool on_tlb_miss(uc_engine *unicorn, uint64_t address, uc_mem_type type, uc_tlb_entry *entry, void *context)
{
    (void)unicorn;
    const tramp_machine *machine = context;
    bool is_data = type != UC_MEM_FETCH && !tramp_mappings_view(&machine->mappings, address, TRAMP_PAGE_EXECUTE);
    *entry = (uc_tlb_entry){.paddr = address, .perms = is_data ? UC_PROT_READ | UC_PROT_WRITE : UC_PROT_ALL};
    return true;
}

static uc_err use_virtual_tlb(tramp_machine *machine)
{
    uc_err failure = uc_ctl_tlb_mode(machine->unicorn, UC_TLB_VIRTUAL);
    return failure ? failure : add_hook(machine, UC_HOOK_TLB_FILL, (void *)on_tlb_miss);
}
#else
/* Unicorn 2.0 has none. */
static uc_err use_virtual_tlb(tramp_machine *machine)
{
    (void)machine;
    return UC_ERR_OK;
}
#endif

uc_err tramp_machine_add_hooks(tramp_machine *machine)
{
    const struct {
        int type;
        void *callback;
    } hooks[] = {
        {UC_HOOK_BLOCK, (void *)on_block},
        {UC_HOOK_INTR, (void *)on_exception},
        {UC_HOOK_INSN_INVALID, (void *)on_invalid_instruction},
        {UC_HOOK_MEM_INVALID, (void *)on_fault},
        {UC_HOOK_CODE, machine->stepping ? (void *)on_instruction : NULL},
    };
    uc_err failure = use_virtual_tlb(machine);
    for (size_t i = 0; i < TRAMP_COUNT(hooks) && !failure; i++)
        if (hooks[i].callback)
            failure = add_hook(machine, hooks[i].type, hooks[i].callback);
    return failure;
}

/* Notes the branch that is pending when its delay slot faults, so that the slot can be run again. */
static void note_faulted_slot(tramp_machine *machine)
{
    uint64_t branch = machine->previous_pc;
    uint8_t bytes[TRAMP_LONGEST_INSTRUCTION];
    size_t size = tramp_mappings_fetch(&machine->mappings, branch, bytes);
    tramp_instruction instruction = tramp_decode(machine->screen.decoder, bytes, size, branch);
    if (instruction.delayed && branch + instruction.length == machine->pc) {
        machine->faulted_slot = machine->pc;
        machine->pending_target = machine->target->branch_target(machine, branch);
    }
}

static uc_err run_from(tramp_machine *machine, uint64_t pc)
{
    machine->block = NULL;
    machine->pc = machine->previous_pc = TRAMP_NOWHERE;
    machine->repeating = false;
    machine->carried = 0;
    if (pc != machine->faulted_slot)
        machine->faulted_slot = TRAMP_NOWHERE;
    /* SPARC's translator takes the low bits of a pc for marks of its own, and aborts. */
    if (stopped_as_misaligned(machine, pc))
        return UC_ERR_OK;
    pthread_rwlock_rdlock(&tramp_unicorn_globals);
    uc_err failure = uc_emu_start(machine->unicorn, pc, 0, 0, 0);
    pthread_rwlock_unlock(&tramp_unicorn_globals);
    tramp_machine_remove_stand_in(machine);
    return failure;
}

/* A hook has no effect on what was translated before it. */
static uc_err go_on_in_steps(tramp_machine *machine)
{
    machine->stepping = true;
    uc_err failure = add_hook(machine, UC_HOOK_CODE, (void *)on_instruction);
    tramp_machine_drop_all_translations(machine);
    return failure ? failure : run_from(machine, machine->pc);
}

tramp_stop tramp_machine_run(tramp_engine *engine, uint64_t limit, const tramp_watcher *watcher)
{
    tramp_machine *machine = tramp_machine_of(engine);
    machine->watcher = watcher;
    machine->budget = limit;
    machine->stopped = false;
    uc_err failure = machine->mappings_changed ? tramp_machine_install_mappings(machine) : UC_ERR_OK;
    if (++machine->runs % RUNS_BETWEEN_TLB_SCANS == 0)
        tramp_machine_quicken_stores(machine);
    if (!failure)
        failure = run_from(machine, cpu_pc(machine));
    if (!failure && machine->wants_steps && !machine->stepping)
        failure = go_on_in_steps(machine);
    if (!failure && !machine->stopped && machine->faulted_slot != TRAMP_NOWHERE)
        failure = run_from(machine, machine->pending_target);
    if (!machine->stopped)
        return (tramp_stop){.kind = TRAMP_STOP_LOST,
                            .pc = cpu_pc(machine),
                            .reason = failure ? uc_strerror(failure) : "Unicorn stopped for no reason"};

    tramp_stop_kind kind = machine->stop.kind;
    /* The failed fetch has left a TLB entry, in which an address that is too wide stands for mapped memory. */
    if (kind == TRAMP_STOP_FETCH_FAULT)
        tramp_machine_flush_tlb(machine);
    if ((kind == TRAMP_STOP_READ_FAULT || kind == TRAMP_STOP_WRITE_FAULT) && machine->target->branch_target)
        note_faulted_slot(machine);
    tramp_cpu_set_word(machine, machine->target->pc_offset, engine->isa->word_size, machine->stop.pc);
    return machine->stop;
}
