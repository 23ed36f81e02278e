/* The buffer that a video channel has on the screen, and where its pixels lie. */
#ifndef EMU_TOOLS_COMMON_SHOWN_BUFFER_H
#define EMU_TOOLS_COMMON_SHOWN_BUFFER_H

#include "emu/tools/common/footprint.h"

typedef struct {
    video_bitmap bitmap;
    bitmap_format format;
    uint32_t base; /* as a DMA command has it; the bitmap's is that of its first colour */
} shown_buffer;

/* As the beam last read it. False if the channel shows nothing. */
bool shown_buffer_of(const aries_machine *machine, video_channel channel, shown_buffer *shown);

/* The same pixels in the same place. Scrolling makes no difference. */
bool shown_buffer_is_same(const shown_buffer *one, const shown_buffer *other);

static inline bool shown_buffer_is_mpeg(const shown_buffer *shown)
{
    return shown->bitmap.colour_bits == MPEG_PIXEL_BITS;
}

/* X and Y count from the corner of the part that is shown, as in the picture of a buffer. */
bool shown_buffer_check_point(const shown_buffer *shown, uint32_t x, uint32_t y, aries_error *error);

/* The bytes that hold its colour. Of an MPEG pixel, that is its luma. */
memory_range shown_buffer_pixel(const shown_buffer *shown, uint32_t x, uint32_t y);

/* The colour as it is stored: an index, 16 bits or 32. An MPEG pixel is given as 32. */
uint32_t shown_buffer_value(const shown_buffer *shown, const uint8_t *sdram, uint32_t x, uint32_t y);

typedef struct {
    char text[96];
} format_name;

/* Such as "type 4, 320 wide, clustered". */
format_name shown_buffer_format_name(bitmap_format format);

#endif
