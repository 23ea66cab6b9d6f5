/* An engine's self-test: guest code moves markers between registers, and they must turn up where the ISA says. */
#include "emulate/self_test.h"

#include "base/bytes.h"
#include "emulate/isa/details.h"

enum { CODE = 0x10000, DATA = TRAMP_PROBE_STACK - TRAMP_PAGE_SIZE / 2, LIMIT = 1000 };

/* Null if it ran to its end, and else why not. */
static const char *run_probe(tramp_engine *engine, const tramp_probe *probe, tramp_state *state)
{
    const tramp_isa *isa = engine->isa;
    const tramp_engine_operations *operations = engine->operations;
    uint8_t *code = operations->map(engine, CODE, TRAMP_PAGE_SIZE, TRAMP_PAGE_READ | TRAMP_PAGE_EXECUTE);
    uint8_t *data = operations->map(engine, DATA, TRAMP_PAGE_SIZE, TRAMP_PAGE_READ | TRAMP_PAGE_WRITE);
    if (!code || !data)
        return "it cannot map memory";
    memset(code, 0, TRAMP_PAGE_SIZE);
    memset(data, 0, TRAMP_PAGE_SIZE);
    size_t size = 0;
    for (size_t i = 0; i < probe->instruction_count; size += probe->code[i++].size)
        tramp_store(code + size, probe->code[i].size, isa->big_endian, probe->code[i].bits);
    memcpy(code + size, isa->trap, isa->trap_size);
    operations->code_changed(engine, CODE, TRAMP_PAGE_SIZE);

    tramp_state free_bits;
    tramp_isa_reset_state(isa, state, &free_bits);
    state->word[isa->pc] = CODE;
    state->word[isa->sp] = TRAMP_PROBE_STACK;
    for (size_t i = 0; i < probe->marker_count; i++)
        state->word[probe->markers[i].word] = probe->markers[i].before;
    operations->start(engine, state);
    tramp_stop stop = operations->run(engine, LIMIT, NULL);
    *state = (tramp_state){{0}};
    operations->get_state(engine, state);
    operations->unmap(engine, CODE, TRAMP_PAGE_SIZE);
    operations->unmap(engine, DATA, TRAMP_PAGE_SIZE);
    if (stop.kind == TRAMP_STOP_TRAP && state->word[isa->pc] == CODE + size)
        return NULL;
    return stop.reason ? stop.reason : "the probe stopped in the wrong place";
}

static void weigh_markers(const tramp_probe *probe, const tramp_state *state, tramp_state *shown, tramp_state *refuted)
{
    for (size_t i = 0; i < probe->marker_count; i++) {
        const tramp_marker *marker = &probe->markers[i];
        tramp_state *verdict = state->word[marker->word] == marker->after ? shown : refuted;
        for (size_t k = 0; k < marker->count; k++)
            verdict->word[marker->first + k * marker->stride] = UINT64_MAX;
    }
}

bool tramp_self_test(tramp_engine *engine, tramp_error *error)
{
    const tramp_isa *isa = engine->isa;
    const tramp_isa_details *details = isa->details;
    tramp_state state, shown = {{0}}, refuted = {{0}};
    const char *trouble = run_probe(engine, details->probe, &state);
    if (trouble)
        return TRAMP_FAIL(error, NULL, "the %s engine failed its self-test on %s: %s", engine->name, isa->name,
                          trouble);
    weigh_markers(details->probe, &state, &shown, &refuted);
    if (details->exotic_probe && !run_probe(engine, details->exotic_probe, &state))
        weigh_markers(details->exotic_probe, &state, &shown, &refuted);

    shown.word[isa->pc] = UINT64_MAX;
    engine->observable = (tramp_state){{0}};
    for (size_t i = 0; i < isa->register_count; i++)
        tramp_register_mark(&isa->registers[i], &engine->observable);
    for (size_t i = 0; i < isa->state_words; i++)
        engine->observable.word[i] &= shown.word[i] & ~refuted.word[i];
    return true;
}
