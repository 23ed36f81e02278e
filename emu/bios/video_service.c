/*
 * The BIOS's video calls: their structures, and which values they refuse (BIOS manual, pp. 34-41).
 *
 * The manual also asks for even heights, aligned widths, one particular hfilter and the display's true size. The
 * vendor's own libraries and samples pass other values, so those are accepted.
 */
#include "emu/bios/video_service.h"

#include "dma/pixel_layout.h"
#include "emu/bios/video_settings.h"

#include <string.h>

/* The words of a VidDisplay. */
enum {
    DISPLAY_WIDTH,
    DISPLAY_HEIGHT,
    DISPLAY_BORDCOLOR,
    DISPLAY_PROGRESSIVE,
    DISPLAY_FPS,
    DISPLAY_PIXEL_ASPECT,
    DISPLAY_SCREEN_ASPECT,
    DISPLAY_RESERVED,
    DISPLAY_WORDS = DISPLAY_RESERVED + 3,
};

/* The words of a VidChannel. */
enum {
    CHANNEL_DMAFLAGS,
    CHANNEL_BASE,
    CHANNEL_DEST_XOFF,
    CHANNEL_DEST_YOFF,
    CHANNEL_DEST_WIDTH,
    CHANNEL_DEST_HEIGHT,
    CHANNEL_SRC_XOFF,
    CHANNEL_SRC_YOFF,
    CHANNEL_SRC_WIDTH,
    CHANNEL_SRC_HEIGHT,
    CHANNEL_OPTIONS,
    CHANNEL_RESERVED,
    CHANNEL_WORDS = CHANNEL_RESERVED + 5,
};

#define OPTIONS_CLUT_SELECT VIDEO_BITS(31, 24)
#define OPTIONS_ALPHA VIDEO_BITS(23, 16)
#define OPTIONS_VFILTER VIDEO_BITS(15, 8)

enum {
    FAILURE = 0,
    SUCCESS = 1,
    DEFAULT = -1,
    MODE_NTSC = 1,
    MODE_PAL = 2,
    TYPE_PIXEL = 3,
    PIXELS_OF_16_BITS = 2,
    MAX_SIZE = 4095, /* what the fetch registers hold */
    MAX_SHRINK = 7,  /* what pixHscale holds */
};

static bool load_words(bios_call *call, uint32_t address, uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++, address += 4) {
        uint8_t bytes[4];
        if (!call_read(call, address, bytes, sizeof bytes))
            return false;
        words[i] = (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
    }
    return true;
}

static bool all_zero(const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (words[i] != 0)
            return false;
    }
    return true;
}

static bool in_range(int32_t value, int32_t low, int32_t high)
{
    return value >= low && value <= high;
}

/* Each *_flaw function says what is wrong with its arguments, or returns NULL. */

static const char *buffer_flaw(video_channel channel, uint32_t dmaflags, uint32_t base)
{
    uint32_t colour_bits = pixel_layout_of(video_get(dmaflags, DMA_FLAGS_PIXEL_TYPE)).colour_bits;
    if (base != 0 && base / SDRAM_BASE != 1)
        return "base is not in SDRAM";
    if (transfer_is_mpeg(dmaflags))
        return channel == VIDEO_MAIN ? NULL : "only the main channel shows MPEG pixels";
    if (video_get(dmaflags, DMA_FLAGS_TYPE) != TYPE_PIXEL)
        return "dmaflags are not those of a pixel transfer";
    if (colour_bits == 0)
        return "the pixel type has no colour";
    if (colour_bits < 16 && channel == VIDEO_MAIN)
        return "only the overlay channel has a CLUT";
    return NULL;
}

static const char *scroll_flaw(int32_t xoff, int32_t yoff)
{
    return in_range(xoff, 0, MAX_SIZE) && in_range(yoff, 0, MAX_SIZE) ? NULL : "a source offset is out of range";
}

