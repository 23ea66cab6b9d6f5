/* Compiling states and protocols. */
#include "oracles/spec/claims.h"

#include "base/bytes.h"
#include "oracles/spec/merge.h"

enum { MOST_VARIANTS = 64 };

/* One piece of a place or a value. */
typedef struct piece {
    const tramp_expression *base;
    uint64_t offset;
    uint8_t size, shift;
    uint16_t word;
    uint64_t mask;
    const char *member;
} piece;

typedef struct pieces {
    piece *items;
    size_t count;
} pieces;

static piece register_piece(const tramp_register *reg, unsigned index, const tramp_state *within)
{
    piece part = {.word = (uint16_t)(reg->word + index), .shift = (uint8_t)reg->shift};
    part.mask = tramp_low_bits(reg->bits - 64 * index) & (within ? within->word[part.word] >> part.shift : UINT64_MAX);
    return part;
}

/* The pieces of the registers of `set` that a layout has fields for, and of those fields, in the same order. */
static void saved_pieces(const tramp_scope *scope, const tramp_term *saved, const cJSON *at, pieces *registers,
                         pieces *fields)
{
    tramp_arena *arena = scope->context->arena;
    const tramp_isa *isa = scope->view->isa;
    tramp_state left = *saved->set;
    for (size_t i = 0; i < saved->layout->field_count; i++) {
        const tramp_field *field = &saved->layout->fields[i];
        if (!field->saves || !tramp_set_meets(&left, field->saves))
            continue;
        field = tramp_layout_field(saved->layout, field->name);
        for (unsigned j = 0; 64 * j < field->saves->bits && 8 * (uint64_t)j < field->size; j++) {
            piece reg = register_piece(field->saves, j, &left);
            piece slot = {.base = saved->number, .size = (uint8_t)(field->size < 8 ? field->size : 8)};
            slot.offset =
                field->offset + (isa->big_endian ? field->size - slot.size - 8 * (uint64_t)j : 8 * (uint64_t)j);
            slot.mask = reg.mask &= tramp_low_bits(8U * slot.size);
            slot.member = reg.member = field->name;
            left.word[reg.word] &= ~(reg.mask << reg.shift);
            if (reg.mask) {
                *TRAMP_APPEND(arena, registers->items, registers->count) = reg;
                *TRAMP_APPEND(arena, fields->items, fields->count) = slot;
            }
        }
    }
    if (memcmp(&left, &(tramp_state){{0}}, sizeof left) != 0)
        tramp_refuse(scope->context, at, "the layout '%s' has no field for %s on %s", saved->layout->name,
                     tramp_set_text(arena, isa, &left), isa->name);
}

/* Wide places come least significant piece first, so that a vector register and its 16 bytes in memory pair up. */
static pieces pieces_of(const tramp_scope *scope, const tramp_term *term, const cJSON *at)
{
    tramp_arena *arena = scope->context->arena;
    const tramp_isa *isa = scope->view->isa;
    pieces list = {0};
    if (term->kind == TRAMP_TERM_REGISTER) {
        for (unsigned i = 0; 64 * i < term->reg.bits; i++)
            *TRAMP_APPEND(arena, list.items, list.count) = register_piece(&term->reg, i, NULL);
    } else if (term->kind == TRAMP_TERM_MEMORY) {
        for (uint64_t done = 0; done < term->size; done += 8) {
            uint8_t size = (uint8_t)(term->size - done < 8 ? term->size - done : 8);
            *TRAMP_APPEND(arena, list.items, list.count) =
                (piece){.base = term->number,
                        .offset = isa->big_endian ? term->size - done - size : done,
                        .size = size,
                        .mask = tramp_low_bits(8U * size)};
        }
    } else if (term->kind == TRAMP_TERM_SET) {
        for (const tramp_register *reg = isa->registers; reg < isa->registers + isa->register_count; reg++) {
            for (unsigned i = 0; !reg->part && 64 * i < reg->bits; i++) {
                piece part = register_piece(reg, i, term->set);
                part.member = reg->name;
                if (part.mask)
                    *TRAMP_APPEND(arena, list.items, list.count) = part;
            }
        }
    } else if (term->kind == TRAMP_TERM_SAVED) {
        saved_pieces(scope, term, at, &(pieces){0}, &list);
    } else {
        tramp_refuse(scope->context, at, "this is not a place: a register, a set, a field or a load");
    }
    return list;
}

static const tramp_expression *read_piece(tramp_arena *arena, const piece *part, bool at_entry)
{
    if (part->base)
        return tramp_node(arena, (tramp_expression){.kind = TRAMP_LOAD,
                                                    .at_entry = at_entry,
                                                    .bits = (uint8_t)(8 * part->size),
                                                    .left = tramp_offset_by(arena, part->base, part->offset)});
    return tramp_node(arena, (tramp_expression){.kind = TRAMP_WORD,
                                                .at_entry = at_entry,
                                                .value = part->word,
                                                .shift = part->shift,
                                                .bits = (uint8_t)(64 - __builtin_clzll(part->mask))});
}

