/* One CIE and one FDE, as in DWARF 5 section 6.4 and the LSB's "Exception Frames". Both alignment factors are 1. */
#include "emit/unwind.h"

enum call_frame_opcode {
    CFA_NOP = 0x00,
    CFA_ADVANCE_LOC2 = 0x03,
    CFA_UNDEFINED = 0x07,
    CFA_SAME_VALUE = 0x08,
    CFA_REGISTER = 0x09,
    CFA_REMEMBER_STATE = 0x0a,
    CFA_RESTORE_STATE = 0x0b,
    CFA_DEF_CFA = 0x0c,
    CFA_DEF_CFA_OFFSET = 0x0e,
    CFA_OFFSET_EXTENDED_SF = 0x11,
    CFA_GNU_WINDOW_SAVE = 0x2d,
    CFA_ADVANCE_LOC = 0x40
};

enum { CIE_VERSION = 1, POINTER_UDATA4 = 0x03, POINTER_UDATA8 = 0x04, LENGTH_SIZE = 4, LEB_MORE = 0x80 };

static void put_byte(tramp_unwind *unwind, uint64_t value)
{
    tramp_put(&unwind->data, value, 1);
}

static void put_unsigned(tramp_unwind *unwind, uint64_t value)
{
    for (; !fits_unsigned(value, 7); value >>= 7)
        put_byte(unwind, low_bits(value, 7) | LEB_MORE);
    put_byte(unwind, value);
}

static void put_signed(tramp_unwind *unwind, int64_t value)
{
    for (; !fits_signed(value, 7); value >>= 7)
        put_byte(unwind, low_bits((uint64_t)value, 7) | LEB_MORE);
    put_byte(unwind, low_bits((uint64_t)value, 7));
}

static void put_rule(tramp_unwind *unwind, enum call_frame_opcode opcode)
{
    size_t advance = tramp_offset(unwind->code) - unwind->last;
    unwind->last += advance;
    if (!fits_unsigned(advance, 6)) {
        put_byte(unwind, CFA_ADVANCE_LOC2);
        tramp_put(&unwind->data, require_unsigned(&unwind->data, advance, 16, "distance between rules"), 2);
    } else if (advance) {
        put_byte(unwind, CFA_ADVANCE_LOC | advance);
    }
    put_byte(unwind, opcode);
}

static void close_entry(tramp_unwind *unwind, size_t entry)
{
    while (tramp_offset(&unwind->data) % unwind->word_size && !tramp_buffer_failed(&unwind->data))
        put_byte(unwind, CFA_NOP);
    tramp_merge(&unwind->data, entry, tramp_offset(&unwind->data) - entry - LENGTH_SIZE, LENGTH_SIZE);
}

static void put_common_entry(tramp_unwind *unwind, const tramp_unwind_rules *rules, unsigned pushed)
{
    static const char augmentation[] = "zR";
    tramp_put32(&unwind->data, 0); /* length */
    tramp_put32(&unwind->data, 0); /* marks a CIE */
    put_byte(unwind, CIE_VERSION);
    for (size_t i = 0; i < sizeof augmentation; i++)
        put_byte(unwind, (uint8_t)augmentation[i]);
    put_unsigned(unwind, 1); /* code alignment */
    put_signed(unwind, 1);   /* data alignment */
    put_byte(unwind, rules->return_address);
    put_unsigned(unwind, 1); /* size of the augmentation's data */
    put_byte(unwind, unwind->word_size == 8 ? POINTER_UDATA8 : POINTER_UDATA4);
    tramp_unwind_cfa(unwind, rules->sp, rules->cfa_offset);
    if (pushed)
        tramp_unwind_saved(unwind, rules->return_address, -(int64_t)pushed);
    close_entry(unwind, 0);
}

void tramp_unwind_open(tramp_unwind *unwind, const tramp_buffer *code, uint8_t bytes[TRAMP_UNWIND_SIZE],
                       const tramp_unwind_rules *rules, unsigned word_size, unsigned pushed)
{
    tramp_buffer *data = &unwind->data;
    tramp_buffer_open(data, bytes, TRAMP_UNWIND_SIZE, 0, code->big_endian);
    unwind->code = code;
    unwind->word_size = word_size;
    unwind->first = unwind->last = tramp_offset(code);
    put_common_entry(unwind, rules, pushed);

    unwind->entry = tramp_offset(data);
    tramp_put32(data, 0);                            /* length */
    tramp_put32(data, (uint32_t)tramp_offset(data)); /* back to the CIE */
    tramp_put_data(data, tramp_here(code), word_size);
    unwind->range = tramp_offset(data);
    tramp_put_data(data, 0, word_size);
    put_unsigned(unwind, 0); /* size of the augmentation's data */
}

size_t tramp_unwind_close(tramp_unwind *unwind)
{
    tramp_merge(&unwind->data, unwind->range, tramp_offset(unwind->code) - unwind->first, unwind->word_size);
    close_entry(unwind, unwind->entry);
    tramp_put32(&unwind->data, 0); /* ends the section */
    return tramp_offset(&unwind->data);
}

void tramp_unwind_cfa(tramp_unwind *unwind, unsigned column, int64_t offset)
{
    put_rule(unwind, CFA_DEF_CFA);
    put_unsigned(unwind, column);
    put_unsigned(unwind, require_unsigned(&unwind->data, (uint64_t)offset, 32, "CFA offset"));
}

void tramp_unwind_cfa_offset(tramp_unwind *unwind, int64_t offset)
{
    put_rule(unwind, CFA_DEF_CFA_OFFSET);
    put_unsigned(unwind, require_unsigned(&unwind->data, (uint64_t)offset, 32, "CFA offset"));
}

void tramp_unwind_saved(tramp_unwind *unwind, unsigned column, int64_t offset_from_cfa)
{
    put_rule(unwind, CFA_OFFSET_EXTENDED_SF);
    put_unsigned(unwind, column);
    put_signed(unwind, offset_from_cfa);
}

void tramp_unwind_held_in(tramp_unwind *unwind, unsigned column, unsigned holder)
{
    put_rule(unwind, CFA_REGISTER);
    put_unsigned(unwind, column);
    put_unsigned(unwind, holder);
}

void tramp_unwind_restored(tramp_unwind *unwind, unsigned column)
{
    put_rule(unwind, CFA_SAME_VALUE);
    put_unsigned(unwind, column);
}

void tramp_unwind_undefined(tramp_unwind *unwind, unsigned column)
{
    put_rule(unwind, CFA_UNDEFINED);
    put_unsigned(unwind, column);
}

void tramp_unwind_window_saved(tramp_unwind *unwind)
{
    put_rule(unwind, CFA_GNU_WINDOW_SAVE);
}

void tramp_unwind_remember(tramp_unwind *unwind)
{
    put_rule(unwind, CFA_REMEMBER_STATE);
}

void tramp_unwind_recall(tramp_unwind *unwind)
{
    put_rule(unwind, CFA_RESTORE_STATE);
}
