/*
 * The exception stubs together, on a CPU. Frames call each other and the innermost throws. This file plays the
 * runtime's unwinder; guest code then runs the catcher's filter and an inner frame's finally block, and resumes.
 */
#include "base/bytes.h"
#include "emit/frame.h"
#include "emulate/engine.h"
#include "tests/unit/unit.h"

static const char *const target_names[] = {
#define TARGET(name) #name,
#include "emit/targets.def"
#undef TARGET
};

enum { CODE = 0x10000000, TRAPS = 0x10100000, DATA = 0x10200000, STACK = 0x10300000, AREA = 4 * TRAMP_PAGE_SIZE };
enum { ROOM = 1024, SLOT = 8, MOST_REGISTERS = 32, STATE_SIZE = (2 + MOST_REGISTERS) * SLOT, LIMIT = 10000 };
/* More frames than SPARC has windows. */
enum { DEEPEST = 12, CATCHER = 0, FINALLY_OWNER = 1, RUNTIME = DEEPEST + 3 };
enum { HEAD = DATA, RETHROW_VARIABLE = DATA + SLOT, CONTEXTS = DATA + ROOM, VALUES = DATA + 4 * ROOM };
enum { OUTER_LMF = 0x7770, EXCEPTION = 0x5550, FILTER_RESULT = 0x11, FINALLY_RESULT = 0x22 };
enum { FIRST_LOCAL = 16, WINDOW_FP = 14, SPARC_RETURN_OFFSET = 8 };
enum trap { GET_LMF_ADDR, HANDLER, CHECKPOINT, THROW_HELPER, FILTER, FINALLY, REPORT, CAUGHT };

struct scene {
    const tramp_target *target;
    const tramp_isa *isa;
    tramp_engine *engine;
    tramp_state cpu;
    uint8_t *code, *data, *stack;
    size_t used; /* of the code */

    tramp_register_field fields[MOST_REGISTERS]; /* of the registers that a frame keeps, in a context */
    size_t count;
    tramp_context_layout context;
    tramp_saved saved; /* where each frame has its caller's */
    int64_t frame_size;
};

static tramp_function trap_of(enum trap trap)
{
    tramp_addr address = TRAPS + 64 * (tramp_addr)trap;
    return (tramp_function){address, address, 0};
}

static uint8_t *view(const struct scene *scene, uint64_t address)
{
    return address - STACK < AREA ? scene->stack + (address - STACK) : scene->data + (address - DATA) % AREA;
}

static uint64_t peek(const struct scene *scene, uint64_t address)
{
    return tramp_load(view(scene, address), scene->isa->word_size, scene->isa->big_endian);
}

static void poke(const struct scene *scene, uint64_t address, uint64_t value)
{
    tramp_store(view(scene, address), scene->isa->word_size, scene->isa->big_endian, value);
}

static uint64_t *word_of(struct scene *scene, tramp_reg reg)
{
    return &scene->cpu.word[tramp_isa_register(scene->isa, tramp_register_name(scene->target, reg))->word];
}

static uint64_t values_of(unsigned level)
{
    return VALUES + (uint64_t)level * STATE_SIZE;
}

static uint64_t context_of(unsigned level)
{
    return CONTEXTS + (uint64_t)level * STATE_SIZE;
}

/* With windows, the locals and ins less fp and i7. Elsewhere the preserved integer registers and two FP ones. */
static void choose_registers(struct scene *scene)
{
    const tramp_target *target = scene->target;
    for (tramp_reg reg = 0; reg < TRAMP_VECTOR; reg++) {
        bool is_float = (reg == TRAMP_FLOAT + 14 || reg == TRAMP_FLOAT + 15) && tramp_register_name(target, reg);
        bool kept = reg < TRAMP_FLOAT ? target->kept >> reg & 1 : is_float;
        if (target->framed ? reg - FIRST_LOCAL < WINDOW_FP : kept) {
            scene->fields[scene->count] = (tramp_register_field){reg, (int32_t)(2 + scene->count) * SLOT};
            scene->count++;
        }
    }
    scene->context =
        (tramp_context_layout){{STATE_SIZE, 0, SLOT, scene->fields, target->framed ? 0 : scene->count}, TRAMP_ABSENT};
}

static tramp_site next_site(struct scene *scene)
{
    scene->used += ROOM;
    return (tramp_site){
        .target = scene->target, .bytes = scene->code + scene->used, .capacity = ROOM, .address = CODE + scene->used};
}

