/* Where a C callee finds each scalar of its arguments, and leaves each of its result. It owes nothing to emit/. */
#ifndef TRAMP_ORACLES_PASSING_MODEL_H
#define TRAMP_ORACLES_PASSING_MODEL_H

#include "emulate/isa.h"
#include "trampemit.h"

/* One scalar of a value. */
typedef struct tramp_leaf {
    const char *path; /* such as ".1[2].0"; empty unless the value is a struct */
    tramp_type_kind kind;
    unsigned offset, size;
    unsigned width; /* the bytes that travel: more than `size` for an integer that is extended */
    bool is_signed, is_float, in_array;
} tramp_leaf;

/* How a leaf of 32 bits fills 64, where its type does not say. */
typedef enum tramp_form {
    TRAMP_AS_IS,
    TRAMP_AS_DOUBLE, /* PowerPC's f32 */
    TRAMP_AS_BOXED,  /* RISC-V's f32, under 32 ones */
    TRAMP_AS_SIGNED  /* RISC-V's and LoongArch's u32 */
} tramp_form;

/* Some bits of a leaf, in a register or on the stack. */
typedef struct tramp_spot {
    size_t leaf;
    unsigned dropped, bits; /* how many of the leaf's low bits are elsewhere, and how many are here */
    tramp_form form;
    const tramp_register *reg; /* null for the stack */
    unsigned shift;            /* within the register */
    unsigned stack;            /* from the biased stack pointer at the callee's entry */
} tramp_spot;

typedef struct tramp_passed {
    const char *name;
    bool is_struct;
    unsigned size, alignment; /* the size of an integer is its width */
    tramp_leaf *leaves;       /* none for void */
    size_t leaf_count;
    tramp_spot *spots;
    size_t spot_count;
    struct tramp_passed *address; /* if not null, the value is in memory and this pointer has the one spot */
} tramp_passed;

typedef struct tramp_model {
    tramp_arena *arena;
    const tramp_isa *isa;
    tramp_passed result;
    tramp_passed *arguments; /* `this` is the first */
    size_t argument_count;
    bool has_this;
    unsigned owned_from, owned_to;  /* the stack that this signature gives the callee; the ABI file may add to it */
    const char *returns_address_in; /* of a result in memory; may be null */
    bool marks_call;                /* SPARC V8: an `unimp` follows the call, and the callee returns past it */
    unsigned integers, floats, on_stack; /* for the convention to count with */
} tramp_model;

/* A convention places the result, unless it is void, and then each argument. */
typedef struct tramp_convention {
    const char *target;
    unsigned argument_width, result_width; /* to which a narrower integer is extended */
    unsigned stack_start;
    void (*result)(tramp_model *model, tramp_passed *value);
    void (*argument)(tramp_model *model, tramp_passed *value);
} tramp_convention;

/* Null if the target has no convention here. */
const tramp_model *tramp_model_of(tramp_arena *arena, const tramp_isa *isa, const tramp_signature *signature);

/* For conventions. */

const tramp_register *tramp_numbered(const tramp_model *model, const char *prefix, unsigned number);
/* The register holds what a load of `span` bytes at offset `from` of the value would give. */
void tramp_leaf_in(tramp_model *model, tramp_passed *value, size_t leaf, const tramp_register *reg, unsigned from,
                   unsigned span);
void tramp_bytes_in(tramp_model *model, tramp_passed *value, const tramp_register *reg, unsigned from, unsigned span);
/* The leaf alone, in the register's low bits. */
tramp_spot *tramp_alone_in(tramp_model *model, tramp_passed *value, size_t leaf, const tramp_register *reg);
/* `start` is where the value's first byte is, or would be. */
void tramp_leaf_at(tramp_model *model, tramp_passed *value, size_t leaf, unsigned start);
void tramp_value_at(tramp_model *model, tramp_passed *value, unsigned start);
/* Puts it after the stack that is owned so far, in a whole number of words; in the last bytes of one if big-endian. */
void tramp_push(tramp_model *model, tramp_passed *value);
/* Gives the pointer that travels in the value's stead. */
tramp_passed *tramp_indirect(tramp_model *model, tramp_passed *value);
/* The number of leaves if all are floats of one kind, and otherwise zero. */
size_t tramp_uniform_floats(const tramp_passed *value);

static inline unsigned tramp_units(unsigned size, unsigned unit)
{
    return (size + unit - 1) / unit;
}

#endif
