/*
 * Video fetch, with vertical scaling and filtering (Architecture manual, pp. 180-182). There is no line buffer, so
 * every tap of the filter reads its row again.
 */
#include "video/fetch.h"

#include "dma/pixel_layout.h"

#include <string.h>

enum {
    MAX_TAPS = 4,
    WEIGHT_BITS = 8,
    WHOLE = 1 << WEIGHT_BITS,
    BLOCK_BYTES = VIDEO_RUN_BLOCK * VIDEO_PIXEL_BYTES,
};

/* The part of a bitmap that a channel shows. */
typedef struct {
    const uint8_t *sdram;
    pixel_layout layout;
    uint32_t base, width;
    uint32_t left, columns;
    uint32_t top, rows;
} source;

/* The weights add up to WHOLE. */
typedef struct {
    int above; /* rows from the first tap to the line's own row */
    uint32_t weights[MAX_TAPS];
} filter;

bool video_channel_enabled(const video_display *display, video_channel channel)
{
    return video_get(display->vdg[VDG_VID_CTRL1],
                     channel == VIDEO_MAIN ? VID_CTRL1_MAIN_ENABLE : VID_CTRL1_OVERLAY_ENABLE);
}

uint32_t video_channel_depth(const video_display *display, video_channel channel)
{
    static const uint8_t depths[] = {4, 16, 32, 32, 16, 16, 16, 16, 16, 8}; /* pp. 204-205 */
    uint32_t mode =
        video_get(display->vdg[VDG_VID_CTRL1], channel == VIDEO_MAIN ? VID_CTRL1_MAIN_MODE : VID_CTRL1_OVERLAY_MODE);
    uint32_t depth = mode < sizeof depths ? depths[mode] : 0;
    return channel == VIDEO_MAIN && depth < 16 ? 0 : depth; /* only the overlay has a CLUT (p. 183) */
}

static pixel_layout channel_layout(const video_display *display, video_channel channel)
{
    pixel_layout layout = pixel_layout_of(video_get(display->fetch[channel][FETCH_FORMAT], FETCH_FORMAT_TYPE));
    uint8_t depth = (uint8_t)video_channel_depth(display, channel);
    /* Where the DMA and the VDG disagree, the VDG unpacks the bytes in its own way. */
    return layout.colour_bits == depth ? layout : (pixel_layout){.cell_bits = depth, .colour_bits = depth};
}

static uint32_t channel_base(const video_display *display, video_channel channel)
{
    return (display->fetch[channel][FETCH_BASE] << FETCH_BASE_SHIFT) % SDRAM_BYTES;
}

uint32_t video_channel_buffer(const video_display *display, video_channel channel)
{
    return SDRAM_BASE + channel_base(display, channel) + channel_layout(display, channel).colour_at;
}

static source channel_source(const video_display *display, video_channel channel, const uint8_t *sdram)
{
    const uint32_t *registers = display->fetch[channel];
    pixel_layout layout = channel_layout(display, channel);
    if (layout.colour_bits == 0)
        return (source){0};
    uint32_t unit = video_fetch_unit(layout.colour_bits, video_get(registers[FETCH_FORMAT], FETCH_FORMAT_CLUSTER));
    return (source){
        .sdram = sdram,
        .layout = layout,
        .base = channel_base(display, channel),
        .width = video_get(registers[FETCH_MAP], FETCH_MAP_UNITS) * unit +
                 video_get(registers[FETCH_MAP], FETCH_MAP_EXTRA) * 8,
        .left = video_get(registers[FETCH_COLUMNS], FETCH_FIRST),
        .columns = video_get(registers[FETCH_COLUMNS], FETCH_COUNT),
        .top = video_get(registers[FETCH_ROWS], FETCH_FIRST),
        .rows =
            video_get(registers[FETCH_ROWS], FETCH_COUNT) * video_get(registers[FETCH_FORMAT], FETCH_FORMAT_ROW_STEP),
    };
}

static void unpack_32(const uint8_t *from, size_t stride, size_t count, uint8_t *restrict to)
{
    if (stride == VIDEO_PIXEL_BYTES) {
        memcpy(to, from, count * VIDEO_PIXEL_BYTES);
        return;
    }
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * VIDEO_PIXEL_BYTES, from + i * stride, VIDEO_PIXEL_BYTES);
}

/* Six bits of Y, and five each of Cr and Cb, with zeros added below (p. 204). */
static void unpack_16(const uint8_t *from, size_t stride, size_t count, uint8_t *restrict to)
{
    for (size_t i = 0; i < count; i++, from += stride, to += VIDEO_PIXEL_BYTES) {
        uint16_t packed = (uint16_t)(from[0] << 8 | from[1]);
        to[VIDEO_Y] = (uint8_t)(packed >> 8 & 0xfc);
        to[VIDEO_CR] = (uint8_t)(packed >> 2 & 0xf8);
        to[VIDEO_CB] = (uint8_t)((packed & 0x1f) << 3);
        to[VIDEO_ALPHA] = 0;
    }
}

static void unpack_indices(const source *bitmap, uint32_t offset, uint32_t first_bit, uint8_t *restrict to)
{
    uint32_t bits = bitmap->layout.colour_bits;
    memset(to, 0, (size_t)bitmap->columns * VIDEO_PIXEL_BYTES);
    for (uint32_t i = 0, bit = first_bit; i < bitmap->columns; i++, bit += bits, to += VIDEO_PIXEL_BYTES) {
        uint8_t byte = (uint8_t)(bitmap->sdram[(offset + bit / 8) % SDRAM_BYTES] << bit % 8);
        to[VIDEO_Y] = (uint8_t)(byte >> (8 - bits));
    }
}

