/* Pixel commands: their rectangles and chains of strips, and what those cost (Architecture manual, pp. 152-159). */
#include "dma/bytes.h"
#include "dma/pixel_run.h"
#include "dma/transfer.h"

#include <string.h>

enum {
    BACKWARD_ALONG = 1 << 0, /* the A flag */
    VERTICAL = 1 << 8,
    BACKWARD_ACROSS = 1 << 9, /* the B flag */
    CLUSTER = 1 << 11,
    CHAIN_LAST = 1 << 30,
    PLAIN_TILE_BITS = 7,
};

typedef struct {
    uint32_t position, length;
} pixel_span;

static pixel_span span_of(uint32_t field, unsigned pixel_order)
{
    return (pixel_span){(field & 0x7ff) >> pixel_order, (field >> 16 & 0x3ff) >> pixel_order};
}

static uint32_t width_of(const dma_transfer *transfer)
{
    return 8 * dma_length(transfer->flags);
}

/*
 * The chip's tiled order is unpublished. For timing alone, tiles lie row after row. By default one is 16 bytes by 8
 * rows, or 32 by 16 if clustered: the steps of a bitmap's width and height (BIOS manual, pp. 37-38), which multiply to
 * the boundaries that its base has to lie on (p. 148).
 */
static unsigned open_strip(const dma_transfer *transfer, const dma_timing *timing, sdram_rows *rows)
{
    const transfer_strip *strip = &transfer->strip;
    unsigned doubling = (transfer->flags & CLUSTER) != 0;
    unsigned height_bits = timing->pixel_tile_order + doubling;
    unsigned width_bits = PLAIN_TILE_BITS - timing->pixel_tile_order + doubling;
    unsigned tile_bits = height_bits + width_bits;
    uint32_t item_bytes = transfer->format.cell;
    uint32_t row_bytes = (width_of(transfer) >> transfer->format.pixel_order) * item_bytes;
    uint32_t band_bytes = (row_bytes + (1U << width_bits) - 1) >> width_bits << tile_bits;
    uint32_t end = strip->start + strip->length - 1;
    unsigned cycles = 0;
    if (transfer->flags & VERTICAL) {
        uint32_t column = transfer->base + (strip->across * item_bytes >> width_bits << tile_bits);
        for (uint32_t band = strip->start >> height_bits; band <= end >> height_bits; band++)
            cycles += sdram_open(rows, timing, (column + band * band_bytes) >> SDRAM_PAGE_BITS);
        return cycles;
    }
    uint32_t band = transfer->base + (strip->across >> height_bits) * band_bytes;
    uint32_t first = strip->start * item_bytes >> width_bits << tile_bits;
    uint32_t last = end * item_bytes >> width_bits << tile_bits;
    return sdram_open_range(rows, timing, band + first, last - first + 1);
}

static bool take_chain_strip(dma_transfer *transfer, const dma_port *port)
{
    static const int steps[4] = {1, 0, -1, 0};
    uint32_t link;
    if (!transfer_command_words(transfer, port, &link, 1))
        return false;
    if (link & CHAIN_LAST)
        transfer->chain_open = false;
    pixel_span along = span_of(link, transfer->flags & VERTICAL ? 0 : transfer->format.pixel_order);
    transfer->strip.start = along.position;
    transfer->strip.length = along.length;
    transfer->strip.across = (transfer->strip.across + (uint32_t)steps[link >> 14 & 3]) & 0x7ff;
    return true;
}

/* Steps past finished and empty strips, and returns the cycles that this takes. */
static unsigned find_next_strip(dma_transfer *transfer, const dma_port *port, sdram_rows *rows)
{
    transfer_strip *strip = &transfer->strip;
    unsigned cycles = 0;
    while (!transfer->finished && strip->done == strip->length) {
        strip->done = 0;
        if (strip->following) {
            strip->following--;
            strip->across += transfer->flags & BACKWARD_ACROSS ? UINT32_MAX : 1;
        } else if (transfer->chain_open && take_chain_strip(transfer, port)) {
            /* Without warning of its end, the controller reads past it, and has to drop what it read (p. 155). */
            cycles += 1 + (transfer->chain_open || transfer->last_word ? 0 : port->timing->main_chain_end);
        } else {
            transfer->finished = true;
        }
    }
    return cycles + (transfer->finished || !rows ? 0 : open_strip(transfer, port->timing, rows));
}

