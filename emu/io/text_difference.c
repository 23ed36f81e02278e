#include "emu/io/text_difference.h"

#include <stdio.h>

enum { MOST_QUOTED = 60 };

static int quoted_length(sized_text text, size_t start)
{
    size_t length = 0;
    while (length < MOST_QUOTED && start + length < text.size && text.bytes[start + length] != '\n')
        length++;
    return (int)length;
}

void text_difference_describe(sized_text expected, sized_text actual, aries_error *text)
{
    size_t line = 1;
    size_t start = 0;
    size_t at = 0;
    for (; at < expected.size && at < actual.size && expected.bytes[at] == actual.bytes[at]; at++) {
        line += expected.bytes[at] == '\n';
        start = expected.bytes[at] == '\n' ? at + 1 : start;
    }
    start = at - start > MOST_QUOTED / 2 ? at - MOST_QUOTED / 2 : start;
    snprintf(text->message, sizeof text->message, "line %zu has '%.*s', not '%.*s'", line, quoted_length(actual, start),
             actual.bytes + start, quoted_length(expected, start), expected.bytes + start);
}
