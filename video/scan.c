/* The display data path from the video FIFO onwards (Architecture manual, pp. 183-184). */
#include "video/scan.h"

#include "video/beam.h"
#include "video/fetch.h"
#include "video/scaler.h"

#include <string.h>

/* A line being made, with room for the blocks that run past its end. */
enum { LINE_ROOM = VIDEO_WIDTH + 3 * VIDEO_BLOCK };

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

/* The limits of Y and of chroma (pp. 186 and 188). */
typedef struct {
    uint8_t low, high_y, high_chroma;
} levels;

static const levels legal_levels = {16, 235, 240};
static const levels expanded_levels = {1, 254, 254};

/* A line is one colour until a channel draws on it. */
typedef struct {
    bool drawn;
    _Alignas(64) video_pixel pixels[LINE_ROOM];
} line_buffer;

static void clip_row(const video_pixel *from, levels range, uint8_t *to)
{
    video_run_clip_row(from, video_pixel_of(range.low, range.low, range.low),
                       video_pixel_of(range.high_y, range.high_chroma, range.high_chroma), to);
}

static uint32_t clip_colour(levels range, uint32_t colour)
{
    uint32_t clipped = 0;
    for (int shift = 16; shift >= 0; shift -= 8) {
        uint8_t level = (uint8_t)(colour >> shift);
        uint8_t high = shift == 16 ? range.high_y : range.high_chroma;
        level = level < range.low ? range.low : level;
        clipped = clipped << 8 | (level > high ? high : level);
    }
    return clipped;
}

static void fill(uint32_t colour, size_t count, video_pixel *to)
{
    video_run_fill(video_pixel_of((uint8_t)(colour >> 16), (uint8_t)(colour >> 8), (uint8_t)colour), count, to);
}

static void begin_drawing(const video_display *display, line_buffer *line)
{
    if (!line->drawn)
        fill(display->vdg[VDG_VID_BORD], LINE_ROOM - VIDEO_BLOCK, line->pixels);
    line->drawn = true;
}

static bool covers_line(const video_display *display, const window *bounds)
{
    int line = video_field_line(display);
    return line >= (int)display->vdg[bounds->vstart] && line < (int)display->vdg[bounds->vend];
}

/* The first pixel that the beam reaches at or after a horizontal count. It may be off the screen. */
static int pixel_at(const video_display *display, vdg_register count, int delay)
{
    int left = video_screen_of(display)->left + delay;
    int phase = left % VDG_PIXEL_CYCLES;
    return ((int)display->vdg[count] + VDG_PIXEL_CYCLES - 1 - phase) / VDG_PIXEL_CYCLES - left / VDG_PIXEL_CYCLES;
}

static inline span span_of(const video_display *display, const window *bounds)
{
    int start = pixel_at(display, bounds->hstart, bounds->delay);
    int end = pixel_at(display, bounds->hend, bounds->delay);
    int left = start < 0 ? 0 : start;
    int right = end > VIDEO_WIDTH ? VIDEO_WIDTH : end;
    if (left >= right)
        return (span){0};
    return (span){(size_t)left, (size_t)(right - left), (size_t)(left - start)};
}

/* From left to right, since each part may write past its end. */
static void draw_main(const video_display *display, video_run *run, span shown, line_buffer *line)
{
    size_t right = shown.left + shown.count;
    fill(display->vdg[VDG_VID_BORD], shown.left, line->pixels);
    if (video_get(display->vdg[VDG_PIX_HSCALE1], PIX_HSCALE1_EXPAND)) {
        video_scale(display, run, shown.skip, shown.count, line->pixels + shown.left);
    } else {
        video_pixel scaled[LINE_ROOM];
        video_scale(display, run, shown.skip, shown.count, scaled);
        video_run_fill(0, VIDEO_WIDTH - shown.count, scaled + shown.count);
        video_pixel legal[VIDEO_WIDTH];
        clip_row(scaled, legal_levels, (uint8_t *)legal);
        memcpy(line->pixels + shown.left, legal, shown.count * sizeof *legal);
    }
    fill(display->vdg[VDG_VID_BORD], VIDEO_WIDTH + VIDEO_BLOCK - right, line->pixels + right);
    line->drawn = true;
}

