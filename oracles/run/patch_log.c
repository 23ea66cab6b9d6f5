/* Keeping and searching the log of a round's patches. */
#include "oracles/run/patch_log.h"

static void add(tramp_ranges *list, tramp_arena *arena, tramp_range range)
{
    if (list->count == list->room)
        (void)TRAMP_APPEND(arena, list->items, list->room);
    list->items[list->count++] = range;
}

static const tramp_range *latest_holding(const tramp_ranges *list, uint64_t address)
{
    for (size_t i = list->count; i-- > 0;)
        if (address - list->items[i].address < list->items[i].size)
            return &list->items[i];
    return NULL;
}

void tramp_patch_log_clear(tramp_patch_log *log)
{
    log->change_count = log->instructions.count = log->flushes.count = 0;
}

void tramp_patch_log_run(tramp_patch_log *log, tramp_arena *arena, tramp_range instruction)
{
    const tramp_range *known = tramp_patch_log_instruction(log, instruction.address);
    if (!known || known->address != instruction.address || known->size != instruction.size)
        add(&log->instructions, arena, instruction);
}

void tramp_patch_log_flush(tramp_patch_log *log, tramp_arena *arena, tramp_range flushed)
{
    add(&log->flushes, arena, flushed);
    for (size_t i = 0; i < log->change_count; i++)
        log->changes[i].flushed |= log->changes[i].address - flushed.address < flushed.size;
}

bool tramp_patch_log_flushed(const tramp_patch_log *log, uint64_t address)
{
    return latest_holding(&log->flushes, address) != NULL;
}

const tramp_range *tramp_patch_log_instruction(const tramp_patch_log *log, uint64_t address)
{
    return latest_holding(&log->instructions, address);
}

const tramp_patched_byte *tramp_patch_log_change(const tramp_patch_log *log, uint64_t address)
{
    for (size_t i = log->change_count; i-- > 0;)
        if (log->changes[i].address == address)
            return &log->changes[i];
    return NULL;
}
