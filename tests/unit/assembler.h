/* Holds encoders to llvm-mc: collect a batch of instructions with their text, then assemble the text in one go. */
#ifndef TRAMP_TESTS_ASSEMBLER_H
#define TRAMP_TESTS_ASSEMBLER_H

#include "base/arena.h"
#include "emit/buffer.h"
#include "tests/unit/unit.h"

typedef struct assembler_code {
    const uint8_t *bytes;
    size_t size;
} assembler_code;

/* What a command such as "llvm-mc-14 -triple=s390x" makes of the source. If that is nothing, the test fails. */
assembler_code assembler_run(tramp_arena *arena, const char *command, const char *source);

typedef struct assembler_batch {
    tramp_buffer code; /* encoders write here */
    tramp_arena arena;
    const char *options;
    struct assembler_line *lines;
    size_t line_count;
    size_t settled; /* how many bytes have their text */
} assembler_batch;

/* `options` go to llvm-mc, such as "-triple=s390x -mcpu=z13". Gives the buffer. */
tramp_buffer *assembler_open(assembler_batch *batch, const char *options, bool big_endian);
/* Assembles, compares and releases. */
void assembler_compare(assembler_batch *batch);

void assembler_expect(assembler_batch *batch, const char *file, unsigned line, const char *format, ...)
    TRAMP_PRINTF(4, 5);
void assembler_expect_refusal(assembler_batch *batch, const char *file, unsigned line, const char *call);

/* What `call` writes must be what the text assembles to. Write a branch's target as ".+8". */
#define ENCODES(batch, call, ...) ((call), assembler_expect(batch, __FILE__, __LINE__, __VA_ARGS__))
/* `call` must fail the buffer. Its bytes and its error are then dropped. */
#define REFUSES(batch, call) ((call), assembler_expect_refusal(batch, __FILE__, __LINE__, #call))

typedef struct assembler_opcode {
    unsigned code;
    const char *name;
} assembler_opcode;

/* Runs the next statement for each opcode listed, as `op`. OPCODE suits an opcode that is named after its mnemonic. */
#define EACH_OP(...) for (const assembler_opcode *op = (const assembler_opcode[]){__VA_ARGS__, {0}}; op->name; op++)
#define OPCODE(name) ((assembler_opcode){name, #name})

/* The values of a field worth trying: both ends, zero, and each bit set alone and clear alone. */
typedef struct assembler_values {
    int64_t items[132];
    size_t count;
} assembler_values;

assembler_values assembler_signed(unsigned bits);
assembler_values assembler_unsigned(unsigned bits);

#endif
