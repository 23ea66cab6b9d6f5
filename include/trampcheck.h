/*
 * libtrampcheck: checks code against a contract, from a test of your own. docs/api.md has an example and the limits.
 *
 * The emulator runs in the caller's process. The library never prints or exits. A checker belongs to one thread at a
 * time, and each thread can have its own.
 */
#ifndef TRAMPCHECK_H
#define TRAMPCHECK_H

#include "trampcheck_provider.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Holds the results of the last check, and keeps the emulator warm for the next. */
typedef struct tramp_checker tramp_checker;

/* Null if there is no memory. The functions below take that null, and report it as an error. */
TRAMP_API tramp_checker *tramp_checker_open(void);
TRAMP_API void tramp_checker_close(tramp_checker *checker);

/* What to check. Zero or null leaves a field at its default. Nothing that it points to is used after the check. */
typedef struct tramp_query {
    /* The code: one of these four. */
    const void *bytes;              /* a single stub, which is entered at its first byte */
    const tramp_subject *subject;   /* code and data with symbols, unwind data and the rest */
    const char *file;               /* whatever `trampcheck check` reads */
    const tramp_provider *provider; /* an emitter, which is asked for a stub at each point of the sweeps */

    size_t size;                        /* of `bytes` */
    tramp_addr address;                 /* where `bytes` or `file` is loaded; by default as for a file of raw bytes */
    const char *perf_map, *symbol_file; /* for a `file` that is a core */

    /* Each is as the command's option of that name. */
    const char *target, *oracle, *profile, *symbol, *engine;
    const char *const *set, *const *bind, *const *require; /* lists that end with null */
    const char *pattern;                                   /* only the cases whose ids match */
    uint64_t seed, rounds;
    bool trace;
} tramp_query;

/* The values are the command's exit statuses. */
typedef enum tramp_conclusion {
    TRAMP_CHECK_PASSED,    /* there was a case, and every case passed */
    TRAMP_CHECK_FAILED,    /* a case has a finding */
    TRAMP_CHECK_ERROR,     /* bad input, or no memory; there are no results */
    TRAMP_CHECK_INCOMPLETE /* nothing failed, but something could not be checked */
} tramp_conclusion;

/* Runs and judges every case. All that the checker gave out before is then gone. */
TRAMP_API tramp_conclusion tramp_check(tramp_checker *checker, const tramp_query *query);

typedef struct tramp_case_finding {
    const char *rule;        /* such as "register" */
    const char *place;       /* what it is about, such as "x19"; the same for every seed */
    const char *message;     /* one line */
    const char *instruction; /* the one at fault, as assembly, or "" */
    bool has_pc;
    tramp_addr pc;
} tramp_case_finding;

typedef struct tramp_case_result {
    const char *id;
    tramp_conclusion conclusion; /* of this case alone */
    const char *reason;          /* why it is incomplete, or "" */
    const tramp_case_finding *findings;
    size_t finding_count;
} tramp_case_result;

/* The cases of the last check, by an index from zero. Null past the last. */
TRAMP_API const tramp_case_result *tramp_check_case(const tramp_checker *checker, size_t index);

/* The last check as the command prints it: findings with their listings, then the counts. Or its error. Never null. */
TRAMP_API const char *tramp_check_text(tramp_checker *checker);
/* The last check as `--json` writes it, which `trampcheck report` renders. Null after an error, or without memory. */
TRAMP_API const char *tramp_check_json(tramp_checker *checker);

#ifdef __cplusplus
}
#endif

#endif