static tramp_function made(const struct scene *scene, bool succeeded, const tramp_stub *stub)
{
    CHECK(succeeded, "%s: %s", scene->target->name, stub->error);
    return stub->function;
}

/* Starts a function as a compiler would, and gives its registers the values of its level. */
static void open_level(struct scene *scene, tramp_emitter *e, const tramp_site *site, unsigned level, tramp_stub *stub)
{
    tramp_begin(e, site, NULL, TRAMP_BARE, stub);
    scene->saved.count = 0;
    for (size_t i = 0; i < scene->context.state.register_count; i++)
        tramp_saved_add(e, &scene->saved, scene->fields[i].reg, TRAMP_ABSENT);
    tramp_saved_place(e, &scene->saved);
    tramp_frame_seal(e, 0);
    scene->frame_size = e->frame.size + e->target->pushed;
    tramp_enter(e);
    e->target->open_frame(e);
    tramp_save(e, &scene->saved);
    tramp_constant(e, e->scratch, values_of(level));
    for (size_t i = 0; i < scene->count; i++)
        e->target->load(e, scene->fields[i].reg, e->scratch, scene->fields[i].offset);
}

/* Functions of the levels `first` to `last`, each calling the next. The last passes `argument` to `callee`. */
static tramp_function emit_levels(struct scene *scene, unsigned first, unsigned last, tramp_function callee,
                                  uint64_t argument)
{
    for (unsigned level = last + 1; level-- > first;) {
        tramp_emitter e;
        tramp_stub stub;
        tramp_site site = next_site(scene);
        open_level(scene, &e, &site, level, &stub);
        tramp_constant(&e, e.target->arguments[0], argument);
        tramp_call(&e, "callee", callee);
        callee = made(scene, tramp_finish(&e), &stub);
    }
    return callee;
}

/* What follows the unwinder: the filter, the finally block, then restore-context from `depth` frames further in. */
static tramp_function emit_runtime(struct scene *scene, unsigned depth)
{
    tramp_reg destroys[MOST_REGISTERS];
    for (size_t i = 0; i < scene->count; i++)
        destroys[i] = scene->fields[i].reg;
    tramp_handler_rules rules = {destroys, scene->context.state.register_count, 0};
    tramp_stub stub;
    tramp_site site = next_site(scene);
    tramp_function call_filter = made(scene, tramp_emit_call_filter(&site, &scene->context, &rules, &stub), &stub);
    site = next_site(scene);
    tramp_function restore = made(scene, tramp_emit_restore_context(&site, &scene->context, &stub), &stub);
    restore = emit_levels(scene, RUNTIME + 1, RUNTIME + depth, restore, context_of(CATCHER));

    tramp_emitter e;
    site = next_site(scene);
    open_level(scene, &e, &site, RUNTIME, &stub);
    for (unsigned level = CATCHER; level <= FINALLY_OWNER; level++) {
        tramp_constant(&e, e.target->arguments[0], context_of(level));
        tramp_constant(&e, e.target->arguments[1], trap_of(level == CATCHER ? FILTER : FINALLY).entry);
        tramp_call(&e, "call_filter", call_filter);
        tramp_call(&e, "report", trap_of(REPORT));
    }
    tramp_constant(&e, e.target->arguments[0], context_of(CATCHER));
    tramp_call(&e, "restore", restore);
    return made(scene, tramp_finish(&e), &stub);
}

static tramp_function emit_thrower(struct scene *scene)
{
    tramp_throw_helper helper = {.function = trap_of(THROW_HELPER),
                                 .arrays = {scene->context.state},
                                 .arguments = {{TRAMP_PASS_THROWN, 0}, {TRAMP_PASS_ARRAY, 0}}};
    tramp_stub stub;
    tramp_site site = next_site(scene);
    return made(scene, tramp_emit_throw(&site, &helper, NULL, TRAMP_SITE_CALLER, &stub), &stub);
}

