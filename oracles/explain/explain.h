/*
 * Findings that explain themselves. A round that fails is run again with a history, and only then do these functions
 * do more than note the rule and the place. Each takes a null finding, which is one that was reported before.
 */
#ifndef TRAMP_ORACLES_EXPLAIN_EXPLAIN_H
#define TRAMP_ORACLES_EXPLAIN_EXPLAIN_H

#include "oracles/run/round.h"

/* `place` tells this finding from others of its rule, whatever the seed. */
tramp_finding *tramp_report(tramp_round *round, const char *rule, const char *place, const char *format, ...)
    TRAMP_PRINTF(4, 5);
void tramp_add_detail(tramp_round *round, tramp_finding *finding, const char *format, ...) TRAMP_PRINTF(3, 4);

/* These name the guilty instruction, and list the code around it. */
void tramp_blame(tramp_round *round, tramp_finding *finding, uint64_t pc);
void tramp_blame_last(tramp_round *round, tramp_finding *finding);
void tramp_blame_branch(tramp_round *round, tramp_finding *finding);
/* The one that last wrote a word of the state; with `but_one`, the one before that. */
void tramp_blame_register(tramp_round *round, tramp_finding *finding, uint16_t word, bool but_one);

/* A place that holds the wrong value. */
typedef struct tramp_difference {
    bool in_memory;
    uint64_t where; /* the address, or the word of the state */
    uint8_t size;   /* in memory */
    uint8_t shift;  /* in a word of the state */
    uint64_t mask;
    uint64_t expected, actual;
    const char *meaning; /* of the expected value; may be null */
} tramp_difference;

/* Adds both values, where the wrong one came from, and the instruction that put it there. */
void tramp_explain(tramp_round *round, tramp_finding *finding, const tramp_difference *difference);
/* Adds where a wild address came from, and is false if that is not known. */
bool tramp_add_origin(tramp_round *round, tramp_finding *finding, uint64_t value);

/* "+0x58", "lmf.sp", "caller.sp - 16", a symbol, or else a number. */
const char *tramp_address_text(tramp_round *round, uint64_t address);
/* "rbx", or "q3[8..15]" for a word of a wide register. */
const char *tramp_word_text(const tramp_round *round, uint64_t word, uint64_t bits);
const char *tramp_instruction_text(tramp_round *round, uint64_t pc);

/* From the history of the round that has just run. */
tramp_strings tramp_trace(tramp_round *round);
void tramp_draw_frame(tramp_round *round, tramp_result *result);

#endif
