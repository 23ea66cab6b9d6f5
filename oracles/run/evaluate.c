/* Expressions and claims at run time. */
#include "oracles/run/round.h"

#include "base/bytes.h"

static uint64_t wrap(const tramp_round *round, uint64_t address)
{
    return address & tramp_low_bits(8U * round->isa->word_size);
}

static uint64_t load_slowly(tramp_round *round, uint64_t address, size_t size, bool at_entry)
{
    uint8_t bytes[8];
    size_t done = tramp_world_read(round->world, address, at_entry, bytes, size);
    if (done == size)
        return tramp_load(bytes, size, round->isa->big_endian);
    round->load_failed = true;
    round->unreadable = address + done;
    return 0;
}

static inline uint64_t load(tramp_round *round, uint64_t address, size_t size, bool at_entry)
{
    const tramp_region *region = tramp_world_find(round->world, address);
    if (!region || address - region->address > region->size - size)
        return load_slowly(round, address, size, at_entry);
    return tramp_load((at_entry ? region->image : region->live) + (address - region->address), size,
                      round->isa->big_endian);
}

/* The two commonest kinds cost no call. */
static inline uint64_t value_of(tramp_round *round, const tramp_expression *expression)
{
    if (expression->kind == TRAMP_CONSTANT)
        return expression->value;
    if (expression->kind != TRAMP_WORD)
        return tramp_evaluate(round, expression);
    const tramp_state *state = expression->at_entry ? &round->entry : &round->now;
    return state->word[expression->value] >> expression->shift & tramp_low_bits(expression->bits);
}

uint64_t tramp_evaluate(tramp_round *round, const tramp_expression *expression)
{
    switch (expression->kind) {
    case TRAMP_CONSTANT:
    case TRAMP_WORD:
        return value_of(round, expression);
    case TRAMP_FRESH: {
        uint64_t value = wrap(round, tramp_mix(round->key, expression->value));
        value = round->pass.blank && value >> 32 ? value >> 32 << 32 : value;
        return value ? value : 1;
    }
    case TRAMP_TURN:
        return round->pass.number % expression->value;
    case TRAMP_LOAD:
        return load(round, wrap(round, value_of(round, expression->left)), expression->bits / 8U, expression->at_entry);
    case TRAMP_SIGN_EXTEND:
        return tramp_sign_extend(value_of(round, expression->left), expression->bits);
    case TRAMP_CHOOSE:
        return value_of(round, value_of(round, expression->condition) ? expression->left : expression->right);
    default:
        return tramp_operate(expression->kind, value_of(round, expression->left), value_of(round, expression->right));
    }
}

uint64_t tramp_claim_address(tramp_round *round, const tramp_claim *claim)
{
    return wrap(round, value_of(round, claim->base) + claim->offset);
}

static inline uint64_t actual_at(tramp_round *round, const tramp_claim *claim, uint64_t base)
{
    return claim->mask & (claim->base ? load(round, wrap(round, base + claim->offset), claim->size, false)
                                      : round->now.word[claim->word] >> claim->shift);
}

uint64_t tramp_claim_actual(tramp_round *round, const tramp_claim *claim)
{
    return actual_at(round, claim, claim->base ? value_of(round, claim->base) : 0);
}

static inline bool holds_at(tramp_round *round, const tramp_claim *claim, uint64_t base)
{
    if (claim->kind == TRAMP_CLAIM_ANY || !claim->mask)
        return true;
    uint64_t actual = actual_at(round, claim, base);
    if (claim->kind == TRAMP_CLAIM_EQUAL)
        return actual == (value_of(round, claim->value) & claim->mask);
    load(round, actual, 1, false);
    load(round, actual + claim->span - (claim->span != 0), 1, false);
    return true;
}

bool tramp_claims_hold(tramp_round *round, const tramp_claims *claims)
{
    const tramp_expression *known = NULL;
    uint64_t base = 0;
    round->load_failed = false;
    for (size_t i = 0; i < claims->count; i++) {
        const tramp_claim *claim = &claims->items[i];
        if (claim->base && claim->base != known && claim->kind != TRAMP_CLAIM_ANY && claim->mask)
            base = value_of(round, known = claim->base);
        if (!holds_at(round, claim, base))
            return false;
    }
    return !round->load_failed;
}

bool tramp_claim_holds(tramp_round *round, const tramp_claim *claim)
{
    return tramp_claims_hold(round, &(tramp_claims){.items = (tramp_claim *)claim, .count = 1});
}

bool tramp_step_names_byte(tramp_round *round, uint64_t address)
{
    const tramp_condition *then = &round->step->then;
    for (size_t i = 0; i < then->count; i++)
        for (const tramp_claim *claim = then->variants[i].items;
             claim < then->variants[i].items + then->variants[i].count; claim++)
            if (claim->base && address - tramp_claim_address(round, claim) < claim->size)
                return true;
    return false;
}

static void set_memory(tramp_round *round, const tramp_claim *claim, uint64_t value)
{
    uint64_t address = tramp_claim_address(round, claim);
    uint8_t bytes[8];
    value |= load(round, address, claim->size, false) & ~claim->mask;
    tramp_store(bytes, claim->size, round->isa->big_endian, value);
    if (!round->load_failed)
        tramp_world_write(round->world, address, bytes, claim->size);
}

void tramp_claims_set(tramp_round *round, const tramp_claims *claims)
{
    round->load_failed = false;
    for (size_t i = 0; i < claims->count && !round->load_failed; i++) {
        const tramp_claim *claim = &claims->items[i];
        if (claim->kind == TRAMP_CLAIM_ANY || !claim->mask)
            continue;
        uint64_t value = value_of(round, claim->value) & claim->mask;
        uint64_t *word = &round->now.word[claim->word];
        if (claim->base)
            set_memory(round, claim, value);
        else
            *word = (*word & ~(claim->mask << claim->shift)) | value << claim->shift;
    }
}
