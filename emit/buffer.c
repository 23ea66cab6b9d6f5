/* The code buffer's slow paths, and labels. */
#include "emit/buffer.h"

#include <stdarg.h>
#include <stdio.h>

void tramp_buffer_open(tramp_buffer *code, uint8_t *bytes, size_t capacity, tramp_addr address, bool big_endian)
{
    code->start = code->cursor = bytes;
    code->end = code->fast_end = bytes + capacity;
    code->address = address;
    code->big_endian = big_endian;
    code->open_fixups = 0;
    code->pinned = 0;
    code->marked_file = NULL;
    code->marked_line = 0;
    code->mark = NULL;
    code->context = NULL;
    TRAMP_MARK(code);
    code->error[0] = 0;
}

void tramp_buffer_watch(tramp_buffer *code, tramp_marker *mark, void *context)
{
    code->mark = mark;
    code->context = context;
    code->fast_end = code->start;
}

void tramp_buffer_fail(tramp_buffer *code, const char *format, ...)
{
    if (tramp_buffer_failed(code))
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(code->error, sizeof code->error, format, arguments);
    va_end(arguments);
}

static void merge_bytes(const tramp_buffer *code, uint8_t *at, uint64_t bits, unsigned size)
{
    for (unsigned i = 0; i < size; i++)
        at[code->big_endian ? size - 1 - i : i] |= (uint8_t)(bits >> 8 * i);
}

static void put_bytes(tramp_buffer *code, uint64_t value, unsigned size)
{
    if (code->end - code->cursor < (ptrdiff_t)size) {
        tramp_buffer_fail(code, "the buffer of %td bytes is full", code->end - code->start);
        return;
    }
    memset(code->cursor, 0, size);
    merge_bytes(code, code->cursor, value, size);
    code->cursor += size;
}

void tramp_put_data(tramp_buffer *code, uint64_t value, unsigned size)
{
    put_bytes(code, value, size);
    tramp_pin(code);
}

void tramp_put_slowly(tramp_buffer *code, uint64_t instruction, unsigned size)
{
    tramp_addr address = tramp_here(code);
    put_bytes(code, instruction, size);
    code->marked_file = code->file;
    code->marked_line = code->line;
    if (code->mark && !tramp_buffer_failed(code))
        code->mark(code->context, address, code->file, code->line);
}

void tramp_merge(tramp_buffer *code, size_t site, uint64_t bits, unsigned size)
{
    if (site + size > tramp_offset(code))
        tramp_buffer_fail(code, "a fix-up at offset %zu lies outside the code", site);
    else
        merge_bytes(code, code->start + site, bits, size);
}

void tramp_refer(tramp_buffer *code, tramp_label *label, size_t site, tramp_fixup *fix)
{
    if (label->bound) {
        fix(code, site, (int64_t)label->offset - (int64_t)site);
    } else if (label->use_count == TRAMP_LABEL_USES) {
        tramp_buffer_fail(code, "more than %d branches wait for one label", TRAMP_LABEL_USES);
    } else {
        label->uses[label->use_count].site = site;
        label->uses[label->use_count++].fix = fix;
        code->open_fixups++;
    }
}

void tramp_bind(tramp_buffer *code, tramp_label *label)
{
    require_that(code, !label->bound, "a label is bound twice");
    tramp_pin(code);
    label->bound = true;
    label->offset = tramp_offset(code);
    code->open_fixups -= label->use_count;
    for (unsigned i = 0; i < label->use_count; i++)
        tramp_refer(code, label, label->uses[i].site, label->uses[i].fix);
    label->use_count = 0;
}
