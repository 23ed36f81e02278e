/* A sheet as assembly or as a C header. Each has a descriptor for sprite_load, and a first line that gives its sizes.
 */
#ifndef EMU_TOOLS_IMAGE_SHEET_TEXT_H
#define EMU_TOOLS_IMAGE_SHEET_TEXT_H

#include "emu/tools/image/sheet.h"

#include <stdio.h>

#define SHEET_MARK "Made by aries image"

typedef enum { SHEET_IN_ASSEMBLY, SHEET_IN_C } sheet_language;

enum { SHEET_LONGEST_NAME = 63 };

/* `name` is an identifier. False if there is no memory. */
bool sheet_text_write(const pixel_sheet *sheet, sheet_language language, const char *name, FILE *stream);

/* Whether the first line has the mark. */
bool sheet_text_is_ours(const char *text);

/* The caller frees the pixels in any case. */
bool sheet_text_read(const char *text, pixel_sheet *sheet, aries_error *error);

#endif
