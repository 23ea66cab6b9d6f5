/* The SPARC encoders agree with llvm-mc, and refuse the first value outside each operand's range. */
#include "emit/sparc/encode.h"

#include "tests/unit/assembler.h"

#include <inttypes.h>

#define BIT(n) (INT64_C(1) << (n))

#define BANK(b) "%" b "0", "%" b "1", "%" b "2", "%" b "3", "%" b "4", "%" b "5", "%" b "6", "%" b "7"
static const char *const names[] = {BANK("g"), BANK("o"), BANK("l"), BANK("i")};

/* llvm-mc refuses V9's instructions for V8, so these batches also show which level an encoder needs. */
static tramp_buffer *open_v8(assembler_batch *batch)
{
    return assembler_open(batch, "-triple=sparc -mcpu=v8", true);
}

static tramp_buffer *open_v9(assembler_batch *batch)
{
    return assembler_open(batch, "-triple=sparcv9", true);
}

/* Other operands vary with the one under test, each at its own pace. */
static tramp_reg any_register(size_t step)
{
    return (tramp_reg)(step % 32);
}

#define CONDITIONS                                                                                          \
    {NEVER, "n"}, {EQUAL, "e"}, {LESS_OR_EQUAL, "le"}, {LESS, "l"}, {BELOW_OR_EQUAL, "leu"}, {BELOW, "lu"}, \
        {NEGATIVE, "neg"}, {OVERFLOWED, "vs"}, {ALWAYS, "a"}, {NOT_EQUAL, "ne"}, {GREATER, "g"},            \
        {GREATER_OR_EQUAL, "ge"}, {ABOVE, "gu"}, {ABOVE_OR_EQUAL, "geu"}, {POSITIVE, "pos"},                \
    {                                                                                                       \
        NOT_OVERFLOWED, "vc"                                                                                \
    }

TEST(registers_have_their_names)
{
    assembler_batch batch;
    tramp_buffer *code = open_v8(&batch);
    EACH_OP ({G0, "g0"}, {G1, "g1"}, {G5, "g5"}, {O0, "o0"}, {SP, "sp"}, {O7, "o7"}, {L0, "l0"}, {I0, "i0"}, {FP, "fp"},
             {I7, "i7"})
        ENCODES(&batch, sethi(code, op->code, 1), "sethi 1, %%%s", op->name);
    assembler_compare(&batch);
}

TEST(arithmetic_matches)
{
    assembler_batch batch;
    tramp_buffer *code = open_v8(&batch);
    assembler_values values = assembler_signed(13);
    for (size_t i = 0; i < 32; i++) {
        tramp_reg rd = any_register(i), a = any_register(i * 3 + 1), b = any_register(i * 5 + 2);
        int64_t n = values.items[i % values.count];
        EACH_OP ({ADD, "add"}, {AND, "and"}, {OR, "or"}, {XOR, "xor"}, {SUB, "sub"}, {ANDN, "andn"}, {ADDCC, "addcc"},
                 {ANDCC, "andcc"}, {ORCC, "orcc"}, {SUBCC, "subcc"}, {SAVE, "save"}, {RESTORE, "restore"}) {
            ENCODES(&batch, format3(code, op->code, rd, a, b), "%s %s, %s, %s", op->name, names[a], names[b],
                    names[rd]);
            ENCODES(&batch, format3_immediate(code, op->code, rd, a, n), "%s %s, %" PRId64 ", %s", op->name, names[a],
                    n, names[rd]);
        }
        EACH_OP ({SLL, "sll"}, {SRL, "srl"}, {SRA, "sra"})
            ENCODES(&batch, format3_shift(code, op->code, rd, a, b), "%s %s, %u, %s", op->name, names[a], b, names[rd]);
        ENCODES(&batch, format3(code, JMPL, rd, a, b), "jmpl %s + %s, %s", names[a], names[b], names[rd]);
        ENCODES(&batch, format3_immediate(code, JMPL, rd, a, n), "jmpl %s + %" PRId64 ", %s", names[a], n, names[rd]);
        ENCODES(&batch, format3_immediate(code, FLUSH, G0, a, n), "flush %s + %" PRId64, names[a], n);
    }
    REFUSES(&batch, format3(code, ADD, 32, G0, G0));
    REFUSES(&batch, format3(code, ADD, G0, 32, G0));
    REFUSES(&batch, format3(code, ADD, G0, G0, 32));
    REFUSES(&batch, format3(code, FLUSH, G1, G0, G0));
    REFUSES(&batch, format3_immediate(code, ADD, 32, G0, 0));
    REFUSES(&batch, format3_immediate(code, ADD, G0, 32, 0));
    REFUSES(&batch, format3_immediate(code, ADD, G0, G0, 4096));
    REFUSES(&batch, format3_immediate(code, ADD, G0, G0, -4097));
    REFUSES(&batch, format3_shift(code, SLL, 32, G0, 0));
    REFUSES(&batch, format3_shift(code, SLL, G0, 32, 0));
    REFUSES(&batch, format3_shift(code, SLL, G0, G0, 32));
    assembler_compare(&batch);
}

