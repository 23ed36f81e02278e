/* Messages quote symbols and file names, so none of their control characters may reach the terminal. */
#include "emu/app/message.h"

#include <stdarg.h>
#include <string.h>

enum { MESSAGE_BYTES = 8192, FIRST_PRINTABLE_BEYOND_ASCII = 0xa0, SURROGATES = 0xd800, LAST_CHARACTER = 0x10ffff };

size_t message_printable_length(const char *characters)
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

static void put_escaped(const char *text, const char *allowed, FILE *stream)
{
    while (*text) {
        size_t length = strchr(allowed, *text) ? 1 : message_printable_length(text);
        if (length) {
            fwrite(text, 1, length, stream);
            text += length;
        } else {
            fprintf(stream, "\\x%02x", (unsigned char)*text++);
        }
    }
}

void message_put_escaped(const char *text, FILE *stream)
{
    put_escaped(text, "", stream);
}

void message_put_lines(const char *text)
{
    put_escaped(text, "\n", stderr);
}

static char latest[MESSAGE_BYTES];

const char *message_latest(void)
{
    return latest;
}

__attribute__((format(printf, 1, 0))) static void print_line(const char *format, va_list arguments)
{
    vsnprintf(latest, sizeof latest, format, arguments);
    fputs("aries: ", stderr);
    put_escaped(latest, "\n\t", stderr);
    fputc('\n', stderr);
}

void message_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
}

bool message_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line(format, arguments);
    va_end(arguments);
    return false;
}
