/* The expression language: C's operators over names, places and loads. Parsing, look-up and folding are one pass. */
#include "oracles/spec/scope.h"

#include "base/bytes.h"

#include <ctype.h>

enum { LARGEST_RANGE = 1 << 20 };

typedef struct parser {
    tramp_scope *scope;
    const cJSON *at;
    const char *text;
    const char *next;
    bool at_entry;
    bool skipping; /* in a branch that a constant has ruled out, where names need not exist */
} parser;

/* Longer spellings come before those that they begin with. */
static const struct binary {
    const char *spelling;
    unsigned precedence;
    tramp_operator kind;
} binaries[] = {
    {"||", 1, TRAMP_EITHER},
    {"&&", 2, TRAMP_BOTH},
    {"==", 3, TRAMP_EQUAL},
    {"!=", 3, TRAMP_NOT_EQUAL},
    {"<=", 3, TRAMP_LESS_OR_EQUAL},
    {">=", 3, TRAMP_GREATER_OR_EQUAL},
    {"<<", 7, TRAMP_SHIFT_LEFT},
    {">>", 7, TRAMP_SHIFT_RIGHT},
    {"<", 3, TRAMP_LESS},
    {">", 3, TRAMP_GREATER},
    {"|", 4, TRAMP_OR},
    {"^", 5, TRAMP_XOR},
    {"&", 6, TRAMP_AND},
    {"+", 8, TRAMP_ADD},
    {"-", 8, TRAMP_SUBTRACT},
    {"*", 9, TRAMP_MULTIPLY},
    {"/", 9, TRAMP_DIVIDE},
    {"%", 9, TRAMP_REMAINDER},
};

const char *tramp_operator_spelling(tramp_operator kind)
{
    const struct binary *sign = binaries;
    while (sign->kind != kind)
        sign++;
    return sign->spelling;
}

static tramp_term expression(parser *in);
static tramp_term unary(parser *in);

static _Noreturn void refuse(const parser *in, const char *expected)
{
    tramp_refuse(in->scope->context, in->at, "expected %s at column %td of \"%s\"", expected, in->next - in->text + 1,
                 in->text);
}

static char peek(parser *in)
{
    while (isspace((unsigned char)*in->next))
        in->next++;
    return *in->next;
}

static bool take(parser *in, char wanted)
{
    return peek(in) == wanted && in->next++;
}

static void expect(parser *in, char wanted)
{
    if (!take(in, wanted))
        refuse(in, (char[]){'\'', wanted, '\'', 0});
}

static const char *word(parser *in)
{
    peek(in);
    const char *start = in->next;
    while (isalnum((unsigned char)*in->next) || *in->next == '_')
        in->next++;
    if (in->next == start)
        refuse(in, "a name or a number");
    return tramp_copy(in->scope->context->arena, start, (size_t)(in->next - start));
}

static const tramp_expression *value_of(const parser *in, const tramp_term *term)
{
    return in->skipping ? tramp_literal(in->scope->context->arena, 0) : tramp_term_value(in->scope, term, in->at);
}

static tramp_term computed(const tramp_expression *number)
{
    return (tramp_term){.kind = TRAMP_TERM_NUMBER, .number = number};
}

static tramp_term combine(const parser *in, tramp_operator kind, const tramp_term *left, uint64_t right)
{
    tramp_arena *arena = in->scope->context->arena;
    return computed(tramp_combine(arena, kind, value_of(in, left), tramp_literal(arena, right)));
}

static tramp_term closed_by(parser *in, char close)
{
    tramp_term inner = expression(in);
    expect(in, close);
    return inner;
}

static uint64_t size_closed_by(parser *in, char close)
{
    tramp_term size = closed_by(in, close);
    uint64_t bytes = in->skipping ? 1 : tramp_term_constant(in->scope, &size, in->at);
    if (bytes > LARGEST_RANGE)
        tramp_refuse(in->scope->context, in->at, "a size can be at most %d bytes", LARGEST_RANGE);
    return bytes;
}

static tramp_term memory(const parser *in, const tramp_term *address, uint64_t size, bool is_signed)
{
    return (tramp_term){.kind = TRAMP_TERM_MEMORY,
                        .number = value_of(in, address),
                        .size = size,
                        .is_signed = is_signed,
                        .at_entry = in->at_entry};
}

