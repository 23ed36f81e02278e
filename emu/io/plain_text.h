/* Text as editors save it, brought to one form. */
#ifndef EMU_IO_PLAIN_TEXT_H
#define EMU_IO_PLAIN_TEXT_H

#include <stddef.h>
#include <stdint.h>

/*
 * Returns the text with every line ended by one '\n', without byte-order marks or a DOS end-of-file byte, and with
 * spaces for no-break spaces. It is UTF-8, from that, UTF-16 or else Windows-1252. Zero bytes are kept, so go by
 * `length`. The caller frees the result, which is NULL if there is no memory.
 */
char *plain_text_from(const uint8_t *bytes, size_t size, size_t *length);

#endif
