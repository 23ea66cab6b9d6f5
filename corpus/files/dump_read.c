/* Reads a stub dump. docs/inputs.md defines the format. */
#include "corpus/files/readers.h"

#include "base/bytes.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

/* A block runs from the line that opens it to the next such line. */
enum block { NO_BLOCK = 1, STUB = 2, FUNCTION = 4, DATA = 8, IMPORT = 16, MEMORY = 32, FRAMES = 64 };
enum { NAMED = STUB | FUNCTION | DATA | IMPORT, ANYWHERE = NO_BLOCK | NAMED | MEMORY | FRAMES };
enum { DESCRIPTOR_WORDS = 3, WORD = 8, LONGEST_NUMBER = 32 };

typedef struct reader {
    const tramp_input *input;
    tramp_arena *arena;
    tramp_subject *subject;
    const char *line_start;
    tramp_span line; /* what is left of it */

    uint8_t *bytes; /* of all blocks, one after another */
    size_t byte_count;
    tramp_symbols symbols;
    tramp_piece *pieces;
    size_t piece_count;
    tramp_unwind_data *unwind;
    tramp_range *flushes;
    tramp_source_line *lines;
    size_t item_count; /* of all those lists, and of settings */

    struct {
        enum block kind;
        tramp_piece piece;
        size_t first_byte;
        bool has_size;
        tramp_symbol *symbol;
        tramp_setting *settings;
        tramp_setting *bindings;
    } block;
} reader;

static bool expected(const reader *dump, tramp_span found, const char *what)
{
    return TRAMP_FAIL_AT(dump->input, found.at, "expected %s, found %s", what, tramp_span_show(dump->arena, found));
}

/* Without 0x, an address that was printed in hex could pass for a decimal one. */
static bool take_address(reader *dump, tramp_addr *address)
{
    tramp_span word = tramp_span_word(&dump->line);
    tramp_span digits = word;
    *address = 0;
    return tramp_span_is(word, "0") || (tramp_span_take(&digits, "0x") && tramp_span_hex(digits, address)) ||
           expected(dump, word, "an address in hex, with 0x");
}

static bool take_number(reader *dump, uint64_t *value)
{
    tramp_span word = tramp_span_word(&dump->line);
    char text[LONGEST_NUMBER] = "";
    if (tramp_span_size(word) < sizeof text)
        memcpy(text, word.at, tramp_span_size(word));
    return (*text != '-' && tramp_parse_number(text, value)) || expected(dump, word, "a number");
}

static bool unquote(const reader *dump, tramp_span rest, char *text)
{
    while (!tramp_span_is(rest, "\"")) {
        const char *at = rest.at;
        uint64_t byte = 0;
        if (rest.at == rest.end || *rest.at == '"')
            return TRAMP_FAIL_AT(dump->input, at, "text that starts with a quote must end with one, at the line's end");
        if (!tramp_span_take(&rest, "\\")) {
            *text++ = *rest.at++;
        } else if (tramp_span_take(&rest, "\\") || tramp_span_take(&rest, "\"")) {
            *text++ = rest.at[-1];
        } else if (tramp_span_take(&rest, "x") && tramp_span_size(rest) >= 2 &&
                   tramp_span_hex((tramp_span){rest.at, rest.at + 2}, &byte) && byte) {
            *text++ = (char)byte;
            rest.at += 2;
        } else {
            return TRAMP_FAIL_AT(dump->input, at, "the escapes are \\\\, \\\" and \\x01 to \\xff");
        }
    }
    *text = '\0';
    return true;
}

/* The rest of the line, as it stands or in quotes. */
static bool take_text(reader *dump, const char *what, const char **result)
{
    tramp_span rest = dump->line;
    if (rest.at == rest.end || memchr(rest.at, '\0', tramp_span_size(rest)))
        return expected(dump, rest, what);
    char *text = tramp_copy(dump->arena, rest.at, tramp_span_size(rest));
    *result = text;
    dump->line.at = rest.end;
    return !tramp_span_take(&rest, "\"") || unquote(dump, rest, text);
}

