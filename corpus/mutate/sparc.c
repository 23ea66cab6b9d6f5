/* SPARC's fields. A result that goes to g0 is discarded, so that register is no operand. */
#include "corpus/mutate/fields.h"

#define RD BIT(25)
#define RS1 BIT(14)
#define RS2 BIT(0)
#define IMMEDIATE BIT(13)
#define OP(op) ((uint64_t)(op) << 30)
#define OP2(op2) ((uint64_t)(op2) << 22)
#define OP3(op3) ((uint64_t)(op3) << 19)
#define ALL_OF_RD (31 * RD)
#define ACCESS(op3, narrower)                                                                                \
    {                                                                                                        \
        OP(3) | OP3(63), OP(3) | OP3(op3), {2 * RD, RS1}, .offset = BIT(3), .width = OP3((op3) ^ (narrower)) \
    }

static const tramp_format_row rows[] = {
    {OP(3), OP(1), .offset = BIT(0)},                                        /* call */
    {OP(3) | OP2(7), OP2(4), {RD}, .offset = BIT(0)},                        /* sethi */
    {OP(3) | OP2(7), OP2(3), {RS1}, .offset = BIT(0), .condition = BIT(27)}, /* branch on a register */
    {OP(3), OP(0), .offset = BIT(0), .condition = BIT(28)},
    ACCESS(0x00, 0x02), /* ld to lduh */
    ACCESS(0x04, 0x06), /* st to sth */
    ACCESS(0x0b, 0x00), /* ldx to ld */
    ACCESS(0x0e, 0x04), /* stx to st */
    ACCESS(0x23, 0x20), /* ldd to ld, floating point */
    ACCESS(0x27, 0x24),
    {OP(3), OP(3), {2 * RD, RS1}, .offset = BIT(3)},
    {OP(3) | OP3(63), OP(2) | OP3(0x3a), .offset = BIT(0)},                      /* a trap */
    {OP(3) | ALL_OF_RD | 31 * RS1, OP(2), .offset = 0},                          /* flushw, a bare restore */
    {OP(3) | ALL_OF_RD | IMMEDIATE, OP(2) | IMMEDIATE, {RS1}, .offset = BIT(3)}, /* jmp, cmp */
    {OP(3) | ALL_OF_RD, OP(2), .registers = {RS1, RS2}},
    {OP(3) | OP3(63), OP(2) | OP3(0x28), .registers = {RD}},              /* rd, which has no second source */
    {OP(3) | OP3(63), OP(2) | OP3(0x34), .registers = {2 * RD, 2 * RS2}}, /* floating point */
    {OP(3) | IMMEDIATE, OP(2) | IMMEDIATE, {RD, RS1}, .offset = BIT(3)},
    {OP(3), OP(2), .registers = {RD, RS2}},
};

const tramp_mutator tramp_sparc_mutator = {{0x01, 0, 0, 0}, 4, 4, rows, TRAMP_COUNT(rows), NULL};
