/* libtrampemit: a runtime's trampolines for every target, made on any host. It keeps no state and allocates nothing. */
#ifndef TRAMPEMIT_H
#define TRAMPEMIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TRAMP_API __attribute__((visibility("default")))

#define TRAMP_ERROR_SIZE 128
#define TRAMP_UNWIND_SIZE 256
#define TRAMP_MOST_REFERENCES 8

/* An address in the guest, whatever the host's word size. */
typedef uint64_t tramp_addr;

/* A function, spelt out, since a cross emitter cannot read a guest's function descriptor. */
typedef struct tramp_function {
    tramp_addr pointer; /* what a C function pointer holds: the descriptor on ELFv1, elsewhere the entry */
    tramp_addr entry;   /* the first instruction */
    tramp_addr toc;     /* 64-bit PowerPC: its TOC. Zero for code that needs no TOC or entry register set up */
} tramp_function;

/* Targets and registers. */

typedef struct tramp_target tramp_target;

/* By a name such as "s390x" or "ppc64le". Null if there is no such target. */
TRAMP_API const tramp_target *tramp_target_find(const char *name);
TRAMP_API unsigned tramp_target_word_size(const tramp_target *target);
TRAMP_API bool tramp_target_big_endian(const tramp_target *target);

/* An integer register is its hardware number. Every register is below TRAMP_NO_REG. */
typedef unsigned tramp_reg;
#define TRAMP_NO_REG 255U

/* By its name in the architecture's manual, in lower case. TRAMP_NO_REG if there is none. */
TRAMP_API tramp_reg tramp_register_find(const tramp_target *target, const char *name);
/* Null for a number that is no register. */
TRAMP_API const char *tramp_register_name(const tramp_target *target, tramp_reg reg);

/* Where a stub goes, and what came of it. */

typedef struct tramp_site {
    const tramp_target *target;
    uint8_t *bytes; /* host memory for the code; all `capacity` bytes may be written */
    size_t capacity;
    tramp_addr address; /* of `bytes` in the guest */
    tramp_addr got;     /* nonzero asks for the AOT form: the guest address of this stub's first GOT slot */
    bool landing_pads;  /* for BTI or IBT, on targets that have them */

    /*
     * Both are optional. `flush` comes once, after the last byte is written. `mark` comes for each instruction; when
     * one moves into a delay slot its old address is marked again, and the later mark holds.
     */
    void (*flush)(void *context, tramp_addr address, size_t size);
    void (*mark)(void *context, tramp_addr instruction, const char *emitter_file, unsigned emitter_line);
    void *context;
} tramp_site;

/* The guest's memory, as a patcher or decoder sees it. `read` and `store` are false where there is none. */
typedef struct tramp_memory {
    bool (*read)(void *context, tramp_addr address, uint8_t *bytes, size_t size);
    /* One store. If it is naturally aligned and at most a word, other threads must see it whole and in order. */
    bool (*store)(void *context, tramp_addr address, const uint8_t *bytes, size_t size);
    void (*flush)(void *context, tramp_addr address, size_t size); /* of the instruction cache */
    void *context;
} tramp_memory;

/* A GOT slot that the loader must fill. */
typedef struct tramp_reference {
    const char *name;
    tramp_addr slot;
    tramp_addr value; /* what was passed for it, which the code does not depend on */
} tramp_reference;

typedef struct tramp_stub {
    tramp_function function;
    tramp_addr code; /* the first instruction: the site's address, unless an ELFv1 descriptor comes first */
    size_t size;     /* of all that was written */
    size_t reserved; /* the most that `size` can be with any other addresses, argument or context */
    tramp_reference references[TRAMP_MOST_REFERENCES];
    size_t reference_count;
    uint8_t unwind[TRAMP_UNWIND_SIZE]; /* a whole .eh_frame with absolute addresses, exact at every instruction */
    size_t unwind_size;
    char error[TRAMP_ERROR_SIZE]; /* why an emitter returned false */
    const char *missing;          /* if that is because the back end is unfinished, the part that it lacks; else null */
} tramp_stub;

/* The runtime's structures. Offsets are in bytes. */

#define TRAMP_ABSENT INT32_MIN /* the offset of a field that the structure lacks */

typedef struct tramp_register_field {
    tramp_reg reg;
    int32_t offset;
} tramp_register_field;

/* A structure that the generic trampoline fills with its caller's state. */
typedef struct tramp_state_layout {
    int32_t size;
    int32_t sp, pc; /* either may be absent */
    const tramp_register_field *registers;
    size_t register_count;
} tramp_state_layout;

/* The "last managed frame" record. All but `previous` may be absent. */
typedef struct tramp_lmf_layout {
    tramp_state_layout state;
    int32_t previous, head, method;
    int32_t regs;      /* a pointer to the saved registers; with TRAMP_REGS_IN_LMF, the registers themselves */
    int32_t tag;       /* added to the pointer in `previous` */
    bool at_caller_sp; /* it ends where the caller's frame begins */
} tramp_lmf_layout;

