#include "emu/tools/common/snapshot.h"

#include "emu/machine/inspect.h"

#include <inttypes.h>
#include <stdlib.h>
#include <xxhash.h>

enum { CHANNELS = 4, OPACITY = 3, BOX_MARGIN = 4 };

static size_t count_of(const still_picture *picture)
{
    return (size_t)picture->width * (size_t)picture->height;
}

static still_picture make(int width, int height)
{
    uint8_t *pixels = calloc((size_t)width * (size_t)height + 1, CHANNELS);
    return pixels ? (still_picture){width, height, pixels} : (still_picture){0};
}

still_picture picture_take(aries_machine *machine, picture_source source)
{
    if (source == PICTURE_DISPLAY) {
        const aries_picture *display = aries_get_picture(machine);
        still_picture picture = make(display->width, display->height);
        for (size_t i = 0; i < count_of(&picture); i++) {
            memcpy(picture.pixels + CHANNELS * i, display->rgb + 3 * i, 3);
            picture.pixels[CHANNELS * i + OPACITY] = UINT8_MAX;
        }
        return picture;
    }
    const aries_buffer *buffer =
        aries_get_buffer(machine, source == PICTURE_MAIN ? ARIES_CHANNEL_MAIN : ARIES_CHANNEL_OVERLAY);
    still_picture picture = buffer ? make(buffer->width, buffer->height) : (still_picture){0};
    for (size_t i = 0; buffer && i < CHANNELS * count_of(&picture); i++)
        picture.pixels[i] = i % CHANNELS == OPACITY ? UINT8_MAX - buffer->pixels[i] : buffer->pixels[i];
    return picture;
}

bool picture_read(const aries_machine *machine, int mpe, uint32_t address, int width, int height, unsigned type,
                  still_picture *raw, aries_error *error)
{
    pixel_layout layout = pixel_layout_of(type);
    size_t size = ((size_t)width * (size_t)height * layout.cell_bits + 7) / 8;
    if (!layout.colour_bits)
        return fail_with(error, "pixel type %u has no colour", type);
    uint8_t *memory = calloc(SDRAM_BYTES, 1);
    if (!memory || size > SDRAM_BYTES || !aries_peek(machine, mpe, address, memory, size)) {
        free(memory);
        return fail_with(error, "MPE %d does not have %zu bytes at $%08x", mpe, size, address);
    }
    *raw = make(width, height);
    video_read_bitmap(&(video_bitmap){layout.colour_at, (uint32_t)width, 0, 0, (uint32_t)raw->width,
                                      (uint32_t)raw->height, layout.cell_bits, layout.colour_bits, false},
                      memory, raw->pixels);
    for (size_t i = 0; layout.colour_bits < 16 && i < count_of(raw); i++) {
        raw->pixels[CHANNELS * i] = (uint8_t)(raw->pixels[CHANNELS * i] << (8 - layout.colour_bits));
        memset(raw->pixels + CHANNELS * i + 1, 128, 2);
    }
    free(memory);
    return true;
}

still_picture picture_in_rgb(const still_picture *raw)
{
    still_picture picture = raw->pixels ? make(raw->width, raw->height) : (still_picture){0};
    for (size_t i = 0; i < count_of(&picture); i++) {
        video_to_rgb(raw->pixels + CHANNELS * i, picture.pixels + CHANNELS * i, 1);
        picture.pixels[CHANNELS * i + OPACITY] = UINT8_MAX;
    }
    return picture;
}

bool picture_decode_noted(const uint8_t *bytes, size_t size, still_picture *picture, char **notes, aries_error *error)
{
    video_png png;
    bool is_read = video_decode_png(bytes, size, &png);
    *picture = is_read ? (still_picture){png.width, png.height, png.pixels} : (still_picture){0};
    *notes = png.notes;
    return is_read || fail_with(error, "not a PNG that can be read: %s", png.flaw);
}

bool picture_decode(const uint8_t *bytes, size_t size, still_picture *picture, aries_error *error)
{
    char *notes = NULL;
    bool is_read = picture_decode_noted(bytes, size, picture, &notes, error);
    free(notes);
    return is_read;
}

bool picture_encode(const still_picture *picture, uint8_t **bytes, size_t *size)
{
    return picture_encode_noted(picture, NULL, bytes, size);
}

