/* The `memory` rule: what the contract is silent about must not change. */
#include "oracles/rules/rule.h"

#include "base/bytes.h"

enum { MOST_REPORTS = 4 };

static void report_word(tramp_round *round, const tramp_region *region, uint64_t offset)
{
    const tramp_isa *isa = round->isa;
    uint64_t address = region->address + offset;
    const char *place = tramp_address_text(round, address);
    tramp_difference difference = {.in_memory = true,
                                   .where = address,
                                   .size = isa->word_size,
                                   .mask = tramp_low_bits(8U * isa->word_size),
                                   .meaning = "as at entry",
                                   .expected = tramp_load(region->image + offset, isa->word_size, isa->big_endian),
                                   .actual = tramp_load(region->live + offset, isa->word_size, isa->big_endian)};
    const char *what = region == round->world->stack ? "the caller's stack at " : region->name ? "" : "memory at ";
    tramp_explain(round,
                  tramp_report(round, region->rule ? region->rule : "memory", place, "%s%s was changed", what, place),
                  &difference);
}

static void compare(tramp_round *round, tramp_region *region, uint64_t from, uint64_t to)
{
    if (from >= to || memcmp(region->image + from, region->live + from, to - from) == 0)
        return;
    uint64_t word = round->isa->word_size;
    for (size_t reports = 0; from < to && reports < MOST_REPORTS; from++) {
        if (region->image[from] == region->live[from])
            continue;
        if (!region->name && tramp_world_is_private(round->world, region->address + from)) {
            round->survey.private_stores = true;
            tramp_world_accept(round->world, region->address + from, 1);
            continue;
        }
        report_word(round, region, from - from % word);
        from |= word - 1;
        reports++;
    }
}

static void quiet(tramp_round *round, void *data)
{
    (void)data;
    const tramp_world *world = round->world;
    bool thorough = round->pass.thorough || round->survey.private_stores;
    for (size_t i = 0; i < world->region_count; i++) {
        tramp_region *region = world->regions[i];
        uint64_t from = thorough ? 0 : region->in_use.address - region->address;
        uint64_t to = thorough ? region->size : from + region->in_use.size;
        /* Stack below the caller's is dead, and so is what a stub has unwound. */
        if (region == world->stack) {
            uint64_t sp = tramp_round_sp(round);
            from = (sp > region->origin && sp - region->address < region->size ? sp : region->origin) - region->address;
        }
        compare(round, region, from, to);
    }
}

const tramp_rule tramp_rule_memory = {
    .name = "memory",
    .about = "At the exit, memory holds what the contract says; the caller's stack and all other mock memory are as at "
             "entry.",
    .quiet = quiet,
};
