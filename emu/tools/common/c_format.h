/* Values as text, in the forms that GDB uses. */
#ifndef EMU_TOOLS_COMMON_C_FORMAT_H
#define EMU_TOOLS_COMMON_C_FORMAT_H

#include "emu/tools/common/c_value.h"

typedef enum {
    FORMAT_NATURAL,
    FORMAT_NUMBER_FIRST, /* the same, but a pointer or an enum starts with its decimal value, for programs to read */
    FORMAT_HEX,
    FORMAT_DECIMAL,
    FORMAT_UNSIGNED,
    FORMAT_BINARY,
    FORMAT_CHARACTER,
    FORMAT_FIXED, /* 16.16 */
} value_format;

/* The text is printable ASCII, and ends in "..." if it does not fit. What cannot be read says why, in angle brackets.
 */
void c_format(const stack_frame *frame, const c_value *value, value_format format, char *text, size_t size);

#endif
