#include "emu/tools/common/shown_buffer.h"

#include "emu/machine/inspect.h"

#include <stdio.h>

bool shown_buffer_of(const aries_machine *machine, video_channel channel, shown_buffer *shown)
{
    const video_display *video = &inspect_chip(machine)->video;
    uint32_t format = video->fetch[channel][FETCH_FORMAT];
    uint32_t type = video_get(format, FETCH_FORMAT_TYPE);
    video_bitmap bitmap = video->bitmaps[channel];
    *shown = (shown_buffer){
        .bitmap = bitmap,
        .format = {bitmap.width, type, video_get(format, FETCH_FORMAT_CLUSTER)},
        .base = SDRAM_BASE + (bitmap.base >> FETCH_BASE_SHIFT << FETCH_BASE_SHIFT),
    };
    return bitmap.columns && bitmap.rows && video_channel_enabled(video, channel);
}

bool shown_buffer_is_same(const shown_buffer *one, const shown_buffer *other)
{
    return one->bitmap.base == other->bitmap.base && one->bitmap.width == other->bitmap.width &&
           one->bitmap.cell_bits == other->bitmap.cell_bits && one->bitmap.colour_bits == other->bitmap.colour_bits;
}

bool shown_buffer_check_point(const shown_buffer *shown, uint32_t x, uint32_t y, aries_error *error)
{
    return (x < shown->bitmap.columns && y < shown->bitmap.rows) ||
           fail_with(error, "there is no pixel %u,%u: the buffer on screen is %u by %u, before it is scaled", x, y,
                     shown->bitmap.columns, shown->bitmap.rows);
}

memory_range shown_buffer_pixel(const shown_buffer *shown, uint32_t x, uint32_t y)
{
    const video_bitmap *bitmap = &shown->bitmap;
    pixel_layout layout = {.cell_bits = shown_buffer_is_mpeg(shown) ? 8 : bitmap->cell_bits};
    uint32_t offset = pixel_cell_offset(layout, bitmap->base, bitmap->width, bitmap->left + x, bitmap->top + y);
    return (memory_range){.start = SDRAM_BASE + offset, .size = bitmap->colour_bits < 16 ? 1 : bitmap->colour_bits / 8};
}

uint32_t shown_buffer_value(const shown_buffer *shown, const uint8_t *sdram, uint32_t x, uint32_t y)
{
    const video_bitmap *bitmap = &shown->bitmap;
    if (shown_buffer_is_mpeg(shown))
        return video_mpeg_colour(bitmap, sdram, bitmap->left + x, bitmap->top + y, bitmap->top + y);
    memory_range pixel = shown_buffer_pixel(shown, x, y);
    uint32_t value = 0;
    for (uint32_t i = 0; i < pixel.size; i++)
        value = value << 8 | sdram[(pixel.start + i) % SDRAM_BYTES];
    return bitmap->colour_bits == 4 ? value >> ((bitmap->left + x) % 2 ? 0 : 4) & 15 : value;
}

format_name shown_buffer_format_name(bitmap_format format)
{
    format_name name;
    (void)snprintf(name.text, sizeof name.text, "type %u, %u wide, %s", format.type, format.width,
                   format.is_clustered ? "clustered" : "not clustered");
    return name;
}
