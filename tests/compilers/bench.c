/* Calls compiled callees in an engine: through our stub, and with nothing but what the checker's model places. */
#include "tests/compilers/compilers.h"

#include "base/bytes.h"
#include "oracles/mock/noise.h"

#include <inttypes.h>

/* One mapping holds all data, in this order after the cells. */
enum {
    ARRAY = SEEN + 0x2000,
    RESULT = SEEN + 0x2800,
    BUFFER = RESULT + 16,
    STRUCTS = SEEN + 0x3800,
    STACK = SEEN + 0xb000,
    DATA_SIZE = 3 * TRAMP_PAGE_SIZE
};
enum { CODE = 0x31000000, RETURN = CODE + 64, STUB = CODE + 128, ENTRY_SIZE = 16, INSTRUCTION_LIMIT = 100000 };

struct bench {
    tramp_arena *arena;
    const toolchain *tools;
    const tramp_isa *isa;
    tramp_engine *engine;
    uint8_t *data, *code;
    uint8_t before[DATA_SIZE];
    tramp_state state;
    uint64_t draws, next_struct, sp;
    uint64_t given[TRAMP_MOST_SCALARS + 1], wanted[TRAMP_MOST_SCALARS];
};

static void close_engine(void *engine)
{
    ((tramp_engine *)engine)->operations->close(engine);
}

bench *bench_open(tramp_arena *arena, const toolchain *tools, const tramp_subject *callees, tramp_error *error)
{
    bench *b = TRAMP_NEW(arena, bench, 1);
    b->arena = arena;
    b->tools = tools;
    b->isa = tramp_isa_find(tools->target);
    if (!(b->engine = tramp_engine_open(NULL, b->isa, TRAMP_ENGINE_FAST, error)))
        return NULL;
    tramp_arena_defer(arena, close_engine, b->engine);
    const tramp_engine_operations *engine = b->engine->operations;
    const tramp_segment *first = callees->segments, *last = first + callees->segment_count - 1;
    uint64_t start = first->address / TRAMP_PAGE_SIZE * TRAMP_PAGE_SIZE;
    uint64_t size = ((last->address + last->size - start) / TRAMP_PAGE_SIZE + 1) * TRAMP_PAGE_SIZE;
    uint8_t *image = engine->map(b->engine, start, size, TRAMP_PAGE_EXECUTE);
    b->data = engine->map(b->engine, SEEN, DATA_SIZE, TRAMP_PAGE_WRITE);
    b->code = engine->map(b->engine, CODE, TRAMP_PAGE_SIZE, TRAMP_PAGE_EXECUTE);
    if (!image || !b->data || !b->code) {
        tramp_error_set(error, tools->target, "the engine cannot map the callees");
        return NULL;
    }
    memset(image, 0, size);
    for (const tramp_segment *segment = first; segment <= last; segment++)
        memcpy(image + (segment->address - start), segment->bytes, segment->stored);
    for (size_t at = 0; at < TRAMP_PAGE_SIZE; at += b->isa->trap_size)
        memcpy(b->code + at, b->isa->trap, b->isa->trap_size);
    engine->code_changed(b->engine, start, size);
    return b;
}

static uint64_t draw(bench *b)
{
    return tramp_mix(1, b->draws++);
}

static uint64_t peek(const bench *b, uint64_t address, unsigned size)
{
    return tramp_load(b->data + (address - SEEN), size, b->isa->big_endian);
}

static void poke(bench *b, uint64_t address, unsigned size, uint64_t value)
{
    tramp_store(b->data + (address - SEEN), size, b->isa->big_endian, value);
}

static uint64_t widened(uint64_t single)
{
    union {
        uint32_t bits;
        float number;
    } from = {(uint32_t)single};
    union {
        double number;
        uint64_t bits;
    } to = {from.number};
    return to.bits;
}

/* Floats are finite, so that no move can change them. */
static uint64_t draw_leaf(bench *b, const tramp_leaf *leaf)
{
    uint64_t value = draw(b) & (leaf->kind == TRAMP_TYPE_BOOL ? 1 : tramp_low_bits(8 * leaf->size));
    if (leaf->is_float)
        return (value & ~(UINT64_C(3) << (8 * leaf->size - 3))) | UINT64_C(1) << (8 * leaf->size - 3);
    return leaf->is_signed ? tramp_sign_extend(value, 8 * leaf->size) : value;
}

static unsigned cell_size(const tramp_leaf *leaf)
{
    return leaf->is_float ? leaf->size : CELL;
}

