/* Hex with an address on each line, as objdump, gdb, xxd and `hexdump -C` print it. No byte may be left out. */
#include "corpus/files/readers.h"

#include "base/bytes.h"

#include <inttypes.h>

enum { HALF_WORD_DIGITS = 4, WORD_DIGITS = 8, OFFSET_DIGITS = 8 };

typedef enum style {
    DISASSEMBLY, /* a word is a value, and an instruction's text follows a wider gap */
    EXAMINED,    /* gdb's x command: nothing but values, each with 0x */
    XXD,         /* groups are in memory order, and text follows a wider gap */
    HEXDUMP      /* single bytes, then text between bars */
} style;

typedef struct row {
    const char *start;
    tramp_addr address;
    style style;
    tramp_span groups;
} row;

typedef struct listing {
    const tramp_input *input;
    const tramp_machine *machine;
    uint8_t *bytes;
    size_t size;
} listing;

static const char *find(tramp_span span, const char *text)
{
    return memmem(span.at, tramp_span_size(span), text, strlen(text));
}

static tramp_span cut_at(tramp_span span, const char *text)
{
    const char *found = find(span, text);
    return (tramp_span){span.at, found ? found : span.end};
}

/* Headings, labels, prompts and comments. */
static bool is_remark(tramp_span line)
{
    static const char *const starts[] = {"#", "//", "$ ", "(gdb)", "Dump of ", "End of ", "Disassembly of "};
    for (size_t i = 0; i < TRAMP_COUNT(starts); i++)
        if (tramp_span_take(&line, starts[i]))
            return true;
    tramp_span label = line;
    tramp_span_word(&label);
    return line.at == line.end || (tramp_span_take(&label, "<") && line.end[-1] == ':') ||
           tramp_span_take(&label, "file format ") || find(line, ":     file format ");
}

static bool next_line(tramp_span *text, tramp_span *line)
{
    while (text->at < text->end)
        if (!is_remark(*line = tramp_span_line(text)))
            return true;
    return false;
}

static bool split_row(tramp_span line, row *result)
{
    *result = (row){.start = line.at};
    tramp_span_take(&line, "=> ");
    tramp_span_take(&line, "0x");
    tramp_span digits = {line.at, line.at};
    while (digits.end < line.end && tramp_hex_digit(*digits.end) >= 0)
        digits.end++;
    line.at = digits.end;
    if (!tramp_span_hex(digits, &result->address))
        return false;
    bool is_offset = tramp_span_size(digits) >= OFFSET_DIGITS;
    const char *symbol_end = find(line, ">:");
    if (symbol_end && tramp_span_take(&line, " <"))
        line.at = symbol_end + 1;
    if (!tramp_span_take(&line, ":")) {
        result->style = HEXDUMP;
        result->groups = cut_at(line, "|");
        return is_offset && (line.at == line.end || (tramp_is_space(*line.at) && line.end[-1] == '|'));
    }
    result->groups = tramp_span_trim(line);
    if (result->groups.at == line.at)
        return false;
    tramp_span marked = result->groups;
    if (tramp_span_take(&marked, "0x")) {
        result->style = EXAMINED;
        return true;
    }
    result->style = is_offset && result->groups.at == line.at + 1 && !find(line, "\t") ? XXD : DISASSEMBLY;
    result->groups = cut_at(cut_at(result->groups, "\t"), "  ");
    return true;
}

bool tramp_is_listing(const tramp_input *input)
{
    tramp_span text = tramp_input_text(input);
    tramp_span line;
    row first;
    return next_line(&text, &line) && split_row(line, &first) && tramp_span_size(first.groups);
}

static bool is_instruction(const listing *list, size_t digits)
{
    return digits == WORD_DIGITS || (digits == HALF_WORD_DIGITS && list->machine && list->machine->lists_half_words);
}

static bool add_group(listing *list, style kind, tramp_span group)
{
    const tramp_input *input = list->input;
    tramp_span digits = group;
    uint64_t value = 0;
    if (kind == EXAMINED)
        tramp_span_take(&digits, "0x");
    size_t count = tramp_span_size(digits);
    bool fits = count == 2 || (kind == DISASSEMBLY ? is_instruction(list, count) : kind != HEXDUMP && count % 2 == 0);
    if (!fits || count > 2 * sizeof value || !tramp_span_hex(digits, &value))
        return TRAMP_FAIL_AT(input, group.at, "expected the line's bytes in hex, found %s",
                             tramp_span_show(input->arena, group));
    bool big_endian = list->machine && list->machine->big_endian;
    if (kind == XXD && count >= WORD_DIGITS && !big_endian)
        return TRAMP_FAIL_AT(input, group.at, "groups this wide may be in either byte order; run xxd with -g1");
    if (kind != XXD && count > 2 && !list->machine)
        return TRAMP_FAIL_AT(input, group.at, "the order of this word's bytes depends on the target; give --target");
    tramp_store(list->bytes + list->size, count / 2, big_endian || kind == XXD, value);
    list->size += count / 2;
    return true;
}

/* Once an editor has turned the tab before it into spaces, a mnemonic may be only one space from the bytes. */
static bool add_row(listing *list, const row *line)
{
    size_t before = list->size;
    for (tramp_span groups = tramp_span_trim(line->groups); groups.at < groups.end;) {
        tramp_span group = tramp_span_word(&groups);
        if (line->style == DISASSEMBLY && list->size > before && tramp_span_size(group) > 2 && *group.at >= 'a' &&
            tramp_span_size(group) != WORD_DIGITS)
            break;
        if (!add_group(list, line->style, group))
            return false;
    }
    return true;
}

static bool refuse_line(const tramp_input *input, tramp_span line)
{
    if (tramp_span_is(line, "...") || tramp_span_is(line, "*"))
        return TRAMP_FAIL_AT(input, line.at, "bytes are left out here; run objdump with -z, or hexdump with -v");
    return TRAMP_FAIL_AT(input, line.at, "expected an address and its bytes, as on the lines before, found %s",
                         tramp_span_show(input->arena, line));
}

bool tramp_listing_parse(const tramp_input *input, const tramp_machine *machine, tramp_segment *code)
{
    tramp_span text = tramp_input_text(input);
    listing list = {input, machine, TRAMP_NEW(input->arena, uint8_t, tramp_span_size(text) / 2 + 1), 0};
    row first = {0};
    for (tramp_span line; next_line(&text, &line);) {
        row next;
        if (!split_row(line, &next))
            return refuse_line(input, line);
        first = first.start ? first : next;
        if (next.address != first.address + list.size)
            return TRAMP_FAIL_AT(input, next.start,
                                 "this line is for 0x%" PRIx64 ", but the bytes before it end at 0x%" PRIx64
                                 "; a listing holds one run of bytes",
                                 next.address, first.address + list.size);
        if (!add_row(&list, &next))
            return false;
    }
    bool in_memory = first.style == DISASSEMBLY || first.style == EXAMINED;
    *code = (tramp_segment){.address = in_memory ? first.address : 0, .size = list.size, .bytes = list.bytes};
    return true;
}
