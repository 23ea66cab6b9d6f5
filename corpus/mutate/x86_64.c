/* x86-64's fields, which follow the prefixes. Those within the first eight bytes are changed. */
#include "corpus/mutate/fields.h"

enum { SPAN = 8, REX = 0x40, REX_W = 8, ESCAPE = 0x0f, DIRECT = 3, HAS_SIB = 4, RIP_RELATIVE = 5 };

static uint64_t in_byte(size_t index, uint64_t bits)
{
    return index < SPAN ? bits << 8 * index : 0;
}

/* In a group, ModRM's reg field is part of the opcode. */
static bool is_group(uint8_t opcode)
{
    return (opcode & 0xfc) == 0x80 || (opcode & 0xf6) == 0xf6 || (opcode & 0xf8) == 0xc0;
}

static void find_operands(const uint8_t *bytes, size_t size, size_t at, bool group, tramp_format_row *row)
{
    unsigned mode = bytes[at] >> 6;
    unsigned base = bytes[at] & 7;
    bool sib = mode != DIRECT && base == HAS_SIB;
    row->registers[0] = group ? 0 : in_byte(at, 1 << 3);
    row->registers[1] = mode == 0 && base == RIP_RELATIVE ? 0 : in_byte(at + sib, 2);
    row->offset = at + sib + 1 < size ? in_byte(at + sib + 1, 8) : 0;
}

static tramp_format_row find_fields(const uint8_t *bytes, size_t size)
{
    tramp_format_row row = {0};
    size_t at = bytes[0] == 0x66 || (bytes[0] & 0xfe) == 0xf2;
    if ((bytes[at] & 0xf0) == REX) {
        row.width = in_byte(at, bytes[at] & REX_W);
        at++;
    }
    bool escaped = bytes[at] == ESCAPE;
    at += escaped;
    uint8_t opcode = bytes[at];
    bool conditional = (opcode & 0xf0) == (escaped ? 0x80 : 0x70);
    if (conditional || (!escaped && (opcode & 0xfc) == 0xe8)) { /* jcc, call, jmp */
        row.condition = conditional ? in_byte(at, 1) : 0;
        row.offset = in_byte(at + 1, 1);
    } else if (!escaped && ((opcode & 0xf0) == 0x50 || (opcode & 0xf0) == 0xb0)) { /* push, pop, mov an immediate */
        row.registers[0] = in_byte(at, 1);
        row.offset = at + 1 < size ? in_byte(at + 1, 8) : 0;
    } else if (at + 1 < size && !(escaped && (opcode & 0xfe) == 0x1e)) { /* all but endbr64 and long no-ops */
        find_operands(bytes, size, at + 1, !escaped && is_group(opcode), &row);
    }
    return row;
}

const tramp_mutator tramp_x86_64_mutator = {{0x90}, 1, SPAN, NULL, 0, find_fields};
