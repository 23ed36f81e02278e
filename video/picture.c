/* Weaves fields into a picture, and turns YCrCb into RGB. */
#include "video/picture.h"

#include "video/beam.h"

#include <string.h>

enum { COMPONENTS = 3 };

int video_weave(const video_display *display, uint8_t ycrcb[VIDEO_PICTURE_BYTES])
{
    int height = video_screen_of(display).height;
    for (int y = 0; y < height; y++) {
        int age = y % 2 == display->newest_parity ? 1 : 2;
        const uint8_t *from = display->fields[(display->scanning + VIDEO_FIELDS - age) % VIDEO_FIELDS].rows[y / 2];
        for (int x = 0; x < VIDEO_WIDTH; x++, from += VIDEO_PIXEL_BYTES, ycrcb += COMPONENTS)
            memcpy(ycrcb, from, COMPONENTS);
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

static uint8_t to_byte(int32_t level)
{
    if (level < 0)
        return 0;
    return level >> FRACTION_BITS > UINT8_MAX ? UINT8_MAX : (uint8_t)(level >> FRACTION_BITS);
}

void video_to_rgb(const uint8_t *ycrcb, uint8_t *rgb, size_t pixels)
{
    for (size_t i = 0; i < pixels; i++, ycrcb += COMPONENTS, rgb += COMPONENTS) {
        int32_t luma = (ycrcb[VIDEO_Y] - BLACK_LEVEL) * PER_Y + (1 << (FRACTION_BITS - 1));
        int32_t cr = ycrcb[VIDEO_CR] - NO_CHROMA;
        int32_t cb = ycrcb[VIDEO_CB] - NO_CHROMA;
        rgb[0] = to_byte(luma + cr * RED_PER_CR);
        rgb[1] = to_byte(luma + cr * GREEN_PER_CR + cb * GREEN_PER_CB);
        rgb[2] = to_byte(luma + cb * BLUE_PER_CB);
    }
}
