/* Making findings, and listing the code that they blame. */
#include "oracles/explain/explain.h"

#include "oracles/explain/history.h"

#include <string.h>

enum { MOST_FINDINGS = 96, LINES_BEFORE = 3, LINES_AFTER = 1 };

tramp_finding *tramp_report(tramp_round *round, const char *rule, const char *place, const char *format, ...)
{
    for (size_t i = 0; i < round->finding_count; i++)
        if (strcmp(round->findings[i].rule, rule) == 0 && strcmp(round->findings[i].place, place) == 0)
            return NULL;
    if (round->finding_count == MOST_FINDINGS)
        return NULL;
    tramp_finding *finding = TRAMP_APPEND(round->arena, round->findings, round->finding_count);
    finding->rule = rule;
    finding->place = place;
    va_list arguments;
    va_start(arguments, format);
    finding->message = tramp_vformat(round->arena, format, arguments);
    va_end(arguments);
    return round->history ? finding : NULL;
}

void tramp_add_detail(tramp_round *round, tramp_finding *finding, const char *format, ...)
{
    if (!finding)
        return;
    va_list arguments;
    va_start(arguments, format);
    tramp_strings_add(round->arena, &finding->details, tramp_vformat(round->arena, format, arguments));
    va_end(arguments);
}

const char *tramp_instruction_text(tramp_round *round, uint64_t pc)
{
    uint8_t bytes[TRAMP_LONGEST_INSTRUCTION];
    size_t size = tramp_world_read(round->world, pc, false, bytes, sizeof bytes);
    return size ? tramp_disassemble(round->decoder, round->arena, bytes, size, pc) : "(no code)";
}

static uint64_t after(tramp_round *round, uint64_t pc)
{
    uint8_t bytes[TRAMP_LONGEST_INSTRUCTION];
    size_t size = tramp_world_read(round->world, pc, false, bytes, sizeof bytes);
    return pc + (size ? tramp_decode(round->decoder, bytes, size, pc).length : 1);
}

static void add_line(tramp_round *round, tramp_finding *finding, uint64_t pc)
{
    const tramp_subject *subject = round->world->subject;
    tramp_listing_line *line = TRAMP_APPEND(round->arena, finding->listing, finding->listing_count);
    *line = (tramp_listing_line){pc, tramp_address_text(round, pc), tramp_instruction_text(round, pc), NULL,
                                 pc == finding->pc};
    for (size_t i = 0; i < subject->line_count; i++)
        if (subject->lines[i].address == pc)
            line->source = tramp_format(round->arena, "%s:%u", subject->lines[i].file, subject->lines[i].line);
}

/* The instructions that ran before it, and not its neighbours in memory, which may be data. */
static void list_around(tramp_round *round, tramp_finding *finding)
{
    const tramp_history *history = round->history;
    size_t end = history->event_count;
    for (size_t i = history->event_count; i-- > 0 && end == history->event_count;)
        if (history->events[i].kind == TRAMP_EVENT_INSTRUCTION && history->events[i].pc == finding->pc)
            end = i;
    size_t start = end;
    for (size_t lines = 0; start > 0 && lines < LINES_BEFORE && history->events[start - 1].kind != TRAMP_EVENT_ENTRY;)
        lines += history->events[--start].kind == TRAMP_EVENT_INSTRUCTION;
    for (size_t i = start; i < end; i++)
        if (history->events[i].kind == TRAMP_EVENT_INSTRUCTION)
            add_line(round, finding, history->events[i].pc);
    add_line(round, finding, finding->pc);
    for (size_t i = end + 1, lines = 0; i < history->event_count && lines < LINES_AFTER; i++) {
        if (history->events[i].kind == TRAMP_EVENT_INSTRUCTION && history->events[i].pc == after(round, finding->pc))
            add_line(round, finding, history->events[i].pc);
        lines += history->events[i].kind == TRAMP_EVENT_INSTRUCTION;
    }
}

void tramp_blame(tramp_round *round, tramp_finding *finding, uint64_t pc)
{
    if (!finding)
        return;
    finding->has_pc = true;
    finding->pc = pc;
    list_around(round, finding);
}

void tramp_blame_last(tramp_round *round, tramp_finding *finding)
{
    tramp_blame(round, finding, round->watch.last.pc);
}

void tramp_blame_branch(tramp_round *round, tramp_finding *finding)
{
    const tramp_watch *watch = &round->watch;
    bool in_its_slot =
        watch->branch.instruction.delayed && watch->last.pc == watch->branch.pc + watch->branch.instruction.length;
    tramp_blame(round, finding, in_its_slot ? watch->branch.pc : watch->last.pc);
}

void tramp_blame_register(tramp_round *round, tramp_finding *finding, uint16_t word, bool but_one)
{
    if (!finding)
        return;
    const tramp_history *history = round->history;
    const tramp_change *change = tramp_history_register(history, history->change_count, word, UINT64_MAX);
    if (change && but_one)
        change = tramp_history_register(history, (size_t)(change - history->changes), word, UINT64_MAX);
    if (change && history->events[change->event].kind == TRAMP_EVENT_INSTRUCTION)
        tramp_blame(round, finding, history->events[change->event].pc);
    else
        tramp_blame_branch(round, finding);
}