static void check_access(assembler_batch *batch, const assembler_opcode *op, char bank, tramp_reg rd, size_t step)
{
    assembler_values values = assembler_signed(13);
    tramp_reg base = any_register(step * 3 + 1), index = any_register(step * 5 + 2);
    int64_t offset = values.items[step % values.count];
    const char *addresses[] = {tramp_format(&batch->arena, "[%s + %s]", names[base], names[index]),
                               tramp_format(&batch->arena, "[%s + %" PRId64 "]", names[base], offset)};
    const char *data = bank == 'f' ? tramp_format(&batch->arena, "%%f%u", rd) : names[rd];
    bool stores = op->name[0] == 's';
    ENCODES(batch, format3(&batch->code, op->code, rd, base, index), "%s %s, %s", op->name,
            stores ? data : addresses[0], stores ? addresses[0] : data);
    ENCODES(batch, format3_immediate(&batch->code, op->code, rd, base, offset), "%s %s, %s", op->name,
            stores ? data : addresses[1], stores ? addresses[1] : data);
}

TEST(v8_loads_stores_and_conversions_match)
{
    assembler_batch batch;
    tramp_buffer *code = open_v8(&batch);
    for (tramp_reg r = 0; r < 32; r++) {
        tramp_reg other = any_register(r * 3 + 1), even = other & ~1U;
        EACH_OP ({LDUW, "ld"}, {LDUB, "ldub"}, {LDUH, "lduh"}, {LDSB, "ldsb"}, {LDSH, "ldsh"}, {STW, "st"},
                 {STB, "stb"}, {STH, "sth"})
            check_access(&batch, op, 'r', r, r);
        EACH_OP ({LDD, "ldd"}, {STD, "std"})
            check_access(&batch, op, 'r', even, r);
        EACH_OP ({LDF, "ld"}, {STF, "st"})
            check_access(&batch, op, 'f', r, r);
        EACH_OP ({LDDF, "ldd"}, {STDF, "std"})
            check_access(&batch, op, 'f', even, r);
        ENCODES(&batch, fpop1(code, FMOVS, r, other), "fmovs %%f%u, %%f%u", other, r);
        ENCODES(&batch, fpop1(code, FDTOS, r, even), "fdtos %%f%u, %%f%u", even, r);
        ENCODES(&batch, fpop1(code, FSTOD, even, r), "fstod %%f%u, %%f%u", r, even);
    }
    REFUSES(&batch, format3(code, LDD, O1, G0, G0));
    REFUSES(&batch, format3(code, STD, O1, G0, G0));
    REFUSES(&batch, format3(code, LDF, 32, G0, G0));
    REFUSES(&batch, format3(code, LDDF, 1, G0, G0));
    REFUSES(&batch, format3(code, STDF, 64, G0, G0));
    REFUSES(&batch, fpop1(code, FDTOS, 32, 0));
    REFUSES(&batch, fpop1(code, FDTOS, 0, 1));
    REFUSES(&batch, fpop1(code, FDTOS, 0, 64));
    REFUSES(&batch, fpop1(code, FSTOD, 1, 0));
    REFUSES(&batch, fpop1(code, FSTOD, 0, 32));
    assembler_compare(&batch);
}

TEST(v9_additions_match)
{
    assembler_batch batch;
    tramp_buffer *code = open_v9(&batch);
    for (unsigned i = 0; i < 64; i++) {
        tramp_reg rd = any_register(i), a = any_register(i * 3 + 1), even = i & ~1U;
        EACH_OP ({SLLX, "sllx"}, {SRLX, "srlx"}, {SRAX, "srax"})
            ENCODES(&batch, format3_shift(code, op->code, rd, a, i), "%s %s, %u, %s", op->name, names[a], i, names[rd]);
        EACH_OP ({LDSW, "ldsw"}, {LDX, "ldx"}, {STX, "stx"})
            check_access(&batch, op, 'r', rd, i);
        EACH_OP ({LDDF, "ldd"}, {STDF, "std"})
            check_access(&batch, op, 'f', even, i);
        ENCODES(&batch, fpop1(code, FMOVD, even, 2 * a), "fmovd %%f%u, %%f%u", 2 * a, even);
        ENCODES(&batch, fpop1(code, FDTOS, a, even), "fdtos %%f%u, %%f%u", even, a);
        ENCODES(&batch, fpop1(code, FSTOD, even, a), "fstod %%f%u, %%f%u", a, even);
        ENCODES(&batch, format3_immediate(code, RETURN, G0, a, i), "return %s + %u", names[a], i);
        ENCODES(&batch, rdpc(code, rd), "rd %%pc, %s", names[rd]);
    }
    ENCODES(&batch, flushw(code), "flushw");
    REFUSES(&batch, format3_shift(code, SLLX, G0, G0, 64));
    REFUSES(&batch, format3_immediate(code, RETURN, G1, I7, 8));
    REFUSES(&batch, rdpc(code, 32));
    assembler_compare(&batch);
}

