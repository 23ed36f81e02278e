/* The display data path from the video FIFO onwards (Architecture manual, pp. 183-184). */
#include "video/scan.h"

#include "video/beam.h"
#include "video/fetch.h"
#include "video/scaler.h"

#include <string.h>

enum {
    ROW_BYTES = VIDEO_WIDTH * VIDEO_PIXEL_BYTES,
    BLOCK_BYTES = VIDEO_RUN_BLOCK * VIDEO_PIXEL_BYTES,
    ALPHA_BITS = 8,
    WHOLE = 1 << ALPHA_BITS,
};

/* The registers that bound a rectangle of the raster. */
typedef struct {
    vdg_register hstart, hend, vstart, vend;
    int delay;
} window;

static const window border_window = {VDG_BRD_HSTART, VDG_BRD_HEND, VDG_BRD_VSTART, VDG_BRD_VEND, 0};
static const window channel_windows[VIDEO_CHANNELS] = {
    {VDG_PIX_HSTART, VDG_PIX_HEND, VDG_PIX_VSTART, VDG_PIX_VEND, 0},
    {VDG_OVL_HSTART, VDG_OVL_HEND, VDG_OVL_VSTART, VDG_OVL_VEND, VDG_OVERLAY_DELAY},
};

/* What the screen shows of a window in the present line. */
typedef struct {
    size_t left, count;
    size_t skip; /* pixels of the window that lie left of the screen */
} span;

/* Output levels, repeated for each pixel of a block. */
typedef struct {
    uint8_t low[BLOCK_BYTES], high[BLOCK_BYTES];
} levels;

#define BLOCK_OF(y, chroma)                                                                    \
    {                                                                                          \
        y, chroma, chroma, 0, y, chroma, chroma, 0, y, chroma, chroma, 0, y, chroma, chroma, 0 \
    }

/* pp. 186 and 188 */
static const levels legal_levels = {BLOCK_OF(16, 16), BLOCK_OF(235, 240)};
static const levels expanded_levels = {BLOCK_OF(1, 1), BLOCK_OF(254, 254)};

void video_fill(uint8_t *pixels, size_t count, uint32_t colour)
{
    const uint8_t pixel[VIDEO_PIXEL_BYTES] = {(uint8_t)(colour >> 16), (uint8_t)(colour >> 8), (uint8_t)colour};
    uint8_t block[BLOCK_BYTES];
    for (size_t i = 0; i < BLOCK_BYTES; i += sizeof pixel)
        memcpy(block + i, pixel, sizeof pixel);
    size_t size = count * VIDEO_PIXEL_BYTES;
    size_t done = 0;
    for (; size - done >= BLOCK_BYTES; done += BLOCK_BYTES)
        memcpy(pixels + done, block, BLOCK_BYTES);
    memcpy(pixels + done, block, size - done);
}

static void clip_row(uint8_t *restrict row, const levels *restrict range)
{
    for (size_t block = 0; block < ROW_BYTES; block += BLOCK_BYTES) {
        for (size_t i = 0; i < BLOCK_BYTES; i++) {
            uint8_t level = row[block + i] < range->low[i] ? range->low[i] : row[block + i];
            row[block + i] = level > range->high[i] ? range->high[i] : level;
        }
    }
}

static bool covers_line(const video_display *display, const window *bounds)
{
    int line = video_field_line(display);
    return line >= (int)display->vdg[bounds->vstart] && line < (int)display->vdg[bounds->vend];
}

/* The first pixel that the beam reaches at or after a horizontal count. It may be off the screen. */
static int pixel_at(const video_display *display, vdg_register count, int delay)
{
    int left = video_screen_of(display).left + delay;
    int phase = left % VDG_PIXEL_CYCLES;
    return ((int)display->vdg[count] + VDG_PIXEL_CYCLES - 1 - phase) / VDG_PIXEL_CYCLES - left / VDG_PIXEL_CYCLES;
}

static span span_of(const video_display *display, const window *bounds)
{
    int start = pixel_at(display, bounds->hstart, bounds->delay);
    int end = pixel_at(display, bounds->hend, bounds->delay);
    int left = start < 0 ? 0 : start;
    int right = end > VIDEO_WIDTH ? VIDEO_WIDTH : end;
    if (left >= right)
        return (span){0};
    return (span){(size_t)left, (size_t)(right - left), (size_t)(left - start)};
}

static void draw_main(const video_display *display, const video_run *run, span shown, uint8_t *row)
{
    uint8_t *to = row + shown.left * VIDEO_PIXEL_BYTES;
    if (video_get(display->vdg[VDG_PIX_HSCALE1], PIX_HSCALE1_EXPAND)) {
        video_scale(display, run, shown.skip, shown.count, to);
        return;
    }
    uint8_t scaled[ROW_BYTES] = {0};
    video_scale(display, run, shown.skip, shown.count, scaled);
    clip_row(scaled, &legal_levels);
    memcpy(to, scaled, shown.count * VIDEO_PIXEL_BYTES);
}

