/* RISC-V's fields. */
#include "corpus/mutate/fields.h"

#define RD BIT(7)
#define RS1 BIT(15)
#define RS2 BIT(20)
#define SHORT_RS2 BIT(2)

static const tramp_format_row rows[] = {
    {0x0000607f, 0x00004003, {RD, RS1}, .offset = BIT(20), .width = BIT(12)},       /* lbu, lhu */
    {0x0000007b, 0x00000003, {RD, RS1}, .offset = BIT(23), .width = BIT(12)},       /* other loads */
    {0x0000007b, 0x00000023, {RS2, RS1}, .offset = BIT(10), .width = BIT(12)},      /* stores */
    {0x000ff07f, 0x00000013, {RD, RS1}, .offset = BIT(23)},                         /* li */
    {0x0000707f, 0x00000013, {RD, RS1}, .offset = BIT(23), .width = BIT(3)},        /* addi */
    {0x00000077, 0x00000013, {RD, RS1}, .offset = BIT(20)},                         /* others with an immediate */
    {0x00000077, 0x00000033, {RD, RS1, RS2}, .width = BIT(3)},                      /* three registers */
    {0x0000005f, 0x00000017, {RD}, .offset = BIT(12)},                              /* lui, auipc */
    {0x0000007f, 0x0000006f, {RD}, .offset = BIT(22)},                              /* jal */
    {0x0000007f, 0x00000067, {RD, RS1}, .offset = BIT(22)},                         /* jalr */
    {0x0000007f, 0x00000063, {RS1, RS2}, .offset = BIT(9), .condition = BIT(12)},   /* branches */
    {0x0000007f, 0x00000053, .registers = {RD, RS1}},                               /* FP */
    {0x0000e003, 0x00000000, {SHORT_RS2}, .offset = BIT(5)},                        /* c.addi4spn */
    {0x00000003, 0x00000000, {SHORT_RS2, RD}, .offset = BIT(10), .width = BIT(13)}, /* c.ld, c.sd and the like */
    {0x0000e003, 0x0000a001, .offset = BIT(4)},                                     /* c.j */
    {0x0000c003, 0x0000c001, {RD}, .offset = BIT(4), .condition = BIT(13)},         /* c.beqz, c.bnez */
    {0x00000003, 0x00000001, {RD}, .offset = BIT(2)},                               /* c.addi, c.li and the like */
    {0x0000e07f, 0x00008002, .registers = {RD}},                                    /* c.jr, c.jalr */
    {0x0000e003, 0x00008002, .registers = {RD, SHORT_RS2}},                         /* c.mv, c.add */
    {0x00008003, 0x00008002, {SHORT_RS2}, .offset = BIT(10), .width = BIT(13)},     /* c.sdsp and the like */
    {0x00008003, 0x00000002, {RD}, .offset = BIT(5)},                               /* c.ldsp and the like, c.slli */
};

/* The no-op is c.nop, which can take the place of either length. */
const tramp_mutator tramp_riscv64_mutator = {{0x00, 0x01}, 2, 4, rows, TRAMP_COUNT(rows), NULL};
