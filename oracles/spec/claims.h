/* States, compiled: lists of places and the values that they hold. The same list can set a machine or check it. */
#ifndef TRAMP_ORACLES_SPEC_CLAIMS_H
#define TRAMP_ORACLES_SPEC_CLAIMS_H

#include "oracles/spec/scope.h"

typedef enum tramp_claim_kind {
    TRAMP_CLAIM_EQUAL,
    TRAMP_CLAIM_ANY,     /* the place may change */
    TRAMP_CLAIM_READABLE /* it is set to `value`, and checked for pointing at `span` readable bytes */
} tramp_claim_kind;

/* At most 64 bits of one register, or of memory. */
typedef struct tramp_claim {
    tramp_claim_kind kind;
    const tramp_expression *base; /* null for a register; neighbouring claims often share it */
    uint64_t offset;
    uint8_t size;
    uint8_t shift;
    uint16_t word;
    uint64_t mask; /* of the value's bits that count */
    const tramp_expression *value;
    uint64_t span;

    const char *place;   /* as the JSON has it */
    const char *meaning; /* the value, likewise */
    const char *member;  /* the register, where one line of JSON stands for a set */
    const char *rule;    /* null for the usual one */
} tramp_claim;

typedef struct tramp_claims {
    tramp_claim *items;
    size_t count;
    const char *name; /* of the alternatives that it took; may be null */
    bool synthetic;   /* the real runtime never had it */
} tramp_claims;

/* A state with its alternatives multiplied out. Setting runs each, and checking accepts any. */
typedef struct tramp_condition {
    tramp_claims *variants;
    size_t count;
} tramp_condition;

typedef enum tramp_state_use { TRAMP_TO_SET, TRAMP_TO_CHECK } tramp_state_use;

/* These add to every variant. For a register, a later claim replaces an earlier one. `state` may be null. */
void tramp_condition_add(tramp_scope *scope, tramp_condition *condition, const cJSON *state, tramp_state_use use);
void tramp_condition_use(tramp_scope *scope, tramp_condition *condition, const char *protocol, tramp_state_use use);
void tramp_condition_claim(tramp_scope *scope, tramp_condition *condition, const tramp_term *place,
                           const tramp_term *value, const tramp_claim *labels, const cJSON *at);

/* The name of a claim's place, for a message. */
const char *tramp_claim_place(tramp_arena *arena, const tramp_claim *claim);

#endif
