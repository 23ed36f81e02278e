#include "emu/tools/common/view.h"

#include <stdio.h>

const char *const view_part_names[VIEW_PARTS] = {"main channel", "overlay channel", "border"};

/* In pixels from the screen's left edge, and in lines of a field from its top. */
typedef struct {
    int left, right, top, bottom;
} screen_window;

static screen_window window_of(const video_display *video, view_part part)
{
    static const vdg_register bounds[VIEW_PARTS][4] = {
        {VDG_PIX_HSTART, VDG_PIX_HEND, VDG_PIX_VSTART, VDG_PIX_VEND},
        {VDG_OVL_HSTART, VDG_OVL_HEND, VDG_OVL_VSTART, VDG_OVL_VEND},
        {VDG_BRD_HSTART, VDG_BRD_HEND, VDG_BRD_VSTART, VDG_BRD_VEND},
    };
    const video_screen *screen = video_screen_of(video);
    int edge = screen->left + (part == VIEW_OVERLAY ? VDG_OVERLAY_DELAY : 0);
    const vdg_register *own = bounds[part];
    return (screen_window){((int)video->vdg[own[0]] - edge) / VDG_PIXEL_CYCLES,
                           ((int)video->vdg[own[1]] - edge) / VDG_PIXEL_CYCLES, (int)video->vdg[own[2]] - screen->top,
                           (int)video->vdg[own[3]] - screen->top};
}

static int screen_line(const video_display *video)
{
    return video_field_line(video) - video_screen_of(video)->top;
}

static int lines_of(const video_display *video)
{
    return video_screen_of(video)->height / 2;
}

/* Rows of the buffer from one line of a field to the next, with FETCH_FRACTION_BITS. */
static uint64_t row_step(const video_display *video, video_channel channel)
{
    const uint32_t *fetch = video->fetch[channel];
    return (uint64_t)fetch[FETCH_SCALE_INCREMENT] * video_get(fetch[FETCH_FORMAT], FETCH_FORMAT_ROW_STEP);
}

/* The BIOS starts each field at its own place in the buffer, which gives the very row at which the buffer begins. */
static double top_row(const aries_machine *machine, video_channel channel, screen_window window)
{
    const video_display *video = &inspect_chip(machine)->video;
    uint64_t step = row_step(video, channel);
    uint64_t start = video->fetch[channel][FETCH_SCALE_START];
    if (!step)
        return 2 * window.top;
    if (!inspect_chip(machine)->has_traps || !inspect_bios(machine)->video.channels[channel].active) {
        int64_t whole_lines = (int64_t)(start / step);
        return (double)(2 * (window.top - whole_lines));
    }
    int64_t row = 2 * window.top + (video_field_line(video) != (int)video->line);
    return (double)(row * (int64_t)step - 2 * (int64_t)start) / (double)step;
}

static void describe_channel(const aries_machine *machine, video_channel channel, char text[VIEW_TEXT_BYTES])
{
    const video_display *video = &inspect_chip(machine)->video;
    screen_window window = window_of(video, (view_part)channel);
    video_bitmap bitmap = video_channel_bitmap(video, channel);
    double rows_a_line = (double)row_step(video, channel) / (1 << FETCH_FRACTION_BITS);
    int length =
        snprintf(text, VIEW_TEXT_BYTES, "%ux%u at (%d, %.2f), %d wide, %.5f rows a line, %u-tap", bitmap.columns,
                 bitmap.rows, window.left, top_row(machine, channel, window), window.right - window.left, rows_a_line,
                 video_get(video->fetch[channel][FETCH_MAP], FETCH_MAP_TAPS) + 1);
    if (!inspect_chip(machine)->has_traps || !inspect_bios(machine)->video.channels[channel].active)
        length +=
            snprintf(text + length, VIEW_TEXT_BYTES - (size_t)length, ", lines %d to %d", window.top, window.bottom);
    char *rest = text + length;
    size_t room = VIEW_TEXT_BYTES - (size_t)length;
    uint32_t control = video->vdg[VDG_OVL_CTRL];
    if (channel == VIDEO_MAIN)
        snprintf(rest, room, ", pixHscale $%x $%x", video->vdg[VDG_PIX_HSCALE0], video->vdg[VDG_PIX_HSCALE1]);
    else
        snprintf(rest, room, "%s, alpha %u", video_get(control, OVL_CTRL_DOUBLE) ? ", doubled" : "",
                 bitmap.colour_bits == 16 ? video_get(control, OVL_CTRL_ALPHA) : 0);
}

