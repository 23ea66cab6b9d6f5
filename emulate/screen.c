/* Screening: traps, system calls and instructions that must not run. */
#include "emulate/screen.h"

#include <string.h>

bool tramp_screen_bars(const tramp_screen *screen, const uint8_t *bytes, const tramp_instruction *instruction,
                       bool distrusted, tramp_stop_kind *kind)
{
    const tramp_isa *isa = screen->isa;
    if (memcmp(bytes, isa->trap, isa->trap_size) == 0)
        *kind = TRAMP_STOP_TRAP;
    else if (instruction->flow == TRAMP_FLOW_SYSTEM_CALL)
        *kind = TRAMP_STOP_EXCEPTION;
    else if (instruction->forbidden || instruction->level >= isa->level_count - isa->foreign_levels)
        *kind = TRAMP_STOP_ILLEGAL;
    else if (distrusted)
        *kind = instruction->flow == TRAMP_FLOW_UNDEFINED ? TRAMP_STOP_ILLEGAL : TRAMP_STOP_UNSUPPORTED;
    else
        return false;
    return true;
}

tramp_stop tramp_screen_stop(tramp_screen *screen, uint64_t pc, tramp_stop_kind kind)
{
    uint8_t bytes[TRAMP_LONGEST_INSTRUCTION];
    size_t size = tramp_mappings_fetch(screen->mappings, pc, bytes);
    tramp_arena *arena = &screen->reasons;
    tramp_arena_clear(arena);
    const char *text = tramp_disassemble(screen->decoder, arena, bytes, size, pc);
    const char *reason = kind == TRAMP_STOP_UNSUPPORTED
                             ? tramp_format(arena, "%s '%s'%s", screen->excuse[0], text, screen->excuse[1])
                         : kind == TRAMP_STOP_ILLEGAL ? tramp_format(arena, "illegal instruction '%s'", text)
                                                      : tramp_format(arena, "system call '%s'", text);
    return (tramp_stop){.kind = kind, .pc = pc, .reason = reason};
}

tramp_stop tramp_screen_refusal(tramp_screen *screen, uint64_t pc)
{
    uint8_t bytes[TRAMP_LONGEST_INSTRUCTION];
    size_t size = tramp_mappings_fetch(screen->mappings, pc, bytes);
    bool exists = tramp_is_instruction(screen->decoder, bytes, size);
    return tramp_screen_stop(screen, pc, exists ? TRAMP_STOP_UNSUPPORTED : TRAMP_STOP_ILLEGAL);
}
