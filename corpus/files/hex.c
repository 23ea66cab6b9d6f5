/* Hex text, as people type it or paste it from source code. What could be read in two ways is refused. */
#include "corpus/files/readers.h"

enum { WORD_DIGITS = 8 };

typedef struct scanner {
    const tramp_input *input;
    tramp_span text;
    uint8_t *bytes;
    size_t size;
    bool in_array;      /* of a declared byte type, where C says that a bare number is decimal */
    bool declared;      /* there was a declaration, so letters in a string are characters */
    const char *marked; /* the first byte with 0x or \x */
    const char *bare;   /* the first group of digits without */
    size_t groups;
    size_t words; /* groups of WORD_DIGITS */
} scanner;

static bool is_one_of(char c, const char *characters)
{
    return c && strchr(characters, c);
}

static bool is_name_character(char c)
{
    return (c >= '0' && c <= '9') || ((c | ' ') >= 'a' && (c | ' ') <= 'z') || c == '_';
}

static tramp_span take_name(tramp_span *text)
{
    const char *start = text->at;
    while (text->at < text->end && is_name_character(*text->at))
        text->at++;
    return (tramp_span){start, text->at};
}

/* Skips white space, comments and the `separators`. An open comment or an #if is left for the caller to refuse. */
static void skip(tramp_span *text, const char *separators)
{
    while (text->at < text->end) {
        tramp_span rest = *text;
        if (is_name_character(*text->at))
            return;
        if (tramp_is_space(*text->at) || is_one_of(*text->at, separators)) {
            text->at++;
        } else if (tramp_span_take(&rest, "/*")) {
            const char *close = memmem(rest.at, tramp_span_size(rest), "*/", 2);
            if (!close)
                return;
            text->at = close + 2;
        } else if (tramp_span_take(&rest, "//") || (*text->at == '#' && !tramp_span_take(&rest, "#if"))) {
            tramp_span_line(text);
        } else {
            return;
        }
    }
}

static bool refuse_character(const scanner *scan)
{
    const char *at = scan->text.at;
    tramp_span rest = scan->text;
    if (tramp_span_take(&rest, "/*"))
        return TRAMP_FAIL_AT(scan->input, at, "this comment is never closed");
    return TRAMP_FAIL_AT(scan->input, at, "expected hex bytes, found %s%s",
                         tramp_span_show(scan->input->arena, tramp_span_word(&rest)),
                         *at == ':' ? "; put spaces between bytes, and an address on every line or on none" : "");
}

static bool refuse_number(const scanner *scan, const char *start, const char *reason)
{
    return TRAMP_FAIL_AT(scan->input, start, "%s %s",
                         tramp_span_show(scan->input->arena, (tramp_span){start, scan->text.at}), reason);
}

static bool scan_marked(scanner *scan, const char *start)
{
    tramp_span digits = take_name(&scan->text);
    uint64_t value = 0;
    if (!tramp_span_hex(digits, &value) && tramp_span_size(digits) <= 2)
        return refuse_number(scan, start, "is not a hex byte");
    if (tramp_span_size(digits) > 2)
        return refuse_number(scan, start, "is not a single byte; write the bytes one by one, in their order in memory");
    scan->marked = scan->marked ? scan->marked : start;
    scan->bytes[scan->size++] = (uint8_t)value;
    return true;
}

static bool scan_decimal(scanner *scan, tramp_span digits)
{
    unsigned value = 0;
    for (const char *c = digits.at; c < digits.end; c++) {
        value = value * 10 + (unsigned)(*c - '0');
        if (*c > '9' || value > UINT8_MAX || (c > digits.at && *digits.at == '0'))
            return refuse_number(scan, digits.at, "is not a decimal byte; in a C array, hex needs 0x");
    }
    scan->bytes[scan->size++] = (uint8_t)value;
    return true;
}

static bool scan_bare(scanner *scan)
{
    tramp_span digits = take_name(&scan->text);
    size_t count = tramp_span_size(digits);
    if (!count)
        return refuse_character(scan);
    if (scan->in_array)
        return scan_decimal(scan, digits);
    if (scan->declared)
        return refuse_number(scan, digits.at, "has no 0x or \\x, so in source code it is not hex");
    for (size_t i = 0; i < count; i++)
        if (tramp_hex_digit(digits.at[i]) < 0)
            return TRAMP_FAIL_AT(scan->input, digits.at + i, "'%c' in %s is not a hex digit", digits.at[i],
                                 tramp_span_show(scan->input->arena, digits));
    if (count % 2)
        return refuse_number(scan, digits.at, "has an odd number of hex digits; a byte takes two");
    for (const char *c = digits.at; c < digits.end; c += 2)
        scan->bytes[scan->size++] = (uint8_t)(tramp_hex_digit(c[0]) * 16 + tramp_hex_digit(c[1]));
    scan->bare = scan->bare ? scan->bare : digits.at;
    scan->groups++;
    scan->words += count == WORD_DIGITS;
    return true;
}