typedef enum tramp_regs_place { TRAMP_REGS_IN_FRAME, TRAMP_REGS_AT_CALLER_SP, TRAMP_REGS_IN_LMF } tramp_regs_place;

typedef enum tramp_checkpoint {
    TRAMP_CHECKPOINT_NONE,
    TRAMP_CHECKPOINT_LINKED,  /* called before the LMF is unlinked; it throws by itself */
    TRAMP_CHECKPOINT_UNLINKED /* called afterwards; it returns an exception or null */
} tramp_checkpoint;

typedef struct tramp_layout {
    tramp_reg rgctx_register, vtable_register; /* TRAMP_NO_REG if the runtime has none */
    int32_t object_header_size;
    int32_t vtable_rgctx, vtable_initialized;
    uint8_t initialized_mask;
    int32_t mrgctx_header_size;

    /* Only the generic trampoline reads the rest. */
    tramp_lmf_layout lmf;
    tramp_state_layout regs; /* the handler's first argument */
    tramp_regs_place regs_place;
    tramp_checkpoint checkpoint;
    bool passes_trampoline; /* the handler's fourth argument is the specific trampoline */
    bool vector_arguments;  /* 128-bit argument registers are kept whole */
} tramp_layout;

/* One type of generic trampoline, and what it calls. */
typedef struct tramp_generic {
    bool returns;        /* to the caller, instead of jumping to the handler's result */
    bool returns_value;  /* with the handler's result */
    bool has_caller;     /* if not, the handler and the LMF get zero for the caller's address */
    bool lmf_has_method; /* the LMF's method is the argument; if not, zero */
    tramp_reg argument;  /* where the argument is, or TRAMP_NO_REG if the specific trampoline hands it over */
    tramp_function get_lmf_addr, handler, checkpoint;
    tramp_addr rethrow_variable; /* holds a pointer to the stub that throws what the checkpoint returned */
} tramp_generic;

/* The stubs. Each returns false, with `stub->error` set, if it cannot be made. `generic` is a generic stub's entry. */

TRAMP_API bool tramp_emit_generic(const tramp_site *site, const tramp_layout *layout, const tramp_generic *type,
                                  tramp_stub *stub);
TRAMP_API bool tramp_emit_specific(const tramp_site *site, const tramp_layout *layout, uint64_t argument,
                                   tramp_addr generic, tramp_stub *stub);
TRAMP_API bool tramp_emit_unbox(const tramp_site *site, const tramp_layout *layout, tramp_function target,
                                tramp_stub *stub);
TRAMP_API bool tramp_emit_static_rgctx(const tramp_site *site, const tramp_layout *layout, tramp_addr context,
                                       tramp_function target, tramp_stub *stub);

#define TRAMP_METHOD_CONTEXT 0x80000000U /* in a slot: it is a method's, not a class's */

TRAMP_API bool tramp_emit_rgctx_fetch(const tramp_site *site, const tramp_layout *layout, uint32_t slot,
                                      tramp_addr generic, tramp_stub *stub);
TRAMP_API bool tramp_emit_class_init(const tramp_site *site, const tramp_layout *layout, tramp_addr generic,
                                     tramp_stub *stub);
TRAMP_API bool tramp_emit_nullified_class_init(const tramp_site *site, tramp_stub *stub);

/* Exceptions. docs/emitter.md describes what each stub takes and does. */

#define TRAMP_THROW_ARRAYS 3
#define TRAMP_THROW_ARGUMENTS 12

typedef enum tramp_throw_value {
    TRAMP_PASS_NOTHING, /* the argument is not set */
    TRAMP_PASS_THROWN,  /* the exception, or a type token */
    TRAMP_PASS_OFFSET,  /* the stub's second argument */
    TRAMP_PASS_PC,
    TRAMP_PASS_SP,
    TRAMP_PASS_REGISTER, /* `operand` is a register; only for an argument on the stack */
    TRAMP_PASS_ARRAY,    /* `operand` is an index of `arrays` */
    TRAMP_PASS_CONSTANT  /* `operand` */
} tramp_throw_value;

/* How the C function that handles a throw wants the thrower's state. */
typedef struct tramp_throw_helper {
    tramp_function function;
    tramp_state_layout arrays[TRAMP_THROW_ARRAYS]; /* the stub fills those that are passed */
    struct {
        tramp_throw_value value;
        uint32_t operand;
    } arguments[TRAMP_THROW_ARGUMENTS];
} tramp_throw_helper;

/* What a stub's second argument says about the place of the throw. */
typedef enum tramp_throw_site {
    TRAMP_SITE_CALLER,      /* nothing: it is the return address */
    TRAMP_SITE_ADDRESS,     /* it stands in for the return address */
    TRAMP_SITE_INSTRUCTIONS /* by how many instructions it lies before the call; SPARC only */
} tramp_throw_site;

/* A C function that makes an exception: (image, token), or with a `name_space`, (image, name_space, name). */
typedef struct tramp_exception_maker {
    tramp_function function;
    tramp_addr image, name_space;
    uint32_t token_tag; /* added to the token */
} tramp_exception_maker;

