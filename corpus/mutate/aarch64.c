/* AArch64's fields. */
#include "corpus/mutate/fields.h"

#define RT BIT(0)
#define RN BIT(5)
#define RM BIT(16)

static const tramp_format_row rows[] = {
    {0x3b000000, 0x39000000, {RT, RN}, .offset = BIT(10), .width = BIT(30)}, /* load or store, unsigned offset */
    {0x3b200000, 0x38000000, {RT, RN}, .offset = BIT(15), .width = BIT(30)}, /* unscaled or indexed */
    {0x3b200000, 0x38200000, {RT, RN, RM}, .width = BIT(30)},                /* register offset */
    {0x3a000000, 0x28000000, {BIT(1), BIT(11), RN}, .offset = BIT(15), .width = BIT(31)}, /* pair */
    {0x3b000000, 0x18000000, {RT}, .offset = BIT(5), .width = BIT(30)},                   /* literal */
    {0x3f00001f, 0x3100001f, {RN}, .offset = BIT(10), .width = BIT(31)},                  /* cmp with an immediate */
    {0x1f000000, 0x11000000, {RT, RN}, .offset = BIT(13), .width = BIT(31)},              /* add or subtract one */
    {0x7f80001f, 0x7200001f, {RN}, .offset = BIT(16)},                                    /* tst with one */
    {0x1f800000, 0x12000000, {RT, RN}, .offset = BIT(16)},                                /* logical with one */
    {0x1f800000, 0x12800000, {RT}, .offset = BIT(8)},                                     /* move wide */
    {0x1f800000, 0x13000000, {RT, RN}, .offset = BIT(10)},                                /* bitfield */
    {0x1f000000, 0x10000000, {RT}, .offset = BIT(5)},                                     /* adr, adrp */
    {0x0e00001f, 0x0a00001f, {RN, RM}, .width = BIT(31)},                                 /* cmp, tst */
    {0x0e000000, 0x0a000000, {RT, RM}, .width = BIT(31)},                                 /* three registers */
    {0x7c000000, 0x14000000, .offset = BIT(0)},                                           /* b, bl */
    {0xff00001f, 0x5400000e, .offset = BIT(5), .condition = BIT(1)}, /* b.al, whose opposite means the same */
    {0xff000010, 0x54000000, .offset = BIT(5), .condition = BIT(0)}, /* b.cond */
    {0x7e000000, 0x34000000, {RT}, .offset = BIT(5), .width = BIT(31), .condition = BIT(24)}, /* cbz */
    {0x7e000000, 0x36000000, {RT}, .offset = BIT(5), .condition = BIT(24)},                   /* tbz */
    {0xfe000000, 0xd6000000, .registers = {BIT(6)}},                                          /* br, blr, ret */
    {0x0e000000, 0x0e000000, .registers = {RT, RN}},                                          /* FP and vector */
};

const tramp_mutator tramp_aarch64_mutator = {{0xd5, 0x03, 0x20, 0x1f}, 4, 4, rows, TRAMP_COUNT(rows), NULL};
