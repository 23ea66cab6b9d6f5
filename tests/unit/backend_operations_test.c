/* Constants, sums and accesses take other instructions as an operand grows. Each form is run here, on every target. */
#include "emit/backend.h"
#include "emulate/engine.h"
#include "tests/unit/unit.h"

#include <inttypes.h>

enum { CODE = 0x10000000, DATA = 0x20000000, MOST_INSTRUCTIONS = 32 };

typedef struct machine {
    tramp_engine *engine;
    tramp_emitter emitter;
    uint8_t *code, *data;
    uint64_t word_mask;
    tramp_reg result, input;
} machine;

static uint64_t *word_of(const machine *m, tramp_state *state, tramp_reg reg)
{
    return &state->word[tramp_isa_register(m->engine->isa, tramp_register_name(m->emitter.target, reg))->word];
}

static tramp_emitter *begin(machine *m)
{
    tramp_buffer_open(&m->emitter.code, m->code, TRAMP_PAGE_SIZE, CODE, m->emitter.target->big_endian);
    return &m->emitter;
}

/* Runs what was emitted with `input` in its register, and checks the result's. */
static void expect(machine *m, const char *what, uint64_t operand, uint64_t input, uint64_t expected)
{
    const tramp_isa *isa = m->engine->isa;
    const tramp_engine_operations *operations = m->engine->operations;
    tramp_buffer *code = &m->emitter.code;
    if (!CHECK(!tramp_buffer_failed(code), "%s: %s %#" PRIx64 ": %s", isa->name, what, operand, code->error))
        return;
    memcpy(code->cursor, isa->trap, isa->trap_size);
    operations->code_changed(m->engine, CODE, tramp_offset(code) + isa->trap_size);

    tramp_state state, free_bits;
    tramp_isa_reset_state(isa, &state, &free_bits);
    state.word[isa->pc] = CODE;
    *word_of(m, &state, m->result) = UINT64_C(0x5a5a5a5a5a5a5a5a) & m->word_mask;
    *word_of(m, &state, m->input) = input & m->word_mask;
    operations->start(m->engine, &state);
    tramp_stop stop = operations->run(m->engine, MOST_INSTRUCTIONS, NULL);
    operations->get_state(m->engine, &state);
    uint64_t actual = *word_of(m, &state, m->result);
    CHECK(stop.kind == TRAMP_STOP_TRAP && actual == (expected & m->word_mask), "%s: %s %#" PRIx64 " gave %#" PRIx64,
          isa->name, what, operand, actual);
}

static void on_every_target(void (*test)(machine *m))
{
    for (size_t i = 0; tramp_isa_at(i); i++) {
        const tramp_isa *isa = tramp_isa_at(i);
        const tramp_target *target = tramp_target_find(isa->name);
        REQUIRE(target != NULL);
        tramp_error error = {0};
        machine m = {.engine = tramp_engine_open(NULL, isa, TRAMP_ENGINE_FAST, &error),
                     .emitter = {.target = target, .scratch = target->scratch[0]},
                     .word_mask = UINT64_MAX >> (64 - 8 * target->word_size),
                     .result = target->arguments[0],
                     .input = target->arguments[1]};
        REQUIRE(m.engine != NULL);
        m.code = m.engine->operations->map(m.engine, CODE, TRAMP_PAGE_SIZE, TRAMP_PAGE_EXECUTE);
        m.data = m.engine->operations->map(m.engine, DATA, TRAMP_PAGE_SIZE, TRAMP_PAGE_WRITE);
        test(&m);
        m.engine->operations->close(m.engine);
    }
}

static void try_constant(machine *m, uint64_t value)
{
    const tramp_target *target = m->emitter.target;
    target->constant(begin(m), m->result, value & m->word_mask);
    CHECK(tramp_offset(&m->emitter.code) <= target->longest.constant, "%s: %#" PRIx64 " is too long", target->name,
          value);
    expect(m, "constant", value, 0, value);
}

static void try_constants(machine *m)
{
    static const uint16_t halves[] = {0, 0xffff, 0x8000, 0x1235};
    for (unsigned choice = 0; choice < 256; choice++) {
        uint64_t value = 0;
        for (unsigned half = 0; half < 4; half++)
            value = value << 16 | halves[choice >> 2 * half & 3];
        try_constant(m, value);
    }
    for (unsigned bit = 0; bit < 64; bit++) {
        try_constant(m, (UINT64_C(1) << bit) - 1);
        try_constant(m, UINT64_C(0x12345) << bit);
    }
}

TEST(constants_of_every_shape_arrive_whole)
{
    on_every_target(try_constants);
}

static void try_offset(machine *m, int64_t offset)
{
    const tramp_target *target = m->emitter.target;
    uint64_t base = DATA - (uint64_t)offset;
    target->add(begin(m), m->result, m->input, offset);
    expect(m, "add", (uint64_t)offset, base, DATA);

    memset(m->data, 0x77, target->word_size);
    target->load(begin(m), m->result, m->input, offset);
    expect(m, "load", (uint64_t)offset, base, UINT64_C(0x7777777777777777));

    /* Stubs store only into frames and small structures, and s390x has no register to spare for a wider offset. */
    if (!fits_signed(offset, 20))
        return;
    target->store(begin(m), m->input, m->input, offset);
    target->load(&m->emitter, m->input, m->input, offset);
    target->move(&m->emitter, m->result, m->input);
    expect(m, "store, then load into the base", (uint64_t)offset, base, base);
}

static void try_offsets(machine *m)
{
    for (int64_t limit = 128; limit <= INT64_C(1) << 30; limit *= 2) {
        try_offset(m, limit - 8);
        try_offset(m, limit);
        try_offset(m, limit + 2);
        try_offset(m, -limit);
        try_offset(m, -limit - 8);
    }
    try_offset(m, INT32_MAX - 7);
}

TEST(offsets_work_on_both_sides_of_every_field_limit)
{
    on_every_target(try_offsets);
}
