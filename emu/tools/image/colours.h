/*
 * Between a PNG's RGB and the chip's YCrCb.
 *
 * A transparent pixel has a luma of 0. Black has 16, so no colour can turn into the key, however it is rounded.
 */
#ifndef EMU_TOOLS_IMAGE_COLOURS_H
#define EMU_TOOLS_IMAGE_COLOURS_H

#include "emu/tools/image/sheet.h"
#include "video/png.h"

typedef struct {
    enum {
        KEY_NONE,  /* alpha is kept as far as the type can keep it */
        KEY_ALPHA, /* a pixel is transparent or opaque, whichever is nearer */
        KEY_COLOUR /* the same, and `rgb` is transparent too */
    } kind;
    uint32_t rgb;
} colour_key;

/* Reads "alpha", a colour's name, or six hex digits. */
bool colours_parse_key(const char *text, colour_key *key);

/* Fills the sheet, whose sizes are the picture's. `keyed` gets the number of pixels that had the key's colour. */
bool colours_from_png(const video_png *picture, colour_key key, pixel_sheet *sheet, size_t *keyed, aries_error *error);

/* Returns RGBA for the caller to free, or NULL. Under KEY_COLOUR, what is transparent gets that colour. */
uint8_t *colours_to_rgba(const pixel_sheet *sheet, colour_key key, aries_error *error);

/* What a transparent pixel is once DMA or the palette has made 32 bits of it, and whether the sheet has any. */
uint32_t colours_transparent(uint32_t type);
bool colours_has_transparent(const pixel_sheet *sheet);

#endif