static bool is_many(const tramp_term *term)
{
    return term->kind == TRAMP_TERM_SET || term->kind == TRAMP_TERM_SAVED ||
           (term->kind == TRAMP_TERM_REGISTER && term->reg.bits > 64) ||
           (term->kind == TRAMP_TERM_MEMORY && term->size > 8);
}

/* Splits a place and a value that is as wide into matching pieces. */
static void pair_up(const tramp_scope *scope, const tramp_term *place, const tramp_term *value, const cJSON *at,
                    pieces *places, pieces *values)
{
    bool same_set = place->set && value->set && memcmp(place->set, value->set, sizeof *place->set) == 0;
    if (same_set && place->kind == TRAMP_TERM_SAVED && value->kind == TRAMP_TERM_SET) {
        saved_pieces(scope, place, at, values, places);
    } else if (same_set && place->kind == TRAMP_TERM_SET && value->kind == TRAMP_TERM_SAVED) {
        saved_pieces(scope, value, at, places, values);
    } else if (is_many(place) && is_many(value) &&
               (same_set ? place->layout == value->layout : !place->set && !value->set)) {
        *places = pieces_of(scope, place, at);
        *values = pieces_of(scope, value, at);
    } else {
        tramp_refuse(scope->context, at, "a set, or a place of more than 64 bits, takes only the like, or 'any'");
    }
    if (places->count != values->count)
        tramp_refuse(scope->context, at, "the place and the value differ in size");
}

static void push(tramp_arena *arena, tramp_claims *claims, const tramp_claim *claim)
{
    for (size_t i = 0; i < claims->count; i++) {
        tramp_claim *old = &claims->items[i];
        if (!claim->base && !old->base && old->word == claim->word)
            old->mask &= ~(claim->mask << claim->shift >> old->shift);
        else if (claim->base && old->base && !claim->member && old->offset == claim->offset &&
                 old->place != claim->place && strcmp(old->place, claim->place) == 0)
            old->mask = 0;
    }
    *TRAMP_APPEND(arena, claims->items, claims->count) = *claim;
}

static void start(tramp_arena *arena, tramp_condition *condition)
{
    if (condition->count == 0)
        (void)TRAMP_APPEND(arena, condition->variants, condition->count);
}

void tramp_condition_claim(tramp_scope *scope, tramp_condition *condition, const tramp_term *place,
                           const tramp_term *value, const tramp_claim *labels, const cJSON *at)
{
    tramp_arena *arena = scope->context->arena;
    tramp_claim claim = *labels;
    pieces places = {0};
    pieces values = {0};
    if (place->at_entry)
        tramp_refuse(scope->context, at, "what was there at entry is a value, not a place");
    if (value->kind != TRAMP_TERM_ANY && (is_many(place) || is_many(value)))
        pair_up(scope, place, value, at, &places, &values);
    else
        places = pieces_of(scope, place, at);
    if (value->kind == TRAMP_TERM_ANY)
        claim.kind = TRAMP_CLAIM_ANY;
    else if (!is_many(place))
        claim.value = tramp_term_value(scope, value, at);

    start(arena, condition);
    for (size_t i = 0; i < places.count; i++) {
        const piece *part = &places.items[i];
        claim.base = part->base;
        claim.offset = part->offset;
        claim.size = part->size;
        claim.word = part->word;
        claim.shift = part->shift;
        claim.mask = part->mask;
        claim.member = part->member;
        if (i < values.count)
            claim.value = read_piece(arena, &values.items[i], value->at_entry);
        for (size_t j = 0; j < condition->count; j++)
            push(arena, &condition->variants[j], &claim);
    }
}

static void add_line(tramp_scope *scope, tramp_condition *condition, const cJSON *line, tramp_state_use use,
                     const char *rule)
{
    if (!tramp_applies(scope, line))
        return;
    tramp_term place = tramp_term_parse(scope, line->string, line, false);
    tramp_term value = tramp_term_of(scope, line);
    tramp_claim labels = {.place = line->string, .meaning = tramp_entry_value(line)->valuestring, .rule = rule};
    /* A message names the register, and the part that it plays. */
    if (place.kind == TRAMP_TERM_REGISTER && strcmp(line->string, place.reg.name) != 0)
        labels.place = tramp_format(scope->context->arena, "%s (%s)", place.reg.name, line->string);
    if (value.kind == TRAMP_TERM_NEW) {
        labels.kind = TRAMP_CLAIM_READABLE;
        labels.span = value.size;
        value =
            tramp_number_term(scope, use == TRAMP_TO_SET ? scope->mock.allocate(scope, line->string, value.size) : 0);
    }
    tramp_condition_claim(scope, condition, &place, &value, &labels, line);
}

