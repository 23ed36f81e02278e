#include "emu/io/text_lines.h"

#include "emu/io/input_file.h"
#include "isa/base/encoding.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DOS_END_OF_FILE = 0x1a };

char *text_lines_from(const uint8_t *bytes, size_t size, size_t *length)
{
    decoded_text decoded = encoding_decode(bytes, size, UNMARKED_IS_RECOGNISED);
    char *text = decoded.text;
    if (!text)
        return NULL;
    size_t used = 0;
    for (const char *from = text, *end = text + decoded.length; from < end; from++) {
        if (strncmp(from, "\xef\xbb\xbf", 3) == 0) /* where files were joined */
            from += 2;
        else if (strncmp(from, "\xc2\xa0", 2) == 0 || strncmp(from, "\r\n", 2) == 0)
            text[used++] = *from++ == '\r' ? '\n' : ' ';
        else if (*from != DOS_END_OF_FILE || from + 1 < end)
            text[used++] = (char)(*from == '\r' ? '\n' : *from);
    }
    if (used > 0 && text[used - 1] != '\n')
        text[used++] = '\n';
    text[used] = '\0';
    *length = used;
    return text;
}

bool text_lines_fail(const text_place *place, const char *format, ...)
{
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    snprintf(place->error->message, sizeof place->error->message, "%s:%zu: %s", place->name, place->line, cause);
    return false;
}

static bool parse_each(text_place *place, char *text, size_t length, text_line_parser *parse, void *context)
{
    for (char *line = text; line < text + length; place->line++) {
        char *end = strchr(line, '\n');
        if (!end)
            return text_lines_fail(place, "a zero byte: this is not a text file");
        *end = '\0';
        if (!parse(context, line))
            return false;
        line = end + 1;
    }
    return true;
}

bool text_lines_parse(text_place *place, const uint8_t *bytes, size_t size, text_line_parser *parse, void *context)
{
    place->line = 1;
    size_t length = 0;
    char *text = text_lines_from(bytes, size, &length);
    bool parsed = text ? parse_each(place, text, length, parse, context) : text_lines_fail(place, "out of memory");
    free(text);
    return parsed;
}

bool text_lines_read(const char *path, text_place *place, text_line_parser *parse, void *context, aries_error *error)
{
    uint8_t *bytes = NULL;
    size_t size = 0;
    if (!input_file_read(path, &bytes, &size, error))
        return false;
    *place = (text_place){.name = input_file_name(path), .error = error};
    bool parsed = text_lines_parse(place, bytes, size, parse, context);
    place->error = NULL;
    free(bytes);
    return parsed;
}

char *text_lines_trim(char *text, const char *padding)
{
    text += strspn(text, padding);
    for (size_t length = strlen(text); length > 0 && strchr(padding, text[length - 1]); length--)
        text[length - 1] = '\0';
    return text;
}

char *text_lines_without_comment(char *text)
{
    text[strcspn(text, "#")] = '\0';
    return text;
}
