/* Encodings and line ends are dealt with here, so that parsers see only ASCII words and '\n'. */
#include "emu/app/plain_text.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { END = -1, DOS_END_OF_FILE = 0x1a, NO_BREAK_SPACE = 0xa0, BYTE_ORDER_MARK = 0xfeff };

typedef enum { BYTES, UTF16_LITTLE, UTF16_BIG } text_encoding;

typedef struct {
    const uint8_t *bytes;
    size_t left;
    text_encoding encoding;
} text_reader;

/* Without a mark, UTF-16 shows by the zero half of its first character, which is ASCII in every format of ours. */
static text_encoding encoding_of(const uint8_t *bytes, size_t size)
{
    if (size < 2 || size % 2 != 0)
        return BYTES;
    if ((bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1]))
        return UTF16_LITTLE;
    if ((bytes[0] == 0xfe && bytes[1] == 0xff) || (!bytes[0] && bytes[1]))
        return UTF16_BIG;
    return BYTES;
}

static bool skip(text_reader *reader, const char *sequence)
{
    size_t length = strlen(sequence);
    if (reader->left < length || memcmp(reader->bytes, sequence, length) != 0)
        return false;
    reader->bytes += length;
    reader->left -= length;
    return true;
}

static int next_character(text_reader *reader)
{
    if (reader->left == 0)
        return END;
    if (reader->encoding == BYTES) {
        if (skip(reader, "\xef\xbb\xbf"))
            return BYTE_ORDER_MARK;
        if (skip(reader, "\xc2\xa0"))
            return ' ';
        reader->left--;
        return *reader->bytes++;
    }
    int high = reader->encoding == UTF16_LITTLE;
    int unit = reader->bytes[high] << 8 | reader->bytes[!high];
    reader->bytes += 2;
    reader->left -= 2;
    if (unit == NO_BREAK_SPACE)
        return ' ';
    return unit < 0x80 || unit == BYTE_ORDER_MARK ? unit : '?';
}

char *plain_text_from(const uint8_t *bytes, size_t size, size_t *length)
{
    char *text = malloc(size + sizeof "\n");
    if (!text)
        return NULL;

    text_reader reader = {bytes, size, encoding_of(bytes, size)};
    size_t used = 0;
    for (int previous = END, character; (character = next_character(&reader)) != END; previous = character) {
        bool is_dropped = character == BYTE_ORDER_MARK || (character == '\n' && previous == '\r') ||
                          (character == DOS_END_OF_FILE && reader.left == 0);
        if (!is_dropped)
            text[used++] = (char)(character == '\r' ? '\n' : character);
    }
    if (used > 0 && text[used - 1] != '\n')
        text[used++] = '\n';
    text[used] = '\0';
    *length = used;
    return text;
}
