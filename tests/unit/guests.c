/* Opens engines for tests, and loads code into them. */
#include "tests/unit/guests.h"

#include "base/table.h"
#include "tests/unit/assembler.h"

#include <inttypes.h>

/* Assembled code is kept, as several engines run each piece. */
static tramp_arena arena;
static tramp_table assembled;

__attribute__((destructor)) static void release_code(void)
{
    tramp_arena_clear(&arena);
}

bool guest_equal(const guest *machine, uint64_t actual, uint64_t expected, const char *file, unsigned line,
                 const char *what)
{
    return unit_check(actual == expected, file, line, "%s: %s is 0x%" PRIx64 ", not 0x%" PRIx64, machine->label, what,
                      actual, expected);
}

static void seed_state(guest *machine)
{
    tramp_state free_bits;
    tramp_isa_reset_state(machine->isa, &machine->state, &free_bits);
    for (size_t i = 0; i < machine->isa->state_words; i++) {
        uint64_t noise = (i + 1) * UINT64_C(0x9e3779b97f4a7c15);
        machine->state.word[i] |= (noise ^ noise >> 29) & free_bits.word[i];
    }
    machine->state.word[machine->isa->sp] = GUEST_DATA + TRAMP_PAGE_SIZE / 2;
    *guest_register(machine, machine->dialect->address) = GUEST_DATA;
}

bool guest_open(guest *machine, const guest_dialect *dialect, const char *engine, tramp_engine_mode mode)
{
    tramp_error error = {0};
    *machine = (guest){.dialect = dialect, .isa = dialect->isa, .is_qemu = strcmp(engine, "qemu") == 0};
    machine->steps = mode == TRAMP_ENGINE_STEPPING;
    snprintf(machine->label, sizeof machine->label, "%s on %s%s", dialect->isa->name, engine,
             machine->steps ? "" : " (fast)");
    machine->engine = tramp_engine_open(engine, dialect->isa, mode, &error);
    if (!machine->engine)
        return CHECK(false, "%s: %s", machine->label, error.message);
    machine->operations = machine->engine->operations;
    machine->code = machine->operations->map(machine->engine, GUEST_CODE, TRAMP_PAGE_SIZE, TRAMP_PAGE_EXECUTE);
    machine->data = machine->operations->map(machine->engine, GUEST_DATA, TRAMP_PAGE_SIZE, TRAMP_PAGE_WRITE);
    if (!machine->code || !machine->data) {
        machine->operations->close(machine->engine);
        return CHECK(false, "%s cannot map memory", machine->label);
    }
    memset(machine->data, 0, TRAMP_PAGE_SIZE);
    seed_state(machine);
    return true;
}

void guests_each(const char *target, void (*test)(guest *))
{
    static const struct {
        const char *name;
        tramp_engine_mode mode;
    } engines[] = {{"unicorn", TRAMP_ENGINE_FAST}, {"unicorn", TRAMP_ENGINE_STEPPING}, {"qemu", TRAMP_ENGINE_STEPPING}};
    for (size_t i = 0; guest_dialect_at(i); i++) {
        const guest_dialect *dialect = guest_dialect_at(i);
        for (size_t k = 0; k < TRAMP_COUNT(engines) && (!target || dialect == guest_dialect_of(target)); k++) {
            guest machine;
            if (!tramp_engine_has(engines[k].name, dialect->isa) ||
                !guest_open(&machine, dialect, engines[k].name, engines[k].mode))
                continue;
            test(&machine);
            machine.operations->close(machine.engine);
        }
    }
}

void guest_write(guest *machine, const char *source)
{
    const char *command = machine->dialect->assembler;
    tramp_table_entry *entry =
        tramp_table_enter_text(&arena, &assembled, tramp_format(&arena, "%s\n%s", command, source));
    if (!entry->value) {
        entry->value = TRAMP_NEW(&arena, assembler_code, 1);
        *(assembler_code *)entry->value = assembler_run(&arena, command, source);
    }
    const assembler_code *code = entry->value;
    for (size_t at = 0; at < TRAMP_PAGE_SIZE; at += machine->isa->trap_size)
        memcpy(machine->code + at, machine->isa->trap, machine->isa->trap_size);
    if (code->size)
        memcpy(machine->code, code->bytes, code->size);
    machine->code_size = code->size;
    machine->operations->code_changed(machine->engine, GUEST_CODE, TRAMP_PAGE_SIZE);
}

void guest_choose(guest *machine, guest_program program)
{
    guest_write(machine, machine->dialect->programs[program]);
}

uint64_t *guest_register(guest *machine, const char *name)
{
    return &machine->state.word[tramp_isa_register(machine->isa, name)->word];
}

static tramp_stop finish(guest *machine, const tramp_watcher *watcher)
{
    tramp_stop stop = machine->operations->run(machine->engine, GUEST_LIMIT, watcher);
    machine->operations->get_state(machine->engine, &machine->state);
    return stop;
}

tramp_stop guest_run(guest *machine, const tramp_watcher *watcher)
{
    machine->state.word[machine->isa->pc] = GUEST_CODE;
    machine->operations->start(machine->engine, &machine->state);
    return finish(machine, watcher);
}

tramp_stop guest_resume(guest *machine)
{
    machine->operations->set_state(machine->engine, &machine->state);
    return finish(machine, NULL);
}
