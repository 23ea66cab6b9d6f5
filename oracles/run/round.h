/* One run of a case with fresh values, as the rules see it. */
#ifndef TRAMP_ORACLES_RUN_ROUND_H
#define TRAMP_ORACLES_RUN_ROUND_H

#include "oracles/mock/mock.h"
#include "oracles/run/patch_log.h"
#include "oracles/spec/script.h"
#include "reports/result.h"

enum { TRAMP_MOST_RULES = 16 };

/* How a round is run. The same pass gives the same run. */
typedef struct tramp_pass {
    uint64_t number;
    size_t variant; /* of the state that is given */
    bool watched;   /* the rules see every instruction */
    bool signals;   /* before each instruction, all that a signal handler may overwrite is overwritten */
    bool spills;    /* mocks spill the register windows, which a callee may do or not */
    bool contrary;  /* mocks invert the flags that they destroy, which noise could leave as they were */
    bool blank;     /* zeros take the place of noise in registers, and in the low half of a fresh 64-bit word */
    bool thorough;  /* compare all memory, not only what is in use */
    bool explained; /* keep the history that findings are explained from */
} tramp_pass;

typedef struct tramp_sighting {
    uint64_t pc;
    tramp_instruction instruction;
} tramp_sighting;

/* The first code outside the stub that was called or jumped to, while a role has no place. */
typedef struct tramp_stray {
    bool seen;
    bool settled; /* what comes after it is its own business, and not the other end of a PLT entry or veneer */
    uint64_t address;
    const char *name; /* may be null */
    size_t calls_before;
    const tramp_callee *instead_of; /* what the contract was waiting for */
} tramp_stray;

/* What is known in a watched round. */
typedef struct tramp_watch {
    tramp_sighting last;   /* the instruction that was begun last */
    tramp_sighting own;    /* the last within the stub's range */
    tramp_sighting branch; /* the last that could change the flow */
    bool pending;          /* the effects of `last` have not been seen yet */
    bool undecided;        /* `branch` is conditional, and its way is not known yet */
    bool returned;         /* a mock has run since `last` */
    uint64_t count;        /* of instructions */
    uint64_t previous_sp;  /* before `last`, with the bias */
    tramp_range *stores;   /* the bytes that `last` changed */
    size_t store_count;
    tramp_stray stray;
} tramp_watch;

enum tramp_coverage { TRAMP_RAN = 1, TRAMP_TAKEN = 2, TRAMP_NOT_TAKEN = 4 };

/* What the watched rounds of a case found out, together. */
typedef struct tramp_survey {
    uint64_t lowest_sp;  /* with the bias */
    uint8_t *covered;    /* a byte for each of the stub's: the enum tramp_coverage of an instruction there */
    bool forked;         /* the code chose its way, so other values may take it elsewhere */
    bool sampled;        /* most turns were not watched, so `covered` says little */
    bool synthetic;      /* a protocol was met that the real runtime never had */
    bool private_stores; /* the subject writes variables of its own, so every round must put them back */
} tramp_survey;

/* For what rules keep from case to case, while the target stays the same. */
typedef struct tramp_shared {
    tramp_arena arena;
    tramp_table table;
} tramp_shared;

typedef struct tramp_round {
    /* The same for every round of a case. */
    const tramp_isa *isa;
    const tramp_script *script;
    const tramp_abi *abi;
    tramp_mock *mock;
    tramp_world *world;
    tramp_decoder *decoder;
    tramp_shared *shared;
    const tramp_state *initial, *free_bits;
    const struct tramp_rule *rules[TRAMP_MOST_RULES];
    void *rule_data[TRAMP_MOST_RULES];
    size_t rule_count;
    tramp_survey survey;
    const tramp_provider *provider; /* null for a file */
    tramp_patch_log *patches;       /* null unless the case has an `apply` */

    tramp_pass pass;
    tramp_engine *engine;
    tramp_arena *arena; /* for findings and history */
    uint64_t key;
    uint64_t draws; /* of noise, so far */
    tramp_step *step;
    size_t next_call;
    size_t calls_served;
    tramp_stop stop;             /* the last one; its reason does not last */
    const tramp_claims *outcome; /* the variant of `then` that fits best */
    tramp_state entry, now;
    tramp_watch watch;
    struct tramp_history *history;

    tramp_finding *findings;
    size_t finding_count;
    const char *unchecked; /* why the round could not be judged */
    const char *missing;   /* an operation that the provider lacks */
    bool over;             /* nothing that follows would mean anything */
    bool again;            /* the world has grown, so the round must start anew */
    bool lost;             /* the engine must be closed */
    uint64_t unreadable;   /* the address of the last load that failed in an expression */
    bool load_failed;
} tramp_round;

/* Runs the pass that the round holds, in the machine that the world was loaded into. */
void tramp_round_run(tramp_round *round);
/* These do the round's `step`. */
void tramp_round_run_code(tramp_round *round);
void tramp_round_apply(tramp_round *round);
void tramp_round_set(tramp_round *round);
/* Undoes what `set` did to the access of pages. */
void tramp_round_restore_access(tramp_round *round);
/* Whether the step's `then` speaks of a byte of memory. */
bool tramp_step_names_byte(tramp_round *round, uint64_t address);

static inline uint64_t tramp_round_sp(const tramp_round *round)
{
    return round->now.word[round->isa->sp] + round->abi->stack_bias;
}

static inline uint64_t tramp_round_draw(tramp_round *round)
{
    return tramp_mix(~round->key, round->draws++);
}

/* Overwrites these bits of the registers. */
void tramp_round_spoil(tramp_round *round, const tramp_state *bits);

/* The callee that the stub should reach next; null if that is a computed address. */
const tramp_callee *tramp_round_awaited(const tramp_round *round);

/* Expressions and claims, on the machine as it is now. A load that fails sets `load_failed`. */
uint64_t tramp_evaluate(tramp_round *round, const tramp_expression *expression);
uint64_t tramp_claim_address(tramp_round *round, const tramp_claim *claim);
/* What the claim's place holds, under its mask. */
uint64_t tramp_claim_actual(tramp_round *round, const tramp_claim *claim);
bool tramp_claim_holds(tramp_round *round, const tramp_claim *claim);
bool tramp_claims_hold(tramp_round *round, const tramp_claims *claims);
void tramp_claims_set(tramp_round *round, const tramp_claims *claims);

/* The worst that the ABI allows: a callee that has just been entered, and a signal. */
void tramp_act_as_callee(tramp_round *round, tramp_call *call, const tramp_callee *callee);
void tramp_act_as_signal(tramp_round *round);

/* Watching. `cause` is a helper's name, or null for a signal. */
void tramp_watch_begin(tramp_round *round);
bool tramp_watch_instruction(void *context, uint64_t pc);
void tramp_watch_arrival(tramp_round *round, uint64_t pc);
void tramp_watch_settle(tramp_round *round);
void tramp_watch_absorb(tramp_round *round, const char *cause);

#endif
