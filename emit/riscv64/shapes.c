/* RISC-V's patchable code. Only a fetch of four aligned bytes is atomic, so a jal is padded to be one. */
#include "emit/patch/shape.h"
#include "emit/riscv64/sequences.h"

enum { THUNK_LITERAL = 16 };

/* A constant's low 32 bits are shifted in as three immediates, which are short enough never to be negative. */
static const unsigned chunks[] = {11, 11, 10};

static void write_near(tramp_buffer *code, const tramp_instance *it)
{
    TRAMP_MARK(code);
    j_type(code, JAL, RA, tramp_instance_distance(code, it));
}

static void read_near(tramp_instance *it)
{
    uint32_t word = (uint32_t)tramp_instance_bits(it, 0, 4);
    uint32_t distance =
        slice(word, 31, 31) << 20 | slice(word, 19, 12) << 12 | slice(word, 20, 20) << 11 | slice(word, 30, 21) << 1;
    it->value = it->address + sign_extended(distance, JUMP_BITS);
}

/* Gives the sum of a U-type immediate and the I-type one after it, and sets the register. */
static uint64_t read_pair(tramp_instance *it)
{
    it->reg = tramp_instance_field(it, 0, 7, 5);
    return (sign_extended(tramp_instance_field(it, 0, 12, UPPER_BITS), UPPER_BITS) << IMMEDIATE_BITS) +
           sign_extended(tramp_instance_field(it, 1, 20, IMMEDIATE_BITS), IMMEDIATE_BITS);
}

static void write_constant(tramp_buffer *code, const tramp_instance *it)
{
    int64_t high = (int64_t)(it->value >> 32);
    TRAMP_MARK(code);
    u_type(code, LUI, it->reg, (int32_t)upper_part(high));
    i_type(code, ADDIW, it->reg, it->reg, lower_part(high));
    for (unsigned i = 0, left = 32; i < TRAMP_LENGTH(chunks); i++) {
        left -= chunks[i];
        i_type(code, SLLI, it->reg, it->reg, chunks[i]);
        i_type(code, ADDI, it->reg, it->reg, low_bits(it->value >> left, chunks[i]));
    }
}

static void read_constant(tramp_instance *it)
{
    it->value = read_pair(it);
    for (unsigned i = 0; i < TRAMP_LENGTH(chunks); i++)
        it->value = it->value << chunks[i] | tramp_instance_field(it, 3 + 2 * i, 20, chunks[i]);
}

static void write_far(tramp_buffer *code, const tramp_instance *it)
{
    write_constant(code, it);
    TRAMP_MARK(code);
    i_type(code, JALR, RA, it->reg, 0);
}

static void write_pool(tramp_buffer *code, const tramp_instance *it)
{
    TRAMP_MARK(code);
    tramp_riscv64_load_relative(code, it->reg, it->value);
}

static void read_pool(tramp_instance *it)
{
    it->value = it->address + read_pair(it);
}

static void write_plt(tramp_buffer *code, const tramp_instance *it)
{
    write_pool(code, it);
    TRAMP_MARK(code);
    i_type(code, JALR, ZERO, it->reg, 0);
}

static void write_thunk(tramp_buffer *code, const tramp_instance *it)
{
    write_plt(code, &(tramp_instance){.value = it->address + THUNK_LITERAL, .reg = T1});
    tramp_put_data(code, 0, 4);
    tramp_put_data(code, it->value, 8);
}

/* Code that is not aligned to four bytes runs only where there are compressed instructions. */
static void pad(tramp_buffer *code, unsigned size)
{
    TRAMP_MARK(code);
    for (unsigned done = 0; done < size; done += 2)
        tramp_put(code, C_NOP, 2);
}

const tramp_shapes tramp_riscv64_shapes = {
    .calls[TRAMP_CALL_NEAR] = {4, write_near, read_near, .field = {0, 4}, .nullified = {{0, 4}, NOP, true}},
    .calls[TRAMP_CALL_FAR] = {36, write_far, read_constant, .nullified = {{32, 4}, NOP, false}},
    .thunk = {24, write_thunk, tramp_read_field, .field = {THUNK_LITERAL, 8}, .literal = true},
    .plt = {12, write_plt, read_pool, .slot = true},
    .inline_constant = {.size = 32, .write = write_constant, .read = read_constant},
    .pool_constant = {8, write_pool, read_pool, .slot = true},
    .pad = pad,
};
