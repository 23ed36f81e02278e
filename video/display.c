/* Reset, and the events that drive the display. */
#include "video/display.h"

#include "video/beam.h"
#include "video/scan.h"

#include <string.h>

/* The timing registers reset to NTSC (Architecture manual, pp. 184 and 202-203). The rest is assumed. */
static const uint32_t reset_values[VDG_REGISTERS] = {
    [VDG_VID_HLEN] = 3432,
    [VDG_VID_VLEN] = 525,
    [VDG_BRD_HSTART] = 543,
    [VDG_BRD_HEND] = 3423,
    [VDG_BRD_VSTART] = 10,
    [VDG_BRD_VEND] = 264,
    [VDG_VID_BLEN] = 536,
    [VDG_SYN_HSTART] = 3432,
    [VDG_SYN_HEND] = 544,
    [VDG_VID_ALINE] = 10,
    [VDG_VID_ALEN] = 253,
    [VDG_VID_ALEN2] = 252,
    [VDG_VID_AOFF] = 263,
    [VDG_VID_FLINE] = 4,
    [VDG_VID_FLEN] = 261,
    [VDG_VID_LEFT_EDGE] = 539,
    [VDG_VID_HEDGE] = 500,
    [VDG_PIX_HSTART] = 543,
    [VDG_PIX_HEND] = 3423,
    [VDG_PIX_VSTART] = 21,
    [VDG_PIX_VEND] = 261,
    [VDG_OVL_HSTART] = 544,
    [VDG_OVL_HEND] = 3424,
    [VDG_OVL_VSTART] = 21,
    [VDG_OVL_VEND] = 261,

    [VDG_PIX_HSCALE0] = 1 << VDG_HSCALE_FRACTION_BITS,
    [VDG_PIX_PLEN] = VIDEO_WIDTH * VDG_PIXEL_CYCLES,
    [VDG_OVL_PLEN] = VIDEO_WIDTH * VDG_PIXEL_CYCLES,
    [VDG_VID_BORD] = VIDEO_BLACK,
    [VDG_VID_HINT] = 1,
    [VDG_VID_VINT] = 264,
};

/* Where PAL differs (pp. 202-203). */
static const uint32_t pal_values[VDG_REGISTERS] = {
    [VDG_VID_HLEN] = 3456, [VDG_VID_VLEN] = 625,   [VDG_BRD_HSTART] = 567, [VDG_BRD_HEND] = 3447,
    [VDG_BRD_VSTART] = 23, [VDG_BRD_VEND] = 311,   [VDG_VID_BLEN] = 560,   [VDG_SYN_HSTART] = 3456,
    [VDG_SYN_HEND] = 568,  [VDG_VID_ALINE] = 23,   [VDG_VID_ALEN] = 287,   [VDG_VID_ALEN2] = 287,
    [VDG_VID_AOFF] = 313,  [VDG_VID_FLINE] = 1,    [VDG_VID_FLEN] = 311,   [VDG_VID_LEFT_EDGE] = 563,
    [VDG_VID_HEDGE] = 524, [VDG_PIX_HSTART] = 567, [VDG_PIX_HEND] = 3447,  [VDG_PIX_VSTART] = 23,
    [VDG_PIX_VEND] = 311,  [VDG_OVL_HSTART] = 568, [VDG_OVL_HEND] = 3448,  [VDG_OVL_VSTART] = 23,
    [VDG_OVL_VEND] = 311,  [VDG_VID_VINT] = 311,
};

void video_reset(video_display *display)
{
    memset(display, 0, sizeof *display);
    memcpy(display->vdg, reset_values, sizeof display->vdg);
    for (int field = 0; field < VIDEO_FIELDS; field++) {
        for (int row = 0; row < VIDEO_PAL_HEIGHT / 2; row++)
            display->fields[field].colours[row] = VIDEO_BLACK;
    }
    video_beam_write(display, VDG_VID_VRST, 0, 0);
}

void video_reset_as_pal(video_display *display)
{
    video_reset(display);
    for (int i = 0; i < VDG_REGISTERS; i++) {
        if (pal_values[i])
            display->vdg[i] = pal_values[i];
    }
    video_beam_write(display, VDG_VID_VRST, 0, 0);
}

video_events video_advance(video_display *display, const uint8_t *sdram)
{
    video_events events = {0};
    if (video_beam_advance(display, &events))
        video_scan_line(display, sdram, &events);
    return events;
}
