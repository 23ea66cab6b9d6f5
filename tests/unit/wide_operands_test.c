/* Constants, sums and loads of every width are run on a CPU: they must give the right value, and harm nothing else. */
#include "emit/emitter.h"
#include "emulate/engine.h"
#include "tests/unit/unit.h"

#include "base/bytes.h"

#include <inttypes.h>

enum { CODE = 0x10000000, DATA = 0x20000000, LOADED = 0x5a5b5c5d, INSTRUCTION_LIMIT = 100 };

typedef struct subject {
    const char *target, *to, *other, *temporary;
} subject;

static const subject subjects[] = {{"s390x", "r1", "r2", "r0"},
                                   {"sparc32", "g4", "o0", "g5"},
                                   {"sparc64", "g4", "o0", "g5"},
                                   {"riscv64", "t1", "a0", "t3"},
                                   {"loongarch64", "t8", "a0", "t7"}};

typedef struct bench {
    const subject *subject;
    const tramp_isa *isa;
    tramp_engine *engine;
    uint8_t *code;
    uint64_t word_mask;
    tramp_reg to, other;
    tramp_site site;
    tramp_stub stub;
    tramp_emitter emitter;
} bench;

static uint64_t *word_of(const bench *b, tramp_state *state, const char *name)
{
    return &state->word[tramp_isa_register(b->isa, name)->word];
}

static tramp_emitter *begin(bench *b)
{
    tramp_begin(&b->emitter, &b->site, NULL, TRAMP_BARE, &b->stub);
    return &b->emitter;
}

/* Both registers start as `input`. */
static void check_run(bench *b, const char *what, uint64_t operand, uint64_t input, uint64_t expected)
{
    const tramp_engine_operations *engine = b->engine->operations;
    const char *target = b->subject->target;
    if (!CHECK(tramp_finish(&b->emitter), "%s %s 0x%" PRIx64 ": %s", target, what, operand, b->stub.error))
        return;
    memcpy(b->code + b->stub.size, b->isa->trap, b->isa->trap_size);
    engine->code_changed(b->engine, CODE, TRAMP_PAGE_SIZE);

    tramp_state before, after, free_bits;
    tramp_isa_reset_state(b->isa, &before, &free_bits);
    before.word[b->isa->pc] = CODE;
    *word_of(b, &before, b->subject->to) = *word_of(b, &before, b->subject->other) = input & b->word_mask;
    engine->start(b->engine, &before);
    CHECK_EQUAL(engine->run(b->engine, INSTRUCTION_LIMIT, NULL).kind, TRAMP_STOP_TRAP);
    engine->get_state(b->engine, &after);

    *word_of(b, &before, b->subject->to) = expected & b->word_mask;
    for (const tramp_register *reg = b->isa->registers; reg < b->isa->registers + b->isa->register_count; reg++)
        if (reg->kind == TRAMP_REGISTER_INTEGER && strcmp(reg->name, b->subject->temporary) != 0)
            CHECK(after.word[reg->word] == before.word[reg->word], "%s %s 0x%" PRIx64 " left 0x%" PRIx64 " in %s",
                  target, what, operand, after.word[reg->word], reg->name);
}

static void check_operand(bench *b, uint64_t operand)
{
    const uint64_t input = 0x0123456789abcdef;
    const tramp_target *target = b->site.target;
    int64_t amount = target->word_size == 4 ? (int32_t)operand : (int64_t)operand;
    tramp_constant(begin(b), b->to, operand & b->word_mask);
    check_run(b, "constant", operand, input, operand);

    const tramp_reg sources[] = {b->to, b->other};
    for (size_t i = 0; i < TRAMP_LENGTH(sources); i++) {
        target->add(begin(b), b->to, sources[i], amount);
        check_run(b, "add", operand, input, input + operand);
        target->load(begin(b), b->to, sources[i], amount);
        check_run(b, "load", operand, DATA - operand, LOADED);
    }
}

static void open_bench(bench *b, const subject *which)
{
    tramp_error error = {0};
    *b = (bench){.subject = which, .isa = tramp_isa_find(which->target)};
    b->engine = tramp_engine_open(NULL, b->isa, TRAMP_ENGINE_FAST, &error);
    REQUIRE(b->engine != NULL);
    const tramp_target *target = tramp_target_find(which->target);
    b->code = b->engine->operations->map(b->engine, CODE, TRAMP_PAGE_SIZE, TRAMP_PAGE_EXECUTE);
    b->site = (tramp_site){.target = target, .bytes = b->code, .capacity = TRAMP_PAGE_SIZE / 2, .address = CODE};
    b->word_mask = UINT64_MAX >> (64 - 8 * target->word_size);
    b->to = tramp_register_find(target, which->to);
    b->other = tramp_register_find(target, which->other);
}

static void map_loaded(bench *b, uint64_t address)
{
    uint8_t *data = b->engine->operations->map(b->engine, address, TRAMP_PAGE_SIZE, TRAMP_PAGE_READ);
    REQUIRE(data != NULL);
    tramp_store(data, b->isa->word_size, b->isa->big_endian, LOADED);
}

TEST(operands_of_every_width_work)
{
    for (size_t i = 0; i < TRAMP_LENGTH(subjects); i++) {
        bench b;
        open_bench(&b, &subjects[i]);
        REQUIRE(b.engine != NULL);
        map_loaded(&b, DATA);
        /* Each power of two and its neighbours find the limits of fields; the pattern shows a misplaced piece. */
        for (unsigned bit = 0; bit < 8U * b.isa->word_size; bit++) {
            uint64_t power = UINT64_C(1) << bit, pattern = UINT64_C(0xd6e8feb86659fd93) >> (63 - bit);
            const uint64_t operands[] = {power, power - 1, -power, -power - 1, pattern, -pattern};
            for (size_t k = 0; k < TRAMP_LENGTH(operands); k++)
                check_operand(&b, operands[k]);
        }
        b.engine->operations->close(b.engine);
    }
}

TEST(a_got_slot_is_found_at_any_distance)
{
    const uint64_t slots[] = {CODE - TRAMP_PAGE_SIZE, DATA, 0xd0000000, CODE + (UINT64_C(1) << 32), 0x7654320000};
    for (size_t i = 0; i < TRAMP_LENGTH(subjects); i++) {
        bench b;
        open_bench(&b, &subjects[i]);
        REQUIRE(b.engine != NULL);
        for (size_t k = 0; k < TRAMP_LENGTH(slots) && slots[k] <= b.word_mask; k++) {
            map_loaded(&b, slots[k]);
            b.site.got = slots[k];
            tramp_load_address(begin(&b), b.to, "variable", 0);
            check_run(&b, "slot", slots[k], 0, LOADED);
        }
        b.engine->operations->close(b.engine);
    }
}
