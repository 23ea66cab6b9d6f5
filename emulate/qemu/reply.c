/* Parses the packets of the GDB remote protocol. */
#include "emulate/qemu/reply.h"

#include <string.h>

enum { ESCAPE = '}', ESCAPE_BITS = 0x20, RUN = '*', RUN_BIAS = 29, CHECKSUM_SIZE = 2 };

static int hex_digit(char digit)
{
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    return (digit | ' ') >= 'a' && (digit | ' ') <= 'f' ? (digit | ' ') - 'a' + 10 : -1;
}

static bool hex_byte(const char *digits, uint8_t *byte)
{
    int high = hex_digit(digits[0]), low = hex_digit(digits[1]);
    *byte = (uint8_t)(16 * high + low);
    return high >= 0 && low >= 0;
}

static bool expand(const uint8_t *at, const uint8_t *end, tramp_gdb_reply *reply)
{
    reply->size = 0;
    while (at < end) {
        uint8_t byte = *at++;
        size_t count = 1;
        if ((byte == ESCAPE || byte == RUN) && at == end)
            return false;
        if (byte == ESCAPE) {
            byte = *at++ ^ ESCAPE_BITS;
        } else if (byte == RUN) {
            if (reply->size == 0 || *at < RUN_BIAS)
                return false;
            count = (size_t)(*at++ - RUN_BIAS);
            byte = (uint8_t)reply->text[reply->size - 1];
        }
        if (count > TRAMP_GDB_LONGEST_REPLY - reply->size)
            return false;
        while (count--)
            reply->text[reply->size++] = (char)byte;
    }
    reply->text[reply->size] = 0;
    return true;
}

tramp_gdb_parsed tramp_gdb_parse(const uint8_t *input, size_t size, tramp_gdb_reply *reply, size_t *used)
{
    size_t start = 0;
    while (start < size && input[start] == '+')
        start++;
    if (start == size)
        return TRAMP_GDB_PARTIAL;
    if (input[start] != '$')
        return TRAMP_GDB_MALFORMED;
    const uint8_t *body = input + start + 1, *end = memchr(body, '#', size - start - 1);
    if (!end || (size_t)(input + size - end) <= CHECKSUM_SIZE)
        return TRAMP_GDB_PARTIAL;

    uint8_t sum = 0, stated = 0;
    for (const uint8_t *at = body; at < end; at++)
        sum = (uint8_t)(sum + *at);
    if (!hex_byte((const char *)end + 1, &stated) || stated != sum || !expand(body, end, reply))
        return TRAMP_GDB_MALFORMED;
    *used = (size_t)(end - input) + 1 + CHECKSUM_SIZE;
    return TRAMP_GDB_WHOLE;
}

bool tramp_gdb_signal(const tramp_gdb_reply *reply, unsigned *signal)
{
    uint8_t number = 0;
    if (reply->size < 3 || (reply->text[0] != 'S' && reply->text[0] != 'T') || !hex_byte(reply->text + 1, &number))
        return false;
    *signal = number;
    return true;
}

bool tramp_gdb_bytes(const tramp_gdb_reply *reply, uint8_t *bytes, size_t size)
{
    if (reply->size / 2 < size)
        return false;
    for (size_t i = 0; i < size; i++)
        if (!hex_byte(reply->text + 2 * i, &bytes[i]))
            return false;
    return true;
}
