/* Turns a model's spots and leaves into claims. */
#include "oracles/passing/states.h"

#include "base/bytes.h"

void tramp_signature_read(const tramp_scope *scope, const char *text, const cJSON *at, tramp_signature *signature)
{
    if (!tramp_signature_parse(text, signature))
        tramp_refuse(scope->context, at, "column %zu of the signature: %s", signature->error_column, signature->error);
}

tramp_claimer tramp_claimer_open(tramp_scope *scope, const char *expression, const cJSON *at)
{
    tramp_arena *arena = scope->context->arena;
    tramp_signature signature;
    tramp_term text = tramp_term_parse(scope, expression, at, false);
    tramp_signature_read(scope, tramp_term_text(scope, &text, at), at, &signature);
    const tramp_model *model = tramp_model_of(arena, scope->view->isa, &signature);
    if (!model)
        tramp_refuse(scope->context, at, "signatures are not supported on %s", scope->view->isa->name);
    return (tramp_claimer){.scope = scope, .arena = arena, .model = model};
}

tramp_claims *tramp_export_state(const tramp_claimer *c, tramp_term *block, const char *name)
{
    tramp_claims *claims = TRAMP_NEW(c->arena, tramp_claims, 1);
    tramp_binding_add(c->arena, &block->members, name, (tramp_term){.kind = TRAMP_TERM_GROUP, .state = claims}, NULL);
    return claims;
}

const tramp_expression *tramp_with(const tramp_claimer *c, tramp_operator kind, const tramp_expression *left,
                                   uint64_t right)
{
    return tramp_combine(c->arena, kind, left, tramp_literal(c->arena, right));
}

const tramp_expression *tramp_fresh_leaf(const tramp_claimer *c, const tramp_leaf *leaf)
{
    const uint64_t sign_and_32_binades = 0x8fffffff, lowest_binade = UINT64_C(112) << 23;
    const tramp_expression *value = tramp_fresh_term(c->scope).number;
    if (leaf->size > c->model->isa->word_size)
        value = tramp_combine(c->arena, TRAMP_OR, tramp_with(c, TRAMP_SHIFT_LEFT, value, 32),
                              tramp_fresh_term(c->scope).number);
    if (leaf->kind == TRAMP_TYPE_F32)
        return tramp_with(c, TRAMP_ADD, tramp_with(c, TRAMP_AND, value, sign_and_32_binades), lowest_binade);
    if (leaf->size == 8)
        return value;
    if (leaf->is_signed)
        return tramp_node(
            c->arena, (tramp_expression){.kind = TRAMP_SIGN_EXTEND, .bits = (uint8_t)(8 * leaf->size), .left = value});
    return tramp_with(c, TRAMP_AND, value, leaf->kind == TRAMP_TYPE_BOOL ? 1 : tramp_low_bits(8 * leaf->size));
}

/* The fraction gains 29 bits, and the exponent's bias grows from 127 to 1023. */
const tramp_expression *tramp_as_double(const tramp_claimer *c, const tramp_expression *single)
{
    const tramp_expression *sign = tramp_with(c, TRAMP_SHIFT_LEFT, tramp_with(c, TRAMP_SHIFT_RIGHT, single, 31), 63);
    const tramp_expression *rest = tramp_with(c, TRAMP_SHIFT_LEFT, tramp_with(c, TRAMP_AND, single, INT32_MAX), 29);
    return tramp_combine(c->arena, TRAMP_OR, sign, tramp_with(c, TRAMP_ADD, rest, (uint64_t)(1023 - 127) << 52));
}

static tramp_claim *add(const tramp_claimer *c, tramp_claims *claims, tramp_claim claim)
{
    tramp_claim *added = TRAMP_APPEND(c->arena, claims->items, claims->count);
    *added = claim;
    return added;
}

static tramp_claim in_memory(const tramp_expression *base, uint64_t offset, unsigned size)
{
    return (tramp_claim){.base = base, .offset = offset, .size = (uint8_t)size, .mask = tramp_low_bits(8 * size)};
}

static tramp_claim in_register(const tramp_register *reg, unsigned shift, unsigned bits)
{
    return (tramp_claim){.word = reg->word, .shift = (uint8_t)(reg->shift + shift), .mask = tramp_low_bits(bits)};
}

static const char *leaf_text(const tramp_claimer *c, const tramp_leaf *leaf)
{
    const char *letter = leaf->is_float ? "f" : leaf->is_signed || leaf->kind == TRAMP_TYPE_ISIZE ? "i" : "u";
    if (leaf->kind == TRAMP_TYPE_POINTER || leaf->kind == TRAMP_TYPE_BOOL)
        return leaf->kind == TRAMP_TYPE_BOOL ? "the bool" : "the pointer";
    return tramp_format(c->arena, "the %s%u", letter, 8 * leaf->size);
}