/* One that is all opaque is written without alpha, as a screenshot is. */
bool picture_encode_noted(const still_picture *picture, const char *notes, uint8_t **bytes, size_t *size)
{
    still_picture packed = make(picture->width, picture->height);
    bool is_opaque = packed.pixels;
    for (size_t i = 0; is_opaque && i < count_of(picture); i++) {
        memcpy(packed.pixels + 3 * i, picture->pixels + CHANNELS * i, 3);
        is_opaque = picture->pixels[CHANNELS * i + OPACITY] == UINT8_MAX;
    }
    bool is_encoded = video_encode_noted_png(is_opaque ? packed.pixels : picture->pixels, picture->width,
                                             picture->height, is_opaque ? 3 : CHANNELS, notes, bytes, size);
    picture_free(&packed);
    return is_encoded;
}

uint64_t picture_hash(const still_picture *picture)
{
    return XXH3_64bits_withSeed(picture->pixels, CHANNELS * count_of(picture), (uint64_t)picture->width);
}

void picture_free(still_picture *picture)
{
    free(picture->pixels);
    *picture = (still_picture){0};
}

bool picture_is_masked(const still_picture *mask, size_t index)
{
    const uint8_t *pixel = mask->pixels ? mask->pixels + CHANNELS * index : NULL;
    return pixel && (!pixel[OPACITY] || !(pixel[0] | pixel[1] | pixel[2]));
}

static void include(picture_difference *difference, int x, int y, int by)
{
    if (!difference->count++)
        *difference = (picture_difference){true, false, 1, x, y, x, y, by};
    difference->left = x < difference->left ? x : difference->left;
    difference->right = x > difference->right ? x : difference->right;
    difference->bottom = y;
    difference->largest = by > difference->largest ? by : difference->largest;
}

/* A lone pixel would be hard to find without it. */
static void draw_box_around(picture_difference box, still_picture *shown)
{
    for (int y = box.top - BOX_MARGIN; y <= box.bottom + BOX_MARGIN; y++) {
        bool is_edge = y == box.top - BOX_MARGIN || y == box.bottom + BOX_MARGIN;
        for (int x = box.left - BOX_MARGIN; x <= box.right + BOX_MARGIN;
             x += is_edge ? 1 : box.right - box.left + 2 * BOX_MARGIN)
            if (x >= 0 && x < shown->width && y >= 0 && y < shown->height)
                memcpy(shown->pixels + CHANNELS * ((size_t)y * (size_t)shown->width + (size_t)x),
                       (uint8_t[]){0, 200, 255, UINT8_MAX}, CHANNELS);
    }
}

picture_difference picture_compare(const still_picture *expected, const still_picture *actual, const picture_rule *rule,
                                   still_picture *shown)
{
    if (expected->width != actual->width || expected->height != actual->height)
        return (picture_difference){.differs = true, .has_other_size = true};
    picture_difference difference = {0};
    if (shown)
        *shown = make(actual->width, actual->height);
    for (size_t i = 0; i < count_of(actual); i++) {
        int by = 0;
        for (size_t at = CHANNELS * i; at < CHANNELS * (i + 1); at++) {
            int in_channel = abs(expected->pixels[at] - actual->pixels[at]);
            by = in_channel > by ? in_channel : by;
        }
        bool differs = by > rule->tolerance && !picture_is_masked(&rule->mask, i);
        if (differs)
            include(&difference, (int)(i % (size_t)actual->width), (int)(i / (size_t)actual->width), by);
        if (shown && shown->pixels) {
            uint8_t faint = differs ? 0 : actual->pixels[CHANNELS * i] / 3;
            memcpy(shown->pixels + CHANNELS * i, (uint8_t[]){differs ? UINT8_MAX : faint, faint, faint, UINT8_MAX},
                   CHANNELS);
        }
    }
    if (shown && difference.count)
        draw_box_around(difference, shown);
    return difference;
}

void picture_describe(picture_difference difference, const still_picture *expected, const still_picture *actual,
                      aries_error *text)
{
    if (difference.has_other_size)
        fail_with(text, "the picture is %dx%d, not %dx%d", actual->width, actual->height, expected->width,
                  expected->height);
    else
        fail_with(text, "%" PRIu64 " %s, by up to %d of 255, in the box from (%d, %d) to (%d, %d)", difference.count,
                  difference.count == 1 ? "pixel differs" : "pixels differ", difference.largest, difference.left,
                  difference.top, difference.right, difference.bottom);
}
