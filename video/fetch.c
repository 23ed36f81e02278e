/*
 * Video fetch, with vertical scaling and filtering (Architecture manual, pp. 180-182). There is no line buffer, so
 * every tap of the filter reads its row again.
 */
#include "video/fetch.h"

#include "dma/pixel_layout.h"

#include <string.h>

enum { WHOLE = VIDEO_WHOLE, WIDEST_CELL = 8 };

/* The part of a bitmap that a channel shows. */
typedef struct {
    const uint8_t *sdram;
    pixel_layout layout;
    uint32_t base, width;
    uint32_t left, columns;
    uint32_t top, rows;
    bool is_interlaced; /* an MPEG picture whose fields have their own chroma */
} source;

/* The weights add up to WHOLE. */
typedef struct {
    int above; /* rows from the first tap to the line's own row */
    uint32_t weights[VIDEO_TAPS];
} filter;

bool video_channel_enabled(const video_display *display, video_channel channel)
{
    return video_get(display->vdg[VDG_VID_CTRL1],
                     channel == VIDEO_MAIN ? VID_CTRL1_MAIN_ENABLE : VID_CTRL1_OVERLAY_ENABLE);
}

static uint32_t channel_mode(const video_display *display, video_channel channel)
{
    return video_get(display->vdg[VDG_VID_CTRL1], channel == VIDEO_MAIN ? VID_CTRL1_MAIN_MODE : VID_CTRL1_OVERLAY_MODE);
}

uint32_t video_channel_depth(const video_display *display, video_channel channel)
{
    static const uint8_t depths[] = {4, 16, 32, 32, 16, 16, 16, 16, 16, 8}; /* pp. 204-205 */
    uint32_t mode = channel_mode(display, channel);
    if (channel == VIDEO_MAIN && (mode == VDG_MODE_MPEG_PROGRESSIVE || mode == VDG_MODE_MPEG_INTERLACED))
        return MPEG_PIXEL_BITS;
    uint32_t depth = mode < sizeof depths ? depths[mode] : 0;
    return channel == VIDEO_MAIN && depth < 16 ? 0 : depth; /* only the overlay has a CLUT (p. 183) */
}

static inline pixel_layout channel_layout(const video_display *display, video_channel channel)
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
        .is_interlaced = channel_mode(display, channel) == VDG_MODE_MPEG_INTERLACED,
    };
}

static video_bitmap bitmap_of(source shown)
{
    return (video_bitmap){
        .base = shown.base + shown.layout.colour_at,
        .width = shown.width,
        .left = shown.left,
        .top = shown.top,
        .columns = shown.columns,
        .rows = shown.rows < VIDEO_MOST_BITMAP ? shown.rows : VIDEO_MOST_BITMAP,
        .cell_bits = shown.layout.cell_bits,
        .colour_bits = shown.layout.colour_bits,
        .is_interlaced = shown.is_interlaced,
    };
}

video_bitmap video_channel_bitmap(const video_display *display, video_channel channel)
{
    return bitmap_of(channel_source(display, channel, NULL));
}

/* The bytes of whole blocks of cells from `offset`: in SDRAM itself, unless they wrap at its end. */
static const uint8_t *cells_at(const source *bitmap, uint32_t offset, size_t count, uint8_t *spare)
{
    size_t size = video_whole_blocks(count) * bitmap->layout.cell_bits / 8;
    size_t before_wrap = SDRAM_BYTES - offset;
    if (size <= before_wrap)
        return bitmap->sdram + offset;
    memcpy(spare, bitmap->sdram + offset, before_wrap);
    memcpy(spare + before_wrap, bitmap->sdram, size - before_wrap);
    return spare;
}

/* Rows above and below the source repeat its edge. */
static uint32_t row_in_map(const source *bitmap, int64_t row)
{
    if (row <= 0)
        return bitmap->top;
    return bitmap->top + (row < bitmap->rows ? (uint32_t)row : bitmap->rows - 1);
}

