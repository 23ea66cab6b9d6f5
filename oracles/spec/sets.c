/* Sets of registers, held as masks over the CPU's state. */
#include "oracles/spec/scope.h"

#include "base/bytes.h"
#include "oracles/spec/merge.h"

#include <stdlib.h>

struct tramp_known_set {
    const char *name;
    tramp_state set;
    struct tramp_known_set *next;
};

static uint64_t mask_in_word(const tramp_register *reg, unsigned index)
{
    return tramp_low_bits(reg->bits - 64 * index) << reg->shift;
}

bool tramp_set_meets(const tramp_state *set, const tramp_register *reg)
{
    for (unsigned i = 0; 64 * i < reg->bits; i++)
        if (set->word[reg->word + i] & mask_in_word(reg, i))
            return true;
    return false;
}

bool tramp_set_holds(const tramp_state *set, const tramp_register *reg)
{
    for (unsigned i = 0; 64 * i < reg->bits; i++)
        if (~set->word[reg->word + i] & mask_in_word(reg, i))
            return false;
    return true;
}

static size_t stem_length(const char *name)
{
    return strcspn(name, "0123456789");
}

size_t tramp_register_range(tramp_scope *scope, const char *word, const tramp_register ***registers)
{
    tramp_arena *arena = scope->context->arena;
    const tramp_isa *isa = scope->view->isa;
    const char *dash = strchr(word, '-');
    const tramp_register *first = tramp_isa_register(isa, dash ? tramp_copy(arena, word, (size_t)(dash - word)) : word);
    const tramp_register *last = dash ? tramp_isa_register(isa, dash + 1) : first;
    size_t count = 0;
    if (!first || !last)
        return 0;
    size_t stem = stem_length(first->name);
    if (first == last) {
        *TRAMP_APPEND(arena, *registers, count) = first;
    } else if (stem == stem_length(last->name) && strncmp(first->name, last->name, stem) == 0) {
        /* SPARC numbers its double registers in twos, so a number may be missing. */
        for (long number = strtol(first->name + stem, NULL, 10); number <= strtol(last->name + stem, NULL, 10);
             number++) {
            const char *name = tramp_format(arena, "%.*s%ld", (int)stem, first->name, number);
            if (tramp_isa_register(isa, name))
                *TRAMP_APPEND(arena, *registers, count) = tramp_isa_register(isa, name);
        }
    }
    return count;
}

/* A range or a name, with ":BITS" after it for the low part of each register. */
static void add_word(tramp_scope *scope, const char *word, const cJSON *at, tramp_state *set)
{
    const char *colon = strchr(word, ':');
    uint64_t bits = UINT16_MAX;
    if (colon && (!tramp_parse_number(colon + 1, &bits) || bits == 0))
        tramp_refuse(scope->context, at, "expected a number of bits after the colon in '%s'", word);
    const char *name = colon ? tramp_copy(scope->context->arena, word, (size_t)(colon - word)) : word;

    const tramp_register **registers = NULL;
    size_t count = tramp_register_range(scope, name, &registers);
    tramp_term term = {.kind = TRAMP_TERM_REGISTER};
    if (count == 0 && !strchr(name, '-'))
        term = tramp_resolve(scope, name, at, false);
    if (term.kind == TRAMP_TERM_SET && !colon) {
        for (size_t i = 0; i < TRAMP_STATE_WORDS; i++)
            set->word[i] |= term.set->word[i];
        return;
    }
    if (count == 0 && !term.reg.name)
        tramp_refuse(scope->context, at, "'%s' is not a register, a range or a set on %s", word,
                     scope->view->isa->name);
    for (size_t i = 0; i < (count ? count : 1); i++) {
        tramp_register reg = count ? *registers[i] : term.reg;
        reg.bits = bits < reg.bits ? (uint16_t)bits : reg.bits;
        tramp_register_mark(&reg, set);
    }
}

