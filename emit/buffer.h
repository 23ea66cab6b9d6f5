/* Where encoders write: bytes for a guest address in the guest's byte order, with range checks and labels. */
#ifndef TRAMP_EMIT_BUFFER_H
#define TRAMP_EMIT_BUFFER_H

#include "trampemit.h"

#include <string.h>

#define TRAMP_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define TRAMP_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/*
 * A tramp_reg is a bank plus a hardware number. Integer registers are a word wide, FLOAT ones 8 bytes, VECTOR ones 16.
 * SPECIAL ones (lr, cr) take a word. Encoders take the bare number.
 */
enum { TRAMP_INTEGER = 0, TRAMP_FLOAT = 64, TRAMP_VECTOR = 128, TRAMP_SPECIAL = 192 };

static inline unsigned tramp_number_of(tramp_reg reg)
{
    return reg % TRAMP_FLOAT;
}

static inline unsigned tramp_bank_of(tramp_reg reg)
{
    return reg - tramp_number_of(reg);
}

typedef void tramp_marker(void *context, tramp_addr instruction, const char *file, unsigned line);

typedef struct tramp_buffer {
    uint8_t *start, *cursor, *end;
    uint8_t *fast_end;  /* `end`, or `start` while marks are wanted, so that one comparison covers both */
    tramp_addr address; /* of `start` in the guest */
    bool big_endian;
    unsigned open_fixups;
    size_t pinned; /* nothing before this offset may move into a delay slot */

    tramp_marker *mark;
    void *context;
    const char *file;
    unsigned line;
    const char *marked_file; /* what `mark` was told last */
    unsigned marked_line;

    char error[TRAMP_ERROR_SIZE]; /* the first failure, or empty. After one the bytes mean nothing */
} tramp_buffer;

void tramp_buffer_open(tramp_buffer *code, uint8_t *bytes, size_t capacity, tramp_addr address, bool big_endian);
/* Tells `mark` of each instruction from now on, with the place that TRAMP_MARK last named. */
void tramp_buffer_watch(tramp_buffer *code, tramp_marker *mark, void *context);
void tramp_buffer_fail(tramp_buffer *code, const char *format, ...) __attribute__((format(printf, 2, 3), cold));

#define TRAMP_MARK(code) ((code)->file = __FILE__, (code)->line = __LINE__)

static inline bool tramp_buffer_failed(const tramp_buffer *code)
{
    return code->error[0] != 0;
}

static inline size_t tramp_offset(const tramp_buffer *code)
{
    return (size_t)(code->cursor - code->start);
}

/* What has been written stays where it is. Labels and data do this by themselves. */
static inline void tramp_pin(tramp_buffer *code)
{
    code->pinned = tramp_offset(code);
}

/* The guest address of the next byte. */
static inline tramp_addr tramp_here(const tramp_buffer *code)
{
    return code->address + tramp_offset(code);
}

/* From the next byte to `target`, wrapping as 64-bit addresses do. */
static inline int64_t tramp_distance(const tramp_buffer *code, tramp_addr target)
{
    return (int64_t)(target - tramp_here(code));
}

/* Range checks. `bits` is 1 to 63. */

static inline bool fits_unsigned(uint64_t value, unsigned bits)
{
    return value >> bits == 0;
}

static inline bool fits_signed(int64_t value, unsigned bits)
{
    return fits_unsigned((uint64_t)value + (UINT64_C(1) << (bits - 1)), bits);
}

static inline uint32_t low_bits(uint64_t value, unsigned bits)
{
    return (uint32_t)(value & ((UINT64_C(1) << bits) - 1));
}

/* Each of these fails the buffer unless the value fits, and gives the field's bits, of which there are at most 32. */
static inline uint32_t require_unsigned(tramp_buffer *code, uint64_t value, unsigned bits, const char *what)
{
    if (TRAMP_UNLIKELY(!fits_unsigned(value, bits)))
        tramp_buffer_fail(code, "%s %llu does not fit %u bits", what, (unsigned long long)value, bits);
    return low_bits(value, bits);
}

static inline uint32_t require_signed(tramp_buffer *code, int64_t value, unsigned bits, const char *what)
{
    if (TRAMP_UNLIKELY(!fits_signed(value, bits)))
        tramp_buffer_fail(code, "%s %lld does not fit %u signed bits", what, (long long)value, bits);
    return low_bits((uint64_t)value, bits);
}

/* For a field that counts in units: gives `value / unit`. */
static inline int64_t require_multiple(tramp_buffer *code, int64_t value, int64_t unit, const char *what)
{
    if (TRAMP_UNLIKELY(value % unit != 0))
        tramp_buffer_fail(code, "%s %lld is not a multiple of %lld", what, (long long)value, (long long)unit);
    return value / unit;
}

static inline void require_that(tramp_buffer *code, bool holds, const char *otherwise)
{
    if (TRAMP_UNLIKELY(!holds))
        tramp_buffer_fail(code, "%s", otherwise);
}

/* Writing. One call of tramp_put is one instruction; data goes through tramp_put_data. */

void tramp_put_slowly(tramp_buffer *code, uint64_t instruction, unsigned size);
void tramp_put_data(tramp_buffer *code, uint64_t value, unsigned size);

/* The low `size` bytes (1 to 8) of `instruction`, in the guest's byte order. */
static inline void tramp_put(tramp_buffer *code, uint64_t instruction, unsigned size)
{
    uint8_t *at = code->cursor;
    if (TRAMP_UNLIKELY(code->fast_end - at < (ptrdiff_t)size)) {
        tramp_put_slowly(code, instruction, size);
        return;
    }
    uint64_t ordered = code->big_endian ? __builtin_bswap64(instruction << (64 - 8 * size)) : instruction;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    ordered = __builtin_bswap64(ordered);
#endif
    memcpy(at, &ordered, size);
    code->cursor = at + size;
}

static inline void tramp_put32(tramp_buffer *code, uint32_t instruction)
{
    tramp_put(code, instruction, 4);
}

/* Sets bits in the `size` bytes at offset `site`, which were written earlier with that field zero. */
void tramp_merge(tramp_buffer *code, size_t site, uint64_t bits, unsigned size);

/* Labels. A zeroed one is ready. A branch is written with a zero field, and its fix-up then checks and merges it. */

/* `site` is the offset given to tramp_refer, and `distance` runs from there to the label. */
typedef void tramp_fixup(tramp_buffer *code, size_t site, int64_t distance);

enum { TRAMP_LABEL_USES = 40 };

typedef struct tramp_label {
    bool bound;
    size_t offset;
    unsigned use_count;
    struct {
        size_t site;
        tramp_fixup *fix;
    } uses[TRAMP_LABEL_USES];
} tramp_label;

/* Call it after writing the branch that starts at offset `site`. */
void tramp_refer(tramp_buffer *code, tramp_label *label, size_t site, tramp_fixup *fix);
void tramp_bind(tramp_buffer *code, tramp_label *label);

#endif
