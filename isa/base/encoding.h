/* Where bytes become text. ICU recognises the encoding, and iconv converts it. */
#ifndef ISA_BASE_ENCODING_H
#define ISA_BASE_ENCODING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What becomes of a file that has no byte-order mark. */
typedef enum {
    UNMARKED_IS_RECOGNISED, /* as a form of Unicode, or else as Windows-1252 */
    UNMARKED_IS_KEPT        /* for files whose very bytes count, such as an assembler's strings */
} unmarked_text;

typedef struct {
    char *text; /* for the caller to free, with a zero byte and one spare byte after it; NULL if there is no memory */
    size_t length;   /* which counts any zero bytes within */
    bool is_damaged; /* it did not keep to its encoding, so from that point on it has the file's own bytes */
} decoded_text;

/* Returns the text in UTF-8, without the mark. */
decoded_text encoding_decode(const void *bytes, size_t size, unmarked_text unmarked);

/*
 * For a known encoding. `text` needs room for 3 * size + 1 bytes. Stops where the bytes do not keep to the encoding,
 * and returns how many of them are left. `length` may be NULL.
 */
size_t encoding_convert(const char *encoding, const void *bytes, size_t size, char *text, size_t *length);

/* Whether the bytes start with the mark of UTF-16 or UTF-32, in which zero bytes are part of the text. */
bool encoding_is_wide(const void *bytes, size_t size);

#endif