static bool check_range(const reader *dump, const char *at, tramp_addr address, uint64_t size)
{
    return size <= UINT64_MAX - address ||
           TRAMP_FAIL_AT(dump->input, at, "this runs past the end of the address space");
}

static bool add_piece(reader *dump, tramp_piece piece)
{
    if (piece.segment.size)
        *TRAMP_APPEND(dump->arena, dump->pieces, dump->piece_count) = piece;
    return check_range(dump, piece.at, piece.segment.address, piece.segment.size);
}

static bool close_block(reader *dump)
{
    tramp_piece piece = dump->block.piece;
    tramp_symbol *symbol = dump->block.symbol;
    piece.segment.bytes = dump->bytes + dump->block.first_byte;
    piece.segment.stored = dump->byte_count - dump->block.first_byte;
    if (dump->block.kind == FRAMES) {
        dump->unwind[dump->subject->unwind_count - 1].bytes = piece.segment.bytes;
        dump->unwind[dump->subject->unwind_count - 1].size = piece.segment.stored;
        return true;
    }
    if (__builtin_add_overflow(piece.segment.size, piece.segment.stored, &piece.segment.size))
        piece.segment.size = UINT64_MAX;
    if (symbol && !dump->block.has_size) {
        symbol->size = piece.segment.size;
        if (dump->block.kind == STUB && !symbol->size)
            return TRAMP_FAIL_AT(dump->input, piece.at, "this stub has no 'bytes' line");
    }
    return add_piece(dump, piece) && (!symbol || check_range(dump, piece.at, symbol->start, symbol->size));
}

static bool open_block(reader *dump, enum block kind, unsigned access)
{
    if (!close_block(dump))
        return false;
    memset(&dump->block, 0, sizeof dump->block);
    dump->block.kind = kind;
    dump->block.first_byte = dump->byte_count;
    dump->block.piece = (tramp_piece){.segment.access = access, .at = dump->line_start};
    return take_address(dump, &dump->block.piece.segment.address);
}

static bool open_named(reader *dump, enum block block, tramp_symbol_kind kind, unsigned access)
{
    const char *name = NULL;
    if (!open_block(dump, block, access) || !take_text(dump, "a name", &name))
        return false;
    tramp_range range = {dump->block.piece.segment.address, 0};
    dump->block.symbol = tramp_symbols_add(dump->arena, &dump->symbols, kind, name, range);
    return true;
}

static bool read_stub(reader *dump)
{
    return open_named(dump, STUB, TRAMP_SYMBOL_STUB, TRAMP_READ | TRAMP_EXECUTE);
}

static bool read_function(reader *dump)
{
    return open_named(dump, FUNCTION, TRAMP_SYMBOL_FUNCTION, TRAMP_READ | TRAMP_EXECUTE);
}

static bool read_data(reader *dump)
{
    return open_named(dump, DATA, TRAMP_SYMBOL_DATA, TRAMP_READ | TRAMP_WRITE);
}

static bool read_import(reader *dump)
{
    return open_named(dump, IMPORT, TRAMP_SYMBOL_IMPORT, TRAMP_READ | TRAMP_WRITE);
}

static bool read_memory(reader *dump)
{
    if (!open_block(dump, MEMORY, 0))
        return false;
    tramp_span word = tramp_span_word(&dump->line);
    tramp_span rest = word;
    static const char *const letters[] = {"r", "w", "x"};
    static const unsigned rights[] = {TRAMP_READ, TRAMP_WRITE, TRAMP_EXECUTE};
    for (size_t i = 0; i < TRAMP_COUNT(letters); i++) {
        if (tramp_span_take(&rest, letters[i]))
            dump->block.piece.segment.access |= rights[i];
        else
            tramp_span_take(&rest, "-");
    }
    return (word.at < word.end && rest.at == rest.end) || expected(dump, word, "access rights such as r-x or rw-");
}

