#include "emu/session/avi_file.h"

#include <endian.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h> /* which needs stdio.h before it */

enum {
    QUALITY = 92,
    PAL_HEIGHT = 576,
    SAMPLE_BYTES = 2 * SOUND_CHANNELS,
    MOST_BYTES = 2000 << 20, /* many readers take the file's sizes as signed */
    HAS_INDEX = 0x10,
    IS_KEY_FRAME = 0x10,
    CHUNK_HEAD = 8,
    LIST_HEAD = 12,
    MAIN_HEADER = 56,
    STREAM_HEADER = 56,
    PICTURE_FORMAT = 40,
    SOUND_FORMAT = 16,
    PICTURE_LIST = 4 + 2 * CHUNK_HEAD + STREAM_HEADER + PICTURE_FORMAT,
    SOUND_LIST = 4 + 2 * CHUNK_HEAD + STREAM_HEADER + SOUND_FORMAT,
    HEADER_LIST = 4 + CHUNK_HEAD + MAIN_HEADER + CHUNK_HEAD + PICTURE_LIST + CHUNK_HEAD + SOUND_LIST,
};

/* Writes the tags, and then the numbers in 32 bits each. */
#define PUT(file, tags, ...) put(file, tags, (const uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}) / 4)

static void put(FILE *file, const char *tags, const uint32_t *numbers, size_t count)
{
    fputs(tags, file);
    for (size_t i = 0; i < count; i++)
        fwrite(&(uint32_t){htole32(numbers[i])}, 4, 1, file);
}

static bool is_pal(const avi_file *avi)
{
    return avi->height == PAL_HEIGHT;
}

/* There are `rate` frames in `scale` seconds. */
static uint32_t rate_of(const avi_file *avi, uint32_t *scale)
{
    *scale = is_pal(avi) ? 1 : 1001;
    return is_pal(avi) ? 50 : 60000;
}

double avi_file_seconds(const avi_file *avi)
{
    uint32_t scale = 0;
    uint32_t rate = rate_of(avi, &scale);
    return (double)avi->frames * scale / rate;
}

static void put_headers(const avi_file *avi)
{
    FILE *file = avi->stream.file;
    uint32_t width = (uint32_t)avi->width;
    uint32_t height = (uint32_t)avi->height;
    uint32_t scale = 0;
    uint32_t rate = rate_of(avi, &scale);
    PUT(file, "RIFF", 4 + CHUNK_HEAD + HEADER_LIST + LIST_HEAD + avi->size + CHUNK_HEAD + (uint32_t)avi->index_size);
    PUT(file, "AVI LIST", HEADER_LIST);
    PUT(file, "hdrlavih", MAIN_HEADER, 1000000 * scale / rate, 0, 0, HAS_INDEX, avi->frames, 0, 2, 0, width, height, 0,
        0, 0, 0);
    PUT(file, "LIST", PICTURE_LIST);
    PUT(file, "strlstrh", STREAM_HEADER);
    PUT(file, "vidsMJPG", 0, 0, 0, scale, rate, 0, avi->frames, 0, UINT32_MAX, 0, 0, height << 16 | width);
    PUT(file, "strf", PICTURE_FORMAT, PICTURE_FORMAT, width, height, 24 << 16 | 1);
    PUT(file, "MJPG", 3 * width * height, 0, 0, 0, 0);
    PUT(file, "LIST", SOUND_LIST);
    PUT(file, "strlstrh", STREAM_HEADER);
    PUT(file, "auds", 0, 0, 0, 0, 1, SOUND_USUAL_RATE, 0, avi->samples, 0, UINT32_MAX, SAMPLE_BYTES, 0, 0);
    PUT(file, "strf", SOUND_FORMAT, SOUND_CHANNELS << 16 | 1, SOUND_USUAL_RATE, SOUND_USUAL_RATE * SAMPLE_BYTES,
        16 << 16 | SAMPLE_BYTES);
    PUT(file, "LIST", 4 + avi->size);
    fputs("movi", file);
}

static void start_chunk(avi_file *avi, const char *tag, size_t size)
{
    PUT(avi->index, tag, IS_KEY_FRAME, 4 + avi->size, (uint32_t)size);
    PUT(avi->stream.file, tag, (uint32_t)size);
    avi->size += CHUNK_HEAD + (uint32_t)(size + size % 2);
}

