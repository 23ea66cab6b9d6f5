/* Writes a subject as a stub dump: the names first, then the memory that they lie in. */
#include "corpus/files/readers.h"

#include <inttypes.h>

enum { BYTES_A_LINE = 32 };

static bool is_plain(char c)
{
    return c >= ' ' && c <= '~';
}

/* Ends a line with text, in quotes if the reader would not give it back as it stands. */
static void write_text(FILE *stream, const char *text)
{
    size_t length = strlen(text);
    bool quoted = !length || *text == '"' || *text == ' ' || text[length - 1] == ' ';
    for (size_t i = 0; i < length; i++)
        quoted |= !is_plain(text[i]);
    if (!quoted) {
        fprintf(stream, " %s\n", text);
        return;
    }
    fputs(" \"", stream);
    for (; *text; text++)
        fprintf(stream, !is_plain(*text) ? "\\x%02x" : strchr("\"\\", *text) ? "\\%c" : "%c", (unsigned char)*text);
    fputs("\"\n", stream);
}

static void write_optional_text(FILE *stream, const char *keyword, const char *text)
{
    if (!text)
        return;
    fputs(keyword, stream);
    write_text(stream, text);
}

static void write_address(FILE *stream, const char *keyword, tramp_addr address, tramp_addr usual)
{
    if (address != usual)
        fprintf(stream, "%s 0x%" PRIx64 "\n", keyword, address);
}

static void write_bytes(FILE *stream, const uint8_t *bytes, uint64_t size)
{
    static const char digits[] = "0123456789abcdef";
    for (uint64_t done = 0; done < size;) {
        char line[2 * BYTES_A_LINE + 1] = "";
        for (size_t i = 0; i < BYTES_A_LINE && done < size; i++, done++) {
            line[2 * i] = digits[bytes[done] >> 4];
            line[2 * i + 1] = digits[bytes[done] & 15];
        }
        fprintf(stream, "  bytes %s\n", line);
    }
}

static void write_segment(FILE *stream, const tramp_segment *segment)
{
    fprintf(stream, "memory 0x%" PRIx64 " %c%c%c\n", segment->address, segment->access & TRAMP_READ ? 'r' : '-',
            segment->access & TRAMP_WRITE ? 'w' : '-', segment->access & TRAMP_EXECUTE ? 'x' : '-');
    write_bytes(stream, segment->bytes, segment->stored);
    if (segment->size > segment->stored)
        fprintf(stream, "  zeros %" PRIu64 "\n", segment->size - segment->stored);
}

static void write_settings(FILE *stream, const char *keyword, const tramp_setting *settings, size_t count)
{
    tramp_arena arena = {0};
    for (size_t i = 0; i < count; i++)
        write_optional_text(stream, keyword, tramp_format(&arena, "%s=%s", settings[i].name, settings[i].value));
    tramp_arena_clear(&arena);
}

static void write_symbol(FILE *stream, const tramp_symbol *symbol)
{
    static const char *const kinds[] = {[TRAMP_SYMBOL_STUB] = "stub",
                                        [TRAMP_SYMBOL_FUNCTION] = "function",
                                        [TRAMP_SYMBOL_DATA] = "data",
                                        [TRAMP_SYMBOL_IMPORT] = "import"};
    fprintf(stream, "%s 0x%" PRIx64, kinds[symbol->kind], symbol->start);
    write_text(stream, symbol->name);
    if (symbol->size || symbol->kind == TRAMP_SYMBOL_STUB)
        fprintf(stream, "  size %" PRIu64 "\n", symbol->size);
    if (symbol->reserved)
        fprintf(stream, "  reserved %" PRIu64 "\n", symbol->reserved);
    write_address(stream, "  pointer", symbol->function.pointer, symbol->start);
    write_address(stream, "  entry", symbol->function.entry, symbol->start);
    write_address(stream, "  toc", symbol->function.toc, 0);
    write_address(stream, "  local-entry", symbol->local_entry, 0);
    if (symbol->from_perf_map)
        fputs("  from-perf-map\n", stream);
    if (symbol->label != TRAMP_LABEL_AS_NEEDED)
        fputs(symbol->label == TRAMP_LABEL_ALWAYS ? "  name-in-ids\n" : "  no-name-in-ids\n", stream);
    write_optional_text(stream, "  oracle", symbol->oracle);
    write_settings(stream, "  set", symbol->settings, symbol->setting_count);
    write_settings(stream, "  bind", symbol->bindings, symbol->binding_count);
}

void tramp_dump_write(FILE *stream, const tramp_subject *subject)
{
    fprintf(stream, "%s %d\n", TRAMP_DUMP_KEYWORD, TRAMP_DUMP_FORMAT);
    write_optional_text(stream, "target", subject->target);
    write_optional_text(stream, "profile", subject->profile);
    if (subject->landing_pads)
        fputs("landing-pads\n", stream);
    if (subject->knows_flushes)
        fputs("lists-flushes\n", stream);
    for (size_t i = 0; i < subject->symbol_count; i++)
        write_symbol(stream, &subject->symbols[i]);
    for (size_t i = 0; i < subject->segment_count; i++)
        write_segment(stream, &subject->segments[i]);
    for (size_t i = 0; i < subject->unwind_count; i++) {
        const tramp_unwind_data *frames = &subject->unwind[i];
        fprintf(stream, "%s 0x%" PRIx64 " 0x%" PRIx64 "\n", frames->debug_frame ? "debug-frame" : "eh-frame",
                frames->address, frames->bias);
        write_bytes(stream, frames->bytes, frames->size);
    }
    for (size_t i = 0; i < subject->flush_count; i++)
        fprintf(stream, "flush 0x%" PRIx64 " %" PRIu64 "\n", subject->flushes[i].address, subject->flushes[i].size);
    for (size_t i = 0; i < subject->line_count; i++) {
        fprintf(stream, "source 0x%" PRIx64 " %u", subject->lines[i].address, subject->lines[i].line);
        write_text(stream, subject->lines[i].file);
    }
}
