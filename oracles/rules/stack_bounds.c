/* The `stack-bounds` rule, for stores. Data that is left below the stack pointer is found by the signals. */
#include "oracles/rules/rule.h"

#include <inttypes.h>

static bool given_to_callee(const tramp_round *round, uint64_t offset)
{
    for (size_t i = 0; i < round->abi->callee_area_count; i++)
        if (offset - round->abi->callee_areas[i].offset < round->abi->callee_areas[i].size)
            return true;
    return false;
}

static void check_store(tramp_round *round, const tramp_range *store)
{
    const tramp_region *stack = round->world->stack;
    uint64_t sp = tramp_round_sp(round);
    uint64_t word = round->isa->word_size;
    if (store->address - stack->address >= stack->size)
        return;
    if (sp - stack->address <= stack->size && store->address < sp - round->abi->red_zone) {
        tramp_finding *finding =
            tramp_report(round, "stack-bounds", "below sp",
                         "it stores %" PRIu64 " bytes below the stack pointer, where a signal handler may write",
                         sp - (store->address - store->address % word));
        if (round->abi->red_zone)
            tramp_add_detail(round, finding, "the red zone is %" PRIu64 " bytes", round->abi->red_zone);
        tramp_blame_last(round, finding);
        return;
    }
    for (uint64_t address = store->address; address < store->address + store->size; address++) {
        if (address < stack->origin + round->abi->window_save_area || given_to_callee(round, address - stack->origin) ||
            tramp_step_names_byte(round, address))
            continue;
        const char *place = tramp_address_text(round, address - address % word);
        tramp_blame_last(round,
                         tramp_report(round, "stack-bounds", place, "it stores into the caller's frame, at %s", place));
        return;
    }
}

static void after(tramp_round *round, void *data)
{
    (void)data;
    for (size_t i = 0; i < round->watch.store_count; i++)
        check_store(round, &round->watch.stores[i]);
}

/* A stub may lend a helper what it was given itself, but no other byte of its caller's. */
static void call(tramp_round *round, void *data, const tramp_call *expected, const tramp_callee *callee)
{
    (void)data;
    (void)expected;
    uint64_t origin = round->world->stack->origin;
    uint64_t sp = tramp_round_sp(round);
    for (size_t i = 0; sp < origin && i < round->abi->callee_area_count; i++) {
        const tramp_stack_area *area = &round->abi->callee_areas[i];
        uint64_t start = sp + area->offset;
        for (uint64_t address = start > origin ? start : origin; address < start + area->size; address++) {
            if (given_to_callee(round, address - origin))
                continue;
            tramp_blame_register(round,
                                 tramp_report(round, "stack-bounds", "frame",
                                              "the frame is too small: %s may overwrite the caller's, at %s",
                                              callee->name, tramp_address_text(round, address)),
                                 round->isa->sp, round->abi->pushed_by_call != 0);
            return;
        }
    }
}

const tramp_rule tramp_rule_stack_bounds = {
    .name = "stack-bounds",
    .about = "Stores stay within the stub's frame, and it works although a signal may arrive at any instruction.",
    .after = after,
    .call = call,
};
