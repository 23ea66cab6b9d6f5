/* How code reaches trampcheck: a provider answers a request with a subject. */
#ifndef TRAMPCHECK_PROVIDER_H
#define TRAMPCHECK_PROVIDER_H

#include "trampemit.h"

#ifdef __cplusplus
extern "C" {
#endif

enum tramp_access { TRAMP_READ = 1, TRAMP_WRITE = 2, TRAMP_EXECUTE = 4 };

/* Bytes at a guest address. Segments do not overlap, and need no alignment. */
typedef struct tramp_segment {
    tramp_addr address;
    uint64_t size;
    const uint8_t *bytes;
    uint64_t stored; /* how many `bytes` there are; the rest of `size` is zeros */
    unsigned access; /* of enum tramp_access */
} tramp_segment;

typedef enum tramp_symbol_kind {
    TRAMP_SYMBOL_STUB,     /* code that can be checked, or bound to a role */
    TRAMP_SYMBOL_FUNCTION, /* code that can only be bound to a role */
    TRAMP_SYMBOL_DATA,
    /*
     * `start` is a GOT slot, which the loader would fill with the address of `name`. A slot whose `size` is 24 is one
     * of ELFv1's PLT, and would get a copy of the function's descriptor.
     */
    TRAMP_SYMBOL_IMPORT
} tramp_symbol_kind;

typedef struct tramp_setting {
    const char *name;
    const char *value;
} tramp_setting;

/* Whether a stub's name stands in the ids of its cases. */
typedef enum tramp_labelling { TRAMP_LABEL_AS_NEEDED, TRAMP_LABEL_ALWAYS, TRAMP_LABEL_NEVER } tramp_labelling;

typedef struct tramp_symbol {
    const char *name;
    tramp_symbol_kind kind;
    bool from_perf_map; /* the runtime reported this range itself, so the profile may know its quirks */
    tramp_addr start;   /* of its code or data */
    uint64_t size;      /* zero if not known */
    tramp_function function;
    tramp_addr local_entry; /* ELFv2: the second entry, for callers with the same TOC; else zero */
    uint64_t reserved;      /* the size that its emitter set aside; zero if not known */

    /* What a stub dump says of the stub. All are optional. */
    const char *oracle;
    const tramp_setting *settings; /* as for --set */
    size_t setting_count;
    const tramp_setting *bindings; /* as for --bind */
    size_t binding_count;
    tramp_labelling label;
} tramp_symbol;

/* The contents of an .eh_frame or .debug_frame section. */
typedef struct tramp_unwind_data {
    const uint8_t *bytes;
    size_t size;
    tramp_addr address; /* of an .eh_frame in the guest, for its pc-relative pointers */
    bool debug_frame;
    tramp_addr bias; /* to be added to the addresses that a .debug_frame holds, which no loader relocates */
} tramp_unwind_data;

typedef struct tramp_range {
    tramp_addr address;
    uint64_t size;
} tramp_range;

/* An instruction, and the line of the emitter that made it. */
typedef struct tramp_source_line {
    tramp_addr address;
    const char *file;
    unsigned line;
} tramp_source_line;

/* Code under test. Only segments and one stub are needed; a rule whose input is absent is not applied. */
typedef struct tramp_subject {
    const char *target; /* a file may know these two; a provider leaves them null */
    const char *profile;
    const tramp_segment *segments;
    size_t segment_count;
    const tramp_symbol *symbols; /* a provider's first symbol is the stub that was asked for */
    size_t symbol_count;
    const tramp_unwind_data *unwind;
    size_t unwind_count;
    const tramp_range *flushes; /* of the instruction cache, made while emitting */
    size_t flush_count;
    bool knows_flushes;
    const tramp_source_line *lines; /* by rising address */
    size_t line_count;
    bool landing_pads; /* the code says that it runs under BTI or IBT */
} tramp_subject;

/*
 * What is wanted. The look-ups take names from the contract and the profile, and fail (false or null) for one that
 * this target or profile does not have.
 */
typedef struct tramp_request tramp_request;
struct tramp_request {
    const char *stub; /* the contract's id, such as "mono/unbox" */
    const char *target;
    const char *profile; /* null for a contract that needs none */
    tramp_addr address;  /* where the stub's first byte goes */

    /* A parameter or a trait, such as "slot", "type.returns" or "lmf_tag". */
    bool (*number)(const tramp_request *request, const char *name, uint64_t *value);
    /* One that is a word, such as "form" or "checkpoint". */
    const char *(*text)(const tramp_request *request, const char *name);
    /* A field's offset, such as "vtable.rgctx" or "lmf.r13", or a structure's size, such as "lmf.size". */
    bool (*offset)(const tramp_request *request, const char *field, int64_t *offset);
    /* The register that has a role, such as "rgctx_register", by its name in the architecture's manual. */
    const char *(*register_name)(const tramp_request *request, const char *role);
    /* Whether a set of the profile, such as "lmf_registers", holds a register. */
    bool (*in_set)(const tramp_request *request, const char *set, const char *register_name);
    /* Where something that the stub refers to lies, such as "target". A variable's address is in `pointer`. */
    bool (*role)(const tramp_request *request, const char *name, tramp_function *function);
    /* Zeroed memory for the subject, or for this call. Never null. The provider keeps no pointer to it. */
    void *(*allocate)(const tramp_request *request, size_t size);
};

typedef enum tramp_outcome {
    TRAMP_MADE,
    TRAMP_MISSING, /* not written yet: the case is unchecked */
    TRAMP_REFUSED, /* not for this request, with a reason */
    TRAMP_BROKEN   /* the provider itself went wrong: the case fails. The reason says what it did, such as "crashed" */
} tramp_outcome;

typedef struct tramp_operand {
    const char *name;
    uint64_t value;
    const tramp_function *function; /* where the value is a role or a mock's pointer; else null */
} tramp_operand;

/* A contract's `apply` step: something to decode or patch in the code that `make` gave for the same request. */
typedef struct tramp_operation {
    const char *name; /* such as "retarget" */
    bool live;        /* other threads may be running the code */
    const tramp_operand *operands;
    size_t operand_count;
} tramp_operation;

typedef struct tramp_answer {
    uint64_t result;    /* a decoder's */
    const char *reason; /* for TRAMP_REFUSED and TRAMP_BROKEN */
} tramp_answer;

typedef struct tramp_provider tramp_provider;
struct tramp_provider {
    const char *name;
    /*
     * Makes the stub. It may be asked several times for one case, with the roles in other places, and must give the
     * same bytes for the same request. With TRAMP_REFUSED or TRAMP_BROKEN it sets `reason`; with
     * TRAMP_MISSING it may.
     */
    tramp_outcome (*make)(const tramp_provider *provider, const tramp_request *request, tramp_subject *subject,
                          const char **reason);
    /* Optional. Runs a patcher or decoder, which reaches the guest through `memory` alone. A refusal stores nothing. */
    tramp_outcome (*apply)(const tramp_provider *provider, const tramp_operation *operation,
                           const tramp_request *request, const tramp_memory *memory, tramp_answer *answer);
    void *context;
    const char
        *targets; /* those that it is asked for unless the user names others, as in "x86_64 s390x"; null for all */
};

/* A plug-in is a shared object that defines this. The name changes when this header's types do. */
#define TRAMP_PLUGIN tramp_plugin_1
TRAMP_API extern const tramp_provider TRAMP_PLUGIN;

#ifdef __cplusplus
}
#endif

#endif
