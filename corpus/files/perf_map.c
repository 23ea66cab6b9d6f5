/* A perf map: lines of "START SIZE NAME", with the numbers in hex. */
#include "corpus/files/readers.h"

enum { STDIO_BLOCK = 4096 };

static bool take_hex(tramp_span *line, uint64_t *value)
{
    tramp_span rest = *line;
    tramp_span digits = tramp_span_word(&rest);
    tramp_span_take(&digits, "0x");
    if (!tramp_span_hex(digits, value))
        return false;
    *line = rest;
    return true;
}

/*
 * A runtime that is still writing has flushed whole blocks, so its last name may be cut short: "slot_12" would be
 * judged as "slot_1". A map that an editor saved without a last newline is whole.
 */
static bool is_cut_off(const tramp_input *input, bool looks_whole)
{
    char last = input->contents.end[-1];
    return last != '\n' && last != '\r' && (!looks_whole || tramp_span_size(input->contents) % STDIO_BLOCK == 0);
}

bool tramp_perf_map_parse(const tramp_input *input, tramp_symbols *symbols)
{
    size_t count = 0;
    for (tramp_span text = tramp_input_text(input); text.at < text.end;) {
        tramp_span line = tramp_span_line(&text);
        if (line.at == line.end)
            continue;
        tramp_range range = {0};
        bool has_start = take_hex(&line, &range.address);
        bool has_size = has_start && take_hex(&line, &range.size);
        if (count && text.at == text.end && is_cut_off(input, has_size && line.at < line.end))
            break;
        const char *at = line.at;
        if (!has_size)
            return TRAMP_FAIL_AT(input, at, "expected %s in hex, found %s; a perf map's lines are START SIZE NAME",
                                 has_start ? "a size" : "an address",
                                 tramp_span_show(input->arena, tramp_span_word(&line)));
        if (range.size > UINT64_MAX - range.address)
            return TRAMP_FAIL_AT(input, at, "this entry runs past the end of the address space");
        if (++count > TRAMP_MOST_NAMES)
            return TRAMP_FAIL_AT(input, at, "there are more entries than the limit of %d", TRAMP_MOST_NAMES);
        const char *name = tramp_copy(input->arena, at, tramp_span_size(line));
        tramp_symbols_add(input->arena, symbols, TRAMP_SYMBOL_STUB, name, range)->from_perf_map = true;
    }
    return count || TRAMP_FAIL_IN(input, "this perf map is empty; the runtime may not have flushed it yet");
}
