/* A modelled call as claims: what the two signature blocks build their states from. */
#ifndef TRAMP_ORACLES_PASSING_STATES_H
#define TRAMP_ORACLES_PASSING_STATES_H

#include "oracles/passing/model.h"
#include "oracles/spec/claims.h"

typedef struct tramp_claimer {
    tramp_scope *scope;
    tramp_arena *arena;
    const tramp_model *model;
    const tramp_expression *stack; /* the biased stack pointer at the callee's entry */
} tramp_claimer;

/* These refuse a wrong signature, with its column. */
void tramp_signature_read(const tramp_scope *scope, const char *text, const cJSON *at, tramp_signature *signature);
tramp_claimer tramp_claimer_open(tramp_scope *scope, const char *expression, const cJSON *at);
/* Adds an empty state to a block's members. */
tramp_claims *tramp_export_state(const tramp_claimer *c, tramp_term *block, const char *name);

const tramp_expression *tramp_with(const tramp_claimer *c, tramp_operator kind, const tramp_expression *left,
                                   uint64_t right);
/* A value of the leaf's type that differs in each round, extended to 64 bits. An f32 is a normal number. */
const tramp_expression *tramp_fresh_leaf(const tramp_claimer *c, const tramp_leaf *leaf);
const tramp_expression *tramp_as_double(const tramp_claimer *c, const tramp_expression *single);

/* `values` has one for each leaf. */
typedef const tramp_expression *const *tramp_leaf_values;
void tramp_claim_spots(const tramp_claimer *c, tramp_claims *claims, const tramp_passed *value,
                       tramp_leaf_values values);
void tramp_claim_leaves(const tramp_claimer *c, tramp_claims *claims, const tramp_passed *value,
                        const tramp_expression *address, tramp_leaf_values values);
void tramp_claim_memory(const tramp_claimer *c, tramp_claims *claims, const char *place,
                        const tramp_expression *address, unsigned size, const tramp_expression *value);
void tramp_claim_register(const tramp_claimer *c, tramp_claims *claims, const char *name, const tramp_expression *value,
                          const char *meaning);
/* Bytes that may change. */
void tramp_claim_any(const tramp_claimer *c, tramp_claims *claims, const tramp_expression *address, uint64_t size);
void tramp_claim_owned_stack(const tramp_claimer *c, tramp_claims *claims);
/* What a pointer's one spot holds. */
const tramp_expression *tramp_read_pointer(const tramp_claimer *c, const tramp_passed *pointer);

/* The `unimp` that follows a SPARC V8 call for a struct. */
static inline uint64_t tramp_call_mark(const tramp_model *model)
{
    return model->result.size % 4096;
}

#endif