/* A method that is not compiled yet, and whose compilation will fail. */
static tramp_function emit_trampolines(struct scene *scene)
{
    const tramp_state_layout state = {.size = 4 * SLOT, .sp = SLOT, .pc = 2 * SLOT};
    const tramp_layout layout = {
        .rgctx_register = TRAMP_NO_REG,
        .vtable_register = TRAMP_NO_REG,
        .lmf = {.state = state, .head = TRAMP_ABSENT, .method = TRAMP_ABSENT, .regs = TRAMP_ABSENT},
        .regs = state,
        .checkpoint = TRAMP_CHECKPOINT_UNLINKED};
    const tramp_generic type = {.has_caller = true,
                                .argument = TRAMP_NO_REG,
                                .get_lmf_addr = trap_of(GET_LMF_ADDR),
                                .handler = trap_of(HANDLER),
                                .checkpoint = trap_of(CHECKPOINT),
                                .rethrow_variable = RETHROW_VARIABLE};
    tramp_stub stub;
    tramp_site site = next_site(scene);
    tramp_function generic = made(scene, tramp_emit_generic(&site, &layout, &type, &stub), &stub);
    site = next_site(scene);
    return made(scene, tramp_emit_specific(&site, &layout, 1, generic.entry, &stub), &stub);
}

static bool runs_to(struct scene *scene, enum trap trap)
{
    tramp_stop stop = scene->engine->operations->run(scene->engine, LIMIT, NULL);
    scene->engine->operations->get_state(scene->engine, &scene->cpu);
    return CHECK(stop.kind == TRAMP_STOP_TRAP && stop.pc == trap_of(trap).entry, "%s: stop %d at 0x%llx, not trap %d",
                 scene->target->name, stop.kind, (unsigned long long)stop.pc, trap);
}

static void go_to(struct scene *scene, uint64_t pc)
{
    scene->cpu.word[scene->isa->pc] = pc;
    scene->engine->operations->set_state(scene->engine, &scene->cpu);
}

static void give_back(struct scene *scene, uint64_t result)
{
    const tramp_target *target = scene->target;
    uint64_t *sp = &scene->cpu.word[scene->isa->sp];
    uint64_t pc = target->pushed ? peek(scene, *sp) : *word_of(scene, target->link);
    *sp += target->pushed;
    *word_of(scene, target->result) = result;
    go_to(scene, pc + (target->framed ? SPARC_RETURN_OFFSET : 0));
}

static void check_level(struct scene *scene, unsigned level, const char *moment)
{
    for (const tramp_register_field *field = scene->fields; field < scene->fields + scene->count; field++) {
        uint64_t expected = tramp_load(view(scene, values_of(level) + (uint64_t)field->offset),
                                       tramp_register_size(scene->target, field->reg), scene->isa->big_endian);
        CHECK(*word_of(scene, field->reg) == expected, "%s: %s is wrong %s", scene->target->name,
              tramp_register_name(scene->target, field->reg), moment);
    }
}

/* Turns a frame's context into its caller's, from memory alone. */
static void unwind(const struct scene *scene, uint64_t context)
{
    const tramp_target *target = scene->target;
    uint64_t sp = peek(scene, context);
    for (size_t i = 0; i < scene->saved.count; i++)
        memcpy(view(scene, context + (uint64_t)scene->fields[i].offset),
               view(scene, sp + (uint64_t)scene->saved.fields[i].offset), SLOT);
    poke(scene, context,
         target->framed ? peek(scene, sp + target->stack_bias + (uint64_t)WINDOW_FP * target->word_size)
                        : sp + (uint64_t)scene->frame_size);
}

static void find_handlers(struct scene *scene, unsigned thrower)
{
    CHECK_EQUAL(*word_of(scene, scene->target->arguments[0]), EXCEPTION);
    memcpy(view(scene, context_of(FINALLY_OWNER)), view(scene, *word_of(scene, scene->target->arguments[1])),
           STATE_SIZE);
    for (unsigned level = thrower; level > FINALLY_OWNER; level--)
        unwind(scene, context_of(FINALLY_OWNER));
    memcpy(view(scene, context_of(CATCHER)), view(scene, context_of(FINALLY_OWNER)), STATE_SIZE);
    unwind(scene, context_of(CATCHER));
    poke(scene, context_of(CATCHER) + SLOT, trap_of(CAUGHT).entry);
}

static bool fail_to_compile(struct scene *scene)
{
    if (!runs_to(scene, GET_LMF_ADDR))
        return false;
    give_back(scene, HEAD);
    if (!runs_to(scene, HANDLER))
        return false;
    CHECK_EQUAL(peek(scene, peek(scene, HEAD)), OUTER_LMF);
    give_back(scene, 0);
    if (!runs_to(scene, CHECKPOINT))
        return false;
    give_back(scene, EXCEPTION);
    return true;
}