static const char *channel_flaw(video_channel channel, const bios_video_channel *wanted)
{
    if (!in_range(wanted->src_width, 1, MAX_SIZE) || !in_range(wanted->src_height, 1, MAX_SIZE) ||
        !in_range(wanted->dest_width, 1, MAX_SIZE) || !in_range(wanted->dest_height, 1, MAX_SIZE))
        return "a width or height is out of range";
    if (!in_range(wanted->dest_xoff, -MAX_SIZE, MAX_SIZE) || !in_range(wanted->dest_yoff, -MAX_SIZE, MAX_SIZE))
        return "a destination offset is out of range";
    if (wanted->src_width > wanted->dest_width * MAX_SHRINK || wanted->src_height > wanted->dest_height * MAX_SHRINK)
        return "the picture shrinks too much";
    if (channel == VIDEO_OVERLAY && wanted->dest_width != wanted->src_width &&
        wanted->dest_width != 2 * wanted->src_width)
        return "the overlay's dest_width is neither src_width nor twice that";
    if (wanted->vfilter != 0 && wanted->vfilter != 2 && wanted->vfilter != 4)
        return "vfilter is not 0, 2 or 4";
    const char *flaw = scroll_flaw(wanted->src_xoff, wanted->src_yoff);
    return flaw ? flaw : buffer_flaw(channel, wanted->dmaflags, wanted->base);
}

bool video_service_is_possible(const bios_video *video)
{
    for (video_channel channel = VIDEO_MAIN; channel < VIDEO_CHANNELS; channel++)
        if (video->channels[channel].active && channel_flaw(channel, &video->channels[channel]))
            return false;
    return video->height == VIDEO_NTSC_HEIGHT || video->height == VIDEO_PAL_HEIGHT;
}

static const char *display_flaw(const uint32_t words[DISPLAY_WORDS])
{
    if ((int32_t)words[DISPLAY_PROGRESSIVE] != DEFAULT && words[DISPLAY_PROGRESSIVE] != 0)
        return "the display is always interlaced";
    if (!all_zero(words + DISPLAY_RESERVED, DISPLAY_WORDS - DISPLAY_RESERVED))
        return "a reserved field of the VidDisplay is not 0";
    return NULL;
}

/* Few programs look at the result, so the user is told why the screen did not change. */
static bool refused(bios_call *call, const char *flaw)
{
    if (flaw)
        call_notice(call, "refused: %s", flaw);
    return flaw != NULL;
}

/* The manual gives no meaning to a destination size of 0, but released programs pass it for the full screen. */
static void place(int32_t *offset, int32_t *size, int32_t screen)
{
    if (*size == 0)
        *size = screen;
    if (*offset == DEFAULT && *size > 0)
        *offset = (screen - *size) / 2;
}

/* Released games set their mode before they have a buffer, with a base of 0. That leaves the base as it was. */
static uint32_t base_or_last(const bios_video *video, video_channel channel, uint32_t base)
{
    return base ? base : video->channels[channel].base;
}

static bool load_channel(bios_call *call, const bios_video *video, video_channel channel, uint32_t address,
                         bios_video_channel *wanted)
{
    uint32_t words[CHANNEL_WORDS];
    *wanted = (bios_video_channel){0};
    if (address == 0)
        return true;
    if (!load_words(call, address, words, CHANNEL_WORDS))
        return false;
    *wanted = (bios_video_channel){
        .active = true,
        .dmaflags = words[CHANNEL_DMAFLAGS],
        .base = base_or_last(video, channel, words[CHANNEL_BASE]),
        .dest_xoff = (int32_t)words[CHANNEL_DEST_XOFF],
        .dest_yoff = (int32_t)words[CHANNEL_DEST_YOFF],
        .dest_width = (int32_t)words[CHANNEL_DEST_WIDTH],
        .dest_height = (int32_t)words[CHANNEL_DEST_HEIGHT],
        .src_xoff = (int32_t)words[CHANNEL_SRC_XOFF],
        .src_yoff = (int32_t)words[CHANNEL_SRC_YOFF],
        .src_width = (int32_t)words[CHANNEL_SRC_WIDTH],
        .src_height = (int32_t)words[CHANNEL_SRC_HEIGHT],
        .clut_select = video_get(words[CHANNEL_OPTIONS], OPTIONS_CLUT_SELECT),
        .alpha = video_get(words[CHANNEL_OPTIONS], OPTIONS_ALPHA),
        .vfilter = video_get(words[CHANNEL_OPTIONS], OPTIONS_VFILTER),
    };
    place(&wanted->dest_xoff, &wanted->dest_width, VIDEO_WIDTH);
    place(&wanted->dest_yoff, &wanted->dest_height, (int32_t)video->height);
    bool reserved = !all_zero(words + CHANNEL_RESERVED, CHANNEL_WORDS - CHANNEL_RESERVED);
    return !refused(call, reserved ? "a reserved field of a VidChannel is not 0" : channel_flaw(channel, wanted));
}

