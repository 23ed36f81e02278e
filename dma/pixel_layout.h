/*
 * Where pixels lie in SDRAM. The chip's tiled order is unpublished, and programs may not depend on it
 * (Architecture manual, p. 159), so rows follow one another and a pixel's maps and Z lie together.
 */
#ifndef DMA_PIXEL_LAYOUT_H
#define DMA_PIXEL_LAYOUT_H

#include <stdint.h>

enum { SDRAM_BASE = 0x40000000, SDRAM_BYTES = 8 << 20 };

typedef struct {
    uint8_t cell_bits;   /* from one pixel to the next */
    uint8_t colour_bits; /* 0 if the type reaches only Z */
    uint8_t colour_at;   /* bytes into the cell */
    uint8_t z_bits;      /* 0 if there is no Z */
    uint8_t z_at;
} pixel_layout;

/* By the transfer type of a DMA command (p. 156). Values are big-endian; the left 4-bit pixel is the high nibble. */
static inline pixel_layout pixel_layout_of(unsigned transfer_type)
{
    static const pixel_layout layouts[16] = {
        {32, 0, 0, 16, 2}, {4, 4, 0, 0, 0},    {16, 16, 0, 0, 0},  {8, 8, 0, 0, 0},
        {32, 32, 0, 0, 0}, {32, 16, 0, 16, 2}, {64, 32, 0, 32, 4}, {64, 0, 0, 32, 4},
        {16, 16, 0, 0, 0}, {64, 16, 0, 16, 6}, {64, 16, 2, 16, 6}, {64, 16, 4, 16, 6},
        {64, 0, 0, 16, 6}, {48, 16, 0, 16, 4}, {48, 16, 2, 16, 4}, {48, 0, 0, 16, 4},
    };
    return layouts[transfer_type & 15];
}

/* A 16-bit pixel as the top three bytes of a 32-bit one. */
static inline uint32_t pixel_widen(uint32_t pixel)
{
    return (pixel >> 10 & 63) << 26 | (pixel >> 5 & 31) << 19 | (pixel & 31) << 11;
}

/* The offset in SDRAM of the cell of pixel (x, y). Addresses wrap, as the chip decodes only the lines that it has. */
static inline uint32_t pixel_cell_offset(pixel_layout layout, uint32_t base, uint32_t width, uint32_t x, uint32_t y)
{
    return (base + (y * width + x) * layout.cell_bits / 8) % SDRAM_BYTES;
}

/*
 * An MPEG picture has a plane of luma, a byte a pixel, and one of chroma, with a pair of Cr and Cb for each square of
 * four pixels. Both are in raster order (p. 205), and are whole macroblocks wide. That is 12 bits a pixel.
 */
enum { MPEG_MACROBLOCK = 16, MPEG_PIXEL_BITS = 12 };

static inline uint32_t mpeg_luma_offset(uint32_t plane, uint32_t width, uint32_t x, uint32_t y)
{
    return (plane + y * width + x) % SDRAM_BYTES;
}

/* Of the pixel's Cr, which its Cb follows. */
static inline uint32_t mpeg_chroma_offset(uint32_t plane, uint32_t width, uint32_t x, uint32_t y)
{
    return mpeg_luma_offset(plane, width, x & ~1U, y / 2);
}

#endif