/* The low bits of a place are still a place. */
static tramp_term narrowed(const parser *in, tramp_term term, unsigned bits, bool is_signed)
{
    tramp_arena *arena = in->scope->context->arena;
    if (term.kind == TRAMP_TERM_REGISTER && term.reg.bits >= bits) {
        term.reg.bits = (uint16_t)bits;
    } else if (term.kind == TRAMP_TERM_MEMORY && term.size >= bits / 8) {
        term.number = tramp_offset_by(arena, term.number, in->scope->view->isa->big_endian ? term.size - bits / 8 : 0);
        term.size = bits / 8;
    } else {
        uint64_t sign = is_signed ? UINT64_C(1) << (bits - 1) : 0;
        term = combine(in, TRAMP_AND, &term, tramp_low_bits(bits));
        term = combine(in, TRAMP_XOR, &term, sign);
        return combine(in, TRAMP_SUBTRACT, &term, sign);
    }
    term.is_signed = is_signed;
    return term;
}

/* u8, i16 and so on. Zero for any other word. */
static unsigned width_named(const char *name)
{
    uint64_t bits = 0;
    bool sized = (*name == 'u' || *name == 'i') && tramp_parse_number(name + 1, &bits);
    return sized && (bits == 8 || bits == 16 || bits == 32 || bits == 64) ? (unsigned)bits : 0;
}

static const tramp_layout_type *layout_argument(parser *in)
{
    static const tramp_layout_type skipped;
    const char *name = word(in);
    return in->skipping ? &skipped : tramp_layout_named(in->scope, name, in->at);
}

static tramp_term function(parser *in, const char *name)
{
    unsigned width = width_named(name);
    if (width)
        return narrowed(in, closed_by(in, ')'), width, *name == 'i');
    if (strcmp(name, "new") == 0)
        return (tramp_term){.kind = TRAMP_TERM_NEW, .size = size_closed_by(in, ')')};
    if (strcmp(name, "bytes") == 0) {
        tramp_term address = closed_by(in, ',');
        return memory(in, &address, size_closed_by(in, ')'), false);
    }
    tramp_term term;
    if (strcmp(name, "as") == 0) {
        tramp_term address = closed_by(in, ',');
        term = computed(value_of(in, &address));
        term.layout = layout_argument(in);
    } else if (strcmp(name, "size") == 0) {
        term = tramp_number_term(in->scope, layout_argument(in)->size);
    } else {
        tramp_refuse(in->scope->context, in->at, "unknown function '%s'; there are as, bytes, new, size, and u8 to i64",
                     name);
    }
    expect(in, ')');
    return term;
}

static tramp_term named(parser *in)
{
    const char *start = in->next;
    const char *name = word(in);
    uint64_t number = 0;
    if (isdigit((unsigned char)*name)) {
        if (tramp_parse_number(name, &number))
            return tramp_number_term(in->scope, number);
        in->next = start;
        refuse(in, "a number of at most 64 bits");
    }
    if (strcmp(name, "entry") == 0 && (take(in, '.') || peek(in) == '(')) {
        bool outer = in->at_entry;
        in->at_entry = true;
        tramp_term term = unary(in);
        in->at_entry = outer;
        return term;
    }
    if (take(in, '('))
        return function(in, name);
    if (width_named(name) && take(in, '[')) {
        tramp_term address = closed_by(in, ']');
        return memory(in, &address, width_named(name) / 8, *name == 'i');
    }
    return in->skipping ? tramp_number_term(in->scope, 0) : tramp_resolve(in->scope, name, in->at, in->at_entry);
}

static tramp_term primary(parser *in)
{
    if (take(in, '('))
        return closed_by(in, ')');
    if (take(in, '[')) {
        tramp_term address = closed_by(in, ']');
        return memory(in, &address, in->scope->view->isa->word_size, false);
    }
    if (take(in, '\'')) {
        size_t length = strcspn(in->next, "'");
        const char *text = tramp_copy(in->scope->context->arena, in->next, length);
        in->next += length;
        expect(in, '\'');
        return (tramp_term){.kind = TRAMP_TERM_TEXT, .text = text};
    }
    return named(in);
}

