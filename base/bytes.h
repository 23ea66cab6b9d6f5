/* Integers in a guest's byte order, and as people type them. */
#ifndef TRAMP_BASE_BYTES_H
#define TRAMP_BASE_BYTES_H

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* `size` is 1 to 8. */
static inline uint64_t tramp_load(const uint8_t *bytes, size_t size, bool big_endian)
{
    uint64_t value = 0;
    if (size == sizeof value) {
        memcpy(&value, bytes, sizeof value);
        return big_endian ? be64toh(value) : le64toh(value);
    }
    if (size == sizeof(uint32_t)) {
        uint32_t half = 0;
        memcpy(&half, bytes, sizeof half);
        return big_endian ? be32toh(half) : le32toh(half);
    }
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    return value;
}

static inline void tramp_store(uint8_t *bytes, size_t size, bool big_endian, uint64_t value)
{
    if (size == sizeof value) {
        value = big_endian ? htobe64(value) : htole64(value);
        memcpy(bytes, &value, sizeof value);
        return;
    }
    if (size == sizeof(uint32_t)) {
        uint32_t half = big_endian ? htobe32((uint32_t)value) : htole32((uint32_t)value);
        memcpy(bytes, &half, sizeof half);
        return;
    }
    for (size_t i = 0; i < size; i++, value >>= 8)
        bytes[big_endian ? size - 1 - i : i] = (uint8_t)value;
}

static inline uint64_t tramp_low_bits(unsigned bits)
{
    return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1;
}

static inline uint64_t tramp_sign_extend(uint64_t value, unsigned bits)
{
    uint64_t sign = tramp_low_bits(bits) ^ (tramp_low_bits(bits) >> 1);
    return ((value & tramp_low_bits(bits)) ^ sign) - sign;
}

/* The whole of `text` as a decimal or 0x number, with an optional minus sign. A leading zero does not mean octal. */
bool tramp_parse_number(const char *text, uint64_t *value);

#endif
