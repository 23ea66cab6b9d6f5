/* Making terms, and taking their values. */
#include "oracles/spec/scope.h"

#include <inttypes.h>
#include <string.h>

tramp_term tramp_number_term(const tramp_scope *scope, uint64_t value)
{
    return (tramp_term){.kind = TRAMP_TERM_NUMBER, .number = tramp_literal(scope->context->arena, value)};
}

tramp_term tramp_fresh_term(tramp_scope *scope)
{
    tramp_expression fresh = {.kind = TRAMP_FRESH, .value = scope->fresh_count++};
    return (tramp_term){.kind = TRAMP_TERM_NUMBER, .number = tramp_node(scope->context->arena, fresh)};
}

tramp_term tramp_turn_term(tramp_scope *scope, uint64_t count)
{
    tramp_expression turn = {.kind = TRAMP_TURN, .value = count};
    scope->turns = count > scope->turns ? count : scope->turns;
    return (tramp_term){.kind = TRAMP_TERM_NUMBER, .number = tramp_node(scope->context->arena, turn)};
}

tramp_term tramp_word_term(const tramp_scope *scope, uint64_t address)
{
    return (tramp_term){.kind = TRAMP_TERM_MEMORY,
                        .number = tramp_literal(scope->context->arena, address),
                        .size = scope->view->isa->word_size};
}

static _Noreturn void refuse_kind(const tramp_scope *scope, const tramp_term *term, const cJSON *at, const char *wanted)
{
    static const char *const kinds[] = {[TRAMP_TERM_NUMBER] = "a number",
                                        [TRAMP_TERM_TEXT] = "a word",
                                        [TRAMP_TERM_REGISTER] = "a register",
                                        [TRAMP_TERM_MEMORY] = "memory",
                                        [TRAMP_TERM_SET] = "a set of registers",
                                        [TRAMP_TERM_SAVED] = "a set of saved registers",
                                        [TRAMP_TERM_GROUP] = "a row or a block",
                                        [TRAMP_TERM_ANY] = "'any'",
                                        [TRAMP_TERM_NEW] = "'new'"};
    tramp_refuse(scope->context, at, "%s is needed here, not %s", wanted, kinds[term->kind]);
}

const tramp_expression *tramp_term_value(const tramp_scope *scope, const tramp_term *term, const cJSON *at)
{
    if (term->kind == TRAMP_TERM_NUMBER)
        return term->number;
    if (term->kind != TRAMP_TERM_REGISTER && term->kind != TRAMP_TERM_MEMORY)
        refuse_kind(scope, term, at, "a number");
    uint64_t bits = term->kind == TRAMP_TERM_REGISTER ? term->reg.bits : 8 * term->size;
    if (bits > 64 || bits == 0)
        tramp_refuse(scope->context, at, "%" PRIu64 " bits are not a number, which has 1 to 64", bits);
    tramp_expression read = {.kind = TRAMP_LOAD, .at_entry = term->at_entry, .bits = (uint8_t)bits};
    if (term->kind == TRAMP_TERM_REGISTER) {
        read.kind = TRAMP_WORD;
        read.value = term->reg.word;
        read.shift = (uint8_t)term->reg.shift;
    } else {
        read.left = term->number;
    }
    tramp_arena *arena = scope->context->arena;
    const tramp_expression *value = tramp_node(arena, read);
    if (!term->is_signed)
        return value;
    return tramp_node(arena, (tramp_expression){.kind = TRAMP_SIGN_EXTEND, .bits = read.bits, .left = value});
}

uint64_t tramp_term_constant(const tramp_scope *scope, const tramp_term *term, const cJSON *at)
{
    const tramp_expression *value = tramp_term_value(scope, term, at);
    if (value->kind != TRAMP_CONSTANT)
        tramp_refuse(scope->context, at, "this must be known before the code runs, so it cannot read the machine");
    return value->value;
}

const char *tramp_term_text(const tramp_scope *scope, const tramp_term *term, const cJSON *at)
{
    if (term->kind != TRAMP_TERM_TEXT)
        refuse_kind(scope, term, at, "a quoted word");
    return term->text;
}

uint64_t tramp_constant_of(tramp_scope *scope, const cJSON *node)
{
    tramp_term term = tramp_term_of(scope, node);
    return tramp_term_constant(scope, &term, node);
}

uint64_t tramp_named_constant(tramp_scope *scope, const char *text)
{
    const cJSON *at = tramp_view_entry(scope->view, "names", text);
    tramp_term term = at ? tramp_term_of(scope, at) : tramp_term_parse(scope, text, NULL, false);
    return tramp_term_constant(scope, &term, at);
}

const char *tramp_named_text(tramp_scope *scope, const char *text)
{
    const cJSON *at = tramp_view_entry(scope->view, "names", text);
    tramp_term term = tramp_term_parse(scope, text, at, false);
    return tramp_term_text(scope, &term, at);
}

bool tramp_applies(tramp_scope *scope, const cJSON *object)
{
    const cJSON *when = cJSON_IsObject(object) ? tramp_json_get(object, "when") : NULL;
    return !when || tramp_constant_of(scope, when);
}

const char *tramp_interpolate(tramp_scope *scope, const cJSON *node)
{
    tramp_arena *arena = scope->context->arena;
    const char *done = "";
    const char *rest = node->valuestring;
    for (const char *open = NULL; (open = strchr(rest, '{'));) {
        const char *close = strchr(open, '}');
        if (!close)
            tramp_refuse(scope->context, node, "a '}' is missing");
        tramp_term term = tramp_term_parse(scope, tramp_copy(arena, open + 1, (size_t)(close - open - 1)), node, false);
        const char *value = term.kind == TRAMP_TERM_TEXT
                                ? term.text
                                : tramp_format(arena, "%" PRIu64, tramp_term_constant(scope, &term, node));
        done = tramp_format(arena, "%s%.*s%s", done, (int)(open - rest), rest, value);
        rest = close + 1;
    }
    return *done ? tramp_format(arena, "%s%s", done, rest) : rest;
}
