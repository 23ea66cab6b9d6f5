/* One case of a contract, compiled for one subject: every name resolved, every mistake already refused. */
#ifndef TRAMP_ORACLES_SPEC_SCRIPT_H
#define TRAMP_ORACLES_SPEC_SCRIPT_H

#include "oracles/spec/claims.h"

typedef enum tramp_linkage {
    TRAMP_LINKAGE_PLAIN,
    TRAMP_LINKAGE_DESCRIPTOR,
    TRAMP_LINKAGE_ENTRY_REGISTER
} tramp_linkage;

/* Bytes of a caller's frame, counted from the biased stack pointer at the callee's entry. */
typedef struct tramp_stack_area {
    uint64_t offset, size;
} tramp_stack_area;

/* The facts of an ABI file that the runner and the rules work with. */
typedef struct tramp_abi {
    uint64_t stack_alignment;
    bool always_aligned;
    bool fragment;   /* the code is only a piece of a function */
    bool back_chain; /* the word at sp points to the frame before */
    uint64_t stack_bias;
    uint64_t red_zone;
    uint64_t pushed_by_call;
    uint64_t window_save_area;
    tramp_stack_area *callee_areas;
    size_t callee_area_count;
    const tramp_expression *return_address;   /* at a callee's entry */
    const tramp_state *silent;                /* kept whatever a contract says: reserved and control registers */
    const tramp_state *arguments, *preserved; /* may be null */
    tramp_linkage linkage;
    tramp_register toc_register, entry_register; /* where the linkage has them */
    uint64_t toc_slot;
    size_t cpu_level;
    uint64_t instruction_limit;
    const char *noise_advice; /* for code that faults by taking noise for an address; may be empty */
    bool blank_rounds;
} tramp_abi;

void tramp_abi_read(tramp_scope *scope, tramp_abi *abi);

typedef struct tramp_call {
    const tramp_callee *callee;
    bool optional, repeats;
    bool aligned; /* false for managed code that is entered with another alignment, which `expect` then states */
    tramp_condition expect;
    tramp_state *destroys;
    tramp_condition overwrites; /* memory that this callee owns, beyond the ABI's areas */
    tramp_condition effects;    /* the result, and what else the callee leaves behind */
} tramp_call;

/* A state that holds at every instruction for which `active` does. */
typedef struct tramp_invariant {
    const tramp_expression *active;
    tramp_condition holds;
    const char *too_early; /* what to say if it is false from the moment that it becomes active */
    const char *broken;    /* and if it stops holding later */
} tramp_invariant;

typedef enum tramp_exit_kind {
    TRAMP_EXIT_RETURNS,
    TRAMP_EXIT_JUMPS,
    TRAMP_EXIT_FALLS_THROUGH,
    TRAMP_EXIT_FAULTS,
    TRAMP_EXIT_STAYS /* the last call never returns */
} tramp_exit_kind;

/* Something that is true at the exit, and is not the value of a place. */
typedef struct tramp_demand {
    const tramp_expression *truth;
    const char *text; /* as the JSON has it */
    const char *rule, *otherwise;
} tramp_demand;

typedef struct tramp_protection {
    uint64_t address;
    unsigned access;           /* of enum tramp_page_access */
    const char *page, *rights; /* as the JSON has them */
} tramp_protection;

typedef enum tramp_step_kind { TRAMP_STEP_RUN, TRAMP_STEP_RESUME, TRAMP_STEP_SET, TRAMP_STEP_APPLY } tramp_step_kind;

typedef struct tramp_step {
    tramp_step_kind kind;
    struct tramp_application *application; /* of an `apply`, which has only `given` and `then` besides */
    tramp_protection *protections;         /* of a `set`, which has only `given` besides */
    size_t protection_count;
    tramp_condition given;
    tramp_call *calls;
    size_t call_count;
    tramp_invariant *invariants;
    size_t invariant_count;
    tramp_exit_kind exit;
    const char *destination;         /* for messages */
    const tramp_callee *exit_callee; /* null where the exit is a computed address */
    tramp_condition then;            /* with pc, sp and the return address */
    tramp_state keeps;               /* less what `then` speaks of */
    const tramp_expression *fault_address;
    uint64_t fault_size; /* how many addresses from there on will do */
    tramp_demand *demands;
    size_t demand_count;
} tramp_step;

typedef struct tramp_script {
    tramp_abi abi;
    tramp_step *steps;
    size_t step_count;
    size_t variant_count; /* the most that any step is given */
    tramp_state due;      /* every bit of the CPU that a check reads */
    bool faults;          /* some step ends in one */
} tramp_script;

void tramp_script_compile(tramp_scope *scope, const cJSON *contract_case, tramp_script *script);
/* Keeps the mocks from destroying any but these bits. */
void tramp_script_confine(tramp_script *script, const tramp_state *free_bits);

#endif