static bool open_frames(reader *dump, bool debug_frame)
{
    if (!open_block(dump, FRAMES, 0))
        return false;
    tramp_unwind_data *frames = TRAMP_APPEND(dump->arena, dump->unwind, dump->subject->unwind_count);
    *frames = (tramp_unwind_data){.address = dump->block.piece.segment.address, .debug_frame = debug_frame};
    return dump->line.at == dump->line.end || take_address(dump, &frames->bias);
}

static bool read_eh_frame(reader *dump)
{
    return open_frames(dump, false);
}

static bool read_debug_frame(reader *dump)
{
    return open_frames(dump, true);
}

/* Until a block is closed, its segment's size is that of its zero fill. */
static bool read_bytes(reader *dump)
{
    tramp_span line = dump->line;
    dump->line.at = line.end;
    if (dump->block.piece.segment.size)
        return TRAMP_FAIL_AT(dump->input, dump->line_start, "'bytes' cannot follow 'zeros'; start another block");
    return tramp_hex_parse_line(dump->input, line, dump->bytes, &dump->byte_count);
}

static bool read_zeros(reader *dump)
{
    if (dump->block.piece.segment.size)
        return TRAMP_FAIL_AT(dump->input, dump->line_start, "a block has only one 'zeros' line");
    return take_number(dump, &dump->block.piece.segment.size);
}

static bool read_size(reader *dump)
{
    dump->block.has_size = true;
    return take_number(dump, &dump->block.symbol->size);
}

static bool read_reserved(reader *dump)
{
    return take_number(dump, &dump->block.symbol->reserved);
}

static bool read_pointer(reader *dump)
{
    return take_address(dump, &dump->block.symbol->function.pointer);
}

static bool read_entry(reader *dump)
{
    return take_address(dump, &dump->block.symbol->function.entry);
}

static bool read_toc(reader *dump)
{
    return take_address(dump, &dump->block.symbol->function.toc);
}

static bool read_local_entry(reader *dump)
{
    return take_address(dump, &dump->block.symbol->local_entry);
}

/* ELFv1: a pointer, a TOC, and the descriptor's own bytes, which that ABI always has in big-endian order. */
static bool read_descriptor(reader *dump)
{
    const tramp_function *function = &dump->block.symbol->function;
    tramp_addr environment = 0;
    if (!read_pointer(dump) || !read_toc(dump) || (dump->line.at < dump->line.end && !take_address(dump, &environment)))
        return false;
    const uint64_t words[DESCRIPTOR_WORDS] = {function->entry, function->toc, environment};
    uint8_t *bytes = TRAMP_NEW(dump->arena, uint8_t, sizeof words);
    for (size_t i = 0; i < DESCRIPTOR_WORDS; i++)
        tramp_store(bytes + i * WORD, WORD, true, words[i]);
    tramp_segment segment = {function->pointer, sizeof words, bytes, sizeof words, TRAMP_READ};
    return add_piece(dump, (tramp_piece){segment, dump->line_start});
}

static bool read_from_perf_map(reader *dump)
{
    dump->block.symbol->from_perf_map = true;
    return true;
}

static bool read_name_in_ids(reader *dump)
{
    dump->block.symbol->label = TRAMP_LABEL_ALWAYS;
    return true;
}

static bool read_no_name_in_ids(reader *dump)
{
    dump->block.symbol->label = TRAMP_LABEL_NEVER;
    return true;
}

/* A JIT that reopens its dump writes the heading again, so a line may repeat what is known. */
static bool take_once(reader *dump, const char *what, const char **field)
{
    const char *at = dump->line.at;
    const char *earlier = *field;
    if (!take_text(dump, what, field))
        return false;
    return !earlier || strcmp(earlier, *field) == 0 ||
           TRAMP_FAIL_AT(dump->input, at, "an earlier line gave '%s' as %s, and there can be only one", earlier, what);
}

static bool read_target(reader *dump)
{
    return take_once(dump, "a target", &dump->subject->target);
}

