/* Encodings and line ends are dealt with here, so that parsers see only UTF-8 and '\n'. */
#include "emu/io/plain_text.h"

#include <iconv.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define UTF_8_MARK "\xef\xbb\xbf"

enum { DOS_END_OF_FILE = 0x1a, MOST_GROWTH = 3 };

/* Without a mark, UTF-16 shows by the zero half of its first character, which is ASCII in every format of ours. */
static const char *encoding_of(const uint8_t *bytes, size_t size)
{
    if (size >= 2 && ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1])))
        return "UTF-16LE";
    if (size >= 2 && ((bytes[0] == 0xfe && bytes[1] == 0xff) || (!bytes[0] && bytes[1])))
        return "UTF-16BE";
    return "UTF-8";
}

static bool convert(const char *encoding, const uint8_t *bytes, size_t size, char *text, size_t *length)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    char *from = (char *)bytes;
    char *to = text;
    size_t room = MOST_GROWTH * size;
    bool is_whole = iconv(converter, &from, &size, &to, &room) != (size_t)-1;
    iconv_close(converter);
    *length = (size_t)(to - text);
    return is_whole;
}

static bool starts_with(const char *text, const char *end, const char *sequence)
{
    return (size_t)(end - text) >= strlen(sequence) && memcmp(text, sequence, strlen(sequence)) == 0;
}

char *plain_text_from(const uint8_t *bytes, size_t size, size_t *length)
{
    char *text = malloc(MOST_GROWTH * size + sizeof "\n");
    if (!text)
        return NULL;
    bool is_marked_utf_8 = starts_with((const char *)bytes, (const char *)bytes + size, UTF_8_MARK);
    if (!convert(encoding_of(bytes, size), bytes, size, text, length) &&
        (is_marked_utf_8 || !convert("WINDOWS-1252", bytes, size, text, length)))
        memcpy(text, bytes, *length = size);

    size_t used = 0;
    for (const char *from = text, *end = text + *length; from < end; from++) {
        if (starts_with(from, end, UTF_8_MARK)) {
            from += 2;
        } else if (starts_with(from, end, "\xc2\xa0") || starts_with(from, end, "\r\n")) {
            text[used++] = *from++ == '\r' ? '\n' : ' ';
        } else if (*from != DOS_END_OF_FILE || from + 1 < end) {
            text[used++] = (char)(*from == '\r' ? '\n' : *from);
        }
    }
    if (used > 0 && text[used - 1] != '\n')
        text[used++] = '\n';
    text[used] = '\0';
    *length = used;
    return text;
}
