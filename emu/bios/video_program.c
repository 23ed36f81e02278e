/* Turns what a program has asked of the BIOS into packets for the display, once a field. */
#include "emu/bios/video_service.h"

#include "dma/pixel_layout.h"
#include "emu/bios/video_settings.h"
#include "video/beam.h"

#include <string.h>

typedef struct {
    video_display *display;
    uint64_t cycle;
} vdg_port;

/* The part of a channel's destination that lies on the screen, along one axis. */
typedef struct {
    uint32_t first, end;
} extent;

static void write_vdg(const vdg_port *to, vdg_register target, uint32_t value)
{
    uint32_t command = video_put(target, VDG_MODE2_ADDRESS) | video_put(value, VDG_MODE2_DATA);
    const uint32_t packet[4] = {video_put(1, VDG_MODE2) | command, command, command, command};
    uint32_t reply[4];
    video_receive(to->display, packet, to->cycle, reply);
}

static uint32_t read_vdg(const vdg_port *to, uint32_t address)
{
    const uint32_t packet[4] = {address};
    uint32_t reply[4] = {0};
    video_receive(to->display, packet, to->cycle, reply);
    return reply[1];
}

static void write_clut(const vdg_port *to, uint32_t index, uint32_t colour)
{
    const uint32_t packet[4] = {video_put(1, VDG_MODE1_WRITE) | (VDG_OVL_CLUT_ADDRESS + index), colour};
    uint32_t reply[4];
    video_receive(to->display, packet, to->cycle, reply);
}

static void write_fetch(const vdg_port *to, video_channel channel, fetch_register target, uint32_t value)
{
    uint32_t address = (uint32_t)channel * FETCH_OVERLAY + (uint32_t)target;
    uint32_t command = video_put(address, VDG_MODE2_ADDRESS) | video_put(value, VDG_MODE2_DATA);
    video_receive_fetch(to->display, (const uint32_t[4]){command, command, command, command});
}

static uint32_t within(int32_t value, int32_t limit)
{
    if (value < 0)
        return 0;
    return (uint32_t)(value > limit ? limit : value);
}

static extent on_screen(int32_t offset, int32_t size, int32_t screen)
{
    return (extent){within(offset, screen), within(offset + size, screen)};
}

/* Rounded up, so that a whole number of steps never falls just short of the pixel that it should reach. */
static uint32_t scale_increment(int32_t source, int32_t destination, int fraction_bits)
{
    return (uint32_t)(((source << fraction_bits) + destination - 1) / destination);
}

/* The `size` pixels from `offset`, less `skipped` at the front, as FETCH_ROWS or FETCH_COLUMNS. */
static uint32_t fetch_range(int32_t offset, int32_t size, uint32_t skipped)
{
    skipped = skipped < (uint32_t)size ? skipped : (uint32_t)size - 1;
    return video_put((uint32_t)offset + skipped, FETCH_FIRST) | video_put((uint32_t)size - skipped, FETCH_COUNT);
}

static void send_bitmap(const vdg_port *to, video_channel channel, const bios_video_channel *wanted)
{
    uint32_t type = video_get(wanted->dmaflags, DMA_FLAGS_PIXEL_TYPE);
    uint32_t cluster = video_get(wanted->dmaflags, DMA_FLAGS_CLUSTER);
    bool is_mpeg = transfer_is_mpeg(wanted->dmaflags);
    uint32_t width = video_get(wanted->dmaflags, DMA_FLAGS_XSIZE) * (is_mpeg ? MPEG_MACROBLOCK : 8);
    uint32_t unit = video_fetch_unit(is_mpeg ? MPEG_PIXEL_BITS : pixel_layout_of(type).colour_bits, cluster);
    uint32_t taps = wanted->vfilter == 0 ? 1 : wanted->vfilter;
    write_fetch(to, channel, FETCH_BASE, wanted->base >> FETCH_BASE_SHIFT);
    write_fetch(to, channel, FETCH_MAP,
                video_put(width / unit, FETCH_MAP_UNITS) | video_put(width % unit / 8, FETCH_MAP_EXTRA) |
                    video_put(taps - 1, FETCH_MAP_TAPS));
    write_fetch(to, channel, FETCH_FORMAT,
                video_put(type, FETCH_FORMAT_TYPE) | video_put(cluster, FETCH_FORMAT_CLUSTER) |
                    video_put(1, FETCH_FORMAT_ROW_STEP));
}

