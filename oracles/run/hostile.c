/* Callees and signals that use every right that the ABI gives them. */
#include "oracles/run/round.h"

#include "base/bytes.h"
#include "oracles/rules/rule.h"

#include <inttypes.h>

/* How far below its caller a mock writes in a round that is not watched. A watched one takes all that is mapped. */
enum { QUICK_DEPTH = 256 };
/* A word with fewer bits to destroy holds flags. */
enum { FEW_BITS = 24 };

/* Only the stack is touched, and only what is there, not what should be. */
static void scribble(tramp_round *round, uint64_t from, uint64_t to)
{
    const tramp_region *stack = round->world->stack;
    uint64_t key = tramp_round_draw(round);
    if (to - stack->address > stack->size + TRAMP_PAGE_SIZE)
        return;
    from = from > stack->address ? from : stack->address;
    to = to < stack->address + stack->size ? to : stack->address + stack->size;
    if (from < to)
        tramp_noise_fill(round->world->noise, key, stack->live + (from - stack->address), to - from);
}

/* Like `scribble`, but wherever the claims lead, so that a stub is caught lending what it should have copied. */
static void overwrite(tramp_round *round, const tramp_claims *places)
{
    for (const tramp_claim *place = places->items; place < places->items + places->count; place++) {
        uint64_t address = place->base ? tramp_claim_address(round, place) : 0, noise = tramp_round_draw(round);
        const tramp_region *region = place->base ? tramp_world_find(round->world, address) : NULL;
        if (region && address - region->address <= region->size - place->size)
            memcpy(region->live + (address - region->address), &noise, place->size);
    }
}

static void spill_windows(tramp_round *round)
{
    uint64_t address = 0;
    if (!round->engine->operations->spill_windows || round->engine->operations->spill_windows(round->engine, &address))
        return;
    round->again = tramp_world_supply(round->world, address);
    round->over = true;
    if (!round->again)
        tramp_blame_last(round, tramp_report(round, "stack-bounds", "sp",
                                             "a register window cannot be saved: its frame is at 0x%" PRIx64, address));
}

/* A linker's call stub saves the TOC in the caller's frame, which only a stub that keeps its TOC there can bear.
 * A tail call has no frame, and goes through no such stub. */
static void use_toc_slot(tramp_round *round)
{
    const tramp_isa *isa = round->isa;
    const tramp_region *stack = round->world->stack;
    uint64_t offset = tramp_round_sp(round) + round->abi->toc_slot - stack->address;
    uint16_t toc = round->abi->toc_register.word;
    if (offset > stack->size - isa->word_size || tramp_round_sp(round) == stack->origin)
        return;
    uint64_t held = tramp_load(stack->live + offset, isa->word_size, isa->big_endian);
    if (held != round->entry.word[toc] && held != round->world->stub->function.toc)
        tramp_store(stack->live + offset, isa->word_size, isa->big_endian, round->now.word[toc]);
}

/* A round that is not watched may take a path that no watched one did, so it looks at the call itself. */
static bool called_directly(tramp_round *round, uint64_t return_address)
{
    if (round->pass.watched)
        return !round->watch.branch.instruction.indirect;
    uint8_t bytes[TRAMP_LONGEST_INSTRUCTION];
    uint64_t site = return_address - round->isa->instruction_alignment;
    size_t size = tramp_world_read(round->world, site, false, bytes, round->isa->instruction_alignment);
    return !size || !tramp_decode(round->decoder, bytes, size, site).indirect;
}

static void destroy_registers(tramp_round *round, const tramp_call *call, const tramp_callee *callee,
                              uint64_t return_address)
{
    uint16_t toc = round->abi->toc_register.word;
    uint64_t callers_toc = round->now.word[toc];
    bool shares_toc = round->abi->linkage != TRAMP_LINKAGE_PLAIN && called_directly(round, return_address) &&
                      (!callee->function.toc || callee->function.toc == callers_toc);
    tramp_round_spoil(round, call->destroys);
    for (size_t i = 0; round->pass.contrary && i < round->isa->state_words; i++) {
        uint64_t mask = call->destroys->word[i];
        if (__builtin_popcountll(mask) < FEW_BITS)
            round->now.word[i] = (round->now.word[i] & ~mask) | (~round->entry.word[i] & mask);
    }
    if (shares_toc)
        round->now.word[toc] = callers_toc;
}

void tramp_act_as_callee(tramp_round *round, tramp_call *call, const tramp_callee *callee)
{
    const tramp_abi *abi = round->abi;
    round->load_failed = false;
    uint64_t return_address = tramp_evaluate(round, abi->return_address);
    uint64_t sp = tramp_round_sp(round);
    if (round->pass.spills)
        spill_windows(round);
    if (round->over)
        return;
    if (abi->linkage != TRAMP_LINKAGE_PLAIN)
        use_toc_slot(round);
    overwrite(round, call->overwrites.variants);
    for (size_t i = 0; i < abi->callee_area_count; i++)
        scribble(round, sp + abi->callee_areas[i].offset, sp + abi->callee_areas[i].offset + abi->callee_areas[i].size);
    scribble(round, round->pass.watched ? 0 : sp - abi->red_zone - QUICK_DEPTH, sp);

    destroy_registers(round, call, callee, return_address);
    round->now.word[round->isa->pc] = return_address;
    round->now.word[round->isa->sp] += abi->pushed_by_call;
    tramp_claims_set(round, &call->effects.variants[round->pass.variant % call->effects.count]);
    if (round->load_failed)
        tramp_report_unreadable(round, "call", callee->name);
}

/* What lies below was noise already, and a store there is a finding, so only stack that has just died needs more. */
void tramp_act_as_signal(tramp_round *round)
{
    uint64_t sp = tramp_round_sp(round);
    bool died = sp > round->watch.previous_sp;
    if (died)
        scribble(round, round->watch.previous_sp - round->abi->red_zone, sp - round->abi->red_zone);
    spill_windows(round);
    if (!round->over && (died || round->isa->has_windows))
        tramp_watch_absorb(round, NULL);
}