/* Reads words up to the end, or to the bracket that closes this group. */
static void read_group(tramp_scope *scope, tramp_strings *words, const cJSON *at, tramp_state *set)
{
    tramp_scope_descend(scope, at);
    bool adding = true;
    while (words->count) {
        const char *word = *words->items++;
        words->count--;
        if (strcmp(word, ")") == 0)
            break;
        if (strcmp(word, "+") == 0 || strcmp(word, "-") == 0) {
            adding = *word == '+';
            continue;
        }
        tramp_state part = {{0}};
        if (strcmp(word, "(") == 0)
            read_group(scope, words, at, &part);
        else
            add_word(scope, word, at, &part);
        for (size_t i = 0; i < TRAMP_STATE_WORDS; i++)
            set->word[i] = adding ? set->word[i] | part.word[i] : set->word[i] & ~part.word[i];
    }
    scope->depth--;
}

tramp_state *tramp_set_of(tramp_scope *scope, const cJSON *node)
{
    const char *text = cJSON_GetStringValue(tramp_entry_value(node));
    if (!text)
        tramp_refuse(scope->context, node, "a set of registers is missing here");
    tramp_state *set = TRAMP_NEW(scope->context->arena, tramp_state, 1);
    tramp_strings words = tramp_strings_split(scope->context->arena, text, " ,\t");
    read_group(scope, &words, node, set);
    if (words.count)
        tramp_refuse(scope->context, node, "a ')' has no '(' before it");
    return set;
}

const tramp_state *tramp_set_named(tramp_scope *scope, const char *name)
{
    tramp_view *view = scope->view;
    for (const struct tramp_known_set *known = view->sets; known; known = known->next)
        if (strcmp(known->name, name) == 0)
            return &known->set;
    const cJSON *entry = tramp_view_entry(view, "sets", name);
    if (!entry)
        return NULL;
    tramp_scope plain = {.context = scope->context, .view = view, .depth = scope->depth};
    const tramp_state *set = tramp_set_of(&plain, entry);
    struct tramp_known_set *known = TRAMP_NEW(view->arena, struct tramp_known_set, 1);
    *known = (struct tramp_known_set){entry->string, *set, view->sets};
    view->sets = known;
    return &known->set;
}

/* The widest name for what `left` holds of a whole register. */
static const tramp_register *widest_within(const tramp_isa *isa, const tramp_register *whole, const tramp_state *left)
{
    tramp_state own = {{0}};
    tramp_register_mark(whole, &own);
    const tramp_register *best = NULL;
    for (const tramp_register *reg = isa->registers; reg < isa->registers + isa->register_count; reg++)
        if (tramp_set_holds(&own, reg) && tramp_set_holds(left, reg) && (!best || reg->bits > best->bits))
            best = reg;
    return best;
}

static const char *name_within(tramp_arena *arena, const tramp_isa *isa, const tramp_register *whole,
                               const tramp_state *set)
{
    const tramp_register *reg = widest_within(isa, whole, set);
    unsigned bits = 0;
    for (unsigned i = 0; 64 * i < whole->bits; i++)
        bits += (unsigned)__builtin_popcountll(set->word[whole->word + i] & mask_in_word(whole, i));
    if (reg && reg->bits == bits)
        return reg->name;
    tramp_register low = *whole;
    low.bits = (uint16_t)bits;
    return tramp_set_holds(set, &low) ? tramp_format(arena, "%s:%u", whole->name, bits)
                                      : tramp_format(arena, "%s(part)", whole->name);
}

static bool follows(const char *name, const char *previous)
{
    size_t stem = stem_length(name);
    char *end = NULL;
    char *previous_end = NULL;
    return name[stem] && stem == stem_length(previous) && strncmp(name, previous, stem) == 0 &&
           strtol(name + stem, &end, 10) == strtol(previous + stem, &previous_end, 10) + 1 &&
           strcmp(end, previous_end) == 0;
}

const char *tramp_set_text(tramp_arena *arena, const tramp_isa *isa, const tramp_state *set)
{
    tramp_strings words = {0};
    const char *first = NULL;
    const char *previous = NULL;
    for (const tramp_register *reg = isa->registers; reg < isa->registers + isa->register_count; reg++) {
        if (reg->part || !tramp_set_meets(set, reg))
            continue;
        const char *name = name_within(arena, isa, reg, set);
        if (previous && follows(name, previous))
            words.items[words.count - 1] = tramp_format(arena, "%.*s-%s", (int)strcspn(first, ":("), first, name);
        else
            tramp_strings_add(arena, &words, first = name);
        previous = name;
    }
    return words.count ? tramp_strings_join(arena, &words, " ") : "nothing";
}