/* The silicon filters only luma (p. 377), so every tap has the chroma of the line's own row. */
static const uint8_t *read_mpeg_row(const source *bitmap, uint32_t y, uint32_t line_y, video_pixel *spare)
{
    video_bitmap picture = bitmap_of(*bitmap);
    for (uint32_t x = 0; x < video_whole_blocks(bitmap->columns); x++) {
        uint32_t colour = video_mpeg_colour(&picture, bitmap->sdram, bitmap->left + x, y, line_y);
        spare[x] = video_pixel_of((uint8_t)(colour >> 24), (uint8_t)(colour >> 16), (uint8_t)(colour >> 8));
    }
    return (const uint8_t *)spare;
}

/* A row's colours side by side, with indices as 32-bit pixels: in SDRAM if they lie so there, else in `spare`. */
static const uint8_t *read_row(const source *bitmap, uint32_t y, video_pixel *spare)
{
    pixel_layout layout = bitmap->layout;
    uint32_t offset = pixel_cell_offset(layout, bitmap->base + layout.colour_at, bitmap->width, bitmap->left, y);
    if (layout.colour_bits >= 16 && layout.cell_bits == layout.colour_bits)
        return cells_at(bitmap, offset, bitmap->columns, (uint8_t *)spare);

    uint8_t wrapped[VIDEO_MAX_RUN * WIDEST_CELL];
    size_t unwanted = layout.colour_bits == 4 ? bitmap->left % 2 : 0;
    const uint8_t *cells = cells_at(bitmap, offset, unwanted + bitmap->columns, wrapped);
    if (layout.colour_bits < 16)
        video_run_from_indices(cells, layout.colour_bits, unwanted + bitmap->columns, spare);
    else
        video_run_gather(cells, layout.cell_bits / 8U, layout.colour_bits / 8U, bitmap->columns, (uint8_t *)spare);
    return (const uint8_t *)(spare + unwanted);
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

static void read_filtered(const source *bitmap, int64_t row, const filter *wanted, video_pixel *to)
{
    video_pixel spare[VIDEO_TAPS][VIDEO_MAX_RUN + VIDEO_BLOCK];
    video_taps taps = {0};
    for (int tap = 0; tap < VIDEO_TAPS; tap++) {
        if (wanted->weights[tap] == 0)
            continue;
        uint32_t y = row_in_map(bitmap, row - wanted->above + tap);
        taps.rows[taps.count] = bitmap->layout.colour_bits == MPEG_PIXEL_BITS
                                    ? read_mpeg_row(bitmap, y, row_in_map(bitmap, row), spare[taps.count])
                                    : read_row(bitmap, y, spare[taps.count]);
        taps.weights[taps.count++] = (uint16_t)wanted->weights[tap];
    }
    if (taps.count == VIDEO_TAPS - 1)
        taps.rows[taps.count++] = taps.rows[0]; /* with no weight */
    if (bitmap->layout.colour_bits == 16)
        video_run_filter_16(&taps, bitmap->columns, to);
    else
        video_run_filter_32(&taps, bitmap->columns, to);
}

uint32_t video_fetch(const video_display *display, video_channel channel, uint32_t line, const uint8_t *sdram,
                     video_run *run)
{
    run->count = 0;
    run->pixels = run->room + VIDEO_BLOCK;
    source bitmap = channel_source(display, channel, sdram);
    if (bitmap.rows == 0 || bitmap.columns == 0)
        return 0;

    const uint32_t *registers = display->fetch[channel];
    uint64_t step =
        (uint64_t)registers[FETCH_SCALE_INCREMENT] * video_get(registers[FETCH_FORMAT], FETCH_FORMAT_ROW_STEP);
    uint64_t position = registers[FETCH_SCALE_START] + line * step;
    int64_t row = (int64_t)(position >> FETCH_FRACTION_BITS);
    uint32_t tap_count = video_get(registers[FETCH_MAP], FETCH_MAP_TAPS) + 1;
    filter taps = filter_for(tap_count, (uint32_t)(position >> (FETCH_FRACTION_BITS - VIDEO_WEIGHT_BITS)) % WHOLE);
    read_filtered(&bitmap, row, &taps, run->pixels);
    run->count = bitmap.columns;
    if (bitmap.layout.colour_bits == MPEG_PIXEL_BITS) /* a byte of luma for each tap, and one of chroma */
        return (bitmap.columns + 3) / 4 * (tap_count + 1);
    return (bitmap.columns * bitmap.layout.colour_bits + 31) / 32 * tap_count;
}
