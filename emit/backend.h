/* What a target gives the stubs: a descriptor and a few operations. emit/x86_64/backend.c is an example. */
#ifndef TRAMP_EMIT_BACKEND_H
#define TRAMP_EMIT_BACKEND_H

#include "emit/buffer.h"
#include "emit/unwind.h"

/* Frame offsets count from the value of the sp register inside the frame, so they include any stack bias. */
typedef struct tramp_frame {
    int64_t size;           /* how far sp lies below where a call would leave it */
    int64_t handed;         /* the top bytes of that, which the specific trampoline has pushed already */
    int64_t outgoing;       /* by how much stack arguments lengthen the minimal frame */
    int64_t return_address; /* open_frame sets it: where it left the return address, unless a window holds that */
    int64_t caller_sp;      /* likewise, if it also left the stack pointer that it found; else zero */
} tramp_frame;

typedef struct tramp_emitter tramp_emitter;

/* Where a call or jump goes. */
typedef struct tramp_destination {
    enum {
        TRAMP_TO_ADDRESS, /* `function`, near or far. If its toc is zero, only its entry matters */
        TRAMP_TO_SLOT,    /* the pointer in the GOT slot at `slot`, which is found relative to the pc */
        TRAMP_TO_REGISTER /* the pointer in `reg` */
    } kind;
    bool bare; /* the pointer is a plain code address, not a C function pointer: no descriptor, TOC or r12 */
    tramp_function function;
    tramp_addr slot;
    tramp_reg reg;
} tramp_destination;

/* Of two words, unsigned. */
typedef enum tramp_relation { TRAMP_BELOW, TRAMP_NOT_BELOW, TRAMP_DIFFERENT, TRAMP_WHATEVER } tramp_relation;

/*
 * Operations may destroy the flags and the target's private temporaries (ppc's r0 and ctr, s390x's r0, aarch64's x17,
 * SPARC's g5), except that the hand-over must last through enter_generic and open_frame. They destroy `e->scratch` only
 * where that is said. Any offset, constant and distance must work or fail the buffer. Each operation keeps the unwind
 * data exact and leaves nothing live below the stack pointer. One that is not written yet may be null.
 */
struct tramp_target {
    const char *name;
    unsigned word_size;
    unsigned special_size; /* of a SPECIAL register in a structure, if that is not a word */
    bool big_endian;
    unsigned code_alignment;           /* that the site's address must have */
    bool descriptors;                  /* ELFv1 */
    const char *const *register_names; /* TRAMP_NO_REG of them, indexed by tramp_reg; null where there is none */

    tramp_reg sp;
    tramp_reg link;         /* holds the return address at entry; TRAMP_NO_REG if a call pushes it */
    tramp_reg arguments[4]; /* the first four integer ones, as a caller sets them */
    tramp_reg result;
    tramp_reg scratch[2]; /* by preference. Each can be a base and a jump's target, and is no argument */
    uint64_t temporaries; /* bit n: operations destroy integer register n, so it can have no role */
    /*
     * Every register that can carry an argument, hidden ones too (x8), without and with 128-bit vectors.
     * Integer registers come first. TRAMP_NO_REG ends each list.
     */
    const tramp_reg *scalar_arguments, *vector_arguments;
    const tramp_reg *variadic_arguments; /* optional: those that only a variadic C call sets (al, cr) */
    unsigned argument_count;             /* how many of the first in those lists are the integer ones, in order */
    bool stacks_arguments;               /* optional: further ones start where the minimal frame ends */
    /* Bit n: the caller's integer register n outlasts a call made from a frame, by the ABI or by a window. */
    uint64_t kept;
    /* Register windows: what the caller's `reg` is called inside a frame (o0 is i0). Null without windows. */
    tramp_reg (*framed)(tramp_reg reg);

    unsigned stack_bias;
    unsigned stack_alignment;
    unsigned minimal_frame;                   /* the bottom of each frame, which belongs to callees and to open_frame */
    unsigned pushed;                          /* the bytes that a call instruction pushes */
    unsigned handed;                          /* the bytes that hand_over pushes */
    const struct tramp_hotspot_port *hotspot; /* optional: see emit/hotspot/port.h */
    const struct tramp_shapes *shapes;        /* its patchable code: see emit/patch/shape.h */
    tramp_unwind_rules unwind;
    const struct tramp_passing *passing; /* see emit/passing.h */
    unsigned (*column)(tramp_reg reg);   /* of a preserved register. Null if DWARF counts 32 integer ones, then FP */

    /* The most bytes that these operations take, whatever the addresses and constants. */
    struct {
        unsigned constant, load_slot, call, jump, hand_over;
    } longest;

