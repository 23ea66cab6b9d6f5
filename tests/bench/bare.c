/* The checker lays out the memory and the first state. The engine lends only its start-up recipe and SPARC's traps. */
#include "tests/bench/bare.h"

#include "oracles/plan/stage.h"
#include "oracles/run/verdict.h"
#include "tests/bench/bare_cpu.h"
#include "tests/bench/bench.h"

#include <string.h>

enum { MOCK_ROOM = 128, RETURN_OFFSET = 0x2000, PUSHED = 16 };

typedef struct bare {
    bare_cpu *cpu;
    tramp_state entry;
    uint64_t exit;
    uint8_t *pushed; /* what an x86-64 caller left below its frame, which the stub overwrites */
    uint8_t pushed_bytes[PUSHED];
} bare;

static void plant(tramp_world *world, const tramp_site *site, const tramp_stub *stub, bool made)
{
    if (!made)
        bench_give_up("a mock", stub->error);
    size_t descriptor = stub->code - site->address;
    tramp_world_plant(world, stub->code, site->bytes + descriptor, stub->size - descriptor, TRAMP_PAGE_EXECUTE);
}

/* A mock is a static-rgctx stub that loads the result register, and leads to a bare return. */
static void plant_mock(tramp_stage *stage, const tramp_call *call)
{
    uint8_t bytes[MOCK_ROOM];
    tramp_stub stub;
    uint64_t entry = call->callee->function.entry;
    tramp_site site = {.target = tramp_target_find(stage->world.isa->name),
                       .bytes = bytes,
                       .capacity = sizeof bytes,
                       .address = entry - RETURN_OFFSET};
    plant(&stage->world, &site, &stub, tramp_emit_nullified_class_init(&site, &stub));

    const tramp_claims *effects = call->effects.variants;
    uint64_t result = effects->count ? tramp_evaluate(&stage->round, effects->items->value) : 0;
    const char *name = tramp_resolve(&stage->scope, "result", NULL, false).reg.name;
    tramp_layout layout = {.rgctx_register = tramp_register_find(site.target, name), .vtable_register = TRAMP_NO_REG};
    tramp_function back = {stub.code, stub.code, 0};
    site.address = entry;
    tramp_emit_static_rgctx(&site, &layout, result, back, &stub);
    site.address -= stub.code - entry;
    plant(&stage->world, &site, &stub, tramp_emit_static_rgctx(&site, &layout, result, back, &stub));
}

/* The trap of RISC-V is a jump that only a block hook sees. The bare loop has no such hook, and needs an exception. */
static void plant_exit(tramp_world *world, uint64_t exit)
{
    static const uint8_t ecall[] = {0x73, 0, 0, 0};
    if (strcmp(world->isa->name, "riscv64") == 0)
        tramp_world_plant(world, exit, ecall, sizeof ecall, TRAMP_PAGE_EXECUTE);
}

void *bare_open(tramp_arena *arena, const tramp_plan *plan)
{
    tramp_error error = {0};
    tramp_stage *stage = tramp_stage_preview(arena, plan, 0, &error);
    tramp_machine *machine = TRAMP_NEW(arena, tramp_machine, 1);
    if (!stage || !(machine->engine = tramp_engine_open("unicorn", stage->world.isa, TRAMP_ENGINE_STEPPING, &error)))
        bench_give_up(error.where, error.message);
    tramp_round *round = &stage->round;
    tramp_state *states = TRAMP_NEW(arena, tramp_state, 2);
    tramp_isa_reset_state(round->isa, &states[0], &states[1]);
    round->initial = &states[0];
    round->free_bits = &states[1];
    tramp_script_confine(&stage->script, round->free_bits);
    tramp_trial_glance(&(tramp_trial){.round = round, .stepping = machine}, 0);

    bare *self = TRAMP_NEW(arena, bare, 1);
    self->entry = round->entry;
    self->exit = round->now.word[round->isa->pc];
    for (size_t i = 0; i < round->step->call_count; i++)
        plant_mock(stage, &round->step->calls[i]);
    plant_exit(round->world, self->exit);
    self->cpu = bare_cpu_open(arena, machine->engine);
    const tramp_world *world = round->world;
    for (size_t i = 0; i < world->region_count; i++) {
        const tramp_region *region = world->regions[i];
        uint8_t *view = bare_cpu_map(self->cpu, region->address, region->size, region->access);
        memcpy(view, region->image, region->size);
        if (region == world->stack)
            memcpy(self->pushed_bytes, self->pushed = view + (region->origin - region->address) - PUSHED, PUSHED);
    }
    machine->engine->operations->close(machine->engine);
    return self;
}

void bare_tune(void *context)
{
    bare_cpu_quicken_stores(((bare *)context)->cpu);
}

double bare_loop(void *context)
{
    bare *self = context;
    for (int round = 0; round < BENCH_ROUNDS; round++) {
        memcpy(self->pushed, self->pushed_bytes, PUSHED);
        if (!bare_cpu_run(self->cpu, &self->entry, self->exit))
            bench_give_up("the bare loop", "the stub did not reach its exit");
    }
    return BENCH_ROUNDS;
}