static void configure(bios_video *video, const bios_video_channel channels[VIDEO_CHANNELS], uint32_t border)
{
    memcpy(video->channels, channels, sizeof video->channels);
    video->border = border;
    video->is_inherited = false;
    video->unsent |= UNSENT_MODES | UNSENT_BORDER;
}

void video_service_show_boot_buffer(bios_video *video)
{
    int32_t rows = (int32_t)video->height / 2;
    bios_video_channel channels[VIDEO_CHANNELS] = {0};
    channels[VIDEO_MAIN] = (bios_video_channel){
        .active = true,
        .base = SDRAM_BASE,
        .dmaflags = video_put(VIDEO_BOOT_WIDTH / 8, DMA_FLAGS_XSIZE) | video_put(TYPE_PIXEL, DMA_FLAGS_TYPE) |
                    video_put(1, DMA_FLAGS_CLUSTER) | video_put(PIXELS_OF_16_BITS, DMA_FLAGS_PIXEL_TYPE),
        .src_yoff = (VIDEO_BOOT_HEIGHT - rows) / 2,
        .src_width = VIDEO_BOOT_WIDTH,
        .src_height = rows,
        .dest_width = VIDEO_WIDTH,
        .dest_height = (int32_t)video->height,
    };
    configure(video, channels, video->border);
}

/* int _VidConfig(VidDisplay *display, VidChannel *main, VidChannel *osd, void *reserved) */
uint32_t video_service_config(bios_call *call, bios_video *video)
{
    uint32_t display[DISPLAY_WORDS] = {[DISPLAY_BORDCOLOR] = video->border};
    if (call->arg[0] != 0 &&
        (!load_words(call, call->arg[0], display, DISPLAY_WORDS) || refused(call, display_flaw(display))))
        return FAILURE;
    bios_video_channel channels[VIDEO_CHANNELS];
    if (!load_channel(call, video, VIDEO_MAIN, call->arg[1], &channels[VIDEO_MAIN]) ||
        !load_channel(call, video, VIDEO_OVERLAY, call->arg[2], &channels[VIDEO_OVERLAY]) ||
        refused(call, call->arg[3] != 0 ? "the reserved argument is not 0" : NULL))
        return FAILURE;
    configure(video, channels, display[DISPLAY_BORDCOLOR]);
    return SUCCESS;
}

/* void _VidSetup(void *base, long dmaflags, int width, int height, int vfilter) */
uint32_t video_service_setup(bios_call *call, bios_video *video)
{
    bios_video_channel channels[VIDEO_CHANNELS] = {0};
    channels[VIDEO_MAIN] = (bios_video_channel){
        .active = true,
        .base = base_or_last(video, VIDEO_MAIN, call->arg[0]),
        .dmaflags = call->arg[1],
        .src_width = (int32_t)call->arg[2],
        .src_height = (int32_t)call->arg[3],
        .vfilter = call->arg[4],
        .dest_width = VIDEO_WIDTH,
        .dest_height = (int32_t)video->height,
    };
    if (refused(call, channel_flaw(VIDEO_MAIN, &channels[VIDEO_MAIN])))
        return FAILURE;
    configure(video, channels, BLACK_BORDER);
    return SUCCESS;
}