/* Stops at the end of the text, or before one of the `closers`. */
static bool scan_bytes(scanner *scan, const char *closers)
{
    tramp_span *text = &scan->text;
    for (;;) {
        skip(text, ",\"'[]");
        if (text->at == text->end || is_one_of(*text->at, closers))
            return true;
        const char *start = text->at;
        if (tramp_span_take(text, "b\"") || tramp_span_take(text, "b'"))
            continue;
        bool marked = tramp_span_take(text, "0x") || tramp_span_take(text, "\\x");
        if (!(marked ? scan_marked(scan, start) : scan_bare(scan)))
            return false;
        if (scan->marked && scan->bare)
            return TRAMP_FAIL_AT(scan->input, scan->bare,
                                 "this has no 0x or \\x though other bytes do, so it may not be hex; write all alike");
    }
}

static bool is_byte_type(tramp_span name)
{
    static const char *const types[] = {"char",   "uchar",  "guchar", "byte", "u_char", "uint8_t",
                                        "int8_t", "guint8", "uint8",  "u8",   "u1",     "jbyte"};
    for (size_t i = 0; i < TRAMP_COUNT(types); i++)
        if (tramp_span_is(name, types[i]))
            return true;
    return false;
}

/* Takes a declaration up to and with its '=', if the text starts with one. */
static bool take_declaration(tramp_span *text, bool *of_bytes)
{
    tramp_span rest = *text;
    skip(&rest, "");
    if (rest.at == rest.end || (*rest.at >= '0' && *rest.at <= '9'))
        return false;
    for (;;) {
        skip(&rest, "*&[]():+");
        tramp_span name = take_name(&rest);
        if (!tramp_span_size(name))
            break;
        *of_bytes |= is_byte_type(name);
    }
    if (!tramp_span_take(&rest, "="))
        return false;
    *text = rest;
    return true;
}

/* `xxd -i` follows its array with a variable that holds the length. */
static bool scan_ending(scanner *scan)
{
    bool of_bytes = false;
    skip(&scan->text, ";");
    tramp_span rest = scan->text;
    if (take_declaration(&rest, &of_bytes)) {
        skip(&rest, "");
        if (tramp_span_is(take_name(&rest), tramp_format(scan->input->arena, "%zu", scan->size))) {
            skip(&rest, ";");
            scan->text = rest;
        }
    }
    return scan->text.at == scan->text.end ||
           TRAMP_FAIL_AT(scan->input, scan->text.at,
                         "text goes on after the '}' or ';' that ends the bytes; a file holds one stub, and a "
                         "comment starts with # or //");
}

static bool scan_file(scanner *scan)
{
    bool of_bytes = false;
    skip(&scan->text, "");
    const char *start = scan->text.at;
    scan->declared = take_declaration(&scan->text, &of_bytes);
    skip(&scan->text, "");
    const char *open = scan->text.at;
    if (!tramp_span_take(&scan->text, "{"))
        return scan_bytes(scan, ";") && scan_ending(scan);
    if (scan->declared && !of_bytes)
        return TRAMP_FAIL_AT(scan->input, start, "this is not an array of bytes, such as unsigned char or uint8_t");
    scan->in_array = scan->declared;
    if (!scan_bytes(scan, "}"))
        return false;
    if (!tramp_span_take(&scan->text, "}"))
        return TRAMP_FAIL_AT(scan->input, open, "this brace is never closed");
    return scan_ending(scan);
}

bool tramp_hex_parse(const tramp_input *input, bool big_endian, const uint8_t **bytes, size_t *size)
{
    scanner scan = {.input = input, .text = tramp_input_text(input)};
    scan.bytes = TRAMP_NEW(input->arena, uint8_t, tramp_span_size(scan.text) / 2 + 1);
    if (!scan_file(&scan))
        return false;
    if (!big_endian && scan.groups > 1 && scan.words == scan.groups)
        return TRAMP_FAIL_AT(input, scan.bare,
                             "these groups of 8 digits may be instruction words, whose bytes a little-endian target "
                             "stores in reverse; write the bytes in their order in memory, with a space after each");
    *bytes = scan.bytes;
    *size = scan.size;
    return true;
}

bool tramp_hex_parse_line(const tramp_input *input, tramp_span line, uint8_t *bytes, size_t *size)
{
    scanner scan = {.input = input, .text = line, .bytes = bytes, .size = *size};
    bool scanned = scan_bytes(&scan, "");
    *size = scan.size;
    return scanned;
}
