/* Not strtoul, which takes signs and spaces, and reads a leading zero as octal. */
#include "emu/io/number.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

bool number_parse(const char *text, uint64_t most, uint64_t *value)
{
    static const char digits[] = "0123456789abcdef";
    unsigned base = 10;
    if (text[0] == '$' || (text[0] == '0' && tolower((unsigned char)text[1]) == 'x')) {
        base = 16;
        text += text[0] == '$' ? 1 : 2;
    }
    if (!*text)
        return false;

    uint64_t sum = 0;
    for (; *text; text++) {
        const char *place = memchr(digits, tolower((unsigned char)*text), base);
        if (!place)
            return false;
        uint64_t digit = (uint64_t)(place - digits);
        if (digit > most || sum > (most - digit) / base)
            return false;
        sum = sum * base + digit;
    }
    *value = sum;
    return true;
}

number_text number_grouped(uint64_t value)
{
    number_text plain;
    number_text grouped = {{0}};
    int length = snprintf(plain.text, sizeof plain.text, "%" PRIu64, value);
    for (int from = 0, to = 0; from < length; from++) {
        if (from > 0 && (length - from) % 3 == 0)
            grouped.text[to++] = ',';
        grouped.text[to++] = plain.text[from];
    }
    return grouped;
}
