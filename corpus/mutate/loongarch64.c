/* LoongArch's fields. */
#include "corpus/mutate/fields.h"

#define RD BIT(0)
#define RJ BIT(5)
#define RK BIT(10)

static const tramp_format_row rows[] = {
    {0xfff00000, 0x00100000, .registers = {RD, RJ, RK}},                     /* three registers */
    {0xff000000, 0x01000000, .registers = {RD, RJ}},                         /* FP arithmetic */
    {0xff8003e0, 0x02800000, {RD, RJ}, .offset = BIT(13)},                   /* a constant, the same at either width */
    {0xff800000, 0x02800000, {RD, RJ}, .offset = BIT(13), .width = BIT(22)}, /* addi */
    {0xfe000000, 0x02000000, {RD, RJ}, .offset = BIT(10)},                   /* other low immediates */
    {0xf0000000, 0x10000000, {RD}, .offset = BIT(5)},                        /* upper immediates */
    {0xff000000, 0x2b000000, {RD, RJ}, .offset = BIT(13), .width = BIT(23)}, /* FP load or store */
    {0xfc000000, 0x28000000, {RD, RJ}, .offset = BIT(13), .width = BIT(22)}, /* load or store */
    {0xf8000000, 0x40000000, {RJ}, .offset = BIT(10), .condition = BIT(26)}, /* beqz, bnez */
    {0xffffffff, 0x4c000020, {RJ}, .offset = BIT(10)},                       /* ret, after which ra is dead */
    {0xfc000000, 0x4c000000, {RD, RJ}, .offset = BIT(10)},                   /* jirl */
    {0xf8000000, 0x50000000, .offset = BIT(10)},                             /* b, bl */
    {0xc0000000, 0x40000000, {RD, RJ}, .offset = BIT(10), .condition = BIT(26)}, /* compare and branch */
};

const tramp_mutator tramp_loongarch64_mutator = {{0x03, 0x40, 0x00, 0x00}, 4, 4, rows, TRAMP_COUNT(rows), NULL};