static uint32_t ratio(uint32_t x, uint32_t y)
{
    return x << 16 | y;
}

/* int _VidQueryConfig(VidDisplay *display) */
uint32_t video_service_query_config(bios_call *call, bios_video *video)
{
    bool pal = video->height == VIDEO_PAL_HEIGHT;
    const uint32_t words[DISPLAY_WORDS] = {
        [DISPLAY_WIDTH] = VIDEO_WIDTH,
        [DISPLAY_HEIGHT] = video->height,
        [DISPLAY_BORDCOLOR] = video->border,
        [DISPLAY_FPS] = pal ? 50U << 16 : (uint32_t)((60000ULL << 16) / 1001),
        [DISPLAY_PIXEL_ASPECT] = pal ? ratio(16, 15) : ratio(8, 9),
        [DISPLAY_SCREEN_ASPECT] = ratio(4, 3),
    };
    if (call->arg[0])
        call_store_words(call, call->arg[0], words, DISPLAY_WORDS);
    return pal ? MODE_PAL : MODE_NTSC;
}

static bios_video_channel *active_channel(bios_video *video, uint32_t which)
{
    if (which == VIDEO_MAIN && video->is_inherited)
        video_service_show_boot_buffer(video);
    return which < VIDEO_CHANNELS && video->channels[which].active ? &video->channels[which] : NULL;
}

/* int _VidChangeBase(int which, long dmaflags, void *base) */
uint32_t video_service_change_base(bios_call *call, bios_video *video)
{
    bios_video_channel *channel = active_channel(video, call->arg[0]);
    if (!channel || refused(call, buffer_flaw((video_channel)call->arg[0], call->arg[1], call->arg[2])))
        return FAILURE;
    channel->dmaflags = call->arg[1];
    channel->base = base_or_last(video, (video_channel)call->arg[0], call->arg[2]);
    video->unsent |= UNSENT_MODES;
    return SUCCESS;
}

/* int _VidChangeScroll(int which, int xoff, int yoff) */
uint32_t video_service_change_scroll(bios_call *call, bios_video *video)
{
    bios_video_channel *channel = active_channel(video, call->arg[0]);
    if (!channel || refused(call, scroll_flaw((int32_t)call->arg[1], (int32_t)call->arg[2])))
        return FAILURE;
    channel->src_xoff = (int32_t)call->arg[1];
    channel->src_yoff = (int32_t)call->arg[2];
    return SUCCESS;
}

/* int _VidSetCLUTRange(int first, int count, unsigned long colors[]); fails if some did not fit. */
uint32_t video_service_set_clut_range(bios_call *call, bios_video *video)
{
    uint32_t first = call->arg[0];
    if (first >= VIDEO_CLUT_ENTRIES || (int32_t)call->arg[1] < 0)
        return FAILURE;
    uint32_t room = VIDEO_CLUT_ENTRIES - first;
    uint32_t count = call->arg[1] < room ? call->arg[1] : room;
    if (!load_words(call, call->arg[2], video->clut + first, count))
        return FAILURE;
    for (uint32_t i = first; i < first + count; i++)
        video->clut_unsent[i] = true;
    video->unsent |= UNSENT_CLUT;
    return count == call->arg[1] ? SUCCESS : FAILURE;
}

/* void _VidSetBorderColor(unsigned color) */
uint32_t video_service_set_border_color(bios_call *call, bios_video *video)
{
    video->border = call->arg[0];
    video->unsent |= UNSENT_BORDER;
    return SUCCESS;
}

/* void _VidSetOutputType(int type). It tunes the analogue encoder, which lies beyond the chip's digital output. */
uint32_t video_service_set_output_type(bios_call *call, bios_video *video)
{
    video->output_type = call->arg[0];
    return SUCCESS;
}
