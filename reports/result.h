/* The verdict on one case, as plain data. Workers, shards, baselines and every report use this one type. */
#ifndef TRAMP_REPORTS_RESULT_H
#define TRAMP_REPORTS_RESULT_H

#include "base/arena.h"

#include <stdint.h>

typedef enum tramp_status { TRAMP_PASS, TRAMP_FAILED, TRAMP_XFAIL, TRAMP_XPASS, TRAMP_UNCHECKED } tramp_status;
enum { TRAMP_STATUS_COUNT = TRAMP_UNCHECKED + 1 };

typedef struct tramp_listing_line {
    uint64_t address;
    const char *label;  /* "+0x58" within the stub, else a symbol with an offset or the address */
    const char *text;   /* assembly */
    const char *source; /* the emitter's file and line, or null */
    bool guilty;
} tramp_listing_line;

/* Stands for the rule in a finding about a provider that crashed, hung or gave a subject that makes no sense. */
#define TRAMP_PROVIDER_RULE "provider"

typedef struct tramp_finding {
    const char *rule;
    const char *place;   /* what it is about, such as "q3" or "lmf.sp": the same for every seed and address */
    const char *message; /* one line */
    bool has_pc;
    uint64_t pc;
    tramp_strings details; /* further lines: expected and actual values, where they came from, hints */
    tramp_listing_line *listing;
    size_t listing_count;
    const char *known; /* a baseline's reason for expecting it, or null */
} tramp_finding;

/* Bytes of the stack that the stub wrote, as observed. */
typedef struct tramp_frame_slot {
    int64_t offset; /* from the caller's stack pointer */
    uint64_t size;
    const char *holds; /* such as "rbx at entry"; null if not known */
} tramp_frame_slot;

typedef struct tramp_case_name {
    const char *id;
    const char *target;
    const char *profile; /* null for a contract that needs none */
    const char *oracle;
    const char *stub; /* its name in the file that was checked; null for a provider's */
} tramp_case_name;

typedef struct tramp_result {
    tramp_case_name name;
    tramp_status status;
    const char *reason;   /* why it is unchecked, or what a baseline expected of it */
    const char *accepted; /* a baseline's reason for letting it stay unchecked, or null */
    const char *missing;  /* the stub or operation for want of which it is unchecked, or null */
    uint64_t port_order;  /* a port needs what is missing before what has a higher number; zero if not known */
    const char *engine;
    uint64_t rounds;
    bool synthetic; /* judged by a protocol that the real runtime never had */
    tramp_finding *findings;
    size_t finding_count;
    const char *replay; /* a shell command that repeats the case; null when it passed */
    tramp_strings rules_applied;
    tramp_strings rules_not_applied; /* the subject does not carry their input */

    uint64_t code_size;
    uint64_t instructions; /* run in the first round */
    uint64_t frame_size;   /* how far the stack pointer went below the caller's */
    tramp_frame_slot *frame;
    size_t frame_count;
    uint64_t stub_instructions;    /* how many the stub has; zero if not known */
    uint64_t covered_instructions; /* how many of those this case ran */
    const char *covered;           /* for each of those, '1' if it ran and '0' if not; null if not known */
    tramp_strings trace;           /* with --trace: a line for each instruction */
} tramp_result;

const char *tramp_status_name(tramp_status status);

/* Whether the case keeps a run from ending with status 0. */
bool tramp_result_is_problem(const tramp_result *result);

/* Whether two findings are the same fault, whatever the seed: they have one rule and one place. */
bool tramp_same_fault(const tramp_finding *a, const tramp_finding *b);

/* The first of a result's findings that is the same fault, or null. */
const tramp_finding *tramp_result_fault(const tramp_result *result, const tramp_finding *fault);

#endif
