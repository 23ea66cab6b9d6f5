/*
 * What a target gives the patchers. A shape is code of a fixed size with one value in it. Bytes are recognised by
 * taking the value out, writing the shape again and comparing, and are patched by writing it with another value.
 */
#ifndef TRAMP_EMIT_PATCH_SHAPE_H
#define TRAMP_EMIT_PATCH_SHAPE_H

#include "emit/backend.h"
#include "trampemit_patch.h"

enum { TRAMP_LONGEST_SHAPE = TRAMP_THUNK_SIZE };

/* What varies in a shape, and the bytes that it was read from or written to. */
typedef struct tramp_instance {
    const tramp_target *target;
    const struct tramp_shape *shape;
    tramp_addr address;
    uint64_t value;
    tramp_reg reg; /* that the shape loads, or works in */
    uint8_t bytes[TRAMP_LONGEST_SHAPE];
} tramp_instance;

typedef struct tramp_span {
    unsigned offset, size;
} tramp_span;

typedef struct tramp_shape {
    unsigned size; /* zero if the target has no such shape */
    /* Fails the buffer if the value is out of reach. */
    void (*write)(tramp_buffer *code, const tramp_instance *it);
    /* Sets `value` and `reg` from the bytes, which may be anything. */
    void (*read)(tramp_instance *it);
    tramp_span field; /* that holds all of the value, and may be stored to while it runs; empty if there is none */
    bool literal;     /* that field is data, and needs no flush */
    bool slot;        /* the value is the address of a word that holds the real one */
    bool described;   /* a callee is given by its descriptor */
    bool links;       /* it sets up what a callee with a TOC needs */
    /* A call does nothing once these bits stand there. */
    struct {
        tramp_span span;
        uint32_t bits;
        bool live;
    } nullified;
} tramp_shape;

typedef struct tramp_shapes {
    tramp_shape calls[TRAMP_CALL_SHAPES];
    tramp_shape absolute_call; /* can take the place of a near one */
    tramp_shape thunk;         /* a jump to a literal */
    tramp_shape plt;
    tramp_shape inline_constant, pool_constant;
    bool coherent;            /* code that was written can run without a flush */
    bool plt_counts_from_got; /* its value is the slot's offset from `got_register` */
    tramp_reg got_register;
    unsigned past_link;                             /* from a call's link to the end of its shape */
    void (*after_call)(tramp_buffer *code);         /* optional: fills a delay slot, which no patcher looks at */
    void (*pad)(tramp_buffer *code, unsigned size); /* with no-ops; needed if a field can be misaligned */
} tramp_shapes;

/* A number among an instance's bytes, in the target's byte order. */
uint64_t tramp_instance_bits(const tramp_instance *it, unsigned offset, unsigned size);

/* `bits` bits of the `index`th four-byte instruction. */
static inline uint32_t tramp_instance_field(const tramp_instance *it, unsigned index, unsigned shift, unsigned bits)
{
    return low_bits(tramp_instance_bits(it, 4 * index, 4) >> shift, bits);
}

static inline uint64_t tramp_as_word(const tramp_target *target, uint64_t value)
{
    return target->word_size == 4 ? (uint32_t)value : value;
}

/* For adding to an address. */
static inline uint64_t sign_extended(uint64_t field, unsigned bits)
{
    uint64_t sign = UINT64_C(1) << (bits - 1);
    return (field ^ sign) - sign;
}

/* From the next byte to the instance's value, wrapping as the target's addresses do. */
static inline int64_t tramp_instance_distance(const tramp_buffer *code, const tramp_instance *it)
{
    int64_t distance = tramp_distance(code, it->value);
    return it->target->word_size == 4 ? (int32_t)distance : distance;
}

/* The `read` of a shape whose field is the value itself. */
void tramp_read_field(tramp_instance *it);

#endif