    /* Data. `move`, `add` and `constant` are for integer registers; `move` can also set `link`. */
    void (*move)(tramp_emitter *e, tramp_reg to, tramp_reg from);
    void (*add)(tramp_emitter *e, tramp_reg to, tramp_reg from, int64_t amount);
    void (*constant)(tramp_emitter *e, tramp_reg to, uint64_t value);   /* the value fits a word, unsigned */
    void (*load_slot)(tramp_emitter *e, tramp_reg to, tramp_addr slot); /* pc-relative; works without a frame too */
    /* For every bank, at its width. `to` may be `base`, and both may be the scratch. */
    void (*load)(tramp_emitter *e, tramp_reg to, tramp_reg base, int64_t offset);
    void (*store)(tramp_emitter *e, tramp_reg from, tramp_reg base, int64_t offset);
    /*
     * Optional. Loads or stores the first few of these fields with one instruction (stmg, stp), and says how many.
     * Zero leaves the first to `load` or `store`.
     */
    size_t (*access_several)(tramp_emitter *e, bool load, tramp_reg base, const tramp_register_field *fields,
                             size_t count);
    /*
     * Register windows only. `flush_windows` comes once, inside the frame. After it `store_callers` puts the caller's
     * value of `reg`, of any bank, at a frame offset. It may destroy the scratch.
     */
    void (*flush_windows)(tramp_emitter *e);
    void (*store_callers)(tramp_emitter *e, tramp_reg reg, int64_t offset);

    /* Control. Any delay slot is filled by the operation itself. */
    void (*landing_pad)(tramp_emitter *e); /* optional; for a call or a jump through a register */
    void (*branch_if_zero)(tramp_emitter *e, tramp_reg reg, bool zero, tramp_label *label); /* or if not zero */
    /* If no bit of `mask` is set in the byte. May destroy the scratch. */
    void (*branch_if_clear)(tramp_emitter *e, tramp_reg base, int64_t offset, uint8_t mask, tramp_label *label);
    /* Where there are flags, `compare` sets them for the branches after it. TRAMP_WHATEVER reaches 1 MiB, the others 4
     * KiB. */
    void (*compare)(tramp_emitter *e, tramp_reg a, tramp_reg b);
    void (*branch_if)(tramp_emitter *e, tramp_reg a, tramp_relation relation, tramp_reg b, tramp_label *label);
    /* These two may destroy the scratch. A call is made from a frame; a jump without one, and it keeps `link`. */
    void (*call)(tramp_emitter *e, const tramp_destination *to);
    void (*jump)(tramp_emitter *e, const tramp_destination *to);
    void (*return_to_caller)(tramp_emitter *e); /* without a frame */

    /* Frames. `open_frame` lowers sp by `e->frame.size` and saves the return address. It may destroy the scratch. */
    void (*open_frame)(tramp_emitter *e);
    void (*leave_and_return)(tramp_emitter *e); /* may destroy the scratch */
    /* To the C function pointer in the scratch, with sp and the return address as at entry. */
    void (*leave_and_jump)(tramp_emitter *e);

    /* Register windows only: the bodies of two stubs. */
    void (*call_filter)(tramp_emitter *e, const tramp_state_layout *context);
    void (*restore_context)(tramp_emitter *e, const tramp_state_layout *context);
    /* Optional. Moves `link` back by `count` instructions, and destroys `count`. */
    void (*step_link_back)(tramp_emitter *e, tramp_reg count);

    /* From a specific trampoline to the generic one. `hand_over` may destroy the scratch, and ends the stub. */
    void (*hand_over)(tramp_emitter *e, uint64_t argument, const tramp_destination *generic);
    /* Optional. The generic trampoline's first instructions, which call tramp_enter at its entry. */
    void (*enter_generic)(tramp_emitter *e);
    /* Gives the register that holds the argument, or loads the scratch. Right after open_frame, unless it was pushed.
     */
    tramp_reg (*receive)(tramp_emitter *e);
    /* Optional. The specific trampoline's address, anywhere inside the frame. */
    void (*load_trampoline)(tramp_emitter *e, tramp_reg to);
};

/* One stub in the making. */
struct tramp_emitter {
    tramp_buffer code;
    tramp_unwind unwind;
    const tramp_target *target;
    const tramp_site *site;
    tramp_stub *stub;
    tramp_frame frame;
    tramp_reg scratch;       /* the first of the target's that the runtime has no role for */
    size_t slack;            /* by how much other addresses and constants could lengthen the code so far */
    tramp_target patched_up; /* where `target` points while the back end is unfinished */
};

/* Makes the next instruction the stub's entry, with a landing pad if the site wants one. */
void tramp_enter(tramp_emitter *e);

/* For lists of arguments. */
#define TRAMP_8_FROM(r) (r), (r) + 1, (r) + 2, (r) + 3, (r) + 4, (r) + 5, (r) + 6, (r) + 7

/* For `register_names`: [TRAMP_FLOAT] = TRAMP_32_NAMES("f"). */
#define TRAMP_8_NAMES(p) p "0", p "1", p "2", p "3", p "4", p "5", p "6", p "7"
#define TRAMP_16_NAMES(p) TRAMP_8_NAMES(p), p "8", p "9", p "10", p "11", p "12", p "13", p "14", p "15"
#define TRAMP_32_NAMES(p)                                                                                              \
    TRAMP_16_NAMES(p), p "16", p "17", p "18", p "19", p "20", p "21", p "22", p "23", p "24", p "25", p "26", p "27", \
        p "28", p "29", p "30", p "31"

#endif
