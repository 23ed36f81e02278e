/* Weaves fields into a picture, and turns YCrCb into RGB. */
#include "video/picture.h"

#include "video/beam.h"
#include "video/runs.h"

#include <string.h>

enum { COMPONENTS = 3 };

/* Each pixel's fourth byte lands where the next pixel will. */
static void drop_alpha(const uint8_t *restrict from, size_t step, uint8_t *restrict to)
{
#pragma GCC unroll 8
    for (size_t x = 0; x < VIDEO_WIDTH - 1; x++)
        memcpy(to + x * COMPONENTS, from + x * step, VIDEO_PIXEL_BYTES);
    memcpy(to + (VIDEO_WIDTH - 1) * COMPONENTS, from + (VIDEO_WIDTH - 1) * step, COMPONENTS);
}

int video_weave(const video_display *display, uint8_t ycrcb[VIDEO_PICTURE_BYTES])
{
    int height = video_screen_of(display)->height;
    for (int y = 0; y < height; y++, ycrcb += VIDEO_WIDTH * COMPONENTS) {
        int age = y % 2 == display->newest_parity ? 1 : 2;
        const video_field *field = &display->fields[(display->scanning + VIDEO_FIELDS - age) % VIDEO_FIELDS];
        uint32_t colour = field->colours[y / 2];
        const uint8_t pixel[VIDEO_PIXEL_BYTES] = {(uint8_t)(colour >> 16), (uint8_t)(colour >> 8), (uint8_t)colour};
        if (colour == VIDEO_DRAWN)
            drop_alpha(field->rows[y / 2], VIDEO_PIXEL_BYTES, ycrcb);
        else
            drop_alpha(pixel, 0, ycrcb);
    }
    return height;
}

/* The inverse of the formulae in the Architecture manual, pp. 185-186, with 16 bits of fraction. */
enum {
    FRACTION_BITS = 16,
    BLACK_LEVEL = 16,
    NO_CHROMA = 128,
    PER_Y = 76309,         /* 255 / 219 */
    RED_PER_CR = 104597,   /* 255 / 224 * 1.402 */
    GREEN_PER_CR = -53279, /* 255 / 224 * 1.402 * 0.299 / 0.587 */
    GREEN_PER_CB = -25675, /* 255 / 224 * 1.772 * 0.114 / 0.587 */
    BLUE_PER_CB = 132201,  /* 255 / 224 * 1.772 */
};

static inline uint8_t to_byte(int32_t sum)
{
    int16_t level = (int16_t)(sum >> FRACTION_BITS);
    level = (int16_t)(level < 0 ? 0 : level);
    return (uint8_t)(level > UINT8_MAX ? UINT8_MAX : level);
}

enum { BATCH = 16 * VIDEO_BLOCK };

WIDELY_VECTORISED static void convert_batch(const uint8_t *restrict ycrcb, uint8_t *restrict rgb)
{
    for (size_t i = 0; i < BATCH * COMPONENTS; i += COMPONENTS) {
        int32_t luma = (ycrcb[i + VIDEO_Y] - BLACK_LEVEL) * PER_Y + (1 << (FRACTION_BITS - 1));
        int32_t cr = ycrcb[i + VIDEO_CR] - NO_CHROMA;
        int32_t cb = ycrcb[i + VIDEO_CB] - NO_CHROMA;
        rgb[i] = to_byte(luma + cr * RED_PER_CR);
        rgb[i + 1] = to_byte(luma + cr * GREEN_PER_CR + cb * GREEN_PER_CB);
        rgb[i + 2] = to_byte(luma + cb * BLUE_PER_CB);
    }
}

void video_to_rgb(const uint8_t *ycrcb, uint8_t *rgb, size_t pixels)
{
    uint8_t from[BATCH * COMPONENTS] = {0};
    uint8_t to[sizeof from];
    for (size_t done = 0; done < pixels * COMPONENTS; done += sizeof from) {
        size_t size = pixels * COMPONENTS - done < sizeof from ? pixels * COMPONENTS - done : sizeof from;
        memcpy(from, ycrcb + done, size);
        convert_batch(from, to);
        memcpy(rgb + done, to, size);
    }
}
