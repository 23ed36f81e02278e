/* Through libpng's simplified interface. */
#include "video/png.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_PIXELS_EACH_WAY = 4096 };

bool video_encode_png(const uint8_t *pixels, int width, int height, int channels, uint8_t **bytes, size_t *size)
{
    if (width <= 0 || height <= 0)
        return false;
    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = (png_uint_32)width,
        .height = (png_uint_32)height,
        .format = channels == 4 ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB,
    };
    png_alloc_size_t room = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *memory = malloc(room);
    if (!memory || !png_image_write_to_memory(&image, memory, &room, 0, pixels, 0, NULL)) {
        free(memory);
        return false;
    }
    *bytes = memory;
    *size = room;
    return true;
}

uint8_t *video_decode_png(const uint8_t *bytes, size_t size, int *width, int *height, char flaw[VIDEO_PNG_FLAW_BYTES])
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    uint8_t *pixels = NULL;
    const char *cause = image.message;
    if (png_image_begin_read_from_memory(&image, bytes, size)) {
        image.format = PNG_FORMAT_RGBA;
        bool fits = image.width <= MOST_PIXELS_EACH_WAY && image.height <= MOST_PIXELS_EACH_WAY;
        pixels = fits ? malloc(PNG_IMAGE_SIZE(image)) : NULL;
        if (pixels && png_image_finish_read(&image, NULL, pixels, 0, NULL)) {
            *width = (int)image.width;
            *height = (int)image.height;
            return pixels;
        }
        if (!pixels)
            cause = fits ? "out of memory" : "it is over 4,096 pixels wide or high";
    }
    (void)snprintf(flaw, VIDEO_PNG_FLAW_BYTES, "%s", cause);
    png_image_free(&image);
    free(pixels);
    return NULL;
}
