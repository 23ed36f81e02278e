#include "isa/base/text.h"

#include <stdbool.h>
#include <string.h>

enum { FIRST_PRINTABLE_BEYOND_ASCII = 0xa0, SURROGATES = 0xd800, LAST_CHARACTER = 0x10ffff };

size_t isa_printable_length(const char *characters)
{
    const unsigned char *text = (const unsigned char *)characters;
    static const unsigned least_of_length[] = {0, 0, FIRST_PRINTABLE_BEYOND_ASCII, 0x800, 0x10000};
    if (text[0] < 0x80)
        return text[0] >= ' ' && text[0] != 0x7f;
    if (text[0] < 0xc0 || text[0] >= 0xf8)
        return 0;
    size_t length = text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : 2;
    unsigned character = text[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        character = character << 6 | (text[i] & 0x3fU);
    }
    bool is_no_character = character >> 11 == SURROGATES >> 11 || (character & ~1U) == 0xfffe;
    return character >= least_of_length[length] && character <= LAST_CHARACTER && !is_no_character ? length : 0;
}

void text_put_escaped(const char *text, size_t length, const char *allowed, FILE *stream)
{
    for (const char *end = text + length; text < end;) {
        size_t size = *text && strchr(allowed, *text) ? 1 : isa_printable_length(text);
        if (size)
            fwrite(text, 1, size, stream);
        else
            fprintf(stream, "\\x%02x", (unsigned char)*text);
        text += size ? size : 1;
    }
}

char *text_make_ascii(char *text, const char *allowed)
{
    for (char *at = text; *at; at++)
        if ((*at < ' ' || *at > '~') && !strchr(allowed, *at))
            *at = '?';
    return text;
}
