/* Through libpng's full interface, since the simplified one corrects gamma and has no text. */
#include "video/png.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NOTES_KEYWORD "Aries view"

enum { MOST_PIXELS_EACH_WAY = 4096, RGBA_BYTES = 4 };

static void on_error(png_structp png, png_const_charp message)
{
    char *flaw = png_get_error_ptr(png);
    if (flaw)
        (void)snprintf(flaw, VIDEO_PNG_FLAW_BYTES, "%s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static bool write_png(png_structp png, png_infop info, const video_png *picture, int channels, FILE *file)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_init_io(png, file);
    png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height, 8,
                 channels == RGBA_BYTES ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_text text = {.compression = PNG_TEXT_COMPRESSION_NONE, .key = (char[]){NOTES_KEYWORD}, .text = picture->notes};
    if (picture->notes)
        png_set_text(png, info, &text, 1);
    png_write_info(png, info);
    for (int y = 0; y < picture->height; y++)
        png_write_row(png, picture->pixels + (size_t)y * (size_t)picture->width * (size_t)channels);
    png_write_end(png, NULL);
    return true;
}

bool video_encode_noted_png(const uint8_t *pixels, int width, int height, int channels, const char *notes,
                            uint8_t **bytes, size_t *size)
{
    char *memory = NULL;
    FILE *file = width > 0 && height > 0 ? open_memstream(&memory, size) : NULL;
    if (!file)
        return false;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    const video_png picture = {width, height, (uint8_t *)pixels, (char *)notes, ""};
    bool is_written = info && write_png(png, info, &picture, channels, file);
    png_destroy_write_struct(&png, &info);
    if (fclose(file) != 0 || !is_written) {
        free(memory);
        return false;
    }
    *bytes = (uint8_t *)memory;
    return true;
}

bool video_encode_png(const uint8_t *pixels, int width, int height, int channels, uint8_t **bytes, size_t *size)
{
    return video_encode_noted_png(pixels, width, height, channels, NULL, bytes, size);
}

typedef struct {
    const uint8_t *next;
    size_t left;
} byte_source;

static void give_bytes(png_structp png, png_bytep bytes, size_t size)
{
    byte_source *source = png_get_io_ptr(png);
    if (size > source->left)
        png_error(png, "it is cut short");
    memcpy(bytes, source->next, size);
    source->next += size;
    source->left -= size;
}

static void read_pixels(png_structp png, png_infop info, video_png *picture)
{
    png_uint_32 width = png_get_image_width(png, info);
    png_uint_32 height = png_get_image_height(png, info);
    if (width > MOST_PIXELS_EACH_WAY || height > MOST_PIXELS_EACH_WAY)
        png_error(png, "it is over 4,096 pixels wide or high");
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT8_MAX, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    picture->width = (int)width;
    picture->height = (int)height;
    picture->pixels = calloc((size_t)width * height, RGBA_BYTES);
    if (!picture->pixels)
        png_error(png, "out of memory");
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < height; y++)
            png_read_row(png, picture->pixels + y * width * RGBA_BYTES, NULL);
}

/* A damaged chunk of any kind is an error, or damaged notes would just go missing. */
static bool read_png(png_structp png, png_infop info, byte_source *source, video_png *picture)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, source, give_bytes);
    png_set_crc_action(png, PNG_CRC_DEFAULT, PNG_CRC_ERROR_QUIT);
    png_read_info(png, info);
    read_pixels(png, info, picture);
    png_read_end(png, info);
    png_textp texts = NULL;
    int count = png_get_text(png, info, &texts, NULL);
    for (int i = 0; i < count && !picture->notes; i++)
        if (strcmp(texts[i].key, NOTES_KEYWORD) == 0 && !(picture->notes = strdup(texts[i].text)))
            png_error(png, "out of memory");
    return true;
}

bool video_decode_png(const uint8_t *bytes, size_t size, video_png *picture)
{
    *picture = (video_png){.flaw = "out of memory"};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, picture->flaw, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    bool is_read = info && read_png(png, info, &(byte_source){bytes, size}, picture);
    png_destroy_read_struct(&png, &info, NULL);
    if (!is_read) {
        free(picture->pixels);
        picture->pixels = NULL;
    }
    return is_read;
}