void transfer_start_pixels(dma_transfer *transfer, const dma_port *port, uint32_t x, uint32_t y)
{
    transfer->format = pixel_format_of(transfer->flags);
    pixel_span columns = span_of(x, transfer->format.pixel_order);
    pixel_span rows = span_of(y, 0);
    pixel_span along = transfer->flags & VERTICAL ? rows : columns;
    pixel_span across = transfer->flags & VERTICAL ? columns : rows;
    uint32_t following = across.length && along.length ? across.length - 1 : 0;
    transfer->strip = (transfer_strip){
        .start = along.position,
        .length = across.length ? along.length : 0,
        .across = across.position + (transfer->flags & BACKWARD_ACROSS ? following : 0),
        .following = following,
    };
    if (across.length && !along.length && !(transfer->flags & BACKWARD_ACROSS))
        transfer->strip.across += across.length - 1;
    find_next_strip(transfer, port, NULL);
}

transfer_extent transfer_measure_pixels(dma_transfer *transfer, const dma_port *port)
{
    transfer_strip *strip = &transfer->strip;
    pixel_span along = {strip->start, strip->length};
    pixel_span across = {strip->across - (transfer->flags & BACKWARD_ACROSS ? strip->following : 0),
                         strip->following + 1};
    pixel_span columns = transfer->flags & VERTICAL ? across : along;
    pixel_span rows = transfer->flags & VERTICAL ? along : across;
    uint32_t cell = transfer->format.cell;
    uint32_t stride = (width_of(transfer) >> transfer->format.pixel_order) * cell;
    uint32_t corner = (transfer->base & ~1U) + rows.position * stride + columns.position * cell;
    transfer_extent extent = {{.start = transfer->internal},
                              transfer_rectangle(corner, columns.length * cell, stride, rows.length)};
    while (!transfer->finished) {
        extent.internal.size += strip->length * (strip->following + 1) << transfer->format.size_order;
        *strip = (transfer_strip){0};
        find_next_strip(transfer, port, NULL);
    }
    return extent;
}

unsigned transfer_open_pixels(const dma_transfer *transfer, const dma_timing *timing, sdram_rows *rows)
{
    return open_strip(transfer, timing, rows);
}

pixel_run transfer_next_pixels(const dma_transfer *transfer, uint8_t *sdram, unsigned count)
{
    const transfer_strip *strip = &transfer->strip;
    const pixel_format *format = &transfer->format;
    bool backward = transfer->flags & BACKWARD_ALONG;
    uint32_t along = strip->start + (backward ? strip->length - 1 - strip->done : strip->done);
    uint32_t row_bytes = (width_of(transfer) >> format->pixel_order) * format->cell;
    uint32_t stride = transfer->flags & VERTICAL ? row_bytes : format->cell;
    uint32_t offset = along * stride + strip->across * (transfer->flags & VERTICAL ? format->cell : row_bytes);
    return (pixel_run){sdram, (transfer->base & ~1U) + offset, backward ? -stride : stride, count};
}

/* Moves the next `count` items of the strip. `step` is their size, or 0 to write one item over and over. */
static void move_items(dma_transfer *transfer, const dma_port *port, uint8_t *items, unsigned step, unsigned count)
{
    const pixel_format *format = &transfer->format;
    pixel_run run = transfer_next_pixels(transfer, port->sdram, count);
    if (transfer->flags & DMA_READ)
        pixel_run_read(run, format, items);
    else
        pixel_run_write(run, format, items, step);
    transfer->strip.done += count;
}

/* A column needs a burst for each pixel, and a comparison has to read the stored Z first (p. 153). */
static unsigned beat_cycles(const dma_transfer *transfer, const dma_timing *timing, unsigned bytes)
{
    unsigned bursts = transfer->flags & VERTICAL ? bytes >> transfer->format.size_order
                                                 : (bytes + 4 * SDRAM_BURST_WORDS - 1) / (4 * SDRAM_BURST_WORDS);
    return bursts * (SDRAM_BURST_WORDS + (transfer->format.compare ? timing->pixel_z : 0));
}

