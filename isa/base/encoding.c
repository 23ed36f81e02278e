#include "isa/base/encoding.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

enum { LONGEST_MARK = 5, MOST_GROWTH = 3 };
enum { CHANCE_CONFIDENCE = 20 }; /* what ICU has in UTF-16 for any text with one stray zero byte */

static const char *marked_encoding(const void *bytes, size_t size, int32_t *mark_size)
{
    return ucnv_detectUnicodeSignature(bytes, size < LONGEST_MARK ? (int32_t)size : LONGEST_MARK, mark_size,
                                       &(UErrorCode){U_ZERO_ERROR});
}

/* ICU tells code pages apart by the prose in them, which our files lack, so it is asked only about Unicode. */
static const char *recognised_encoding(const char *bytes, size_t size)
{
    UErrorCode status = U_ZERO_ERROR;
    UCharsetDetector *detector = ucsdet_open(&status);
    ucsdet_setText(detector, bytes, size < INT32_MAX ? (int32_t)size : INT32_MAX, &status);
    int32_t count = 0;
    const UCharsetMatch **best_first = ucsdet_detectAll(detector, &count, &status);
    const char *encoding = "WINDOWS-1252";
    for (int32_t i = count; i-- > 0;) {
        const char *name = ucsdet_getName(best_first[i], &status);
        if (strcmp(name, "UTF-8") == 0 ||
            (strstr(name, "UTF-") && ucsdet_getConfidence(best_first[i], &status) > CHANCE_CONFIDENCE))
            encoding = name;
    }
    ucsdet_close(detector);
    return encoding;
}

size_t encoding_convert(const char *encoding, const void *bytes, size_t size, char *text, size_t *length)
{
    char *end = text;
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter != -1) {
        iconv(converter, &(char *){(char *)bytes}, &size, &end, &(size_t){MOST_GROWTH * size});
        iconv_close(converter);
    }
    *end = '\0';
    if (length)
        *length = (size_t)(end - text);
    return size;
}

decoded_text encoding_decode(const void *bytes, size_t size, unmarked_text unmarked)
{
    char *text = malloc(MOST_GROWTH * size + sizeof "\n");
    if (!text || size == 0)
        return (decoded_text){text ? memset(text, 0, 1) : NULL, 0, false};
    int32_t mark_size = 0;
    const char *encoding = marked_encoding(bytes, size, &mark_size);
    if (!encoding && unmarked == UNMARKED_IS_RECOGNISED) {
        memcpy(text, bytes, size);
        text[size] = '\n'; /* or ICU takes an accent at the very end for UTF-8 that was cut short */
        encoding = recognised_encoding(text, size + 1);
    }
    size_t length = 0;
    size_t left = encoding_convert(encoding ? encoding : "UTF-8", (const char *)bytes + mark_size,
                                   size - (size_t)mark_size, text, &length);
    memcpy(text + length, (const char *)bytes + size - left, left);
    text[length + left] = '\0';
    return (decoded_text){text, length + left, left > 0};
}

bool encoding_is_wide(const void *bytes, size_t size)
{
    const char *encoding = marked_encoding(bytes, size, NULL);
    return encoding && (strstr(encoding, "UTF-16") || strstr(encoding, "UTF-32"));
}