static void take_samples(void *context, const int16_t *samples, size_t frames)
{
    avi_file *avi = context;
    if (frames == 0)
        return;
    start_chunk(avi, "01wb", frames * SAMPLE_BYTES);
    for (const int16_t *pair = samples; pair < samples + frames * SOUND_CHANNELS; pair += SOUND_CHANNELS)
        PUT(avi->stream.file, "", (uint32_t)(uint16_t)pair[1] << 16 | (uint16_t)pair[0]);
    avi->samples += (uint32_t)frames;
}

static void release(avi_file *avi)
{
    resampler_close(&avi->resampler);
    if (avi->index)
        fclose(avi->index);
    free(avi->index_bytes);
}

bool avi_file_open(avi_file *avi, const char *path, const aries_picture *like, aries_error *error)
{
    *avi = (avi_file){.width = like->width, .height = like->height};
    snprintf(avi->path.text, sizeof avi->path.text, "%s", path);
    avi->index = open_memstream(&avi->index_bytes, &avi->index_size);
    bool has_memory = resampler_open(&avi->resampler, RESAMPLER_QUICK, take_samples, avi) && avi->index;
    if (!(has_memory || fail_with(error, "out of memory")) ||
        !output_stream_open(&avi->stream, avi->path.text, error)) {
        release(avi);
        return false;
    }
    put_headers(avi);
    return true;
}

void avi_file_add_sound(avi_file *avi, const int16_t *samples, size_t frames, uint32_t rate)
{
    if (avi->stream.file)
        resampler_put(&avi->resampler, samples, frames, (double)SOUND_USUAL_RATE / rate);
}

static void give_up(j_common_ptr jpeg)
{
    longjmp(*(jmp_buf *)jpeg->client_data, 1);
}

/* A JPEG's densities give the shape of its pixels, which makes the picture 4:3. */
static void compress(struct jpeg_compress_struct *jpeg, const aries_picture *picture)
{
    jpeg->image_width = (JDIMENSION)picture->width;
    jpeg->image_height = (JDIMENSION)picture->height;
    jpeg->input_components = 3;
    jpeg->in_color_space = JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    jpeg->X_density = (UINT16)(4 * picture->height);
    jpeg->Y_density = (UINT16)(3 * picture->width);
    jpeg_start_compress(jpeg, TRUE);
    for (size_t y = 0; y < (size_t)picture->height; y++)
        jpeg_write_scanlines(jpeg, &(JSAMPROW){(JSAMPROW)picture->rgb + 3 * y * (size_t)picture->width}, 1);
    jpeg_finish_compress(jpeg);
}

static bool write_jpeg(struct jpeg_compress_struct *jpeg, const aries_picture *picture, FILE *file)
{
    if (setjmp(*(jmp_buf *)jpeg->client_data))
        return false;
    jpeg_create_compress(jpeg);
    jpeg_stdio_dest(jpeg, file);
    compress(jpeg, picture);
    return true;
}

bool avi_file_add_picture(avi_file *avi, const aries_picture *picture)
{
    if (picture->width != avi->width || picture->height != avi->height || avi->size > MOST_BYTES)
        return false;
    jmp_buf on_error;
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = (void *)&on_error};
    errors.error_exit = give_up;
    char *bytes = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&bytes, &size);
    bool is_made = memory && write_jpeg(&jpeg, picture, memory);
    jpeg_destroy_compress(&jpeg);
    is_made = memory && fclose(memory) == 0 && is_made;
    if (is_made) {
        start_chunk(avi, "00dc", size);
        fwrite(bytes, 1, size + size % 2, avi->stream.file); /* a zero follows the bytes */
        avi->frames++;
    }
    free(bytes);
    return is_made && !output_stream_has_failed(&avi->stream);
}

bool avi_file_close(avi_file *avi, aries_error *error)
{
    FILE *file = avi->stream.file;
    resampler_flush(&avi->resampler);
    fflush(avi->index);
    PUT(file, "idx1", (uint32_t)avi->index_size);
    fwrite(avi->index_bytes, 1, avi->index_size, file);
    if (!output_stream_has_failed(&avi->stream) && fseek(file, 0, SEEK_SET) == 0)
        put_headers(avi);
    release(avi);
    return output_stream_close(&avi->stream, error);
}
