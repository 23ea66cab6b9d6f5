/* z/Architecture's fields, with every instruction read as six bytes. */
#include "corpus/mutate/fields.h"

#define R1 BIT(36)
#define R2 BIT(32) /* also R3 */
#define BASE BIT(28)
#define DISPLACEMENT BIT(19)
#define FIRST(byte) ((uint64_t)(byte) << 40)
#define THIRD_NIBBLE (15 * R1)
#define FOURTH_NIBBLE(value) ((value)*R2)

static const tramp_format_row rows[] = {
    {FIRST(0xff), FIRST(0x07), {R2}, .condition = THIRD_NIBBLE}, /* bcr */
    {FIRST(0xc0), FIRST(0x00), .registers = {R1, R2}},           /* RR */
    {FIRST(0xff) | FOURTH_NIBBLE(15), FIRST(0xa7) | FOURTH_NIBBLE(4), .offset = BIT(16),
     .condition = THIRD_NIBBLE},                                                         /* brc */
    {FIRST(0xfd), FIRST(0xa5), {R1}, .offset = BIT(19)},                                 /* RI */
    {FIRST(0xff) | 0xff * R2, FIRST(0xb9) | 0x04 * R2, {BIT(20), BIT(16)}, .width = R1}, /* lgr to lgfr */
    {FIRST(0xf0), FIRST(0xb0), .registers = {BIT(20), BIT(16)}},                         /* RRE */
    {FIRST(0xf8), FIRST(0x90), {BASE}, .offset = BIT(16)},                               /* SI */
    {FIRST(0xc0), FIRST(0x40), {R1, BASE}, .offset = DISPLACEMENT},                      /* RX */
    {FIRST(0xff) | FOURTH_NIBBLE(15), FIRST(0xc0) | FOURTH_NIBBLE(4), .offset = BIT(0),
     .condition = THIRD_NIBBLE},                                                                        /* brcl */
    {FIRST(0xf0), FIRST(0xc0), {R1}, .offset = BIT(3)},                                                 /* RIL */
    {FIRST(0xff) | 0xff, FIRST(0xe3) | 0x04, {R1, BASE}, .offset = DISPLACEMENT, .width = 0x04 ^ 0x16}, /* lg to llgf */
    {FIRST(0xff) | 0xff,
     FIRST(0xe3) | 0x02,
     {R1, BASE},
     .offset = DISPLACEMENT,
     .width = 0x02 ^ 0x32}, /* ltg to ltgf */
    {FIRST(0xff) | 0xff, FIRST(0xe3) | 0x24, {R1, BASE}, .offset = DISPLACEMENT, .width = 0x24 ^ 0x50}, /* stg to sty */
    {FIRST(0xff), FIRST(0xeb), {R1, R2, BASE}, .offset = DISPLACEMENT},                                 /* RSY */
    {FIRST(0xff) | 0xfc, FIRST(0xec) | 0x7c, {R1}, .offset = BIT(16), .condition = FOURTH_NIBBLE(14)},  /* cgij */
    {FIRST(0xff) | 0xfe, FIRST(0xec) | 0x64, {R1, R2}, .offset = BIT(16), .condition = 14 * BIT(12)},   /* cgrj */
    {FIRST(0xff), FIRST(0xec), .registers = {R1, R2}},
    {FIRST(0xff), FIRST(0xe5), {BASE}, .offset = DISPLACEMENT},          /* SIL */
    {FIRST(0xf0), FIRST(0xd0), {BASE, BIT(12)}, .offset = DISPLACEMENT}, /* SS */
    {FIRST(0xf0), FIRST(0xe0), {R1, BASE}, .offset = DISPLACEMENT},      /* RXY, VRX */
};

const tramp_mutator tramp_s390x_mutator = {{0x07, 0}, 2, 6, rows, TRAMP_COUNT(rows), NULL};
