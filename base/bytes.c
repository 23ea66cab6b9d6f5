/* Reading numbers. */
#include "base/bytes.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

bool tramp_parse_number(const char *text, uint64_t *value)
{
    bool negative = *text == '-';
    const char *digits = text + negative;
    if (!isdigit((unsigned char)*digits))
        return false;
    char *end = NULL;
    errno = 0;
    uint64_t magnitude = strtoull(digits, &end, tolower((unsigned char)digits[1]) == 'x' ? 16 : 10);
    if (errno || *end || (negative && magnitude > UINT64_C(1) << 63))
        return false;
    *value = negative ? 0 - magnitude : magnitude;
    return true;
}