static void send_columns(const vdg_port *to, video_channel channel, const bios_video_channel *wanted)
{
    extent shown = on_screen(wanted->dest_xoff, wanted->dest_width, VIDEO_WIDTH);
    uint32_t increment = scale_increment(wanted->src_width, wanted->dest_width, VDG_HSCALE_FRACTION_BITS);
    uint32_t start = within(-wanted->dest_xoff, wanted->dest_width) * increment;
    uint32_t columns = fetch_range(wanted->src_xoff, wanted->src_width, start >> VDG_HSCALE_FRACTION_BITS);
    uint32_t length = video_get(columns, FETCH_COUNT) * VDG_PIXEL_CYCLES;
    uint32_t fraction = start % (1U << VDG_HSCALE_FRACTION_BITS);
    uint32_t left = (uint32_t)video_screen_of(to->display)->left;
    uint32_t hstart = left + shown.first * VDG_PIXEL_CYCLES;
    uint32_t hend = left + shown.end * VDG_PIXEL_CYCLES;
    write_fetch(to, channel, FETCH_COLUMNS, columns);
    if (channel == VIDEO_MAIN) {
        write_vdg(to, VDG_PIX_HSTART, hstart);
        write_vdg(to, VDG_PIX_HEND, hend);
        write_vdg(to, VDG_PIX_PLEN, length);
        write_vdg(to, VDG_PIX_HSCALE0, increment);
        write_vdg(to, VDG_PIX_HSCALE1, video_put(fraction, PIX_HSCALE1_INITIAL) | video_put(1, PIX_HSCALE1_EXPAND));
    } else {
        bool doubled = wanted->dest_width != wanted->src_width;
        uint32_t hidden_half = fraction ? VDG_PIXEL_CYCLES : 0; /* of a doubled pixel that the screen's edge cuts */
        write_vdg(to, VDG_OVL_HSTART, hstart + VDG_OVERLAY_DELAY - hidden_half);
        write_vdg(to, VDG_OVL_HEND, hend + VDG_OVERLAY_DELAY);
        write_vdg(to, VDG_OVL_PLEN, length);
        write_vdg(to, VDG_OVL_CTRL, video_put(wanted->alpha, OVL_CTRL_ALPHA) | video_put(doubled, OVL_CTRL_DOUBLE));
    }
}

/* A field shows every other row of the screen, so the two start at different places in the source. */
static void send_rows(const vdg_port *to, video_channel channel, const bios_video_channel *wanted, uint32_t parity)
{
    video_screen screen = *video_screen_of(to->display);
    extent shown = on_screen(wanted->dest_yoff, wanted->dest_height, screen.height);
    extent lines = {(shown.first + 1 - parity) / 2, (shown.end + 1 - parity) / 2};
    uint32_t increment = scale_increment(wanted->src_height, wanted->dest_height, FETCH_FRACTION_BITS);
    uint32_t skipped = (within(-wanted->dest_yoff, wanted->dest_height) * increment) >> FETCH_FRACTION_BITS;
    uint32_t start = within((int32_t)(lines.first * 2 + parity) - wanted->dest_yoff, wanted->dest_height) * increment;
    write_fetch(to, channel, FETCH_ROWS, fetch_range(wanted->src_yoff, wanted->src_height, skipped));
    write_fetch(to, channel, FETCH_SCALE_START, start - (skipped << FETCH_FRACTION_BITS));
    write_fetch(to, channel, FETCH_SCALE_INCREMENT, increment * 2);
    write_vdg(to, channel == VIDEO_MAIN ? VDG_PIX_VSTART : VDG_OVL_VSTART, (uint32_t)screen.top + lines.first);
    write_vdg(to, channel == VIDEO_MAIN ? VDG_PIX_VEND : VDG_OVL_VEND, (uint32_t)screen.top + lines.end);
}

