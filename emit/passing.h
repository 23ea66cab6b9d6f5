/* How the emitters pass C arguments. Each target's passing.c says where the bytes of a value travel. */
#ifndef TRAMP_EMIT_PASSING_H
#define TRAMP_EMIT_PASSING_H

#include "emit/backend.h"

/* A scalar within a value. A scalar value is its own only field. */
typedef struct tramp_scalar {
    uint16_t offset;
    uint8_t size;
    bool is_float, is_pointer, in_array;
} tramp_scalar;

typedef enum tramp_origin {
    TRAMP_FROM_ENTRY,         /* an entry of the argument array holds it, or points to it if it is a struct */
    TRAMP_FROM_THIS,          /* the stub's own third argument */
    TRAMP_FROM_RESULT_BUFFER, /* the address for a result in memory */
    TRAMP_FROM_COPY           /* the address of a copy of `original` */
} tramp_origin;

typedef struct tramp_value {
    unsigned size, alignment; /* a void result has no size */
    bool is_struct, is_float;
    bool is_signed; /* an integer that is widened by its sign */
    const tramp_scalar *fields;
    unsigned field_count;

    tramp_origin origin;
    unsigned entry;
    const struct tramp_value *original;
    int32_t copy; /* its frame offset */
} tramp_value;

/* Some bytes of a value, and their place. An integer of a word or less fills its register or stack word. */
typedef struct tramp_piece {
    const tramp_value *value;
    unsigned offset, size;
    tramp_reg reg;  /* TRAMP_NO_REG for the stack */
    unsigned above; /* this many of the register's least significant bytes */
    unsigned stack; /* from the biased stack pointer before the call */
} tramp_piece;

enum { TRAMP_MOST_PIECES = 2 * TRAMP_MOST_SCALARS };

/* One call, classified. */
typedef struct tramp_call_plan {
    const tramp_target *target;
    tramp_value result, result_address;
    bool result_in_memory;
    tramp_value arguments[TRAMP_MOST_PARAMETERS + 1], copies[TRAMP_MOST_PARAMETERS + 1];
    unsigned argument_count, copy_count;
    tramp_scalar scalars[TRAMP_MOST_SCALARS];
    unsigned scalar_count;
    tramp_piece pieces[TRAMP_MOST_PIECES];
    unsigned piece_count;

    /* The classifier's own. All start at zero. */
    unsigned integers, floats; /* the registers or slots that are taken */
    unsigned stack;            /* likewise the bytes of stack arguments */
    unsigned outgoing;         /* what the frame needs for them, beyond the minimal frame */
} tramp_call_plan;

struct tramp_passing {
    /* First the result is placed, then each argument in turn. Neither is void. */
    void (*place_result)(tramp_call_plan *plan, const tramp_value *value);
    void (*place_argument)(tramp_call_plan *plan, const tramp_value *value);

    /* Free inside a frame, and no argument or result. `data` may hold a result, and need not work as a base. */
    tramp_reg callee, pointer, data;
    tramp_reg float_temporary; /* it may be an argument, if no f32 ever travels in an integer register */
    bool strict_alignment;

    /* For 1, 2, 4 or 8 bytes. In a FLOAT register, 4 bytes are a single. Only 4 bytes are ever signed. */
    void (*load)(tramp_emitter *e, tramp_reg to, unsigned size, bool is_signed, tramp_reg base, int64_t offset);
    void (*store)(tramp_emitter *e, tramp_reg from, unsigned size, tramp_reg base, int64_t offset);
    /* Loads a double, and rounds it to a single. */
    void (*load_rounded)(tramp_emitter *e, tramp_reg to, tramp_reg base, int64_t offset);
    /* Optional. What follows a call whose result, of this size, is in memory. */
    void (*mark_struct_call)(tramp_emitter *e, unsigned size);
};

void tramp_plan_call(tramp_call_plan *plan, const tramp_target *target, const tramp_signature *signature);

/* For classifiers. A `size` that runs past the value's end stops there. */

tramp_piece *tramp_pass_in(tramp_call_plan *plan, const tramp_value *value, unsigned offset, unsigned size,
                           tramp_reg reg);
void tramp_pass_on_stack(tramp_call_plan *plan, const tramp_value *value, unsigned offset, unsigned size,
                         unsigned stack);
/* Each field in a register of its own, from `first` on. */
void tramp_pass_fields(tramp_call_plan *plan, const tramp_value *value, unsigned count, tramp_reg first);
/* Each word likewise. */
void tramp_pass_words(tramp_call_plan *plan, const tramp_value *value, tramp_reg first);
/* These two give a pointer, to be placed instead. */
const tramp_value *tramp_pass_by_copy(tramp_call_plan *plan, const tramp_value *value);
const tramp_value *tramp_return_in_memory(tramp_call_plan *plan);

/* A float, or a struct of at most `most` floats of one size. */
bool tramp_is_homogeneous(const tramp_value *value, unsigned most);
/* Where a value starts in a big-endian stack word that it does not fill. */
unsigned tramp_right_justified(const tramp_call_plan *plan, const tramp_value *value);

static inline bool tramp_is_integer(const tramp_value *value)
{
    return !value->is_struct && !value->is_float;
}

static inline unsigned tramp_aligned(unsigned size, unsigned alignment)
{
    return (size + alignment - 1) & -alignment;
}

#endif
