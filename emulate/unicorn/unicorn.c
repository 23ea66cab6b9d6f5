/* The Unicorn engine: its table of targets, and how one is opened, started afresh and closed. */
#include "emulate/unicorn/unicorn.h"

#include "emulate/self_test.h"
#include "emulate/unicorn/machine.h"

#include <stdlib.h>
#include <string.h>

extern const tramp_unicorn_target tramp_unicorn_s390x, tramp_unicorn_ppc32, tramp_unicorn_ppc64, tramp_unicorn_ppc64le,
    tramp_unicorn_sparc32, tramp_unicorn_sparc64, tramp_unicorn_x86_64, tramp_unicorn_aarch64, tramp_unicorn_riscv64;

static const tramp_unicorn_target *const targets[] = {
    &tramp_unicorn_s390x,   &tramp_unicorn_ppc32,   &tramp_unicorn_ppc64,
    &tramp_unicorn_ppc64le, &tramp_unicorn_sparc32, &tramp_unicorn_sparc64,
    &tramp_unicorn_x86_64,  &tramp_unicorn_aarch64, &tramp_unicorn_riscv64,
};

static const tramp_unicorn_target *target_of(const tramp_isa *isa)
{
    for (size_t i = 0; i < TRAMP_COUNT(targets); i++)
        if (targets[i]->isa == isa)
            return targets[i];
    return NULL;
}

bool tramp_unicorn_has(const tramp_isa *isa)
{
    return target_of(isa) != NULL;
}

const char *tramp_unicorn_version(tramp_arena *arena)
{
    unsigned version = uc_version(NULL, NULL);
    return tramp_format(arena, "%u.%u.%u", version >> 24, version >> 16 & 0xff, version >> 8 & 0xff);
}

static void close_machine(tramp_engine *engine)
{
    tramp_machine *machine = tramp_machine_of(engine);
    if (machine->unicorn)
        uc_close(machine->unicorn);
    tramp_machine_free_mappings(machine);
    tramp_arena_clear(&machine->screen.reasons);
    tramp_arena_clear(&machine->arena);
    free(machine);
}

static void keep_pristine_cpu(tramp_machine *machine)
{
    const tramp_cpu_range *ranges = machine->target->changeable;
    size_t total = 0;
    for (size_t i = 0; i < TRAMP_COUNT(machine->target->changeable); i++)
        total += ranges[i].size;
    uint8_t *copy = machine->pristine = TRAMP_NEW(&machine->arena, uint8_t, total);
    for (size_t i = 0; i < TRAMP_COUNT(machine->target->changeable); copy += ranges[i++].size)
        memcpy(copy, machine->cpu + ranges[i].offset, ranges[i].size);
}

static void start(tramp_engine *engine, const tramp_state *state)
{
    tramp_machine *machine = tramp_machine_of(engine);
    const tramp_cpu_range *ranges = machine->target->changeable;
    const uint8_t *copy = machine->pristine;
    for (size_t i = 0; i < TRAMP_COUNT(machine->target->changeable) && ranges[i].size; copy += ranges[i++].size)
        memcpy(machine->cpu + ranges[i].offset, copy, ranges[i].size);
    machine->faulted_slot = TRAMP_NOWHERE;
    machine->target->set_state(engine, state);
}

pthread_rwlock_t tramp_unicorn_globals = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;

static bool open_unicorn(tramp_machine *machine, tramp_error *error)
{
    const tramp_unicorn_target *target = machine->target;
    unsigned major = 0, minor = 0;
    uc_version(&major, &minor);
    if (major != UC_API_MAJOR || minor != UC_API_MINOR)
        return TRAMP_FAIL(error, NULL, "trampcheck was built for Unicorn %d.%d but has loaded %u.%u", UC_API_MAJOR,
                          UC_API_MINOR, major, minor);

    /* Unicorn 2.0 ends the process if it cannot reserve its gigabyte for translated code. */
    if (!tramp_can_map((size_t)(1024 + 64) << 20))
        return TRAMP_FAIL(error, NULL, "out of memory: Unicorn needs more than 1 GiB of address space");

    pthread_rwlock_wrlock(&tramp_unicorn_globals);
    uc_err failure = uc_open(target->arch, target->mode, &machine->unicorn);
    if (!failure && target->model != TRAMP_DEFAULT_MODEL)
        failure = uc_ctl_set_cpu_model(machine->unicorn, target->model);
    /* With an empty list of exits no address ends a run, not even zero. */
    if (!failure)
        failure = uc_ctl_exits_enable(machine->unicorn);
    if (!failure)
        failure = tramp_machine_add_hooks(machine);
    pthread_rwlock_unlock(&tramp_unicorn_globals);
    if (failure)
        return TRAMP_FAIL(error, NULL, "Unicorn cannot run %s: %s", target->isa->name, uc_strerror(failure));

    machine->cpu = tramp_unicorn_find_cpu(machine->unicorn, error);
    if (!machine->cpu)
        return false;
    target->set_up(machine);
    keep_pristine_cpu(machine);
    return true;
}

static tramp_machine *open_machine(const tramp_isa *isa, tramp_engine_mode mode, tramp_error *error)
{
    tramp_machine *machine = calloc(1, sizeof *machine);
    if (!machine) {
        tramp_error_set(error, NULL, "no memory for an engine");
        return NULL;
    }
    machine->target = target_of(isa);
    machine->operations = (tramp_engine_operations){
        .close = close_machine,
        .map = tramp_machine_map,
        .unmap = tramp_machine_unmap,
        .protect = tramp_machine_protect,
        .code_changed = tramp_machine_code_changed,
        .start = start,
        .set_state = machine->target->set_state,
        .get_state = machine->target->get_state,
        .spill_windows = machine->target->spill_windows,
        .run = tramp_machine_run,
    };
    machine->engine = (tramp_engine){.operations = &machine->operations, .isa = isa, .name = "unicorn"};
    machine->stepping = mode == TRAMP_ENGINE_STEPPING;
    machine->generation = 1;
    machine->faulted_slot = TRAMP_NOWHERE;
    machine->screen = (tramp_screen){.isa = isa,
                                     .mappings = &machine->mappings,
                                     .decoder = tramp_decoder_open(&machine->arena, isa, error),
                                     .excuse = {"Unicorn cannot run", " correctly; try --engine qemu"}};
    if (machine->screen.decoder && open_unicorn(machine, error))
        return machine;
    close_machine(&machine->engine);
    return NULL;
}

tramp_engine *tramp_unicorn_open(const tramp_isa *isa, tramp_engine_mode mode, tramp_error *error)
{
    tramp_machine *tested = open_machine(isa, mode, error);
    if (!tested)
        return NULL;
    bool works = tramp_self_test(&tested->engine, error);
    if (works && !tested->wants_steps)
        return &tested->engine;
    /* The probe has made a fast engine step, so another takes its place. */
    tramp_machine *fresh = works ? open_machine(isa, mode, error) : NULL;
    if (fresh)
        fresh->engine.observable = tested->engine.observable;
    close_machine(&tested->engine);
    return fresh ? &fresh->engine : NULL;
}