/* Everything starts as noise, so a callee that looks anywhere else sees a wrong value. */
static void prepare(bench *b, const tramp_model *model)
{
    tramp_state free_bits;
    tramp_isa_reset_state(b->isa, &b->state, &free_bits);
    for (size_t i = 0; i < b->isa->state_words; i++)
        b->state.word[i] = (b->state.word[i] & ~free_bits.word[i]) | (draw(b) & free_bits.word[i]);
    for (uint64_t at = 0; at < DATA_SIZE; at += CELL)
        poke(b, SEEN + at, CELL, draw(b));
    b->next_struct = STRUCTS;
    b->sp = STACK - (b->tools->link ? 0 : b->isa->word_size);
    uint64_t *given = b->given;
    for (const tramp_passed *value = model->arguments; value < model->arguments + model->argument_count; value++)
        for (size_t i = 0; i < value->leaf_count; i++)
            *given++ = draw_leaf(b, &value->leaves[i]);
    for (size_t i = 0; i < model->result.leaf_count; i++)
        poke(b, WANTED + CELL * i, cell_size(&model->result.leaves[i]),
             b->wanted[i] = draw_leaf(b, &model->result.leaves[i]));
}

static uint64_t *named_register(bench *b, const char *name)
{
    return &b->state.word[tramp_isa_register(b->isa, name)->word];
}

static const char *run(bench *b, tramp_function function, uint64_t return_to)
{
    const toolchain *tools = b->tools;
    b->state.word[b->isa->pc] = function.entry;
    b->state.word[b->isa->sp] = b->sp - tools->bias;
    if (tools->link)
        *named_register(b, tools->link) = RETURN - tools->return_offset;
    else
        poke(b, b->sp, b->isa->word_size, RETURN);
    if (tools->entry)
        *named_register(b, tools->entry) = function.entry;
    if (function.toc && tools->toc)
        *named_register(b, tools->toc) = function.toc;
    memcpy(b->before, b->data, DATA_SIZE);
    b->engine->operations->start(b->engine, &b->state);
    tramp_stop stop = b->engine->operations->run(b->engine, INSTRUCTION_LIMIT, NULL);
    if (stop.kind != TRAMP_STOP_TRAP || stop.pc != return_to)
        return tramp_format(b->arena, "it stopped at 0x%" PRIx64 " instead of returning: %s", stop.pc,
                            stop.reason ? stop.reason : "a fault or a trap");
    b->engine->operations->get_state(b->engine, &b->state);
    return NULL;
}

static const char *difference(bench *b, const tramp_passed *value, size_t leaf, uint64_t actual, uint64_t expected,
                              unsigned bits)
{
    uint64_t mask = tramp_low_bits(bits);
    if (((actual ^ expected) & mask) == 0)
        return NULL;
    return tramp_format(b->arena, "%s%s is 0x%" PRIx64 ", not 0x%" PRIx64, value->name, value->leaves[leaf].path,
                        actual & mask, expected & mask);
}

static const char *check_seen(bench *b, const tramp_model *model)
{
    const char *wrong = NULL;
    size_t cell = 0;
    for (const tramp_passed *value = model->arguments; value < model->arguments + model->argument_count; value++) {
        for (size_t i = 0; i < value->leaf_count && !wrong; i++, cell++) {
            unsigned size = cell_size(&value->leaves[i]);
            wrong = difference(b, value, i, peek(b, SEEN + CELL * cell, size), b->given[cell], 8 * size);
        }
    }
    return wrong;
}

static const char *check_stored(bench *b, const tramp_passed *result, uint64_t address)
{
    const char *wrong = NULL;
    for (size_t i = 0; i < result->leaf_count && !wrong; i++) {
        const tramp_leaf *leaf = &result->leaves[i];
        wrong = difference(b, result, i, peek(b, address + leaf->offset, leaf->size), b->wanted[i], 8 * leaf->size);
    }
    return wrong;
}

static const char *check_untouched(bench *b, uint64_t from, uint64_t to, const char *complaint)
{
    return memcmp(b->data + (from - SEEN), b->before + (from - SEEN), to - from) != 0 ? complaint : NULL;
}

/* At an odd multiple of its alignment. */
static uint64_t put_struct(bench *b, const tramp_passed *value, const uint64_t *scalars)
{
    uint64_t address = (b->next_struct + 15) / 16 * 16 + value->alignment;
    b->next_struct = address + value->size;
    for (size_t i = 0; i < value->leaf_count; i++)
        poke(b, address + value->leaves[i].offset, value->leaves[i].size, scalars[i]);
    return address;
}

static void fill_array(bench *b, const tramp_model *model)
{
    const uint64_t *scalars = b->given + model->has_this;
    uint64_t entry = ARRAY;
    for (size_t i = model->has_this; i < model->argument_count; i++, entry += ENTRY_SIZE) {
        const tramp_passed *value = &model->arguments[i];
        if (value->is_struct)
            poke(b, entry, b->isa->word_size, put_struct(b, value, scalars));
        else if (value->leaves->kind == TRAMP_TYPE_F32)
            poke(b, entry, 8, widened(*scalars));
        else
            poke(b, entry, value->leaves->size < 4 ? 4 : value->leaves->size, *scalars);
        scalars += value->leaf_count;
    }
}

