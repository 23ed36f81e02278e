/* Text from files that nobody has vouched for. */
#ifndef ISA_BASE_TEXT_H
#define ISA_BASE_TEXT_H

#include <stddef.h>

/* The bytes of the first character, if it is valid UTF-8 and safe to show on a terminal; else 0. */
size_t isa_printable_length(const char *characters);

#endif