static bool read_profile(reader *dump)
{
    return take_once(dump, "a profile", &dump->subject->profile);
}

static bool read_oracle(reader *dump)
{
    return take_once(dump, "an oracle", &dump->block.symbol->oracle);
}

static bool take_setting(reader *dump, const char *what, tramp_setting **list, size_t *count)
{
    tramp_span line = dump->line;
    const char *text = NULL;
    if (!take_text(dump, what, &text))
        return false;
    const char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return expected(dump, line, what);
    *TRAMP_APPEND(dump->arena, *list, *count) =
        (tramp_setting){tramp_copy(dump->arena, text, (size_t)(equals - text)), equals + 1};
    return true;
}

static bool read_set(reader *dump)
{
    bool taken = take_setting(dump, "NAME=VALUE", &dump->block.settings, &dump->block.symbol->setting_count);
    dump->block.symbol->settings = dump->block.settings;
    return taken;
}

static bool read_bind(reader *dump)
{
    bool taken = take_setting(dump, "ROLE=SYMBOL", &dump->block.bindings, &dump->block.symbol->binding_count);
    dump->block.symbol->bindings = dump->block.bindings;
    return taken;
}

static bool read_version(reader *dump)
{
    const char *at = dump->line.at;
    uint64_t format = 0;
    return take_number(dump, &format) &&
           (format == TRAMP_DUMP_FORMAT ||
            TRAMP_FAIL_AT(dump->input, at, "this dump has format %" PRIu64 ", and this trampcheck reads format %d",
                          format, TRAMP_DUMP_FORMAT));
}

static bool read_landing_pads(reader *dump)
{
    dump->subject->landing_pads = true;
    return true;
}

static bool read_lists_flushes(reader *dump)
{
    dump->subject->knows_flushes = true;
    return true;
}

static bool read_flush(reader *dump)
{
    tramp_range *flush = TRAMP_APPEND(dump->arena, dump->flushes, dump->subject->flush_count);
    return read_lists_flushes(dump) && take_address(dump, &flush->address) && take_number(dump, &flush->size) &&
           check_range(dump, dump->line_start, flush->address, flush->size);
}

static bool read_source(reader *dump)
{
    tramp_source_line *source = TRAMP_APPEND(dump->arena, dump->lines, dump->subject->line_count);
    uint64_t line = 0;
    if (!take_address(dump, &source->address) || !take_number(dump, &line))
        return false;
    source->line = line > UINT_MAX ? UINT_MAX : (unsigned)line;
    return take_text(dump, "a file's name", &source->file);
}

static const struct keyword {
    const char *word;
    unsigned blocks; /* in which it may stand */
    bool adds_item;  /* and so counts against the limit */
    bool (*read)(reader *dump);
} keywords[] = {
    {"bytes", NAMED | MEMORY | FRAMES, false, read_bytes},
    {"stub", ANYWHERE, true, read_stub},
    {"function", ANYWHERE, true, read_function},
    {"data", ANYWHERE, true, read_data},
    {"import", ANYWHERE, true, read_import},
    {"memory", ANYWHERE, true, read_memory},
    {"eh-frame", ANYWHERE, true, read_eh_frame},
    {"debug-frame", ANYWHERE, true, read_debug_frame},
    {"zeros", NAMED | MEMORY, false, read_zeros},
    {"size", NAMED, false, read_size},
    {"reserved", NAMED, false, read_reserved},
    {"oracle", NAMED, false, read_oracle},
    {"set", NAMED, true, read_set},
    {"bind", NAMED, true, read_bind},
    {"descriptor", STUB | FUNCTION, true, read_descriptor},
    {"pointer", NAMED, false, read_pointer},
    {"entry", NAMED, false, read_entry},
    {"toc", NAMED, false, read_toc},
    {"local-entry", NAMED, false, read_local_entry},
    {"from-perf-map", NAMED, false, read_from_perf_map},
    {"name-in-ids", NAMED, false, read_name_in_ids},
    {"no-name-in-ids", NAMED, false, read_no_name_in_ids},
    {TRAMP_DUMP_KEYWORD, ANYWHERE, false, read_version},
    {"target", ANYWHERE, false, read_target},
    {"profile", ANYWHERE, false, read_profile},
    {"landing-pads", ANYWHERE, false, read_landing_pads},
    {"lists-flushes", ANYWHERE, false, read_lists_flushes},
    {"flush", ANYWHERE, true, read_flush},
    {"source", ANYWHERE, true, read_source},
};

