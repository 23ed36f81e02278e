/* A rectangle of pixels in SDRAM, read as it is, without scaling or filters. */
#ifndef VIDEO_BITMAP_H
#define VIDEO_BITMAP_H

#include <stdbool.h>
#include <stdint.h>

enum { VIDEO_MOST_BITMAP = 4095 };

typedef struct {
    uint32_t base, width; /* of the whole map; the base is that of the first colour */
    uint32_t left, top, columns, rows;
    uint8_t cell_bits, colour_bits; /* MPEG_PIXEL_BITS for an MPEG picture, whose chroma follows its last row */
    bool is_interlaced;             /* an MPEG picture whose two fields have their own rows of chroma */
} video_bitmap;

/* An MPEG picture's Y at (x, y), with the Cr and Cb of (x, chroma_y), as a 32-bit pixel. */
uint32_t video_mpeg_colour(const video_bitmap *bitmap, const uint8_t *sdram, uint32_t x, uint32_t y, uint32_t chroma_y);

/* Writes Y, Cr, Cb and alpha for each pixel. An index into the CLUT is given as Y. */
void video_read_bitmap(const video_bitmap *bitmap, const uint8_t *sdram, uint8_t *pixels);

#endif