TEST(constants_and_traps_match)
{
    assembler_batch batch;
    tramp_buffer *code = open_v8(&batch);
    assembler_values values = assembler_unsigned(22);
    for (size_t i = 0; i < values.count; i++) {
        uint64_t n = (uint64_t)values.items[i];
        ENCODES(&batch, sethi(code, any_register(i), n), "sethi %" PRIu64 ", %s", n, names[any_register(i)]);
        ENCODES(&batch, unimp(code, n), "unimp %" PRIu64, n);
    }
    for (unsigned number = 0; number < 128; number++)
        ENCODES(&batch, trap_always(code, number), "ta %u", number);
    ENCODES(&batch, nop(code), "nop");
    REFUSES(&batch, sethi(code, 32, 0));
    REFUSES(&batch, sethi(code, G1, BIT(22)));
    REFUSES(&batch, unimp(code, BIT(22)));
    REFUSES(&batch, trap_always(code, 128));
    assembler_compare(&batch);
}

TEST(v8_transfers_match)
{
    assembler_batch batch;
    tramp_buffer *code = open_v8(&batch);
    assembler_values calls = assembler_signed(30), branches = assembler_signed(22);
    for (size_t i = 0; i < calls.count; i++)
        ENCODES(&batch, format1_call(code, 4 * calls.items[i]), "call .%+" PRId64, 4 * calls.items[i]);
    for (size_t i = 0; i < branches.count; i++)
        EACH_OP (CONDITIONS)
            ENCODES(&batch, bicc(code, op->code, i % 2 ? ANNUL : 0, 4 * branches.items[i]), "b%s%s .%+" PRId64,
                    op->name, i % 2 ? ",a" : "", 4 * branches.items[i]);
    REFUSES(&batch, format1_call(code, 2));
    REFUSES(&batch, format1_call(code, BIT(31)));
    REFUSES(&batch, format1_call(code, -BIT(31) - 4));
    REFUSES(&batch, bicc(code, 16, 0, 0));
    REFUSES(&batch, bicc(code, ALWAYS, ON_XCC, 0));
    REFUSES(&batch, bicc(code, ALWAYS, 0, 2));
    REFUSES(&batch, bicc(code, ALWAYS, 0, BIT(23)));
    REFUSES(&batch, bicc(code, ALWAYS, 0, -BIT(23) - 4));
    assembler_compare(&batch);
}

static uint32_t options_of(size_t step)
{
    return (step & 1 ? ANNUL : 0) | (step & 2 ? PREDICT_TAKEN : 0);
}

static const char *const option_texts[] = {",pn", ",a,pn", ",pt", ",a,pt"};

TEST(predicted_branches_match)
{
    assembler_batch batch;
    tramp_buffer *code = open_v9(&batch);
    assembler_values distances = assembler_signed(19);
    for (size_t i = 0; i < distances.count; i++)
        EACH_OP (CONDITIONS)
            ENCODES(&batch, bpcc(code, op->code, options_of(i) | (i & 4 ? ON_XCC : 0), 4 * distances.items[i]),
                    "b%s%s %%%ccc, .%+" PRId64, op->name, option_texts[i % 4], i & 4 ? 'x' : 'i',
                    4 * distances.items[i]);
    REFUSES(&batch, bpcc(code, 16, 0, 0));
    REFUSES(&batch, bpcc(code, ALWAYS, 0, BIT(20)));
    REFUSES(&batch, bpcc(code, ALWAYS, 0, -BIT(20) - 4));
    assembler_compare(&batch);
}

/* llvm-mc 14 misplaces the top two bits of a distance written as ".+N" here. A bare number of words is right. */
TEST(branches_on_a_register_match)
{
    assembler_batch batch;
    tramp_buffer *code = open_v9(&batch);
    assembler_values distances = assembler_signed(16);
    for (size_t i = 0; i < distances.count; i++)
        EACH_OP ({IS_ZERO, "z"}, {IS_NOT_POSITIVE, "lez"}, {IS_NEGATIVE, "lz"}, {IS_NOT_ZERO, "nz"},
                 {IS_POSITIVE, "gz"}, {IS_NOT_NEGATIVE, "gez"})
            ENCODES(&batch, bpr(code, op->code, options_of(i), any_register(i), 4 * distances.items[i]),
                    "br%s%s %s, %" PRId64, op->name, option_texts[i % 4], names[any_register(i)], distances.items[i]);
    ENCODES(&batch, bpr(code, IS_ZERO, PREDICT_TAKEN, O0, 64), "brz %%o0, .+64");
    REFUSES(&batch, bpr(code, 4, 0, G1, 0));
    REFUSES(&batch, bpr(code, 8, 0, G1, 0));
    REFUSES(&batch, bpr(code, IS_ZERO, ON_XCC, G1, 0));
    REFUSES(&batch, bpr(code, IS_ZERO, 0, 32, 0));
    REFUSES(&batch, bpr(code, IS_ZERO, 0, G1, BIT(17)));
    REFUSES(&batch, bpr(code, IS_ZERO, 0, G1, -BIT(17) - 4));
    assembler_compare(&batch);
}
