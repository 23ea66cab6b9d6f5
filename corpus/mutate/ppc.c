/* PowerPC's fields. Bits are counted from the least significant. */
#include "corpus/mutate/fields.h"

#define RT BIT(21)
#define RA BIT(16)
#define RB BIT(11)
#define PRIMARY(opcode) ((uint64_t)(opcode) << 26)

static const tramp_format_row rows[] = {
    {PRIMARY(0x30), PRIMARY(32), {RT, RA}, .offset = BIT(3), .width = PRIMARY(8)},       /* lwz to lhz, stw to sth */
    {PRIMARY(0x38), PRIMARY(48), {RT, RA}, .offset = BIT(3), .width = PRIMARY(2)},       /* lfd to lfs */
    {PRIMARY(0x3b), PRIMARY(58), {RT, RA}, .offset = BIT(3), .width = PRIMARY(58 ^ 32)}, /* ld to lwz, std to stw */
    {PRIMARY(0x3e), PRIMARY(14), {RT, RA}, .offset = BIT(3)},                            /* addi, addis */
    {PRIMARY(0x3e) | RT, PRIMARY(10) | RT, {RA}, .offset = BIT(0), .width = RT},         /* cmpdi, cmpldi */
    {PRIMARY(0x3e), PRIMARY(10), {RA}, .offset = BIT(0)},
    {PRIMARY(0x3f) | 0x7be | RT, PRIMARY(31) | RT, {RA, RB}, .width = RT}, /* cmpd, cmpld */
    {PRIMARY(0x3f) | 0x7be, PRIMARY(31), .registers = {RA, RB}},
    {PRIMARY(0x3f) | 0x7fe, PRIMARY(31) | 19 << 1, .registers = {RT}}, /* mfcr */
    {PRIMARY(0x3f), PRIMARY(31), .registers = {RT, RA}},
    {PRIMARY(0x3f), PRIMARY(30), {RT, RA}, .offset = BIT(11)}, /* rotations */
    {PRIMARY(0x3f), PRIMARY(21), {RT, RA}, .offset = BIT(11)},
    {PRIMARY(0x38), PRIMARY(24), {RT, RA}, .offset = BIT(3)}, /* logical with an immediate */
    {PRIMARY(0x3f), PRIMARY(18), .offset = BIT(2)},           /* b */
    {PRIMARY(0x3f) | BIT(25) | BIT(23), PRIMARY(16) | BIT(25) | BIT(23), .offset = BIT(2)}, /* it has no condition */
    {PRIMARY(0x3f), PRIMARY(16), .offset = BIT(2), .condition = BIT(24)},                   /* bc */
    {PRIMARY(0x3f) | BIT(25), PRIMARY(19), {BIT(10)}, .condition = BIT(24)},                /* bclr to bcctr */
    {PRIMARY(0x3f), PRIMARY(19), .registers = {BIT(10)}},
    {PRIMARY(0x3f), PRIMARY(63), .registers = {RT, RB}}, /* floating point */
};

const tramp_mutator tramp_ppc_mutator = {{0x60, 0, 0, 0}, 4, 4, rows, TRAMP_COUNT(rows), NULL};
