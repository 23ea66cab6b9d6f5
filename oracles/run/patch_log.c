/* Keeping and searching the log of a round's patches. */
#include "oracles/run/patch_log.h"

void tramp_patch_log_run(tramp_patch_log *log, tramp_arena *arena, tramp_range instruction)
{
    const tramp_range *known = tramp_patch_log_instruction(log, instruction.address);
    if (known && known->address == instruction.address && known->size == instruction.size)
        return;
    if (log->instruction_count == log->instruction_room)
        (void)TRAMP_APPEND(arena, log->instructions, log->instruction_room);
    log->instructions[log->instruction_count++] = instruction;
}

void tramp_patch_log_flush(tramp_patch_log *log, tramp_range flushed)
{
    for (size_t i = 0; i < log->change_count; i++)
        log->changes[i].flushed |= log->changes[i].address - flushed.address < flushed.size;
}

const tramp_range *tramp_patch_log_instruction(const tramp_patch_log *log, uint64_t address)
{
    for (size_t i = log->instruction_count; i-- > 0;)
        if (address - log->instructions[i].address < log->instructions[i].size)
            return &log->instructions[i];
    return NULL;
}

const tramp_patched_byte *tramp_patch_log_change(const tramp_patch_log *log, uint64_t address)
{
    for (size_t i = log->change_count; i-- > 0;)
        if (log->changes[i].address == address)
            return &log->changes[i];
    return NULL;
}
