#include "video/bitmap.h"

#include "dma/pixel_layout.h"

/* Of four interlaced rows, the first and third share their chroma (Architecture manual, pp. 206-207). */
uint32_t video_mpeg_colour(const video_bitmap *bitmap, const uint8_t *sdram, uint32_t x, uint32_t y, uint32_t chroma_y)
{
    uint32_t plane = bitmap->base + bitmap->width * (bitmap->top + bitmap->rows);
    uint32_t row = bitmap->is_interlaced ? (chroma_y & ~3U) + chroma_y % 2 * 2 : chroma_y;
    uint32_t chroma = mpeg_chroma_offset(plane, bitmap->width, x, row);
    return (uint32_t)sdram[mpeg_luma_offset(bitmap->base, bitmap->width, x, y)] << 24 | (uint32_t)sdram[chroma] << 16 |
           (uint32_t)sdram[(chroma + 1) % SDRAM_BYTES] << 8;
}

static uint32_t colour_at(const video_bitmap *bitmap, const uint8_t *sdram, uint32_t x, uint32_t y)
{
    if (bitmap->colour_bits == MPEG_PIXEL_BITS)
        return video_mpeg_colour(bitmap, sdram, x, y, y);
    uint32_t offset =
        pixel_cell_offset((pixel_layout){.cell_bits = bitmap->cell_bits}, bitmap->base, bitmap->width, x, y);
    uint32_t bytes = 0;
    for (uint32_t i = 0; i < 4; i++)
        bytes = bytes << 8 | sdram[(offset + i) % SDRAM_BYTES];
    switch (bitmap->colour_bits) {
    case 4: return (bytes >> (x % 2 ? 24 : 28) & 15) << 24;
    case 8: return bytes & 0xff000000;
    case 16: return pixel_widen(bytes >> 16);
    default: return bytes;
    }
}

void video_read_bitmap(const video_bitmap *bitmap, const uint8_t *sdram, uint8_t *pixels)
{
    for (uint32_t y = 0; y < bitmap->rows; y++) {
        for (uint32_t x = 0; x < bitmap->columns; x++) {
            uint32_t colour = colour_at(bitmap, sdram, bitmap->left + x, bitmap->top + y);
            for (int shift = 24; shift >= 0; shift -= 8)
                *pixels++ = (uint8_t)(colour >> shift);
        }
    }
}
