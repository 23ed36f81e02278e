/* Messages quote symbols and file names, so none of their control characters may reach the terminal. */
#include "emu/io/message.h"

#include "isa/base/text.h"

#include <stdarg.h>
#include <string.h>

enum { MESSAGE_BYTES = 8192 };

static void put_escaped(const char *text, const char *allowed, FILE *stream)
{
    while (*text) {
        size_t length = strchr(allowed, *text) ? 1 : isa_printable_length(text);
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
