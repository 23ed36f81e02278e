/* PNG output, through libpng's simplified interface. */
#include "video/png.h"

#include <png.h>
#include <stdlib.h>

bool video_encode_png(const uint8_t *rgb, int width, int height, uint8_t **bytes, size_t *size)
{
    if (width <= 0 || height <= 0)
        return false;
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = (png_uint_32)width,
        .height = (png_uint_32)height,
        .format = PNG_FORMAT_RGB,
    };
    png_alloc_size_t room = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *memory = malloc(room);
    if (!memory || !png_image_write_to_memory(&image, memory, &room, 0, rgb, 0, NULL)) {
        free(memory);
        return false;
    }
    *bytes = memory;
    *size = room;
    return true;
}
