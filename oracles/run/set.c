/* Running the step `set`: the runtime changes memory, or a page's access, while the code is not running. */
#include "oracles/rules/rule.h"

static void give_up(tramp_round *round)
{
    round->unchecked = tramp_format(round->arena, "%s cannot change a page's access", round->engine->name);
    round->lost = round->over = true;
}

void tramp_round_set(tramp_round *round)
{
    const tramp_step *step = round->step;
    tramp_claims_set(round, &step->given.variants[round->pass.variant % step->given.count]);
    if (round->load_failed)
        tramp_report_unreadable(round, "memory", "the step 'set'");
    for (size_t i = 0; i < step->protection_count && !round->over; i++)
        if (!tramp_world_protect(round->world, step->protections[i].address, step->protections[i].access))
            give_up(round);
}

void tramp_round_restore_access(tramp_round *round)
{
    if (!round->lost && !tramp_world_restore_access(round->world))
        give_up(round);
}