static uint64_t spot_value(const tramp_spot *spot, uint64_t scalar)
{
    const uint64_t forms[] = {[TRAMP_AS_IS] = scalar,
                              [TRAMP_AS_DOUBLE] = widened(scalar),
                              [TRAMP_AS_BOXED] = scalar | ~(uint64_t)UINT32_MAX,
                              [TRAMP_AS_SIGNED] = tramp_sign_extend(scalar, 32)};
    return forms[spot->form] >> spot->dropped & tramp_low_bits(spot->bits);
}

static void place(bench *b, const tramp_passed *value, const uint64_t *scalars)
{
    for (const tramp_spot *spot = value->spots; spot < value->spots + value->spot_count; spot++) {
        uint64_t bits = spot_value(spot, scalars[spot->leaf]);
        if (!spot->reg) {
            poke(b, b->sp + spot->stack, spot->bits / 8, bits);
            continue;
        }
        uint64_t *word = &b->state.word[spot->reg->word];
        unsigned shift = spot->reg->shift + spot->shift;
        *word = (*word & ~(tramp_low_bits(spot->bits) << shift)) | bits << shift;
    }
}

const char *call_through_stub(bench *b, const sample *s)
{
    tramp_site site = {.target = tramp_target_find(b->tools->target),
                       .bytes = b->code + (STUB - CODE),
                       .capacity = TRAMP_PAGE_SIZE - (STUB - CODE),
                       .address = STUB};
    tramp_stub stub;
    if (!tramp_emit_interp_call(&site, s->text, ENTRY_SIZE, &stub))
        return tramp_format(b->arena, "%s", stub.error);
    b->engine->operations->code_changed(b->engine, CODE, TRAMP_PAGE_SIZE);

    const tramp_passed *result = &s->model->result;
    uint64_t buffer = result->is_struct ? BUFFER + result->alignment : RESULT;
    uint64_t end = buffer + (result->is_struct || !result->leaves ? result->size : result->leaves->size);
    prepare(b, s->model);
    fill_array(b, s->model);
    if (result->is_struct)
        poke(b, RESULT, b->isa->word_size, buffer);
    tramp_signature own;
    (void)tramp_signature_parse("void(ptr, ptr, ptr, ptr)", &own);
    const tramp_passed *parameters = tramp_model_of(b->arena, b->isa, &own)->arguments;
    const uint64_t arguments[] = {s->callee.pointer, RESULT, b->given[0], ARRAY};
    for (size_t i = 0; i < TRAMP_COUNT(arguments); i++)
        place(b, &parameters[i], &arguments[i]);

    const char *wrong = run(b, stub.function, RETURN);
    wrong = wrong ? wrong : check_seen(b, s->model);
    wrong = wrong ? wrong : check_stored(b, result, buffer);
    wrong = wrong ? wrong : check_untouched(b, ARRAY, buffer, "memory before the result was changed");
    return wrong ? wrong : check_untouched(b, end, b->next_struct, "memory after the result was changed");
}

static const char *check_returned(bench *b, const tramp_model *model)
{
    const tramp_passed *result = &model->result;
    if (model->returns_address_in && *named_register(b, model->returns_address_in) != BUFFER)
        return "the result's address was not returned";
    const char *wrong = result->address ? check_stored(b, result, BUFFER) : NULL;
    unsigned missing = 0;
    for (size_t i = 0; i < result->leaf_count && !result->address; i++)
        missing += 8 * result->leaves[i].width;
    for (const tramp_spot *spot = result->spots; spot < result->spots + result->spot_count && !wrong; spot++) {
        wrong = difference(b, result, spot->leaf, b->state.word[spot->reg->word] >> (spot->reg->shift + spot->shift),
                           spot_value(spot, b->wanted[spot->leaf]), spot->bits);
        missing -= spot->form == TRAMP_AS_IS ? spot->bits : 8 * result->leaves[spot->leaf].width;
    }
    return wrong || !missing ? wrong : "the model leaves out part of the result";
}

const char *call_as_modelled(bench *b, const sample *s)
{
    const tramp_model *model = s->model;
    prepare(b, model);
    if (model->result.address)
        place(b, model->result.address, &(uint64_t){BUFFER});
    const uint64_t *scalars = b->given;
    for (const tramp_passed *value = model->arguments; value < model->arguments + model->argument_count; value++) {
        if (value->address)
            place(b, value->address, &(uint64_t){put_struct(b, value, scalars)});
        place(b, value, scalars);
        scalars += value->leaf_count;
    }
    unsigned owned = model->owned_to > model->owned_from ? model->owned_to : 0;
    owned = owned > b->tools->callees_bytes ? owned : b->tools->callees_bytes;

    const char *wrong = run(b, s->callee, RETURN + (model->marks_call ? 4 : 0));
    wrong = wrong ? wrong : check_seen(b, model);
    wrong = wrong ? wrong : check_returned(b, model);
    return wrong ? wrong : check_untouched(b, b->sp + owned, SEEN + DATA_SIZE, "it wrote stack that it does not own");
}