transfer_rest transfer_foresee_pixels(const dma_transfer *transfer, const dma_timing *timing)
{
    const transfer_strip *strip = &transfer->strip;
    uint32_t bytes = (strip->length * (strip->following + 1) - strip->done) << transfer->format.size_order;
    return (transfer_rest){beat_cycles(transfer, timing, bytes), transfer->internal, (bytes + 3) & ~3U, 0};
}

/* A direct command's 16-bit pixel is the top half of its data. */
static uint32_t fixed_long(const dma_transfer *transfer)
{
    bool is_word = transfer->flags & DMA_DIRECT && transfer->format.size_order == 1;
    return is_word ? (transfer->data >> 16) * 0x10001 : transfer->data;
}

/* One beat, which may take in several strips. A word of the source is read only once an item needs it. */
static transfer_beat move_beat(dma_transfer *transfer, const dma_port *port, sdram_rows *rows)
{
    bool reading = transfer->flags & DMA_READ;
    unsigned order = transfer->format.size_order;
    uint8_t buffer[DMA_BEAT_BYTES] = {0};
    unsigned filled = 0;
    unsigned fetched = 0;
    unsigned cycles = 0;
    for (; transfer_has_fixed_source(transfer) && fetched < DMA_BEAT_WORDS; fetched++)
        bytes_set32(buffer + 4 * fetched, fixed_long(transfer));
    while (filled < sizeof buffer && !transfer->finished) {
        unsigned count =
            (unsigned)dma_earlier((sizeof buffer - filled) >> order, transfer->strip.length - transfer->strip.done);
        unsigned needed = (filled + (count << order) + 3) / 4;
        if (!reading && needed > fetched) {
            if (!transfer_read(transfer, port, transfer->internal + 4 * fetched, buffer + 4 * fetched,
                               needed - fetched))
                return (transfer_beat){0};
            fetched = needed;
        }
        move_items(transfer, port, buffer + filled, 1U << order, count);
        filled += count << order;
        if (transfer->strip.done == transfer->strip.length)
            cycles += find_next_strip(transfer, port, rows);
    }
    unsigned words = (filled + 3) / 4;
    if (reading)
        transfer_write(transfer, port, transfer->internal, buffer, words);
    transfer->internal += transfer_has_fixed_source(transfer) ? 0 : 4 * words;
    return (transfer_beat){cycles + beat_cycles(transfer, port->timing, filled), words};
}

/*
 * A strip's last beat is left out where it has more to do than move data: a chain's reads the next link, and a short
 * one takes in the next strip, or fills up its last word.
 */
transfer_beat transfer_move_pixels(dma_transfer *transfer, const dma_port *port, sdram_rows *rows, uint64_t span)
{
    unsigned order = transfer->format.size_order;
    unsigned left = (transfer->strip.length - transfer->strip.done) << order;
    bool may_end_short = !transfer->chain_open && !transfer->strip.following && left % 4 == 0;
    unsigned reach = may_end_short ? left + DMA_BEAT_BYTES - 1 : left - transfer->chain_open;
    dma_pace pace = {.spacing = beat_cycles(transfer, port->timing, DMA_BEAT_BYTES)};
    pace.beats = transfer_beats_within(span, pace.spacing, reach / DMA_BEAT_BYTES);
    unsigned words = (unsigned)dma_earlier(pace.beats * DMA_BEAT_WORDS, left / 4);
    unsigned count = 4 * words >> order;
    uint32_t fixed = fixed_long(transfer);
    if (!pace.beats || (transfer_has_fixed_source(transfer) && order == 1 && fixed >> 16 != (fixed & 0xffff)))
        return move_beat(transfer, port, rows);

    if (transfer_has_fixed_source(transfer)) {
        uint8_t item[8];
        bytes_set32(item, fixed);
        bytes_set32(item + 4, fixed);
        move_items(transfer, port, item, 0, count);
    } else {
        uint8_t *items =
            port->hooks->claim(port->chip, DMA_MAIN, transfer->internal, words, transfer->flags & DMA_READ, pace);
        if (!items)
            return move_beat(transfer, port, rows);
        move_items(transfer, port, items, 1U << order, count);
        transfer->internal += 4 * words;
    }
    bool strip_ended = transfer->strip.done == transfer->strip.length;
    return (transfer_beat){beat_cycles(transfer, port->timing, 4 * words) +
                               (strip_ended ? find_next_strip(transfer, port, rows) : 0),
                           words};
}