/* Throws its first argument, or with a `maker` the exception that this stands for. */
TRAMP_API bool tramp_emit_throw(const tramp_site *site, const tramp_throw_helper *helper,
                                const tramp_exception_maker *maker, tramp_throw_site from, tramp_stub *stub);
/* Makes the exception, then jumps to the throw stub that `thrower` is the function pointer of. */
TRAMP_API bool tramp_emit_make_and_throw(const tramp_site *site, const tramp_exception_maker *maker,
                                         tramp_throw_site from, tramp_addr thrower, tramp_stub *stub);

typedef struct tramp_context_layout {
    tramp_state_layout state; /* with the registers to load. Where there are windows, those come from memory at sp */
    int32_t has_floats;       /* a word that is zero if the FP registers are not to be loaded; may be absent */
} tramp_context_layout;

/* What a filter or finally block does to its caller. */
typedef struct tramp_handler_rules {
    const tramp_reg *destroys; /* the preserved registers that it may change */
    size_t destroyed_count;
    unsigned misalignment; /* by how much sp lies below its usual place at a call */
} tramp_handler_rules;

/* `int (context, block)`: calls a filter or finally block with the context's registers. */
TRAMP_API bool tramp_emit_call_filter(const tramp_site *site, const tramp_context_layout *context,
                                      const tramp_handler_rules *handler, tramp_stub *stub);
/* `void (context)`: goes on at the context's pc, with its sp and registers. */
TRAMP_API bool tramp_emit_restore_context(const tramp_site *site, const tramp_context_layout *context,
                                          tramp_stub *stub);

/* Dispatch. */

typedef struct tramp_imt_entry {
    uint64_t key;
    tramp_addr slot; /* holds a pointer to the method. If zero, the method is `target` */
    tramp_function target;
} tramp_imt_entry;

/* Looks the rgctx register up among rising keys. If `fail` is null it must be one of them. There is no AOT form. */
TRAMP_API bool tramp_emit_imt(const tramp_site *site, const tramp_layout *layout, const tramp_imt_entry *entries,
                              size_t count, const tramp_function *fail, tramp_stub *stub);

typedef struct tramp_delegate {
    int32_t code, target; /* offsets. With `target` absent, the other arguments move down into the delegate's place */
    unsigned parameters;  /* how many those are */
} tramp_delegate;

TRAMP_API bool tramp_emit_delegate_invoke(const tramp_site *site, const tramp_layout *layout,
                                          const tramp_delegate *delegate, tramp_stub *stub);

/* Calls `helper`, then jumps to the function that it returned, with every argument register as it was. */
TRAMP_API bool tramp_emit_resolver(const tramp_site *site, tramp_function helper, bool vector_arguments,
                                   tramp_stub *stub);
/* A C function `void (void)` that calls `helper` from a frame of its own. */
TRAMP_API bool tramp_emit_function(const tramp_site *site, tramp_function helper, tramp_stub *stub);

/* Signatures, such as "f64(this, i32, {f32, u8[3]})". docs/signatures.md has the grammar. */

#define TRAMP_MOST_PARAMETERS 64
#define TRAMP_MOST_SCALARS 256
#define TRAMP_MOST_TYPES 384

typedef enum tramp_type_kind {
    TRAMP_TYPE_VOID,
    TRAMP_TYPE_BOOL,
    TRAMP_TYPE_I8,
    TRAMP_TYPE_U8,
    TRAMP_TYPE_I16,
    TRAMP_TYPE_U16,
    TRAMP_TYPE_I32,
    TRAMP_TYPE_U32,
    TRAMP_TYPE_I64,
    TRAMP_TYPE_U64,
    TRAMP_TYPE_ISIZE,
    TRAMP_TYPE_USIZE,
    TRAMP_TYPE_POINTER,
    TRAMP_TYPE_F32,
    TRAMP_TYPE_F64,
    TRAMP_TYPE_STRUCT
} tramp_type_kind;

/* A struct's fields follow it. */
typedef struct tramp_type {
    tramp_type_kind kind;
    unsigned count; /* above 1 for a field that is an array */
    unsigned span;  /* of types: itself and all within it */
} tramp_type;

typedef struct tramp_signature {
    bool has_this;
    unsigned parameter_count; /* without `this` */
    unsigned type_count;
    tramp_type types[TRAMP_MOST_TYPES]; /* the result, then the parameters */
    size_t error_column;                /* from 1 */
    char error[TRAMP_ERROR_SIZE];
} tramp_signature;

/* False, with `error` and `error_column` set, if the text is wrong or beyond a limit. */
TRAMP_API bool tramp_signature_parse(const char *text, tramp_signature *signature);

/*
 * A C function `void (function, void *result, void *this, const void *entries)` that calls `function` with the
 * arguments in the interpreter's array, whose entries are `entry_size` bytes apart, and stores the result.
 */
TRAMP_API bool tramp_emit_interp_call(const tramp_site *site, const char *signature, unsigned entry_size,
                                      tramp_stub *stub);

#ifdef __cplusplus
}
#endif

#endif
