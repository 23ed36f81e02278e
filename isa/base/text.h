/* Text from files that nobody has vouched for. */
#ifndef ISA_BASE_TEXT_H
#define ISA_BASE_TEXT_H

#include <stdio.h>

/* The bytes of the first character, if it is valid UTF-8 and safe to show on a terminal; else 0. */
size_t isa_printable_length(const char *characters);

/* Writes \xNN for each byte that is neither safe nor in `allowed`. The text must not end within a character. */
void text_put_escaped(const char *text, size_t length, const char *allowed, FILE *stream);

/* For places that have only ASCII: puts ? for each byte that is neither printable ASCII nor in `allowed`. */
char *text_make_ascii(char *text, const char *allowed);

#endif
