/* How an instruction set's fields are changed. */
#ifndef TRAMP_CORPUS_MUTATE_FIELDS_H
#define TRAMP_CORPUS_MUTATE_FIELDS_H

#include "corpus/mutate.h"

#define BIT(number) (UINT64_C(1) << (number))

/* The bits to invert in an instruction that matches. Zero stands for a field that the format lacks. */
typedef struct tramp_format_row {
    uint64_t mask, match;
    uint64_t registers[3];
    uint64_t offset; /* or any other immediate */
    uint64_t width, condition;
} tramp_format_row;

typedef struct tramp_mutator {
    uint8_t no_op[4];
    size_t no_op_size;
    /* The instruction is read as a number of this many bytes, with zeros after a shorter one. */
    size_t span;
    const tramp_format_row *rows; /* the first that matches holds */
    size_t row_count;
    /* In place of rows, where fields have no fixed place. */
    tramp_format_row (*find_fields)(const uint8_t *bytes, size_t size);
} tramp_mutator;

#endif
