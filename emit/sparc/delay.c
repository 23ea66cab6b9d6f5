/* Decides whether the last instruction may move into a delay slot. */
#include "emit/sparc/delay.h"

#include "emit/sparc/encode.h"

/* False if a label, an unwind rule, data or a delay slot pins it. */
static bool peek(const tramp_emitter *e, uint32_t *instruction)
{
    size_t offset = tramp_offset(&e->code);
    if (tramp_buffer_failed(&e->code) || offset < e->code.pinned + 4 || offset < e->unwind.last + 4)
        return false;
    const uint8_t *at = e->code.cursor - 4;
    *instruction = (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
    return true;
}

static uint32_t op3_of(uint32_t instruction)
{
    return instruction >> 30 << 6 | low_bits(instruction >> 19, 6);
}

static tramp_reg destination_of(uint32_t instruction)
{
    return low_bits(instruction >> 25, 5);
}

static bool is_sethi(uint32_t instruction)
{
    return instruction >> 30 == 0 && low_bits(instruction >> 22, 3) == OP2_SETHI;
}

/* A constant, arithmetic that leaves the flags alone, a shift, a load or a store. */
static bool is_movable(uint32_t instruction)
{
    uint32_t op = op3_of(instruction);
    return is_sethi(instruction) || (op >= ADD && op < ADDCC) || (op >= SLL && op <= SRA) || op >= LDUW;
}

static uint32_t registers_of(uint32_t instruction)
{
    uint32_t destination = op3_of(instruction) >= LDF ? 0 : SPARC_SET(destination_of(instruction));
    if (is_sethi(instruction))
        return destination;
    return destination | SPARC_SET(instruction >> 14) | (instruction & IMMEDIATE_BIT ? 0 : SPARC_SET(instruction));
}

/* What comes before it may have had a different mark, so that stays where it is. */
static void take_back(tramp_buffer *code)
{
    code->cursor -= 4;
    tramp_pin(code);
}

sparc_slot tramp_sparc_take_slot(tramp_emitter *e, uint32_t uses)
{
    sparc_slot slot = {.file = e->code.marked_file, .line = e->code.marked_line};
    slot.filled =
        peek(e, &slot.instruction) && is_movable(slot.instruction) && !(registers_of(slot.instruction) & uses);
    if (slot.filled)
        take_back(&e->code);
    return slot;
}

void tramp_sparc_put_slot(tramp_emitter *e, const sparc_slot *slot)
{
    tramp_buffer *code = &e->code;
    if (slot->filled) {
        const char *file = code->file;
        unsigned line = code->line;
        code->file = slot->file;
        code->line = slot->line;
        tramp_put32(code, slot->instruction);
        code->file = file;
        code->line = line;
    } else {
        nop(code);
    }
    tramp_pin(code);
}

tramp_reg tramp_sparc_take_move(tramp_emitter *e, tramp_reg reg)
{
    uint32_t instruction;
    if (!peek(e, &instruction) || op3_of(instruction) != OR || destination_of(instruction) != reg)
        return reg;
    /* A move has g0 as rs1 and no immediate, which leaves only rs2 in these bits. */
    uint32_t sources = low_bits(instruction, 19);
    if (!fits_unsigned(sources, 5))
        return reg;
    take_back(&e->code);
    return sources;
}
