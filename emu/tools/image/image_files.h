/* Reading a sheet from any of the files that `aries image` knows, and writing it to any. */
#ifndef EMU_TOOLS_IMAGE_IMAGE_FILES_H
#define EMU_TOOLS_IMAGE_IMAGE_FILES_H

#include "emu/tools/image/colours.h"

typedef enum { FORM_ASSEMBLY, FORM_HEADER, FORM_RAW, FORM_PNG, FORM_UNKNOWN } image_form;

/* A number that was not given is 0, and a text NULL. */
typedef struct {
    const char *input, *output;
    const char *palette; /* the file for that of raw pixels */
    const char *name;
    uint32_t type;
    uint32_t cell_width, cell_height;
    uint32_t width; /* of the picture that raw pixels make */
    colour_key key;
} image_request;

/* By the extension. */
image_form image_files_form_of(const char *path);

/* The caller frees the pixels in any case. */
bool image_files_read(const image_request *request, pixel_sheet *sheet, aries_error *error);

bool image_files_write(const image_request *request, const pixel_sheet *sheet, aries_error *error);

#endif
