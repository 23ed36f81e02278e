#include "video/bitmap.h"

#include "dma/pixel_layout.h"

static uint32_t colour_at(const video_bitmap *bitmap, const uint8_t *sdram, uint32_t x, uint32_t y)
{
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
