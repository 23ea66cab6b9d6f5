/* Compiled expressions: what is left to work out while a round runs. */
#ifndef TRAMP_ORACLES_SPEC_EXPRESSION_H
#define TRAMP_ORACLES_SPEC_EXPRESSION_H

#include "base/arena.h"

#include <stdint.h>

typedef enum tramp_operator {
    TRAMP_CONSTANT,
    TRAMP_FRESH, /* the round's fresh value of that number */
    TRAMP_TURN,  /* the round's number, modulo `value` */
    TRAMP_WORD,  /* bits of a word of the CPU's state */
    TRAMP_LOAD,  /* from `left` */
    TRAMP_SIGN_EXTEND,
    TRAMP_ADD,
    TRAMP_SUBTRACT,
    TRAMP_MULTIPLY,
    TRAMP_DIVIDE,
    TRAMP_REMAINDER,
    TRAMP_AND,
    TRAMP_OR,
    TRAMP_XOR,
    TRAMP_SHIFT_LEFT,
    TRAMP_SHIFT_RIGHT,
    TRAMP_EQUAL,
    TRAMP_NOT_EQUAL,
    TRAMP_LESS, /* comparisons are unsigned */
    TRAMP_LESS_OR_EQUAL,
    TRAMP_GREATER,
    TRAMP_GREATER_OR_EQUAL,
    TRAMP_BOTH,
    TRAMP_EITHER,
    TRAMP_CHOOSE /* `left` if `condition`, else `right` */
} tramp_operator;

typedef struct tramp_expression {
    tramp_operator kind;
    bool at_entry; /* a word or a load: as it was when the step began */
    uint8_t shift;
    uint8_t bits;   /* of a word, a load or a sign extension */
    uint64_t value; /* the constant, or the number of the word or the fresh value */
    const struct tramp_expression *left, *right, *condition;
} tramp_expression;

const tramp_expression *tramp_literal(tramp_arena *arena, uint64_t value);
const tramp_expression *tramp_node(tramp_arena *arena, tramp_expression model);
/* Folds constants. */
const tramp_expression *tramp_combine(tramp_arena *arena, tramp_operator kind, const tramp_expression *left,
                                      const tramp_expression *right);
const tramp_expression *tramp_offset_by(tramp_arena *arena, const tramp_expression *base, uint64_t offset);

/* An operator with two operands. A division by zero, or a shift past the word, gives zero. */
uint64_t tramp_operate(tramp_operator kind, uint64_t left, uint64_t right);

#endif