/* Rows above and below the source repeat its edge. */
static void read_row(const source *bitmap, int64_t row, uint8_t *restrict to)
{
    uint32_t y = bitmap->top;
    if (row > 0)
        y += row < bitmap->rows ? (uint32_t)row : bitmap->rows - 1;
    pixel_layout layout = bitmap->layout;
    uint32_t offset = pixel_cell_offset(layout, bitmap->base + layout.colour_at, bitmap->width, bitmap->left, y);
    if (layout.colour_bits < 16) {
        unpack_indices(bitmap, offset, bitmap->left * layout.cell_bits % 8, to);
        return;
    }

    /* Colours are aligned to their size, so a row can wrap at the end of SDRAM but a colour cannot. */
    size_t stride = layout.cell_bits / 8U;
    size_t before_wrap = (SDRAM_BYTES - offset + stride - 1) / stride;
    size_t count = before_wrap < bitmap->columns ? before_wrap : bitmap->columns;
    const uint8_t *rest = bitmap->sdram + (offset + count * stride) % SDRAM_BYTES;
    void (*unpack)(const uint8_t *, size_t, size_t, uint8_t *) = layout.colour_bits == 16 ? unpack_16 : unpack_32;
    unpack(bitmap->sdram + offset, stride, count, to);
    unpack(rest, stride, bitmap->columns - count, to + count * VIDEO_PIXEL_BYTES);
}

/*
 * Two taps interpolate (p. 180). The coefficients for more are unpublished, but their purpose is to stop flicker, so
 * three are taken to be 1:2:1, and four the cubic B-spline.
 */
static filter filter_for(uint32_t taps, uint32_t fraction)
{
    uint32_t rest = WHOLE - fraction;
    switch (taps) {
    case 1: return (filter){0, {WHOLE}};
    case 2: return (filter){0, {rest, fraction}};
    case 3: return (filter){1, {WHOLE / 4, WHOLE / 2, WHOLE / 4}};
    default: break;
    }
    uint32_t first = rest * rest * rest / (6 * WHOLE * WHOLE);
    uint32_t last = fraction * fraction * fraction / (6 * WHOLE * WHOLE);
    uint32_t third = fraction + first - 2 * last; /* which puts the centre of weight at `fraction` */
    return (filter){1, {first, WHOLE - first - third - last, third, last}};
}

static void accumulate(uint16_t *restrict sums, const uint8_t *restrict bytes, uint16_t weight, size_t size)
{
    for (size_t block = 0; block < size; block += BLOCK_BYTES) {
        for (size_t i = 0; i < BLOCK_BYTES; i++)
            sums[block + i] = (uint16_t)(sums[block + i] + bytes[block + i] * weight);
    }
}

static void round_sums(const uint16_t *restrict sums, uint8_t *restrict bytes, size_t size)
{
    for (size_t block = 0; block < size; block += BLOCK_BYTES) {
        for (size_t i = 0; i < BLOCK_BYTES; i++)
            bytes[block + i] = (uint8_t)((uint16_t)(sums[block + i] + WHOLE / 2) >> WEIGHT_BITS);
    }
}

static void read_filtered(const source *bitmap, int64_t row, const filter *taps, uint8_t *to)
{
    uint16_t sums[VIDEO_MAX_RUN * VIDEO_PIXEL_BYTES];
    size_t used = (size_t)bitmap->columns * VIDEO_PIXEL_BYTES;
    size_t size = (used + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
    memset(sums, 0, size * sizeof sums[0]);
    memset(to + used, 0, size - used);
    for (int tap = 0; tap < MAX_TAPS; tap++) {
        if (taps->weights[tap] == 0)
            continue;
        read_row(bitmap, row - taps->above + tap, to);
        accumulate(sums, to, (uint16_t)taps->weights[tap], size);
    }
    round_sums(sums, to, size);
}

uint32_t video_fetch(const video_display *display, video_channel channel, uint32_t line, const uint8_t *sdram,
                     video_run *run)
{
    run->count = 0;
    source bitmap = channel_source(display, channel, sdram);
    if (bitmap.rows == 0 || bitmap.columns == 0)
        return 0;

    const uint32_t *registers = display->fetch[channel];
    uint64_t step =
        (uint64_t)registers[FETCH_SCALE_INCREMENT] * video_get(registers[FETCH_FORMAT], FETCH_FORMAT_ROW_STEP);
    uint64_t position = registers[FETCH_SCALE_START] + line * step;
    int64_t row = (int64_t)(position >> FETCH_FRACTION_BITS);
    uint32_t tap_count = video_get(registers[FETCH_MAP], FETCH_MAP_TAPS) + 1;
    filter taps = filter_for(tap_count, (uint32_t)(position >> (FETCH_FRACTION_BITS - WEIGHT_BITS)) % WHOLE);
    if (taps.weights[taps.above] == WHOLE)
        read_row(&bitmap, row, run->bytes);
    else
        read_filtered(&bitmap, row, &taps, run->bytes);
    run->count = bitmap.columns;
    return (bitmap.columns * bitmap.layout.colour_bits + 31) / 32 * tap_count;
}
