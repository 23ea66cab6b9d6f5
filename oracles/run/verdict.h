/* Running the rounds of one case, and gathering what they found. */
#ifndef TRAMP_ORACLES_RUN_VERDICT_H
#define TRAMP_ORACLES_RUN_VERDICT_H

#include "oracles/run/round.h"

typedef struct tramp_trial {
    tramp_round *round;
    tramp_machine *stepping;
    tramp_machine *quick; /* for rounds that are not watched; it may be the same */
    uint64_t rounds;
    bool trace, frame;
    bool brief;     /* stop at the first finding, and do not explain it */
    bool surveying; /* watch every turn of a case, however many, for its coverage */
} tramp_trial;

/* Adds findings to the result, or the reason why it is unchecked, and its figures. */
void tramp_trial_run(const tramp_trial *trial, tramp_result *result);
/* Runs one round, watched, for what it leaves in the round. */
void tramp_trial_glance(const tramp_trial *trial, uint64_t number);

#endif
