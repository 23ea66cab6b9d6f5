/* A reader for each format. Each works on memory, and leaves its failure in the input's error. */
#ifndef TRAMP_CORPUS_FILES_READERS_H
#define TRAMP_CORPUS_FILES_READERS_H

#include "corpus/files.h"
#include "corpus/files/input.h"
#include "corpus/files/machines.h"

#define TRAMP_DUMP_KEYWORD "trampcheck-dump"
enum { TRAMP_DUMP_FORMAT = 1 };

/* A list that grows with TRAMP_APPEND. */
typedef struct tramp_symbols {
    tramp_symbol *items;
    size_t count;
} tramp_symbols;

/* Appends a symbol whose function pointer and entry are its start. */
tramp_symbol *tramp_symbols_add(tramp_arena *arena, tramp_symbols *list, tramp_symbol_kind kind, const char *name,
                                tramp_range range);

/* Hex text. Unless the target is known to be big-endian, a list of 32-bit words is ambiguous. */
bool tramp_hex_parse(const tramp_input *input, bool big_endian, const uint8_t **bytes, size_t *size);

/* Appends the bytes of one line of hex to `bytes`, which must have room for half its length. */
bool tramp_hex_parse_line(const tramp_input *input, tramp_span line, uint8_t *bytes, size_t *size);

/* Hex text with addresses. `machine` may be null. The code's address is zero where the listing shows file offsets. */
bool tramp_is_listing(const tramp_input *input);
bool tramp_listing_parse(const tramp_input *input, const tramp_machine *machine, tramp_segment *code);

bool tramp_perf_map_parse(const tramp_input *input, tramp_symbols *symbols);

bool tramp_is_dump(const tramp_input *input);
bool tramp_dump_parse(const tramp_input *input, tramp_subject *subject);

/* Bytes that a stub dump gives at a place in its text. */
typedef struct tramp_piece {
    tramp_segment segment;
    const char *at;
} tramp_piece;

/* Sorts the pieces into the subject's segments. Those that overlap must agree, and become one. */
bool tramp_pieces_join(const tramp_input *input, tramp_piece *pieces, size_t count, tramp_subject *subject);

#endif
