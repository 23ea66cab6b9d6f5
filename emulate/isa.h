/* What each instruction set is: its registers, its trap, and what its instructions do to the flow of control. */
#ifndef TRAMP_EMULATE_ISA_H
#define TRAMP_EMULATE_ISA_H

#include "base/error.h"

#include <stdint.h>

enum { TRAMP_STATE_WORDS = 176, TRAMP_LONGEST_INSTRUCTION = 16, TRAMP_NO_DWARF = -1 };

/*
 * Every register of a CPU, as numbers. A register wider than 64 bits takes neighbouring words, least significant
 * first. Bits that belong to no register are zero. The same type serves as a mask, and so as a set of registers.
 */
typedef struct tramp_state {
    uint64_t word[TRAMP_STATE_WORDS];
} tramp_state;

typedef enum tramp_register_kind {
    TRAMP_REGISTER_INTEGER, /* also lr, ctr, y, and s390x's access registers */
    TRAMP_REGISTER_FLOAT,   /* also vectors */
    TRAMP_REGISTER_FLAGS,   /* condition codes and sticky FP flags */
    TRAMP_REGISTER_CONTROL, /* modes, the direction flag, thread pointers that are not general registers */
    TRAMP_REGISTER_FIXED    /* pc, and a register that always reads as zero */
} tramp_register_kind;

typedef struct tramp_register {
    const char *name;
    uint16_t word;
    uint16_t shift; /* within the word; zero for a register of 64 bits or more */
    uint16_t bits;
    int16_t dwarf;
    tramp_register_kind kind;
    bool part; /* another name for some bits of a whole register, as d8 is for q8; whole ones never overlap */
} tramp_register;

typedef enum tramp_flow {
    TRAMP_FLOW_NEXT,
    TRAMP_FLOW_JUMP,
    TRAMP_FLOW_CALL,
    TRAMP_FLOW_RETURN,
    TRAMP_FLOW_SYSTEM_CALL,
    TRAMP_FLOW_UNDEFINED /* not known to be an instruction */
} tramp_flow;

/* Kinds of indirect branch that BTI and IBT tell apart. */
enum tramp_pad { TRAMP_PAD_CALL = 1, TRAMP_PAD_JUMP = 2, TRAMP_PAD_VENEER = 4 };

/* An address that hardware wants aligned and an emulator may not: base + index * scale + displacement. */
typedef struct tramp_aligned_access {
    uint8_t alignment; /* zero if the instruction has no such demand */
    uint8_t scale;     /* zero without an index */
    bool has_base;
    uint16_t base, index; /* words of the state */
    int64_t displacement;
} tramp_aligned_access;

typedef struct tramp_instruction {
    uint8_t length;
    tramp_flow flow;
    bool indirect;     /* a jump or call through a register or memory */
    bool conditional;  /* it may also go on to the next instruction */
    bool delayed;      /* it has a delay slot, which SPARC may annul */
    bool forbidden;    /* it always traps in a user program: privileged, reserved, or a trap such as ud2 */
    bool exotic;       /* it uses state that not every engine has: AVX, xsave, SVE, timers, rare special registers */
    uint8_t level;     /* the first of the ISA's `levels` that has it */
    uint8_t needs_pad; /* the enum tramp_pad that its destination must accept, or zero */
    uint8_t is_pad;    /* those that it accepts */
    tramp_aligned_access access;
} tramp_instruction;

/* One for each target. */
typedef struct tramp_isa {
    const char *name;
    uint8_t word_size;
    bool big_endian;
    uint8_t instruction_alignment;
    uint16_t elf_machine;
    uint16_t unwinds_like; /* optional: the ELF machine that libdw is told, if it reads no unwind data for this one */

    const tramp_register *registers;
    size_t register_count;
    uint16_t state_words; /* how many words of a tramp_state it uses */
    uint16_t pc, sp;      /* words of the state */

    /* Running into these bytes stops an engine with TRAMP_STOP_TRAP, at any aligned place in a row of copies. */
    uint8_t trap[4];
    uint8_t trap_size;

    const char *const *levels; /* CPU levels, oldest first, each holding those before it */
    size_t level_count;
    size_t foreign_levels; /* how many of the last ones no CPU of this target has, as v9 in sparc32 */
    bool has_landing_pads;
    bool has_windows;

    const struct tramp_isa_details *details; /* private to emulate/ */
} tramp_isa;

/* The targets, in the order in which reports list them. Null past the last. */
const tramp_isa *tramp_isa_at(size_t index);
/* By its name or a usual other spelling. Null if there is none. */
const tramp_isa *tramp_isa_find(const char *name);
/* Null if there is none. */
const tramp_register *tramp_isa_register(const tramp_isa *isa, const char *name);
/* Adds the bits of a register to a mask. */
void tramp_register_mark(const tramp_register *which, tramp_state *mask);

/*
 * The state that a CPU starts a round with: `initial` has valid values for the control registers, and `free_bits`
 * marks the bits that may take any value. A flags or control register has its architectural layout, holes included
 * (`flags` is 0x8d5 when all are set), so only its free bits should be seeded or destroyed: the rest may read as zero.
 */
void tramp_isa_reset_state(const tramp_isa *isa, tramp_state *initial, tramp_state *free_bits);

/* Decodes and lists instructions. It lives as long as the arena, and serves one thread. */
typedef struct tramp_decoder tramp_decoder;
tramp_decoder *tramp_decoder_open(tramp_arena *arena, const tramp_isa *isa, tramp_error *error);

/* Cheap enough for every instruction that runs. `length` is never zero, and exceeds `size` if that cuts it short. */
tramp_instruction tramp_decode(tramp_decoder *decoder, const uint8_t *bytes, size_t size, uint64_t address);
/* Whether some CPU of the target runs it in a user program. Slower than tramp_decode, which may overlook bad fields. */
bool tramp_is_instruction(tramp_decoder *decoder, const uint8_t *bytes, size_t size);
/* The instruction as assembly text, or as raw words where Capstone does not know it. */
const char *tramp_disassemble(tramp_decoder *decoder, tramp_arena *arena, const uint8_t *bytes, size_t size,
                              uint64_t address);

/* The version of the Capstone library in use, such as "4.0". */
const char *tramp_capstone_version(tramp_arena *arena);

#endif
