/* Building expressions, and their arithmetic. */
#include "oracles/spec/expression.h"

const tramp_expression *tramp_node(tramp_arena *arena, tramp_expression model)
{
    tramp_expression *node = TRAMP_NEW(arena, tramp_expression, 1);
    *node = model;
    return node;
}

const tramp_expression *tramp_literal(tramp_arena *arena, uint64_t value)
{
    return tramp_node(arena, (tramp_expression){.kind = TRAMP_CONSTANT, .value = value});
}

const tramp_expression *tramp_combine(tramp_arena *arena, tramp_operator kind, const tramp_expression *left,
                                      const tramp_expression *right)
{
    if (left->kind == TRAMP_CONSTANT && right->kind == TRAMP_CONSTANT)
        return tramp_literal(arena, tramp_operate(kind, left->value, right->value));
    if ((kind == TRAMP_ADD || kind == TRAMP_SUBTRACT) && right->kind == TRAMP_CONSTANT && right->value == 0)
        return left;
    return tramp_node(arena, (tramp_expression){.kind = kind, .left = left, .right = right});
}

const tramp_expression *tramp_offset_by(tramp_arena *arena, const tramp_expression *base, uint64_t offset)
{
    return tramp_combine(arena, TRAMP_ADD, base, tramp_literal(arena, offset));
}

uint64_t tramp_operate(tramp_operator kind, uint64_t left, uint64_t right)
{
    switch (kind) {
    case TRAMP_ADD:
        return left + right;
    case TRAMP_SUBTRACT:
        return left - right;
    case TRAMP_MULTIPLY:
        return left * right;
    case TRAMP_DIVIDE:
        return right ? left / right : 0;
    case TRAMP_REMAINDER:
        return right ? left % right : 0;
    case TRAMP_AND:
        return left & right;
    case TRAMP_OR:
        return left | right;
    case TRAMP_XOR:
        return left ^ right;
    case TRAMP_SHIFT_LEFT:
        return right < 64 ? left << right : 0;
    case TRAMP_SHIFT_RIGHT:
        return right < 64 ? left >> right : 0;
    case TRAMP_EQUAL:
        return left == right;
    case TRAMP_NOT_EQUAL:
        return left != right;
    case TRAMP_LESS:
        return left < right;
    case TRAMP_LESS_OR_EQUAL:
        return left <= right;
    case TRAMP_GREATER:
        return left > right;
    case TRAMP_GREATER_OR_EQUAL:
        return left >= right;
    case TRAMP_BOTH:
        return left && right;
    case TRAMP_EITHER:
        return left || right;
    default:
        return 0;
    }
}