/* Architecture manual, pp. 204-205, by transfer type. */
static uint32_t display_mode(const bios_video_channel *wanted)
{
    static const uint8_t modes[16] = {
        [1] = VDG_MODE_4_BITS,      [2] = VDG_MODE_16_BITS,     [3] = VDG_MODE_8_BITS,  [4] = VDG_MODE_32_BITS,
        [5] = VDG_MODE_16_BITS,     [6] = VDG_MODE_32_BITS_Z,   [8] = VDG_MODE_16_BITS, [9] = VDG_MODE_TRIPLE,
        [10] = VDG_MODE_TRIPLE + 1, [11] = VDG_MODE_TRIPLE + 2, [13] = VDG_MODE_DOUBLE, [14] = VDG_MODE_DOUBLE + 1,
    };
    if (transfer_is_mpeg(wanted->dmaflags))
        return video_get(wanted->dmaflags, DMA_FLAGS_INTERLACED) ? VDG_MODE_MPEG_INTERLACED : VDG_MODE_MPEG_PROGRESSIVE;
    return modes[video_get(wanted->dmaflags, DMA_FLAGS_PIXEL_TYPE)];
}

static bool has_picture(const bios_video_channel *channel)
{
    return channel->active && channel->base != 0;
}

static void send_modes(const vdg_port *to, const bios_video *video)
{
    const bios_video_channel *primary = &video->channels[VIDEO_MAIN];
    const bios_video_channel *overlay = &video->channels[VIDEO_OVERLAY];
    write_vdg(to, VDG_VID_CTRL0, video_put(1, VID_CTRL0_ENABLE) | video_put(1, VID_CTRL0_EXPAND));
    write_vdg(to, VDG_VID_CTRL1,
              video_put(has_picture(primary), VID_CTRL1_MAIN_ENABLE) |
                  video_put(display_mode(primary), VID_CTRL1_MAIN_MODE) |
                  video_put(has_picture(overlay), VID_CTRL1_OVERLAY_ENABLE) |
                  video_put(display_mode(overlay), VID_CTRL1_OVERLAY_MODE) |
                  video_put(overlay->clut_select >> 4, VID_CTRL1_CLUT_OFFSET));
    write_vdg(to, VDG_VID_INIT, 0);
}

static void send_colours(const vdg_port *to, bios_video *video)
{
    for (uint32_t i = 0; i < VIDEO_CLUT_ENTRIES; i++) {
        if (video->clut_unsent[i])
            write_clut(to, i, video->clut[i]);
        video->clut_unsent[i] = false;
    }
}

/* 0 if the next line on the screen belongs to the first field, which holds the even rows. */
static uint32_t coming_parity(const vdg_port *to)
{
    video_screen screen = *video_screen_of(to->display);
    uint32_t line = read_vdg(to, VDG_VID_VCNT_ADDRESS);
    uint32_t first_end = (uint32_t)(screen.top + screen.height / 2);
    return line >= first_end && line < first_end + read_vdg(to, VDG_VID_AOFF_ADDRESS);
}

void video_service_field(bios_video *video, video_display *display, uint64_t cycle)
{
    const vdg_port to = {display, cycle};
    for (video_channel channel = VIDEO_MAIN; channel < VIDEO_CHANNELS; channel++) {
        const bios_video_channel *wanted = &video->channels[channel];
        if (!has_picture(wanted))
            continue;
        send_bitmap(&to, channel, wanted);
        send_columns(&to, channel, wanted);
        send_rows(&to, channel, wanted, coming_parity(&to));
    }

    /* The rest is sent only when it changes, so that a program's own writes to those registers last. */
    if (video->unsent & UNSENT_MODES)
        send_modes(&to, video);
    if (video->unsent & UNSENT_BORDER)
        write_vdg(&to, VDG_VID_BORD, video->border >> 8);
    if (video->unsent & UNSENT_CLUT)
        send_colours(&to, video);
    video->unsent = 0;
}

void video_service_boot(bios_video *video, video_display *display, uint64_t cycle)
{
    const vdg_port to = {display, cycle};
    memset(video, 0, sizeof *video);
    video->height = (uint32_t)video_screen_of(display)->height;
    video->border = BLACK_BORDER;
    video->is_inherited = true;
    video->unsent = UNSENT_MODES | UNSENT_BORDER;
    write_vdg(&to, VDG_VID_HINT, 1);
    write_vdg(&to, VDG_VID_VINT, read_vdg(&to, VDG_BRD_VEND_ADDRESS));
    video_service_field(video, display, cycle);
}