static const tramp_expression *in_form(const tramp_claimer *c, tramp_form form, const tramp_expression *value)
{
    if (form == TRAMP_AS_SIGNED)
        return tramp_node(c->arena, (tramp_expression){.kind = TRAMP_SIGN_EXTEND, .bits = 32, .left = value});
    if (form == TRAMP_AS_BOXED)
        return tramp_with(c, TRAMP_OR, value, ~(uint64_t)UINT32_MAX);
    return form == TRAMP_AS_DOUBLE ? tramp_as_double(c, value) : value;
}

void tramp_claim_spots(const tramp_claimer *c, tramp_claims *claims, const tramp_passed *value,
                       tramp_leaf_values values)
{
    for (const tramp_spot *spot = value->spots; spot < value->spots + value->spot_count; spot++) {
        const tramp_leaf *leaf = &value->leaves[spot->leaf];
        tramp_claim *claim = add(c, claims,
                                 spot->reg ? in_register(spot->reg, spot->shift, spot->bits)
                                           : in_memory(c->stack, spot->stack, spot->bits / 8));
        claim->value = in_form(c, spot->form, values[spot->leaf]);
        if (spot->dropped)
            claim->value = tramp_with(c, TRAMP_SHIFT_RIGHT, claim->value, spot->dropped);
        const char *where = spot->reg ? spot->reg->name : tramp_format(c->arena, "stack+%u", spot->stack);
        claim->place = tramp_format(c->arena, "%s (%s%s)", where, value->name, leaf->path);
        claim->meaning = leaf_text(c, leaf);
        if (spot->form != TRAMP_AS_IS || leaf->width > leaf->size)
            claim->meaning = tramp_format(c->arena, "%s, extended to %u bits", claim->meaning, spot->bits);
    }
}

void tramp_claim_leaves(const tramp_claimer *c, tramp_claims *claims, const tramp_passed *value,
                        const tramp_expression *address, tramp_leaf_values values)
{
    for (size_t i = 0; i < value->leaf_count; i++) {
        const tramp_leaf *leaf = &value->leaves[i];
        tramp_claim *claim = add(c, claims, in_memory(address, leaf->offset, leaf->size));
        claim->value = values[i];
        claim->place = tramp_format(c->arena, "%s%s in memory", value->name, leaf->path);
        claim->meaning = leaf_text(c, leaf);
    }
}

void tramp_claim_memory(const tramp_claimer *c, tramp_claims *claims, const char *place,
                        const tramp_expression *address, unsigned size, const tramp_expression *value)
{
    tramp_claim *claim = add(c, claims, in_memory(address, 0, size));
    claim->value = value;
    claim->place = claim->meaning = place;
}

void tramp_claim_register(const tramp_claimer *c, tramp_claims *claims, const char *name, const tramp_expression *value,
                          const char *meaning)
{
    const tramp_register *reg = tramp_isa_register(c->model->isa, name);
    tramp_claim *claim = add(c, claims, in_register(reg, 0, reg->bits));
    claim->value = value;
    claim->place = name;
    claim->meaning = meaning;
}

void tramp_claim_any(const tramp_claimer *c, tramp_claims *claims, const tramp_expression *address, uint64_t size)
{
    for (uint64_t done = 0; done < size; done += 8) {
        tramp_claim *claim = add(c, claims, in_memory(address, done, (unsigned)(size - done < 8 ? size - done : 8)));
        claim->kind = TRAMP_CLAIM_ANY;
        claim->place = "what the callee owns";
    }
}

void tramp_claim_owned_stack(const tramp_claimer *c, tramp_claims *claims)
{
    const tramp_model *model = c->model;
    tramp_claim_any(c, claims, tramp_offset_by(c->arena, c->stack, model->owned_from),
                    model->owned_to - model->owned_from);
}

const tramp_expression *tramp_read_pointer(const tramp_claimer *c, const tramp_passed *pointer)
{
    const tramp_spot *spot = pointer->spots;
    tramp_expression read = {.kind = spot->reg ? TRAMP_WORD : TRAMP_LOAD, .bits = (uint8_t)spot->bits};
    if (spot->reg)
        read.value = spot->reg->word;
    else
        read.left = tramp_offset_by(c->arena, c->stack, spot->stack);
    return tramp_node(c->arena, read);
}