static bool is_shown(const video_display *video, video_channel channel)
{
    screen_window window = window_of(video, (view_part)channel);
    video_bitmap bitmap = video_channel_bitmap(video, channel);
    return video_get(video->vdg[VDG_VID_CTRL0], VID_CTRL0_ENABLE) && video_channel_enabled(video, channel) &&
           bitmap.columns && bitmap.rows && window.left < window.right && window.top < window.bottom;
}

static bool covers_screen(const video_display *video, screen_window window)
{
    return window.left <= 0 && window.right >= VIDEO_WIDTH && window.top <= 0 && window.bottom >= lines_of(video);
}

static void describe_border(const video_display *video, view_settings *settings)
{
    bool is_enabled = video_get(video->vdg[VDG_VID_CTRL0], VID_CTRL0_ENABLE);
    uint32_t colour = is_enabled ? video->vdg[VDG_VID_BORD] : VIDEO_BLACK;
    bool is_covered = settings->is_shown[VIDEO_MAIN] && covers_screen(video, window_of(video, VIEW_MAIN));
    screen_window lit = window_of(video, VIEW_BORDER);
    char *text = settings->parts[VIEW_BORDER];
    int length = is_covered ? sprintf(text, "covered") : sprintf(text, "$%06x", colour);
    settings->is_blank = colour == VIDEO_BLACK && !settings->is_shown[VIDEO_MAIN] && !settings->is_shown[VIDEO_OVERLAY];
    if (settings->is_blank)
        return;
    if (!video_get(video->vdg[VDG_VID_CTRL0], VID_CTRL0_EXPAND))
        length += sprintf(text + length, ", levels clipped");
    if (!covers_screen(video, lit))
        sprintf(text + length, ", black outside columns %d to %d and lines %d to %d", lit.left, lit.right, lit.top,
                lit.bottom);
}

void view_read_settings(const aries_machine *machine, view_settings *settings)
{
    const video_display *video = &inspect_chip(machine)->video;
    memset(settings, 0, sizeof *settings);
    for (video_channel channel = VIDEO_MAIN; channel < VIDEO_CHANNELS; channel++) {
        settings->is_shown[channel] = is_shown(video, channel);
        if (settings->is_shown[channel])
            describe_channel(machine, channel, settings->parts[channel]);
        else
            strcpy(settings->parts[channel], "off");
    }
    describe_border(video, settings);
    uint32_t depth = video_channel_depth(video, VIDEO_OVERLAY);
    settings->has_palette = settings->is_shown[VIDEO_OVERLAY] && depth < 16;
    size_t first = depth == 4 ? video_get(video->vdg[VDG_VID_CTRL1], VID_CTRL1_CLUT_OFFSET) << 4 : 0;
    if (settings->has_palette)
        memcpy(settings->palette, video->clut[first], ((size_t)1 << depth) * VIDEO_PIXEL_BYTES);
}

bool view_is_scanning(const aries_machine *machine)
{
    return !video_beam_is_between_pictures(&inspect_chip(machine)->video);
}

bool view_is_on_last_line(const aries_machine *machine)
{
    return screen_line(&inspect_chip(machine)->video) == lines_of(&inspect_chip(machine)->video) - 1;
}

uint64_t view_last_line_cycle(const aries_machine *machine)
{
    const video_display *video = &inspect_chip(machine)->video;
    int line = screen_line(video);
    /* The first field ends half way through a line, which is still numbered as one of its own. */
    if (video->field_start > video->line_start || (video->field_start == video->line_start && video->line > 1))
        line -= (int)video->vdg[VDG_VID_AOFF];
    int lines_ahead = lines_of(video) - 1 - line;
    return lines_ahead > 0 ? video->line_start + (uint64_t)lines_ahead * video_line_cycles(video) + 1 : 0;
}

uint32_t view_rows_scanned(const aries_machine *machine, video_channel channel)
{
    const video_display *video = &inspect_chip(machine)->video;
    int lines = screen_line(video) - window_of(video, (view_part)channel).top;
    uint64_t position = video->fetch[channel][FETCH_SCALE_START] + (uint64_t)lines * row_step(video, channel);
    return lines < 0 ? 0 : (uint32_t)dma_earlier((position >> FETCH_FRACTION_BITS) + 1, VIDEO_MOST_BITMAP);
}

void view_apply_palette(const view_settings *settings, uint8_t *pixels, size_t count)
{
    for (uint8_t *pixel = pixels; settings->has_palette && count--; pixel += VIDEO_PIXEL_BYTES)
        memcpy(pixel, settings->palette[pixel[VIDEO_Y]], VIDEO_PIXEL_BYTES);
}
