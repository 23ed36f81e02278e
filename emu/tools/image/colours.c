#include "emu/tools/image/colours.h"

#include "dma/pixel_layout.h"
#include "isa/base/bytes.h"
#include "video/picture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { RGBA = 4, HEX_DIGITS = 6, HALF_ALPHA = 128 };

/* The chip's alpha is 0 for opaque. The overlay also takes a colour of 0, 0, 0 as transparent. */
static const uint32_t TRANSPARENT = 0x000000ff;

/* BT.601, studio range. */
static const double RED_SHARE = 0.299, BLUE_SHARE = 0.114, BLACK = 16, LUMA_RANGE = 219, NO_CHROMA = 128,
                    CHROMA_RANGE = 224;

bool colours_parse_key(const char *text, colour_key *key)
{
    static const char *const names[] = {"black", "blue", "lime", "cyan", "red", "magenta", "yellow", "white"};
    *key = (colour_key){KEY_ALPHA, 0};
    if (strcasecmp(text, "alpha") == 0)
        return true;
    for (uint32_t i = 0; i < sizeof names / sizeof *names; i++) {
        *key = (colour_key){KEY_COLOUR, (i & 4 ? 0xff0000U : 0) | (i & 2 ? 0xff00U : 0) | (i & 1 ? 0xffU : 0)};
        if (strcasecmp(text, names[i]) == 0)
            return true;
    }
    text += strncasecmp(text, "0x", 2) == 0 ? 2 : *text == '#' || *text == '$';
    key->rgb = (uint32_t)strtoul(text, NULL, 16);
    return strlen(text) == HEX_DIGITS && strspn(text, "0123456789abcdefABCDEF") == HEX_DIGITS;
}

uint32_t colours_transparent(uint32_t type)
{
    return type == SHEET_16_BITS ? 0 : TRANSPARENT;
}

static uint32_t opaque_pixel(const uint8_t *rgb, uint32_t type)
{
    double luma = (RED_SHARE * rgb[0] + (1 - RED_SHARE - BLUE_SHARE) * rgb[1] + BLUE_SHARE * rgb[2]) / UINT8_MAX;
    double y = BLACK + LUMA_RANGE * luma;
    double cr = NO_CHROMA + CHROMA_RANGE * (rgb[0] / (double)UINT8_MAX - luma) / (2 * (1 - RED_SHARE));
    double cb = NO_CHROMA + CHROMA_RANGE * (rgb[2] / (double)UINT8_MAX - luma) / (2 * (1 - BLUE_SHARE));
    if (type == SHEET_16_BITS)
        return (uint32_t)(lround(y / 4) << 10 | lround(cr / 8) << 5 | lround(cb / 8));
    return (uint32_t)(lround(y) << 24 | lround(cr) << 16 | lround(cb) << 8);
}

static bool has_key_colour(const uint8_t *rgba, colour_key key)
{
    return key.kind == KEY_COLOUR && isa_get32(rgba) >> 8 == key.rgb;
}

static uint32_t pixel_of(const uint8_t *rgba, colour_key key, uint32_t type)
{
    bool keeps_alpha = key.kind == KEY_NONE && type != SHEET_16_BITS;
    if (rgba[3] < (keeps_alpha ? 1 : HALF_ALPHA) || has_key_colour(rgba, key))
        return colours_transparent(type);
    return opaque_pixel(rgba, type) | (keeps_alpha ? UINT8_MAX - rgba[3] : 0U);
}

static int compare_colours(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* It is in order of luma, so that it does not depend on how the PNG was saved, and the key is entry 0. */
static bool make_palette(pixel_sheet *sheet, aries_error *error)
{
    size_t count = sheet_pixel_count(sheet);
    uint32_t *sorted = malloc(count * sizeof *sorted);
    if (!sorted)
        return fail_with(error, "out of memory");
    qsort(memcpy(sorted, sheet->pixels, count * sizeof *sorted), count, sizeof *sorted, compare_colours);
    uint32_t most = 1U << sheet_pixel_bits(sheet->type);
    uint32_t colours = 0;
    for (size_t i = 0; i < count; i++)
        if ((i == 0 || sorted[i] != sorted[i - 1]) && colours++ < most)
            sheet->palette[colours - 1] = sorted[i];
    free(sorted);
    if (colours > most)
        return fail_with(error, "it has %u colours, counting each level of alpha, and type %u has room for %u", colours,
                         sheet->type, most);
    sheet->colours = colours;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *entry = bsearch(&sheet->pixels[i], sheet->palette, colours, sizeof *entry, compare_colours);
        sheet->pixels[i] = (uint32_t)(entry - sheet->palette);
    }
    return true;
}

bool colours_from_png(const video_png *picture, colour_key key, pixel_sheet *sheet, size_t *keyed, aries_error *error)
{
    const uint8_t *rgba = picture->pixels;
    *keyed = 0;
    for (uint32_t y = 0; y < (uint32_t)picture->height; y++) {
        for (uint32_t x = 0; x < (uint32_t)picture->width; x++, rgba += RGBA) {
            sheet->pixels[sheet_index_of(sheet, x, y)] = pixel_of(rgba, key, sheet->type);
            *keyed += has_key_colour(rgba, key);
        }
    }
    return !sheet_has_palette(sheet->type) || make_palette(sheet, error);
}

static uint32_t colour_of(const pixel_sheet *sheet, uint32_t pixel)
{
    return sheet_has_palette(sheet->type) ? sheet->palette[pixel]
           : sheet->type == SHEET_16_BITS ? pixel_widen(pixel)
                                          : pixel;
}

bool colours_has_transparent(const pixel_sheet *sheet)
{
    for (size_t i = 0; i < sheet_pixel_count(sheet); i++)
        if (colour_of(sheet, sheet->pixels[i]) == colours_transparent(sheet->type))
            return true;
    return false;
}

static void put_rgba(uint32_t colour, colour_key key, uint8_t *rgba)
{
    isa_put_bytes(rgba, RGBA, colour ^ UINT8_MAX);
    if (colour >> 8 != 0)
        video_to_rgb(rgba, rgba, 1);
    else
        isa_put_bytes(rgba, RGBA, key.kind == KEY_COLOUR ? key.rgb << 8 | UINT8_MAX : 0);
}

uint8_t *colours_to_rgba(const pixel_sheet *sheet, colour_key key, aries_error *error)
{
    for (size_t i = 0; sheet_has_palette(sheet->type) && i < sheet_pixel_count(sheet); i++) {
        if (sheet->pixels[i] >= sheet->colours) {
            fail_with(error, "a pixel has the index %u, and the palette has only %u colours", sheet->pixels[i],
                      sheet->colours);
            return NULL;
        }
    }
    uint8_t *picture = malloc(sheet_pixel_count(sheet) * RGBA);
    if (!picture)
        fail_with(error, "out of memory");
    uint8_t *rgba = picture;
    for (uint32_t y = 0; picture && y < sheet->frames / sheet->columns * sheet->height; y++)
        for (uint32_t x = 0; x < sheet->columns * sheet->width; x++, rgba += RGBA)
            put_rgba(colour_of(sheet, sheet->pixels[sheet_index_of(sheet, x, y)]), key, rgba);
    return picture;
}
