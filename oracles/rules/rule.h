/* Rules look at a round and report. They change nothing. */
#ifndef TRAMP_ORACLES_RULES_RULE_H
#define TRAMP_ORACLES_RULES_RULE_H

#include "oracles/explain/explain.h"
#include "oracles/run/round.h"

typedef enum tramp_rule_use {
    TRAMP_RULE_IRRELEVANT, /* the contract gives it nothing to check */
    TRAMP_RULE_NOT_ASKED,  /* the code does not claim to follow it, which matters only if it is required by name */
    TRAMP_RULE_APPLIED,
    TRAMP_RULE_LACKS_INPUT
} tramp_rule_use;

/* Every function may be null. `data` is the rule's own, for one case. */
typedef struct tramp_rule {
    const char *name;
    const char *about;
    const char *input; /* what a subject must carry for it, for messages */
    bool (*fits)(const tramp_isa *isa, const tramp_abi *abi);
    /* Runs while the case is compiled, so it may use the mock's scope and refuse. */
    tramp_rule_use (*prepare)(tramp_round *round, void **data);

    /* Only in watched rounds. `after` finds the instruction and its stores in the round's watch. */
    void (*enter)(tramp_round *round, void *data);
    void (*before)(tramp_round *round, void *data, const tramp_sighting *next);
    void (*after)(tramp_round *round, void *data);

    void (*call)(tramp_round *round, void *data, const tramp_call *call, const tramp_callee *callee);
    void (*leave)(tramp_round *round, void *data);
    /* After `leave`, once the changes that are allowed have been taken into the images of memory. */
    void (*quiet)(tramp_round *round, void *data);

    /* After each store of a live patch, in watched rounds; and after any operation that went ahead. */
    void (*live_store)(tramp_round *round, void *data, const tramp_patch_store *store);
    void (*patched)(tramp_round *round, void *data);
} tramp_rule;

/* Null past the last. */
const tramp_rule *tramp_rule_at(size_t index);

/* Tells each applied rule of an event, until the round is over. The arguments may name `data`. */
#define TRAMP_EACH_RULE(round, event, ...)                                        \
    for (size_t rule = 0; rule < (round)->rule_count && !(round)->over; rule++) { \
        void *data = (round)->rule_data[rule];                                    \
        if ((round)->rules[rule]->event)                                          \
            (round)->rules[rule]->event(__VA_ARGS__);                             \
    }

/* Shared by the rules that compare states. */

/* The alternative that holds, or else the one that comes nearest. */
const tramp_claims *tramp_best_variant(tramp_round *round, const tramp_condition *condition);
/*
 * Reports each claim that is false, under its own rule, else `rule`, else "register" or "memory". `moment` ends the
 * message, as in "at the call to handler".
 */
void tramp_report_claims(tramp_round *round, const tramp_claims *claims, const char *rule, const char *moment);
/* Reports each register of the set that is not as it was at entry. `callee` is null at the exit. */
void tramp_check_kept(tramp_round *round, const tramp_state *set, const char *rule, const tramp_callee *callee);
/* Reports each of the step's demands that is not met. */
void tramp_check_demands(tramp_round *round);
/* Ends the round after a load of an expression has failed, unless the subject can supply the page. */
void tramp_report_unreadable(tramp_round *round, const char *rule, const char *who);

/* In a watched round: ends it if the stub has got to `pc` by running past its own last instruction. */
void tramp_check_end(tramp_round *round, uint64_t pc);
/* Says what is wrong with a stop that is neither an expected call nor the exit. */
void tramp_report_stop(tramp_round *round, const tramp_stop *stop);
/* `fault` is what a run met after the `number`th store of a live patch. It may be null. */
void tramp_report_race(tramp_round *round, const tramp_patch_store *store, size_t number, const tramp_finding *fault);

extern const tramp_rule tramp_rule_patch_atomicity, tramp_rule_icache;
extern const tramp_rule tramp_rule_exit, tramp_rule_register, tramp_rule_memory, tramp_rule_call,
    tramp_rule_stack_alignment, tramp_rule_stack_bounds, tramp_rule_lmf, tramp_rule_linkage, tramp_rule_code_size,
    tramp_rule_cpu_level, tramp_rule_unwind, tramp_rule_landing_pad;

#endif