/* Gives overlay pixels their colour and their alpha. */
static void colour_overlay(const video_display *display, size_t count, video_pixel *pixels)
{
    uint32_t depth = video_channel_depth(display, VIDEO_OVERLAY);
    if (depth == 16) {
        video_run_add_alpha((uint8_t)video_get(display->vdg[VDG_OVL_CTRL], OVL_CTRL_ALPHA), count, pixels);
    } else if (depth < 16) {
        size_t first = depth == 4 ? video_get(display->vdg[VDG_VID_CTRL1], VID_CTRL1_CLUT_OFFSET) << 4 : 0;
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            memcpy(pixels + i, display->clut[first | (uint8_t)(pixels[i] >> video_shift_of(VIDEO_Y))], sizeof *pixels);
    }
}

static void draw_overlay(const video_display *display, video_run *run, span shown, line_buffer *line)
{
    uint32_t doubling = video_get(display->vdg[VDG_OVL_CTRL], OVL_CTRL_DOUBLE);
    size_t width = run->count << doubling;
    if (shown.skip >= width)
        return;
    size_t count = shown.count < width - shown.skip ? shown.count : width - shown.skip;
    size_t hidden_half = shown.skip & doubling;
    size_t sources = (hidden_half + count + doubling) >> doubling;
    video_pixel *pixels = run->pixels + (shown.skip >> doubling);
    video_pixel doubled[LINE_ROOM];
    video_run_fill(0, VIDEO_BLOCK, run->pixels + run->count);
    colour_overlay(display, sources, pixels);
    if (doubling)
        video_run_interleave(pixels, pixels, sources + 1, doubled);
    begin_drawing(display, line);
    video_run_blend(doubling ? doubled + hidden_half : pixels, count, line->pixels + shown.left);
}

static void note_buffer(video_display *display, video_channel channel, video_events *events)
{
    uint32_t buffer = video_channel_buffer(display, channel);
    if (buffer != display->shown[channel] && !display->flipped) {
        events->flipped = true;
        display->flipped = true;
    }
    display->shown[channel] = buffer;
    display->bitmaps[channel] = video_channel_bitmap(display, channel);
}

static void scan_channel(video_display *display, video_channel channel, const uint8_t *sdram, line_buffer *line,
                         video_events *events)
{
    const window *bounds = &channel_windows[channel];
    if (!video_channel_enabled(display, channel) || !covers_line(display, bounds))
        return;
    video_run run;
    uint32_t number = (uint32_t)video_field_line(display) - display->vdg[bounds->vstart];
    events->fetch_words += video_fetch(display, channel, number, sdram, &run);
    span shown = span_of(display, bounds);
    if (run.count == 0 || shown.count == 0)
        return;
    note_buffer(display, channel, events);
    if (channel == VIDEO_MAIN)
        draw_main(display, &run, shown, line);
    else
        draw_overlay(display, &run, shown, line);
}

/* Clips the levels, and blanks what lies outside the border. */
static void finish_line(const video_display *display, line_buffer *line, uint32_t *colour, uint8_t *row)
{
    levels range = video_get(display->vdg[VDG_VID_CTRL0], VID_CTRL0_EXPAND) ? expanded_levels : legal_levels;
    span lit = span_of(display, &border_window);
    if (!line->drawn && lit.count == VIDEO_WIDTH) {
        *colour = clip_colour(range, display->vdg[VDG_VID_BORD]);
        return;
    }
    *colour = VIDEO_DRAWN;
    begin_drawing(display, line);
    clip_row(line->pixels, range, row);
    if (lit.count < VIDEO_WIDTH) {
        size_t right = lit.left + lit.count;
        fill(VIDEO_BLACK, VIDEO_WIDTH, line->pixels);
        memcpy(row, line->pixels, lit.left * sizeof *line->pixels);
        memcpy(row + right * sizeof *line->pixels, line->pixels, (VIDEO_WIDTH - right) * sizeof *line->pixels);
    }
}

void video_scan_line(video_display *display, const uint8_t *sdram, video_events *events)
{
    if (video_beam_is_between_pictures(display))
        return;
    int y = video_field_line(display) - video_screen_of(display)->top;
    video_field *field = &display->fields[display->scanning];
    if (!video_get(display->vdg[VDG_VID_CTRL0], VID_CTRL0_ENABLE) || !covers_line(display, &border_window)) {
        field->colours[y] = VIDEO_BLACK;
        return;
    }

    line_buffer line;
    line.drawn = false;
    scan_channel(display, VIDEO_MAIN, sdram, &line, events);
    scan_channel(display, VIDEO_OVERLAY, sdram, &line, events);
    finish_line(display, &line, &field->colours[y], field->rows[y]);

    /* The bus moves at most a word a cycle (p. 148). A FIFO that wants more than that runs dry. */
    uint32_t line_cycles = video_line_cycles(display);
    if (events->fetch_words > line_cycles)
        events->fetch_words = line_cycles;
}
