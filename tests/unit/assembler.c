/* Runs llvm-mc over a batch and compares its .text with the encoders' bytes. */
#include "tests/unit/assembler.h"

#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { BATCH_CAPACITY = 4 << 20, BATCH_ADDRESS = 0x40000000, SHOWN_BYTES = 24, SHOWN_DIFFERENCES = 5 };

struct assembler_line {
    const char *text, *file;
    unsigned line;
    size_t offset, size;
};

tramp_buffer *assembler_open(assembler_batch *batch, const char *options, bool big_endian)
{
    *batch = (assembler_batch){.options = options};
    uint8_t *bytes = TRAMP_NEW(&batch->arena, uint8_t, BATCH_CAPACITY);
    tramp_buffer_open(&batch->code, bytes, BATCH_CAPACITY, BATCH_ADDRESS, big_endian);
    return &batch->code;
}

static void drop_unsettled(assembler_batch *batch)
{
    batch->code.cursor = batch->code.start + batch->settled;
    batch->code.error[0] = 0;
}

void assembler_expect(assembler_batch *batch, const char *file, unsigned line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = tramp_vformat(&batch->arena, format, arguments);
    va_end(arguments);
    if (tramp_buffer_failed(&batch->code)) {
        unit_check(false, file, line, "'%s' was refused: %s", text, batch->code.error);
        drop_unsettled(batch);
        return;
    }
    size_t end = tramp_offset(&batch->code);
    *TRAMP_APPEND(&batch->arena, batch->lines, batch->line_count) =
        (struct assembler_line){text, file, line, batch->settled, end - batch->settled};
    batch->settled = end;
}

void assembler_expect_refusal(assembler_batch *batch, const char *file, unsigned line, const char *call)
{
    unit_check(tramp_buffer_failed(&batch->code), file, line, "%s was not refused", call);
    drop_unsettled(batch);
}

static bool assemble(tramp_arena *arena, const char *command, const char *source, const char *object)
{
    FILE *input = popen(tramp_format(arena, "%s -filetype=obj -o %s", command, object), "w");
    if (!input)
        return false;
    fprintf(input, "%s\n", source);
    return pclose(input) == 0;
}

static const Elf_Data *text_section(Elf *elf)
{
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && header.sh_flags & SHF_EXECINSTR)
            return elf_getdata(section, NULL);
    }
    return NULL;
}

static const char *hex(tramp_arena *arena, const uint8_t *bytes, size_t size)
{
    const char *text = "";
    for (size_t i = 0; i < size && i < SHOWN_BYTES; i++)
        text = tramp_format(arena, "%s%02x", text, bytes[i]);
    return text;
}

static void compare_lines(assembler_batch *batch, const uint8_t *expected, size_t size)
{
    unsigned differences = 0;
    for (size_t i = 0; i < batch->line_count && differences < SHOWN_DIFFERENCES; i++) {
        const struct assembler_line *line = &batch->lines[i];
        const uint8_t *actual = batch->code.start + line->offset;
        if (line->offset + line->size > size)
            break;
        if (memcmp(actual, expected + line->offset, line->size) == 0)
            continue;
        differences++;
        unit_check(false, line->file, line->line, "'%s' is %s, but llvm-mc has %s there", line->text,
                   hex(&batch->arena, actual, line->size), hex(&batch->arena, expected + line->offset, line->size));
    }
    CHECK(size == batch->settled, "the encoders wrote %zu bytes, and llvm-mc %zu", batch->settled, size);
}

static assembler_code read_code(tramp_arena *arena, const char *path)
{
    FILE *object = fopen(path, "rb");
    if (!object)
        return (assembler_code){0};
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fileno(object), ELF_C_READ, NULL);
    const Elf_Data *text = text_section(elf);
    assembler_code code = {0};
    if (text && text->d_size)
        code = (assembler_code){tramp_copy(arena, text->d_buf, text->d_size), text->d_size};
    elf_end(elf);
    fclose(object);
    return code;
}

assembler_code assembler_run(tramp_arena *arena, const char *command, const char *source)
{
    char path[] = "/tmp/trampcheck-assembler-XXXXXX";
    int descriptor = mkstemp(path);
    assembler_code code = {0};
    if (CHECK(descriptor >= 0, "cannot make %s", path)) {
        close(descriptor);
        if (assemble(arena, command, source, path))
            code = read_code(arena, path);
        unlink(path);
    }
    CHECK(code.size > 0, "%s made no code", command);
    return code;
}

void assembler_compare(assembler_batch *batch)
{
    tramp_arena *arena = &batch->arena;
    tramp_strings lines = {0};
    for (size_t i = 0; i < batch->line_count; i++)
        tramp_strings_add(arena, &lines, batch->lines[i].text);
    const char *command = tramp_format(arena, "llvm-mc-19 %s", batch->options);
    assembler_code code = assembler_run(arena, command, tramp_strings_join(arena, &lines, "\n"));
    if (code.size)
        compare_lines(batch, code.bytes, code.size);
    tramp_arena_clear(arena);
}

assembler_values assembler_unsigned(unsigned bits)
{
    uint64_t all = UINT64_MAX >> (64 - bits);
    assembler_values values = {{0, (int64_t)all}, 2};
    for (unsigned bit = 0; bit < bits; bit++) {
        values.items[values.count++] = (int64_t)(UINT64_C(1) << bit);
        values.items[values.count++] = (int64_t)(all ^ UINT64_C(1) << bit);
    }
    return values;
}

assembler_values assembler_signed(unsigned bits)
{
    assembler_values values = assembler_unsigned(bits);
    uint64_t all = (uint64_t)values.items[1], sign = all ^ all >> 1;
    for (size_t i = 0; i < values.count; i++)
        values.items[i] = (int64_t)(((uint64_t)values.items[i] ^ sign) - sign);
    return values;
}
