/* Saying where two texts part. */
#ifndef EMU_IO_TEXT_DIFFERENCE_H
#define EMU_IO_TEXT_DIFFERENCE_H

#include "emu/aries.h"

typedef struct {
    const char *bytes;
    size_t size;
} sized_text;

/* Such as "line 2 has 'four', not 'three'". */
void text_difference_describe(sized_text expected, sized_text actual, aries_error *text);

#endif
