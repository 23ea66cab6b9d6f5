/* Comparing the machine with a state, and saying how it differs. */
#include "oracles/rules/rule.h"

#include "base/bytes.h"

#include <inttypes.h>

enum { WRONG_PC = 1000 };

const tramp_claims *tramp_best_variant(tramp_round *round, const tramp_condition *condition)
{
    const tramp_claims *best = condition->variants;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; condition->count > 1 && i < condition->count && fewest; i++) {
        const tramp_claims *variant = &condition->variants[i];
        size_t wrong = 0;
        for (const tramp_claim *claim = variant->items; claim < variant->items + variant->count; claim++)
            if (!tramp_claim_holds(round, claim))
                wrong += !claim->base && claim->word == round->isa->pc ? WRONG_PC : 1;
        if (wrong < fewest) {
            fewest = wrong;
            best = variant;
        }
    }
    return best;
}

/* A page that the subject has, but no instruction has touched yet, is no reason for a finding. */
static bool supplied(tramp_round *round)
{
    round->again = tramp_world_supply(round->world, round->unreadable);
    round->over |= round->again;
    return round->again;
}

void tramp_report_unreadable(tramp_round *round, const char *rule, const char *who)
{
    if (!supplied(round))
        tramp_blame_branch(round,
                           tramp_report(round, rule, who, "%s needs memory at 0x%" PRIx64 ", where there is none", who,
                                        round->unreadable));
    round->over = true;
}

static void report_claim(tramp_round *round, const tramp_claim *claim, const char *rule, const char *moment)
{
    const char *place = tramp_claim_place(round->arena, claim);
    tramp_difference difference = {.in_memory = claim->base != NULL,
                                   .size = claim->size,
                                   .shift = claim->shift,
                                   .mask = claim->mask,
                                   .where = claim->word};
    round->load_failed = false;
    difference.actual = tramp_claim_actual(round, claim);
    difference.where = claim->base ? tramp_claim_address(round, claim) : claim->word;
    difference.expected = tramp_evaluate(round, claim->value) & claim->mask;
    difference.meaning = claim->member ? tramp_format(round->arena, "%s at entry", claim->member) : claim->meaning;
    if (claim->member && (claim->value->kind != TRAMP_WORD || !claim->value->at_entry))
        difference.meaning = claim->meaning;
    if (!round->load_failed && claim->kind == TRAMP_CLAIM_EQUAL) {
        tramp_explain(round, tramp_report(round, rule, place, "%s is wrong %s", place, moment), &difference);
    } else if (!supplied(round)) {
        tramp_finding *finding = tramp_report(round, rule, place, "%s cannot be read %s", place, moment);
        tramp_add_detail(round, finding, "it leads to 0x%" PRIx64 ", where there is no memory", round->unreadable);
        tramp_blame_branch(round, finding);
    }
}

void tramp_report_claims(tramp_round *round, const tramp_claims *claims, const char *rule, const char *moment)
{
    for (const tramp_claim *claim = claims->items; claim < claims->items + claims->count && !round->over; claim++)
        if (!tramp_claim_holds(round, claim))
            report_claim(round, claim,
                         claim->rule   ? claim->rule
                         : rule        ? rule
                         : claim->base ? "memory"
                                       : "register",
                         moment);
}

void tramp_check_demands(tramp_round *round)
{
    const tramp_step *step = round->step;
    for (const tramp_demand *demand = step->demands; demand < step->demands + step->demand_count && !round->over;
         demand++) {
        round->load_failed = false;
        bool met = tramp_evaluate(round, demand->truth) != 0;
        if (round->load_failed)
            tramp_report_unreadable(round, demand->rule, demand->text);
        else if (!met)
            tramp_blame_last(round, tramp_report(round, demand->rule, demand->text, "%s", demand->otherwise));
    }
}

/* "bytes 8..15 differ", unless all of the register does. Byte 0 is the least significant. */
static const char *which_bytes(const tramp_round *round, const tramp_register *reg, const tramp_state *wrong)
{
    unsigned first = UINT16_MAX;
    unsigned last = 0;
    for (unsigned word = 0; 64 * word < reg->bits; word++) {
        if (wrong->word[reg->word + word]) {
            first = first < 8 * word ? first : 8 * word;
            last = 8 * word + 7;
        }
    }
    uint64_t bits = wrong->word[reg->word];
    if (reg->bits == 64 && (bits >> 32 == 0 || bits << 32 == 0))
        return bits >> 32 ? ": bytes 4..7 differ" : ": bytes 0..3 differ";
    return 8 * (last + 1 - first) < reg->bits ? tramp_format(round->arena, ": bytes %u..%u differ", first, last) : "";
}

/* The narrowest name for the bits of a whole register that are in the set. */
static const tramp_register *name_in_set(const tramp_isa *isa, const tramp_register *whole, const tramp_state *set)
{
    tramp_state own = {{0}};
    tramp_register_mark(whole, &own);
    const tramp_register *best = whole;
    for (const tramp_register *reg = isa->registers; reg < isa->registers + isa->register_count; reg++) {
        tramp_state part = {{0}};
        if (!reg->part || reg->bits >= best->bits || !tramp_set_holds(&own, reg))
            continue;
        tramp_register_mark(reg, &part);
        bool covers = true;
        for (unsigned i = whole->word; 64 * (i - whole->word) < whole->bits; i++)
            covers &= !(set->word[i] & own.word[i] & ~part.word[i]);
        best = covers ? reg : best;
    }
    return best;
}

static const char *duty(const tramp_abi *abi, const tramp_register *reg)
{
    return abi->arguments && tramp_set_meets(abi->arguments, reg)   ? " (an argument)"
           : abi->preserved && tramp_set_meets(abi->preserved, reg) ? " (callee-saved)"
                                                                    : "";
}

static void report_changed(tramp_round *round, const tramp_state *set, const char *rule, const tramp_callee *callee)
{
    const tramp_isa *isa = round->isa;
    tramp_state wrong = {{0}};
    for (size_t i = 0; i < isa->state_words; i++)
        wrong.word[i] = (round->now.word[i] ^ round->entry.word[i]) & set->word[i];
    for (const tramp_register *whole = isa->registers; whole < isa->registers + isa->register_count; whole++) {
        if (whole->part || !tramp_set_meets(&wrong, whole))
            continue;
        const tramp_register *reg = name_in_set(isa, whole, set);
        uint16_t word = reg->word;
        while (!wrong.word[word])
            word++;
        uint64_t mask = set->word[word] >> reg->shift & tramp_low_bits(reg->bits);
        tramp_difference difference = {.where = word,
                                       .shift = (uint8_t)reg->shift,
                                       .mask = mask,
                                       .expected = round->entry.word[word] >> reg->shift & mask,
                                       .actual = round->now.word[word] >> reg->shift & mask,
                                       .meaning = tramp_format(round->arena, "%s at entry", reg->name)};
        const char *what =
            callee ? tramp_format(round->arena, "is changed at the call to %s", callee->name) : "was not preserved";
        tramp_explain(round,
                      tramp_report(round, rule, reg->name, "%s%s %s%s", reg->name, duty(round->abi, reg), what,
                                   which_bytes(round, reg, &wrong)),
                      &difference);
    }
}

void tramp_check_kept(tramp_round *round, const tramp_state *set, const char *rule, const tramp_callee *callee)
{
    uint64_t changed = 0;
    for (size_t i = 0; i < round->isa->state_words; i++)
        changed |= (round->now.word[i] ^ round->entry.word[i]) & set->word[i];
    if (changed)
        report_changed(round, set, rule, callee);
}
