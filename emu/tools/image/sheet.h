/* A picture in NUON pixels, cut into frames of one size. */
#ifndef EMU_TOOLS_IMAGE_SHEET_H
#define EMU_TOOLS_IMAGE_SHEET_H

#include "isa/base/error.h"

#include <stddef.h>
#include <stdint.h>

/* The chip's pixel types. */
enum { SHEET_4_BITS = 1, SHEET_16_BITS = 2, SHEET_8_BITS = 3, SHEET_32_BITS = 4 };

enum { SHEET_MOST_COLOURS = 256, SHEET_LONGEST_SIDE = 4096, SHEET_MOST_BYTES = 8 << 20 };

typedef struct {
    uint32_t type;
    uint32_t width, height; /* of a frame */
    uint32_t frames;
    uint32_t columns; /* of frames, side by side in the picture */
    uint32_t colours; /* in the palette */
    uint32_t palette[SHEET_MOST_COLOURS];
    uint32_t *pixels; /* one to an element, frame after frame */
} pixel_sheet;

static inline bool sheet_has_palette(uint32_t type)
{
    return type == SHEET_4_BITS || type == SHEET_8_BITS;
}

uint32_t sheet_pixel_bits(uint32_t type);
size_t sheet_pixel_count(const pixel_sheet *sheet);

/* Checks the type and the sizes, and allocates the pixels, which the caller frees. */
bool sheet_allocate(pixel_sheet *sheet, aries_error *error);

/* Where a pixel of the whole picture is among `pixels`. */
size_t sheet_index_of(const pixel_sheet *sheet, uint32_t x, uint32_t y);

/* As bytes, each row takes a whole number of `unit` bytes. Wide pixels are big-endian, and the left nibble is the high.
 */
size_t sheet_row_bytes(const pixel_sheet *sheet, size_t unit);
size_t sheet_packed_size(const pixel_sheet *sheet, size_t unit);

/* `bytes` has to be zeros. */
void sheet_pack(const pixel_sheet *sheet, size_t unit, uint8_t *bytes);
void sheet_unpack(pixel_sheet *sheet, size_t unit, const uint8_t *bytes);

#endif
