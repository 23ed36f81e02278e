/* Messages quote symbols and file names, so none of their control characters may reach the terminal. */
#include "emu/io/message.h"

#include "isa/base/text.h"

#include <stdarg.h>
#include <string.h>

enum { MESSAGE_BYTES = 8192 };

void message_put_escaped(const char *text, FILE *stream)
{
    text_put_escaped(text, strlen(text), "", stream);
}

void message_put_lines(const char *text)
{
    text_put_escaped(text, strlen(text), "\n", stderr);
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
    text_put_escaped(latest, strlen(latest), "\n\t", stderr);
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

bool message_error(const aries_error *error)
{
    return message_fail("%s", error->message);
}