static tramp_term prefixed(parser *in, char sign)
{
    tramp_term operand = unary(in);
    if (sign == '!')
        return combine(in, TRAMP_EQUAL, &operand, 0);
    if (sign != '&')
        return combine(in, sign == '-' ? TRAMP_MULTIPLY : TRAMP_XOR, &operand, UINT64_MAX);
    if (operand.kind != TRAMP_TERM_MEMORY && !in->skipping)
        tramp_refuse(in->scope->context, in->at, "'&' needs a field or a load after it");
    return in->skipping ? operand : computed(operand.number);
}

static tramp_term unary(parser *in)
{
    tramp_scope_descend(in->scope, in->at);
    char sign = peek(in);
    tramp_term term;
    if (sign && strchr("-~!&", sign)) {
        in->next++;
        term = prefixed(in, sign);
    } else {
        term = primary(in);
    }
    while (take(in, '.')) {
        const char *name = word(in);
        if (!in->skipping)
            term = tramp_member(in->scope, &term, name, in->at, in->at_entry);
    }
    in->scope->depth--;
    return term;
}

static const struct binary *next_binary(parser *in)
{
    char first = peek(in);
    for (size_t i = 0; first && i < TRAMP_COUNT(binaries); i++)
        if (binaries[i].spelling[0] == first && (!binaries[i].spelling[1] || binaries[i].spelling[1] == in->next[1]))
            return &binaries[i];
    return NULL;
}

static bool is_constant(const tramp_term *term, bool truth)
{
    return term->kind == TRAMP_TERM_NUMBER && term->number->kind == TRAMP_CONSTANT &&
           (term->number->value != 0) == truth;
}

static tramp_term binary(parser *in, unsigned weakest)
{
    tramp_term left = unary(in);
    unsigned depth = in->scope->depth;
    for (const struct binary *sign = NULL; (sign = next_binary(in)) && sign->precedence >= weakest;) {
        tramp_scope_descend(in->scope, in->at);
        in->next += strlen(sign->spelling);
        bool outer = in->skipping;
        bool either = sign->kind == TRAMP_EITHER;
        bool decided = (either || sign->kind == TRAMP_BOTH) && is_constant(&left, either);
        in->skipping |= decided;
        tramp_term right = binary(in, sign->precedence + 1);
        in->skipping = outer;
        bool words = left.kind == TRAMP_TERM_TEXT && right.kind == TRAMP_TERM_TEXT;
        if (decided)
            left = tramp_number_term(in->scope, either);
        else if (words && (sign->kind == TRAMP_EQUAL || sign->kind == TRAMP_NOT_EQUAL))
            left = tramp_number_term(in->scope, tramp_operate(sign->kind, strcmp(left.text, right.text) != 0, 0));
        else
            left = computed(
                tramp_combine(in->scope->context->arena, sign->kind, value_of(in, &left), value_of(in, &right)));
    }
    in->scope->depth = depth;
    return left;
}

static tramp_term expression(parser *in)
{
    tramp_term condition = binary(in, 0);
    if (!take(in, '?'))
        return condition;
    tramp_scope_descend(in->scope, in->at);
    bool outer = in->skipping;
    in->skipping = outer || is_constant(&condition, false);
    tramp_term yes = closed_by(in, ':');
    in->skipping = outer || is_constant(&condition, true);
    tramp_term no = expression(in);
    in->skipping = outer;
    in->scope->depth--;
    if (is_constant(&condition, true) || is_constant(&condition, false))
        return is_constant(&condition, true) ? yes : no;
    tramp_expression choice = {.kind = TRAMP_CHOOSE,
                               .condition = value_of(in, &condition),
                               .left = value_of(in, &yes),
                               .right = value_of(in, &no)};
    return computed(tramp_node(in->scope->context->arena, choice));
}

tramp_term tramp_term_parse(tramp_scope *scope, const char *text, const cJSON *at, bool at_entry)
{
    parser in = {scope, at, text, text, at_entry, false};
    tramp_term term = expression(&in);
    if (peek(&in))
        refuse(&in, "an operator or the end");
    return term;
}
