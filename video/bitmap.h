/* A rectangle of pixels in SDRAM, read as it is, without scaling or filters. */
#ifndef VIDEO_BITMAP_H
#define VIDEO_BITMAP_H

#include <stdint.h>

enum { VIDEO_MOST_BITMAP = 4095 };

typedef struct {
    uint32_t base, width; /* of the whole map; the base is that of the first colour */
    uint32_t left, top, columns, rows;
    uint8_t cell_bits, colour_bits;
} video_bitmap;

/* Writes Y, Cr, Cb and alpha for each pixel. An index into the CLUT is given as Y. */
void video_read_bitmap(const video_bitmap *bitmap, const uint8_t *sdram, uint8_t *pixels);

#endif
