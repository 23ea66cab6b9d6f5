/* Moves registers between a state, the two images and qemu's CPU, as late and as seldom as it can. */
#include "base/bytes.h"
#include "emulate/qemu/guest.h"

static uint64_t read_field(const tramp_isa *isa, const tramp_image *image, const tramp_field *field, size_t index)
{
    const uint8_t *place = image->bytes + field->offset + index * field->step;
    return tramp_load(place, field->size, isa->big_endian) >> field->shift & field->mask;
}

static void write_field(const tramp_isa *isa, tramp_image *image, const tramp_field *field, size_t index,
                        uint64_t value)
{
    uint8_t *place = image->bytes + field->offset + index * field->step;
    uint64_t others = tramp_load(place, field->size, isa->big_endian) & ~(field->mask << field->shift);
    tramp_store(place, field->size, isa->big_endian, others | (value & field->mask) << field->shift);
}

static void read_image(const tramp_isa *isa, const tramp_image *image, const tramp_field *field, tramp_state *state)
{
    for (; field->count; field++)
        for (size_t i = 0; i < field->count; i++)
            state->word[field->word + i * field->word_step] = read_field(isa, image, field, i);
}

static void write_image(const tramp_isa *isa, tramp_image *image, const tramp_field *field, const tramp_state *state)
{
    for (; field->count; field++)
        for (size_t i = 0; i < field->count; i++)
            write_field(isa, image, field, i, state->word[field->word + i * field->word_step]);
}

/* The general registers and the pc are in plain rows, which come first. */
static const tramp_field *row_with(const tramp_guest *guest, uint16_t word)
{
    const tramp_field *field = guest->target->core;
    while (word < field->word || word >= field->word + field->count)
        field++;
    return field;
}

uint64_t tramp_guest_word(const tramp_guest *guest, const tramp_image *core, uint16_t word)
{
    const tramp_field *field = row_with(guest, word);
    return read_field(guest->engine.isa, core, field, word - field->word);
}

void tramp_guest_set_word(const tramp_guest *guest, tramp_image *core, uint16_t word, uint64_t value)
{
    const tramp_field *field = row_with(guest, word);
    write_field(guest->engine.isa, core, field, word - field->word, value);
    if (word == guest->engine.isa->pc && guest->target->after_jump)
        guest->target->after_jump(guest, core);
}

unsigned tramp_guest_resume(tramp_guest *guest, const tramp_image *before, const char *command, tramp_image *after)
{
    tramp_link *link = &guest->link;
    size_t size = guest->target->core_size;
    if (before) {
        tramp_image written = *before;
        if (guest->target->before_writing)
            guest->target->before_writing(&written);
        tramp_link_ask(link, "G", written.bytes, size);
    }
    tramp_link_ask(link, command, NULL, 0);
    tramp_link_ask(link, "g", NULL, 0);
    unsigned signal = 0;
    bool answered = (!before || tramp_link_take_ok(link)) && tramp_link_take_signal(link, &signal) &&
                    tramp_link_take_bytes(link, after->bytes, size);
    guest->core_unsent = after != &guest->core;
    return answered ? signal : 0;
}

void tramp_guest_fetch_rest(tramp_guest *guest)
{
    if (guest->rest_stale && guest->target->save) {
        memcpy(guest->shared + TRAMP_RESIDENT_CODE, &guest->rest, sizeof guest->rest);
        tramp_guest_call(guest, TRAMP_SAVE, 0, (uint64_t[6]){guest->resident + TRAMP_RESIDENT_CODE});
        memcpy(&guest->rest, guest->shared + TRAMP_RESIDENT_CODE, sizeof guest->rest);
    }
    guest->rest_stale = false;
}

void tramp_guest_send_rest(tramp_guest *guest)
{
    if (guest->rest_unsent) {
        memcpy(guest->shared + TRAMP_RESIDENT_CODE, &guest->rest, sizeof guest->rest);
        tramp_guest_call(guest, TRAMP_LOAD, 0, (uint64_t[6]){guest->resident + TRAMP_RESIDENT_CODE});
    }
    guest->rest_unsent = false;
}

void tramp_guest_get_state(tramp_engine *engine, tramp_state *state)
{
    tramp_guest *guest = tramp_guest_of(engine);
    tramp_guest_fetch_rest(guest);
    read_image(engine->isa, &guest->rest, guest->target->rest, state);
    read_image(engine->isa, &guest->core, guest->target->core, state);
}

void tramp_guest_set_state(tramp_engine *engine, const tramp_state *state)
{
    tramp_guest *guest = tramp_guest_of(engine);
    uint16_t pc = engine->isa->pc;
    if (!guest->has_faulted || state->word[pc] != tramp_guest_word(guest, &guest->core, pc))
        tramp_guest_set_word(guest, &guest->core, pc, state->word[pc]);
    tramp_guest_fetch_rest(guest);
    write_image(engine->isa, &guest->rest, guest->target->rest, state);
    write_image(engine->isa, &guest->core, guest->target->core, state);
    guest->core_unsent = guest->rest_unsent = true;
}

void tramp_guest_start(tramp_engine *engine, const tramp_state *state)
{
    tramp_guest *guest = tramp_guest_of(engine);
    guest->core = guest->first_core;
    guest->rest = guest->first_rest;
    guest->rest_stale = guest->has_faulted = false;
    guest->caller_count = 0;
    tramp_guest_set_state(engine, state);
}