static bool run_block(struct scene *scene, enum trap block, unsigned owner, uint64_t result)
{
    if (!runs_to(scene, block))
        return false;
    check_level(scene, owner, "in a block");
    for (size_t i = 0; i < scene->count; i++)
        *word_of(scene, scene->fields[i].reg) = i;
    give_back(scene, result);
    if (!runs_to(scene, REPORT))
        return false;
    CHECK_EQUAL(*word_of(scene, scene->target->result), result);
    check_level(scene, RUNTIME, "after call-filter");
    give_back(scene, 0);
    return true;
}

static void play(struct scene *scene, unsigned between, unsigned runtime_depth, bool by_trampoline)
{
    unsigned thrower = FINALLY_OWNER + 1 + between;
    scene->used = 0;
    tramp_function runtime = emit_runtime(scene, runtime_depth), throw = emit_thrower(scene);
    tramp_function catcher =
        emit_levels(scene, CATCHER, thrower, by_trampoline ? emit_trampolines(scene) : throw, EXCEPTION);
    scene->engine->operations->code_changed(scene->engine, CODE, AREA);
    memset(scene->stack, 0, AREA);
    poke(scene, HEAD, OUTER_LMF);
    poke(scene, RETHROW_VARIABLE, throw.pointer);

    tramp_state free_bits;
    uint64_t first_sp = STACK + AREA - ROOM - scene->target->stack_bias - scene->target->pushed;
    tramp_isa_reset_state(scene->isa, &scene->cpu, &free_bits);
    scene->cpu.word[scene->isa->sp] = first_sp;
    scene->cpu.word[scene->isa->pc] = catcher.entry;
    scene->engine->operations->start(scene->engine, &scene->cpu);
    REQUIRE((!by_trampoline || fail_to_compile(scene)) && runs_to(scene, THROW_HELPER));
    find_handlers(scene, thrower);
    go_to(scene, runtime.entry);
    REQUIRE(run_block(scene, FILTER, CATCHER, FILTER_RESULT));
    REQUIRE(run_block(scene, FINALLY, FINALLY_OWNER, FINALLY_RESULT));
    REQUIRE(runs_to(scene, CAUGHT));
    check_level(scene, CATCHER, "in the catching frame");
    CHECK_EQUAL(scene->cpu.word[scene->isa->sp], first_sp + scene->target->pushed - (uint64_t)scene->frame_size);
    CHECK_EQUAL(peek(scene, HEAD), OUTER_LMF);
}

static bool set_stage(struct scene *scene)
{
    tramp_engine *engine = scene->engine;
    uint8_t *traps = engine->operations->map(engine, TRAPS, TRAMP_PAGE_SIZE, TRAMP_PAGE_EXECUTE);
    scene->code = engine->operations->map(engine, CODE, AREA, TRAMP_PAGE_EXECUTE);
    scene->data = engine->operations->map(engine, DATA, AREA, TRAMP_PAGE_WRITE);
    scene->stack = engine->operations->map(engine, STACK, AREA, TRAMP_PAGE_WRITE);
    if (!traps || !scene->code || !scene->data || !scene->stack)
        return CHECK(false, "%s: the memory cannot be mapped", scene->target->name);
    for (size_t i = 0; i < TRAMP_PAGE_SIZE; i++)
        traps[i] = scene->isa->trap[i % scene->isa->trap_size];
    engine->operations->code_changed(engine, TRAPS, TRAMP_PAGE_SIZE);
    for (uint64_t at = 0; at < AREA; at += SLOT)
        tramp_store(scene->data + at, SLOT, false, (at + 1) * UINT64_C(0x9e3779b97f4a7c15));
    choose_registers(scene);
    return true;
}

TEST(an_exception_passes_a_filter_and_a_finally_block_and_is_caught)
{
    for (size_t i = 0; i < TRAMP_LENGTH(target_names); i++) {
        tramp_error error = {0};
        struct scene scene = {.target = tramp_target_find(target_names[i]), .isa = tramp_isa_find(target_names[i])};
        REQUIRE(scene.isa && (scene.engine = tramp_engine_open(NULL, scene.isa, TRAMP_ENGINE_FAST, &error)));
        unsigned deepest = scene.target->framed ? DEEPEST : 1;
        for (unsigned depth = 0, ready = set_stage(&scene); ready && depth <= deepest; depth++) {
            play(&scene, 0, depth, false);
            play(&scene, depth, deepest - depth, depth % 2);
        }
        scene.engine->operations->close(scene.engine);
    }
}