static bool refuse_keyword(const reader *dump, tramp_span word)
{
    tramp_strings known = {0};
    for (size_t i = 0; i < TRAMP_COUNT(keywords); i++)
        tramp_strings_add(dump->arena, &known, keywords[i].word);
    const char *hint =
        *word.at >= '0' && *word.at <= '9'
            ? "; each line of hex starts with 'bytes'"
            : tramp_suggest(dump->arena, tramp_copy(dump->arena, word.at, tramp_span_size(word)), &known);
    return TRAMP_FAIL_AT(dump->input, word.at, "unknown keyword %s%s", tramp_span_show(dump->arena, word), hint);
}

static bool read_line(reader *dump)
{
    dump->line_start = dump->line.at;
    tramp_span word = tramp_span_word(&dump->line);
    const struct keyword *keyword = keywords;
    while (!tramp_span_is(word, keyword->word))
        if (++keyword == keywords + TRAMP_COUNT(keywords))
            return refuse_keyword(dump, word);
    if (!(keyword->blocks & dump->block.kind))
        return TRAMP_FAIL_AT(dump->input, word.at, "'%s' cannot stand here: it follows a line such as 'stub'",
                             keyword->word);
    if ((dump->item_count += keyword->adds_item) > TRAMP_MOST_NAMES)
        return TRAMP_FAIL_AT(dump->input, word.at, "there are more entries than the limit of %d", TRAMP_MOST_NAMES);
    return keyword->read(dump) && (dump->line.at == dump->line.end || expected(dump, dump->line, "the line's end"));
}

/* Takes the next line that is neither blank nor a comment. */
static bool next_line(tramp_span *text, tramp_span *line)
{
    while (text->at < text->end) {
        *line = tramp_span_line(text);
        if (line->at < line->end && *line->at != '#')
            return true;
    }
    return false;
}

bool tramp_is_dump(const tramp_input *input)
{
    tramp_span text = tramp_input_text(input);
    tramp_span line;
    return next_line(&text, &line) && tramp_span_is(tramp_span_word(&line), TRAMP_DUMP_KEYWORD);
}

static int compare_lines(const void *left, const void *right)
{
    const tramp_source_line *a = left;
    const tramp_source_line *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

bool tramp_dump_parse(const tramp_input *input, tramp_subject *subject)
{
    if (!tramp_is_dump(input))
        return TRAMP_FAIL_IN(input, "a stub dump starts with the line '%s %d'", TRAMP_DUMP_KEYWORD, TRAMP_DUMP_FORMAT);
    *subject = (tramp_subject){0};
    tramp_span text = tramp_input_text(input);
    reader dump = {.input = input, .arena = input->arena, .subject = subject, .block.kind = NO_BLOCK};
    dump.bytes = TRAMP_NEW(dump.arena, uint8_t, tramp_span_size(text) / 2 + 1);
    while (next_line(&text, &dump.line))
        if (!read_line(&dump))
            return false;
    if (!close_block(&dump))
        return false;
    if (dump.lines)
        qsort(dump.lines, subject->line_count, sizeof *dump.lines, compare_lines);
    subject->symbols = dump.symbols.items;
    subject->symbol_count = dump.symbols.count;
    subject->unwind = dump.unwind;
    subject->flushes = dump.flushes;
    subject->lines = dump.lines;
    return tramp_pieces_join(input, dump.pieces, dump.piece_count, subject);
}
