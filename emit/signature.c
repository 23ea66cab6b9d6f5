/* Parses the text form of a signature. docs/signatures.md has the grammar. */
#include "emit/buffer.h"

#include <stdarg.h>
#include <stdio.h>

enum { DEEPEST_STRUCT = 8, LONGEST_QUOTE = 24 };

static const struct spelling {
    const char *word;
    tramp_type_kind kind;
} spellings[] = {
    {"void", TRAMP_TYPE_VOID},      {"bool", TRAMP_TYPE_BOOL},   {"char", TRAMP_TYPE_U16},
    {"i8", TRAMP_TYPE_I8},          {"u8", TRAMP_TYPE_U8},       {"i16", TRAMP_TYPE_I16},
    {"u16", TRAMP_TYPE_U16},        {"i32", TRAMP_TYPE_I32},     {"u32", TRAMP_TYPE_U32},
    {"i64", TRAMP_TYPE_I64},        {"u64", TRAMP_TYPE_U64},     {"isize", TRAMP_TYPE_ISIZE},
    {"usize", TRAMP_TYPE_USIZE},    {"f32", TRAMP_TYPE_F32},     {"f64", TRAMP_TYPE_F64},
    {"int", TRAMP_TYPE_I32},        {"uint", TRAMP_TYPE_U32},    {"float", TRAMP_TYPE_F32},
    {"double", TRAMP_TYPE_F64},     {"ptr", TRAMP_TYPE_POINTER}, {"object", TRAMP_TYPE_POINTER},
    {"string", TRAMP_TYPE_POINTER},
};

typedef struct parser {
    const char *text, *at;
    tramp_signature *signature;
    unsigned scalars; /* so far, with each element of an array */
} parser;

__attribute__((format(printf, 3, 4))) static bool fail(parser *p, const char *where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(p->signature->error, sizeof p->signature->error, format, arguments);
    va_end(arguments);
    p->signature->error_column = (size_t)(where - p->text) + 1;
    return false;
}

static const char *next(parser *p)
{
    return p->at += strspn(p->at, " \t\r\n");
}

static size_t word_length(const char *text)
{
    return strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
}

static bool take(parser *p, char mark)
{
    bool found = *next(p) == mark;
    p->at += found;
    return found;
}

static bool take_word(parser *p, const char *word)
{
    size_t length = word_length(next(p));
    bool found = length == strlen(word) && memcmp(p->at, word, length) == 0;
    p->at += found ? length : 0;
    return found;
}

static bool expected(parser *p, const char *what)
{
    size_t length = word_length(next(p));
    if (!*p->at)
        return fail(p, p->at, "expected %s, but the text ends", what);
    if (*p->at < ' ' || *p->at > '~')
        return fail(p, p->at, "expected %s, not the byte 0x%02x", what, (unsigned char)*p->at);
    length = length > LONGEST_QUOTE ? LONGEST_QUOTE : length;
    return fail(p, p->at, "expected %s, not '%.*s'", what, length ? (int)length : 1, p->at);
}

static bool add_type(parser *p, const char *where, tramp_type_kind kind)
{
    tramp_signature *signature = p->signature;
    if (signature->type_count == TRAMP_MOST_TYPES)
        return fail(p, where, "a signature can name at most %d types", TRAMP_MOST_TYPES);
    signature->types[signature->type_count++] = (tramp_type){kind, 1, 1};
    p->scalars += kind != TRAMP_TYPE_VOID && kind != TRAMP_TYPE_STRUCT;
    return true;
}

static bool within_limit(parser *p, const char *where)
{
    return p->scalars <= TRAMP_MOST_SCALARS ||
           fail(p, where, "a signature can hold at most %d scalars, array elements included", TRAMP_MOST_SCALARS);
}

static bool take_scalar(parser *p, tramp_type_kind *kind)
{
    for (size_t i = 0; i < TRAMP_LENGTH(spellings); i++) {
        if (take_word(p, spellings[i].word)) {
            *kind = spellings[i].kind;
            return true;
        }
    }
    return false;
}