static void add_state(tramp_scope *scope, tramp_condition *condition, const cJSON *state, tramp_state_use use,
                      const char *rule);

static void add_alternatives(tramp_scope *scope, tramp_condition *condition, const cJSON *alternatives,
                             tramp_state_use use, const char *rule)
{
    tramp_arena *arena = scope->context->arena;
    tramp_condition all = {0};
    for (const cJSON *state = alternatives->child; state; state = state->next) {
        for (size_t i = 0; tramp_applies(scope, state) && i < condition->count; i++) {
            tramp_condition branch = {0};
            start(arena, &branch);
            tramp_claims *copy = branch.variants;
            for (size_t j = 0; j < condition->variants[i].count; j++)
                *TRAMP_APPEND(arena, copy->items, copy->count) = condition->variants[i].items[j];
            copy->synthetic = condition->variants[i].synthetic;
            copy->name = tramp_json_text(state, "name");
            add_state(scope, &branch, state, use, rule);
            for (size_t j = 0; j < branch.count; j++)
                *TRAMP_APPEND(arena, all.variants, all.count) = branch.variants[j];
            if (all.count > MOST_VARIANTS)
                tramp_refuse(scope->context, alternatives, "a state can have at most %d alternatives", MOST_VARIANTS);
        }
    }
    if (all.count == 0)
        tramp_refuse(scope->context, alternatives, "none of these alternatives applies");
    *condition = all;
}

/* BLOCK.NAME: a state that a block has worked out. */
static void use_export(tramp_scope *scope, tramp_condition *condition, const char *name, const cJSON *at)
{
    const tramp_claims *state = tramp_term_parse(scope, name, at, false).state;
    if (!state)
        tramp_refuse(scope->context, at, "'%s' is not a state", name);
    for (size_t i = 0; i < condition->count; i++)
        for (size_t j = 0; j < state->count; j++)
            push(scope->context->arena, &condition->variants[i], &state->items[j]);
}

static void use_protocol(tramp_scope *scope, tramp_condition *condition, const char *name, const cJSON *at,
                         tramp_state_use use, const char *rule)
{
    const cJSON *protocol = tramp_view_entry(scope->view, "protocols", name);
    if (!protocol && strchr(name, '.')) {
        use_export(scope, condition, name, at);
        return;
    }
    if (!protocol) {
        tramp_strings known = {0};
        tramp_json_keys(scope->context->arena, tramp_view_section(scope->view, "protocols"), &known);
        tramp_refuse(scope->context, at, "unknown protocol '%s' on %s%s", name, scope->view->isa->name,
                     tramp_suggest(scope->context->arena, name, &known));
    }
    tramp_scope_descend(scope, at);
    add_state(scope, condition, protocol, use, rule);
    scope->depth--;
}

static bool is_remark(const char *key)
{
    static const char *const keys[] = {"about", "name", "rule", "synthetic", "when"};
    return tramp_strings_have(&(tramp_strings){(const char **)keys, TRAMP_COUNT(keys)}, key);
}

static void add_state(tramp_scope *scope, tramp_condition *condition, const cJSON *state, tramp_state_use use,
                      const char *rule)
{
    start(scope->context->arena, condition);
    if (cJSON_IsArray(state))
        add_alternatives(scope, condition, state, use, rule);
    if (!cJSON_IsObject(state) || !tramp_applies(scope, state))
        return;
    for (size_t i = 0; i < condition->count; i++)
        condition->variants[i].synthetic |= cJSON_IsTrue(tramp_json_get(state, "synthetic")) != 0;
    rule = tramp_json_text(state, "rule") ? tramp_json_text(state, "rule") : rule;
    const cJSON *uses = tramp_json_get(state, "use");
    if (cJSON_IsString(uses))
        use_protocol(scope, condition, uses->valuestring, uses, use, rule);
    for (const cJSON *name = uses ? uses->child : NULL; name; name = name->next)
        use_protocol(scope, condition, name->valuestring, name, use, rule);
    for (const cJSON *line = state->child; line; line = line->next)
        if (line != uses && !cJSON_IsNull(line) && !is_remark(line->string))
            add_line(scope, condition, line, use, rule);
}

void tramp_condition_add(tramp_scope *scope, tramp_condition *condition, const cJSON *state, tramp_state_use use)
{
    add_state(scope, condition, state, use, NULL);
}

void tramp_condition_use(tramp_scope *scope, tramp_condition *condition, const char *protocol, tramp_state_use use)
{
    use_protocol(scope, condition, protocol, NULL, use, NULL);
}

const char *tramp_claim_place(tramp_arena *arena, const tramp_claim *claim)
{
    const char *dot = strrchr(claim->place, '.');
    if (!claim->member || !claim->base || !dot)
        return claim->member ? claim->member : claim->place;
    return tramp_format(arena, "%.*s.%s", (int)(dot - claim->place), claim->place, claim->member);
}