/* Gives every overlay pixel its colour and its alpha. */
static void colour_overlay(const video_display *display, video_run *run)
{
    uint32_t depth = video_channel_depth(display, VIDEO_OVERLAY);
    uint8_t *end = run->bytes + run->count * VIDEO_PIXEL_BYTES;
    if (depth == 16) {
        uint8_t alpha = (uint8_t)video_get(display->vdg[VDG_OVL_CTRL], OVL_CTRL_ALPHA);
        for (uint8_t *pixel = run->bytes; pixel < end; pixel += VIDEO_PIXEL_BYTES)
            pixel[VIDEO_ALPHA] = alpha;
    } else if (depth < 16) {
        uint32_t first = depth == 4 ? video_get(display->vdg[VDG_VID_CTRL1], VID_CTRL1_CLUT_OFFSET) << 4 : 0;
        for (uint8_t *pixel = run->bytes; pixel < end; pixel += VIDEO_PIXEL_BYTES)
            memcpy(pixel, display->clut[first | pixel[VIDEO_Y]], VIDEO_PIXEL_BYTES);
    }
}

/* A pixel with 16 bits for each of its bytes, so that one multiplication weighs all four. */
static const uint64_t LOW_BYTES = 0x00ff00ff00ff00ff;
static const uint64_t HALVES = 0x0080008000800080;

static uint64_t widen(const uint8_t *pixel)
{
    uint32_t bytes = 0;
    memcpy(&bytes, pixel, sizeof bytes);
    return ((uint64_t)bytes << 24 | bytes) & LOW_BYTES;
}

/* Alpha 0 is opaque and 255 almost transparent; colour 0, 0, 0 is always transparent (p. 184). */
static void blend(const uint8_t *restrict over, uint8_t *restrict under)
{
    if ((over[VIDEO_Y] | over[VIDEO_CR] | over[VIDEO_CB]) == 0)
        return;
    uint64_t alpha = over[VIDEO_ALPHA];
    uint64_t mixed = (widen(over) * (WHOLE - alpha) + widen(under) * alpha + HALVES) >> ALPHA_BITS & LOW_BYTES;
    uint32_t bytes = (uint32_t)(mixed >> 24 | mixed);
    memcpy(under, &bytes, sizeof bytes);
}

static void draw_overlay(const video_display *display, video_run *run, span shown, uint8_t *row)
{
    uint32_t doubling = video_get(display->vdg[VDG_OVL_CTRL], OVL_CTRL_DOUBLE);
    size_t width = run->count << doubling;
    size_t end = shown.skip + shown.count < width ? shown.skip + shown.count : width;
    uint8_t *to = row + shown.left * VIDEO_PIXEL_BYTES;
    colour_overlay(display, run);
    for (size_t x = shown.skip; x < end; x++, to += VIDEO_PIXEL_BYTES)
        blend(run->bytes + (x >> doubling) * VIDEO_PIXEL_BYTES, to);
}

static void note_buffer(video_display *display, video_channel channel, video_events *events)
{
    uint32_t buffer = video_channel_buffer(display, channel);
    if (buffer != display->shown[channel] && !display->flipped) {
        events->flipped = true;
        display->flipped = true;
    }
    display->shown[channel] = buffer;
}

static void scan_channel(video_display *display, video_channel channel, const uint8_t *sdram, uint8_t *row,
                         video_events *events)
{
    const window *bounds = &channel_windows[channel];
    if (!video_channel_enabled(display, channel) || !covers_line(display, bounds))
        return;
    video_run run;
    uint32_t line = (uint32_t)video_field_line(display) - display->vdg[bounds->vstart];
    events->fetch_longs += video_fetch(display, channel, line, sdram, &run);
    span shown = span_of(display, bounds);
    if (run.count == 0 || shown.count == 0)
        return;
    note_buffer(display, channel, events);
    if (channel == VIDEO_MAIN)
        draw_main(display, &run, shown, row);
    else
        draw_overlay(display, &run, shown, row);
}

void video_scan_line(video_display *display, const uint8_t *sdram, video_events *events)
{
    video_screen screen = video_screen_of(display);
    int y = video_field_line(display) - screen.top;
    if (y < 0 || y >= screen.height / 2)
        return;
    uint8_t *row = display->fields[display->scanning].rows[y];
    uint32_t control = display->vdg[VDG_VID_CTRL0];
    if (!video_get(control, VID_CTRL0_ENABLE) || !covers_line(display, &border_window)) {
        video_fill(row, VIDEO_WIDTH, VIDEO_BLACK);
        return;
    }

    video_fill(row, VIDEO_WIDTH, display->vdg[VDG_VID_BORD]);
    scan_channel(display, VIDEO_MAIN, sdram, row, events);
    scan_channel(display, VIDEO_OVERLAY, sdram, row, events);
    clip_row(row, video_get(control, VID_CTRL0_EXPAND) ? &expanded_levels : &legal_levels);

    span lit = span_of(display, &border_window);
    size_t right = lit.left + lit.count;
    video_fill(row, lit.left, VIDEO_BLACK);
    video_fill(row + right * VIDEO_PIXEL_BYTES, VIDEO_WIDTH - right, VIDEO_BLACK);

    /* The bus moves at most a long a cycle (p. 148). A FIFO that wants more than that runs dry. */
    uint32_t line_cycles = video_line_cycles(display);
    if (events->fetch_longs > line_cycles)
        events->fetch_longs = line_cycles;
}
