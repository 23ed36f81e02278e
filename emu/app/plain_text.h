/* Text as editors save it, brought to one form. */
#ifndef EMU_APP_PLAIN_TEXT_H
#define EMU_APP_PLAIN_TEXT_H

#include <stddef.h>
#include <stdint.h>

/*
 * Returns the text with every line ended by one '\n', without byte-order marks or a DOS end-of-file byte, and with
 * spaces for no-break spaces. UTF-16 is narrowed, with '?' for what is not ASCII. Zero bytes are kept, so go by
 * `length`. The caller frees the result, which is NULL if there is no memory.
 */
char *plain_text_from(const uint8_t *bytes, size_t size, size_t *length);

#endif
