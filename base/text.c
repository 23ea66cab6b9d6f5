/* Escaping, for reports and for the shell. */
#include "base/text.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

const tramp_syntax tramp_plain_syntax = {0};
const tramp_syntax tramp_markup_syntax = {
    .escapes = {['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;"}};

/* The length of the UTF-8 character at `text` (RFC 3629), or zero if there is none. */
static size_t decode(const char *text, uint32_t *character)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *character = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return 0;
    size_t length = 2 + (size_t)(bytes[0] >= 0xe0) + (size_t)(bytes[0] >= 0xf0);
    *character &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *character = *character << 6 | (bytes[i] & 0x3fU);
    }
    bool surrogate = *character >= 0xd800 && *character <= 0xdfff;
    return *character < least[length] || *character > 0x10ffff || surrogate ? 0 : length;
}

/* Controls, line separators, changes of direction, and the two characters that XML forbids. */
static bool is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7f && character < 0xa0) ||
           (character >= 0x2028 && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069) ||
           character == 0xfffe || character == 0xffff;
}

static const char *skip_ordinary(const tramp_syntax *syntax, const char *text)
{
    while ((unsigned char)*text >= ' ' && (unsigned char)*text < 0x7f && !syntax->escapes[(unsigned char)*text])
        text++;
    return text;
}

static size_t write_character(FILE *out, const tramp_syntax *syntax, const char *text)
{
    uint32_t character = 0;
    size_t length = decode(text, &character);
    if (length == 1 && syntax->escapes[character]) {
        fputs(syntax->escapes[character], out);
    } else if (length && !is_control(character)) {
        fwrite(text, 1, length, out);
    } else if (length && syntax->unicode_escapes) {
        fprintf(out, "\\u%04x", character);
    } else {
        fprintf(out, "%sx%02x", syntax->escapes['\\'] ? syntax->escapes['\\'] : "\\", (unsigned char)*text);
        return 1;
    }
    return length;
}

void tramp_write_text(FILE *out, const tramp_syntax *syntax, const char *text)
{
    while (*text) {
        const char *end = skip_ordinary(syntax, text);
        fwrite_unlocked(text, 1, (size_t)(end - text), out);
        text = *end ? end + write_character(out, syntax, end) : end;
    }
}

static void write_count(FILE *out, size_t count)
{
    if (count >= 10)
        write_count(out, count / 10);
    putc_unlocked('0' + (int)(count % 10), out);
}

void tramp_print(FILE *out, const tramp_syntax *syntax, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (; *format; format++) {
        if (*format != '%') {
            putc_unlocked(*format, out);
        } else if (*++format == 's') {
            tramp_write_text(out, syntax, va_arg(arguments, const char *));
        } else if (*format++ == 'z') {
            write_count(out, va_arg(arguments, size_t));
        } else {
            abort();
        }
    }
    va_end(arguments);
}

static bool is_printable(const char *text)
{
    uint32_t character = 0;
    for (size_t length = 0; *text; text += length) {
        length = decode(text, &character);
        if (!length || is_control(character))
            return false;
    }
    return true;
}

const char *tramp_shell_word(tramp_arena *arena, const char *word)
{
    static const char safe[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
    static const tramp_syntax quoted = {.escapes = {['\''] = "'\\''"}};
    if (*word && !word[strspn(word, safe)])
        return word;
    tramp_arena scratch = {0};
    tramp_sheet *sheet = tramp_sheet_open(&scratch);
    if (is_printable(word)) {
        tramp_print(sheet->out, &quoted, "'%s'", word);
    } else {
        /* Dollar-single-quotes (POSIX.1-2024), with octal escapes since they have a fixed length. */
        fputs("$'", sheet->out);
        for (; *word; word++)
            fprintf(sheet->out, strchr(safe, *word) ? "%c" : "\\%03o", (unsigned char)*word);
        fputc('\'', sheet->out);
    }
    word = tramp_format(arena, "%s", tramp_sheet_take(sheet));
    tramp_arena_clear(&scratch);
    return word;
}

const char *tramp_short_list(tramp_arena *arena, const tramp_strings *list, size_t most)
{
    tramp_strings first = {list->items, list->count < most ? list->count : most};
    const char *text = tramp_strings_join(arena, &first, ", ");
    return list->count > most ? tramp_format(arena, "%s and %zu more", text, list->count - most) : text;
}

static void close_sheet(void *object)
{
    tramp_sheet *sheet = object;
    fclose(sheet->out);
    free(sheet->text);
}

tramp_sheet *tramp_sheet_open(tramp_arena *arena)
{
    tramp_sheet *sheet = TRAMP_NEW(arena, tramp_sheet, 1);
    sheet->out = open_memstream(&sheet->text, &sheet->size);
    if (!sheet->out)
        tramp_exhausted();
    tramp_arena_defer(arena, close_sheet, sheet);
    return sheet;
}

const char *tramp_sheet_take(tramp_sheet *sheet)
{
    /* A stream into memory fails only for want of memory. */
    if (putc('\0', sheet->out) == EOF || fflush(sheet->out) != 0 || ferror(sheet->out))
        tramp_exhausted();
    sheet->size--;
    rewind(sheet->out);
    return sheet->text;
}