static bool parse_scalar(parser *p)
{
    const char *start = next(p);
    tramp_type_kind kind = TRAMP_TYPE_I32;
    if (take_word(p, "enum")) {
        if (!take(p, ':'))
            return add_type(p, start, kind);
        const char *base = next(p);
        if (!take_scalar(p, &kind) || kind < TRAMP_TYPE_I8 || kind > TRAMP_TYPE_USIZE)
            return fail(p, base, "an enum is based on an integer type, such as u8");
    } else if (take_word(p, "this")) {
        return fail(p, start, "'this' can only be the first parameter");
    } else if (strncmp(start, "...", 3) == 0) {
        return fail(p, start, "variadic calls are not supported");
    } else if (!take_scalar(p, &kind)) {
        return expected(p, "a type (such as i32, u8, usize, f64, ptr or {i32, f32})");
    }
    return add_type(p, start, kind);
}

static bool parse_value(parser *p, unsigned depth);

/* Compilers disagree on how to pass an array of one element, so there is none. */
static bool parse_length(parser *p, tramp_type *element, unsigned scalars)
{
    const char *start = next(p);
    unsigned length = 0;
    for (; *p->at >= '0' && *p->at <= '9'; p->at++)
        length = length > TRAMP_MOST_SCALARS ? length : 10 * length + (unsigned)(*p->at - '0');
    if (p->at == start)
        return expected(p, "the array's length");
    if (length < 2)
        return fail(p, start, "an array has at least 2 elements");
    element->count = length;
    p->scalars += scalars * (length - 1);
    return within_limit(p, start) && (take(p, ']') || expected(p, "']'"));
}

static bool parse_struct(parser *p, const char *start, unsigned depth)
{
    tramp_signature *signature = p->signature;
    unsigned first = signature->type_count;
    if (depth == DEEPEST_STRUCT)
        return fail(p, start, "structs can nest at most %d deep", DEEPEST_STRUCT);
    if (!add_type(p, start, TRAMP_TYPE_STRUCT))
        return false;
    do {
        unsigned field = signature->type_count, before = p->scalars;
        if (!parse_value(p, depth + 1) ||
            (take(p, '[') && !parse_length(p, &signature->types[field], p->scalars - before)))
            return false;
    } while (take(p, ','));
    signature->types[first].span = signature->type_count - first;
    return take(p, '}') || expected(p, "',' or '}'");
}

/* What a pointer points to is checked and dropped, since it makes no difference to a call. */
static bool parse_type(parser *p, unsigned depth)
{
    const char *start = next(p);
    unsigned first = p->signature->type_count, before = p->scalars;
    bool pointer = take_word(p, "ref");
    if (!(take(p, '{') ? parse_struct(p, start, depth) : parse_scalar(p)))
        return false;
    while (take(p, '*'))
        pointer = true;
    if (pointer) {
        p->signature->types[first] = (tramp_type){TRAMP_TYPE_POINTER, 1, 1};
        p->signature->type_count = first + 1;
        p->scalars = before + 1;
    }
    return within_limit(p, start);
}

static bool parse_value(parser *p, unsigned depth)
{
    const char *start = next(p);
    const tramp_type *type = p->signature->types + p->signature->type_count;
    return parse_type(p, depth) && (type->kind != TRAMP_TYPE_VOID || fail(p, start, "only a result can be void"));
}

static bool parse_parameters(parser *p)
{
    tramp_signature *signature = p->signature;
    const char *start = p->at;
    if (take(p, ')') || (take_word(p, "void") && take(p, ')')))
        return true;
    p->at = start;
    if (take_word(p, "this")) {
        signature->has_this = true;
        if (!take(p, ','))
            return take(p, ')') || expected(p, "',' or ')'");
    }
    do {
        if (signature->parameter_count++ == TRAMP_MOST_PARAMETERS)
            return fail(p, next(p), "a signature can have at most %d parameters", TRAMP_MOST_PARAMETERS);
        if (!parse_value(p, 0))
            return false;
    } while (take(p, ','));
    return take(p, ')') || expected(p, "',' or ')'");
}

/* A string constructor takes `this` like any other, but returns the string that it made. */
static bool parse_result(parser *p)
{
    if (!take_word(p, "new"))
        return parse_type(p, 0);
    p->signature->has_this = true;
    return take_word(p, "string") ? add_type(p, p->at, TRAMP_TYPE_POINTER) : expected(p, "'string'");
}

bool tramp_signature_parse(const char *text, tramp_signature *signature)
{
    parser p = {text, text, signature, 0};
    signature->has_this = false;
    signature->parameter_count = signature->type_count = 0;
    signature->error_column = 0;
    signature->error[0] = 0;
    return parse_result(&p) && (take(&p, '(') || expected(&p, "'('")) && parse_parameters(&p) &&
           (!*next(&p) || expected(&p, "the end"));
}
