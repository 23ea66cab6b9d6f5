/* Copying messages, requests and subjects through the mailbox. The reader trusts no count and no pointer in it. */
#include "corpus/plugin/wire.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

void tramp_wire_begin(tramp_wire *wire, bool reading)
{
    wire->at = 0;
    wire->reading = reading;
    wire->overflowed = false;
}

bool tramp_wire_yield(const tramp_wire *wire)
{
    return send(wire->socket, "", 1, MSG_NOSIGNAL) == 1;
}

bool tramp_wire_await(const tramp_wire *wire)
{
    char turn = 0;
    ssize_t got = 0;
    do
        got = recv(wire->socket, &turn, 1, 0);
    while (got < 0 && errno == EINTR);
    return got == 1;
}

/* The next part of the mailbox, or null. */
static uint8_t *advance(tramp_wire *wire, uint64_t count, size_t size)
{
    wire->overflowed |= count > (TRAMP_MAILBOX_SIZE - wire->at) / size;
    if (wire->overflowed)
        return NULL;
    wire->at += count * size;
    return wire->mailbox->bytes + wire->at - count * size;
}

static void pass_plain(tramp_wire *wire, void *object, size_t size)
{
    uint8_t *place = advance(wire, 1, size);
    if (place)
        memcpy(wire->reading ? object : place, wire->reading ? place : object, size);
    else if (wire->reading)
        memset(object, 0, size);
}

/*
 * Passes an array whose pointer, at `field`, and count have been passed already, and gives the array. The reader uses
 * the writer's pointer only to see whether it was null. Its copy ends in an extra zero byte.
 */
static void *pass_array(tramp_wire *wire, void *field, uint64_t count, size_t size)
{
    void *items = NULL;
    memcpy(&items, field, sizeof items);
    uint8_t *place = items && count ? advance(wire, count, size) : NULL;
    if (!wire->reading)
        return place && memcpy(place, items, count * size) ? items : NULL;
    items = !place         ? NULL
            : wire->keeper ? wire->keeper->allocate(wire->keeper, count * size + 1)
                           : tramp_allocate(&wire->arena, count * size + 1, 1);
    memcpy(field, &items, sizeof items);
    return items ? memcpy(items, place, count * size) : NULL;
}
#define PASS_ARRAY(wire, field, count) pass_array(wire, (void *)&(field), count, sizeof *(field))

static void pass_text(tramp_wire *wire, const char **text)
{
    uint64_t size = !wire->reading && *text ? strlen(*text) + 1 : 0;
    pass_plain(wire, &size, sizeof size);
    PASS_ARRAY(wire, *text, size);
}

/* Any byte but 0 and 1 would be undefined as a bool. */
static void settle_flag(const tramp_wire *wire, bool *flag)
{
    if (wire->reading)
        *flag = *(const unsigned char *)flag != 0;
}

void tramp_pass_message(tramp_wire *wire, tramp_message *message)
{
    pass_plain(wire, message, sizeof *message);
    pass_text(wire, &message->name);
    pass_text(wire, &message->text);
    PASS_ARRAY(wire, message->bytes, message->size);
}

void tramp_pass_request(tramp_wire *wire, tramp_request *request)
{
    pass_plain(wire, request, offsetof(tramp_request, number));
    pass_text(wire, &request->stub);
    pass_text(wire, &request->target);
    pass_text(wire, &request->profile);
}

void tramp_pass_operation(tramp_wire *wire, tramp_operation *operation)
{
    pass_plain(wire, operation, sizeof *operation);
    pass_text(wire, &operation->name);
    tramp_operand *operands = PASS_ARRAY(wire, operation->operands, operation->operand_count);
    for (size_t i = 0; operands && i < operation->operand_count; i++) {
        pass_text(wire, &operands[i].name);
        PASS_ARRAY(wire, operands[i].function, 1);
    }
}

static void pass_settings(tramp_wire *wire, const tramp_setting **field, size_t count)
{
    tramp_setting *settings = PASS_ARRAY(wire, *field, count);
    for (size_t i = 0; settings && i < count; i++) {
        pass_text(wire, &settings[i].name);
        pass_text(wire, &settings[i].value);
    }
}

static void pass_symbol(tramp_wire *wire, tramp_symbol *symbol)
{
    settle_flag(wire, &symbol->from_perf_map);
    pass_text(wire, &symbol->name);
    pass_text(wire, &symbol->oracle);
    pass_settings(wire, &symbol->settings, symbol->setting_count);
    pass_settings(wire, &symbol->bindings, symbol->binding_count);
}

void tramp_pass_subject(tramp_wire *wire, tramp_subject *subject)
{
    pass_plain(wire, subject, sizeof *subject);
    settle_flag(wire, &subject->knows_flushes);
    settle_flag(wire, &subject->landing_pads);
    pass_text(wire, &subject->target);
    pass_text(wire, &subject->profile);
    tramp_segment *segments = PASS_ARRAY(wire, subject->segments, subject->segment_count);
    for (size_t i = 0; segments && i < subject->segment_count; i++)
        PASS_ARRAY(wire, segments[i].bytes, segments[i].stored);
    tramp_symbol *symbols = PASS_ARRAY(wire, subject->symbols, subject->symbol_count);
    for (size_t i = 0; symbols && i < subject->symbol_count; i++)
        pass_symbol(wire, &symbols[i]);
    tramp_unwind_data *unwind = PASS_ARRAY(wire, subject->unwind, subject->unwind_count);
    for (size_t i = 0; unwind && i < subject->unwind_count; i++) {
        settle_flag(wire, &unwind[i].debug_frame);
        PASS_ARRAY(wire, unwind[i].bytes, unwind[i].size);
    }
    PASS_ARRAY(wire, subject->flushes, subject->flush_count);
    tramp_source_line *lines = PASS_ARRAY(wire, subject->lines, subject->line_count);
    for (size_t i = 0; lines && i < subject->line_count; i++)
        pass_text(wire, &lines[i].file);
}
