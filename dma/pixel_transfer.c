/* Pixel commands: their rectangles and chains of strips, and what those cost (Architecture manual, pp. 152-159). */
#include "dma/bytes.h"
#include "dma/pixel_layout.h"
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

static uint32_t step_across(const dma_transfer *transfer)
{
    return transfer->flags & BACKWARD_ACROSS ? UINT32_MAX : 1;
}

/* A column needs a burst for each pixel. */
static unsigned beat_cycles(const dma_transfer *transfer, unsigned bytes)
{
    unsigned bursts = transfer->flags & VERTICAL ? bytes >> transfer->format.size_order
                                                 : (bytes + 4 * SDRAM_BURST_WORDS - 1) / (4 * SDRAM_BURST_WORDS);
    return bursts * transfer->shape.burst_cycles;
}

static dma_beats even_beats(unsigned spacing)
{
    if (spacing == 4 || spacing == 8)
        return spacing == 4 ? DMA_EVERY_FOURTH : DMA_EVERY_EIGHTH;
    dma_beats beats = DMA_ONE_BEAT;
    for (; spacing <= DMA_LATEST_BEAT; spacing *= 2)
        beats |= beats << spacing;
    return beats;
}

/*
 * A comparison has to read the stored Z first (p. 153).
 *
 * The chip's tiled order is unpublished. For timing alone, tiles lie row after row. By default one is 16 bytes by 8
 * rows, or 32 by 16 if clustered: the steps of a bitmap's width and height (BIOS manual, pp. 37-38), which multiply to
 * the boundaries that its base has to lie on (p. 148).
 */
void transfer_work_out_pixels(dma_transfer *transfer, const dma_timing *timing)
{
    uint32_t flags = transfer->flags;
    pixel_format format = transfer->format = pixel_format_of(flags);
    uint32_t row_bytes = (8 * dma_length(flags) >> format.pixel_order) * format.cell;
    unsigned doubling = (flags & CLUSTER) != 0;
    unsigned height_bits = timing->pixel_tile_order + doubling;
    unsigned width_bits = PLAIN_TILE_BITS - timing->pixel_tile_order + doubling;
    uint32_t stride = flags & VERTICAL ? row_bytes : format.cell;
    transfer_shape *shape = &transfer->shape;
    shape->row_bytes = (uint16_t)row_bytes;
    shape->stride = flags & BACKWARD_ALONG ? -stride : stride;
    shape->pitch = (flags & VERTICAL ? format.cell : row_bytes) * step_across(transfer);
    shape->burst_cycles = (uint8_t)(SDRAM_BURST_WORDS + (format.compare ? timing->pixel_z : 0));
    shape->spacing = (uint8_t)beat_cycles(transfer, DMA_BEAT_BYTES);
    shape->tile_height_bits = (uint8_t)height_bits;
    shape->tile_width_bits = (uint8_t)width_bits;
    shape->band_bytes = ((row_bytes + (1U << width_bits) - 1) & -(1U << width_bits)) << height_bits;
    shape->is_copy =
        pixel_format_is_copy(&format) && !(flags & (VERTICAL | BACKWARD_ALONG)) && !transfer_has_fixed_source(transfer);
    shape->even_beats = even_beats(shape->spacing);
}

/* Opens the rows of the present strip, as if it were in that row or column. */
static unsigned open_strip(const dma_transfer *transfer, const dma_timing *timing, sdram_rows *rows, uint32_t across)
{
    const transfer_strip *strip = &transfer->strip;
    unsigned height_bits = transfer->shape.tile_height_bits;
    uint32_t whole_tiles = -(1U << transfer->shape.tile_width_bits);
    uint32_t item_bytes = transfer->format.cell;
    uint32_t band_bytes = transfer->shape.band_bytes;
    uint32_t end = strip->start + strip->length - 1;
    unsigned cycles = 0;
    if (transfer->flags & VERTICAL) {
        uint32_t column = transfer->base + ((across * item_bytes & whole_tiles) << height_bits);
        for (uint32_t band = strip->start >> height_bits; band <= end >> height_bits; band++)
            cycles += sdram_open(rows, timing, (column + band * band_bytes) >> SDRAM_PAGE_BITS);
        return cycles;
    }
    uint32_t band = transfer->base + (across >> height_bits) * band_bytes;
    uint32_t first = (strip->start * item_bytes & whole_tiles) << height_bits;
    uint32_t last = (end * item_bytes & whole_tiles) << height_bits;
    return sdram_open_range(rows, timing, band + first, last - first + 1);
}

static bool take_chain_strip(dma_transfer *transfer, const dma_port *port)
{
    static const int steps[4] = {1, 0, -1, 0};
    uint32_t link;
    if (!transfer_read_link(transfer, port, &link))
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
            strip->across += step_across(transfer);
        } else if (transfer->chain_open && take_chain_strip(transfer, port)) {
            /* Without warning of its end, the controller reads past it, and has to drop what it read (p. 155). */
            cycles += 1 + (transfer->chain_open || transfer->last_word ? 0 : port->timing->main_chain_end);
        } else {
            transfer->finished = true;
        }
    }
    return cycles + (transfer->finished || !rows ? 0 : open_strip(transfer, port->timing, rows, strip->across));
}

void transfer_start_pixels(dma_transfer *transfer, const dma_port *port, uint32_t x, uint32_t y)
{
    transfer_work_out_pixels(transfer, port->timing);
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
    if (!transfer->strip.length)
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
    uint32_t stride = transfer->shape.row_bytes;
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
    return open_strip(transfer, timing, rows, transfer->strip.across);
}

pixel_run transfer_next_pixels(const dma_transfer *transfer, uint8_t *sdram)
{
    const transfer_strip *strip = &transfer->strip;
    const transfer_shape *shape = &transfer->shape;
    uint32_t steps = strip->done + (transfer->flags & BACKWARD_ALONG ? 1 - strip->start - strip->length : strip->start);
    uint32_t offset = steps * shape->stride + strip->across * step_across(transfer) * shape->pitch;
    return (pixel_run){sdram,        (transfer->base & ~1U) + offset, shape->stride,
                       shape->pitch, strip->length - strip->done,     1};
}

/*
 * Moves the next `count` items, which may be those of several strips, and stops in the strip of the last. `step` is
 * their size, or 0 to write one item over and over.
 */
static void move_items(dma_transfer *transfer, const dma_port *port, uint8_t *items, unsigned step, unsigned count)
{
    transfer_strip *strip = &transfer->strip;
    for (;;) {
        pixel_run run = transfer_next_pixels(transfer, port->sdram);
        if (count <= run.count)
            run.count = count;
        else if (!strip->done)
            run.lines = count / run.count;
        if (transfer->flags & DMA_READ)
            pixel_run_read(&run, &transfer->format, items);
        else
            pixel_run_write(&run, &transfer->format, items, step);
        count -= run.count * run.lines;
        uint32_t passed = run.lines - !count;
        strip->following -= passed;
        strip->across += passed * step_across(transfer);
        strip->done = count ? 0 : strip->done + run.count;
        if (!count)
            return;
        items += run.count * run.lines * step;
    }
}

/* Of the rectangle, or of a chain's present strip. */
static uint32_t bytes_left(const dma_transfer *transfer)
{
    const transfer_strip *strip = &transfer->strip;
    return (strip->length * (strip->following + 1) - strip->done) << transfer->format.size_order;
}

transfer_rest transfer_foresee_pixels(const dma_transfer *transfer)
{
    uint32_t bytes = bytes_left(transfer);
    return (transfer_rest){beat_cycles(transfer, bytes), transfer->internal, (bytes + 3) & ~3U, 0};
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
    return (transfer_beat){cycles + beat_cycles(transfer, filled), words};
}

typedef struct {
    dma_beats beats; /* only the first 64 cycles' */
    uint32_t bytes, cycles;
} pixel_schedule;

/* How many strips after one in that row have the same rows of SDRAM, each in a bank of its own, and so still open. */
static uint32_t strips_in_open_rows(const dma_transfer *transfer, uint32_t across)
{
    unsigned height_bits = transfer->shape.tile_height_bits;
    if (transfer->flags & VERTICAL ||
        transfer->strip.length * transfer->format.cell << height_bits > (SDRAM_BANKS - 2) << SDRAM_PAGE_BITS)
        return 0;
    return (transfer->flags & BACKWARD_ACROSS ? across : ~across) & ((1U << height_bits) - 1);
}

/* When the beats for up to `most` bytes fall, as far as they begin within `span`. A beat opens the strips after it. */
static pixel_schedule schedule_beats(const dma_transfer *transfer, const dma_timing *timing, sdram_rows *rows,
                                     uint32_t most, uint32_t span)
{
    const transfer_strip *strip = &transfer->strip;
    unsigned order = transfer->format.size_order;
    unsigned spacing = transfer->shape.spacing;
    uint32_t next_opening = strip->following ? (strip->length - strip->done) << order : UINT32_MAX;
    uint32_t passed = 0;
    pixel_schedule plan = {0};
    do {
        uint32_t last = ((next_opening < most ? next_opening : most) - plan.bytes - 1) / DMA_BEAT_BYTES;
        if (last * spacing > span - plan.cycles)
            last = (span - plan.cycles) / spacing;
        plan.beats |= (transfer->shape.even_beats & dma_beats_up_to(last * spacing))
                      << plan.cycles % (DMA_LATEST_BEAT + 1);
        plan.cycles += (last + 1) * spacing;
        plan.bytes += (last + 1) * DMA_BEAT_BYTES;
        while (plan.bytes >= next_opening) {
            uint32_t across = strip->across + ++passed * step_across(transfer);
            plan.cycles += open_strip(transfer, timing, rows, across);
            passed += strips_in_open_rows(transfer, across);
            next_opening =
                passed < strip->following ? ((passed + 1) * strip->length - strip->done) << order : UINT32_MAX;
        }
    } while (plan.bytes < most && plan.cycles <= span);
    if (plan.bytes > most) {
        plan.cycles -= spacing - beat_cycles(transfer, most % DMA_BEAT_BYTES);
        plan.bytes = most;
    }
    return plan;
}

/* A last beat is left out where it has more to do than move data: it reads a chain's next link, or fills up a word. */
__attribute__((noinline)) static transfer_beat move_strips(dma_transfer *transfer, const dma_port *port,
                                                           sdram_rows *rows, uint64_t span)
{
    transfer_strip *strip = &transfer->strip;
    unsigned order = transfer->format.size_order;
    uint32_t left = bytes_left(transfer);
    uint32_t most = transfer->chain_open || left % 4 ? (left - 1) & -(uint32_t)DMA_BEAT_BYTES : left;
    bool is_fill = transfer_has_fixed_source(transfer);
    uint32_t fixed = is_fill ? fixed_long(transfer) : 0;
    if (!most || (order == 1 && fixed >> 16 != (fixed & 0xffff)))
        return move_beat(transfer, port, rows);

    sdram_rows opened = *rows;
    pixel_schedule plan = schedule_beats(transfer, port->timing, &opened, most,
                                         (uint32_t)dma_earlier(span, is_fill ? INT32_MAX : DMA_LATEST_BEAT));
    uint8_t item[8];
    uint8_t *items = item;
    if (is_fill) {
        bytes_set32(item, fixed);
        bytes_set32(item + 4, fixed);
    } else {
        items = port->hooks->claim(port->chip, DMA_MAIN, transfer->internal, plan.bytes / 4, transfer->flags & DMA_READ,
                                   plan.beats);
        if (!items)
            return move_beat(transfer, port, rows);
        transfer->internal += plan.bytes;
    }
    *rows = opened;
    move_items(transfer, port, items, is_fill ? 0 : 1U << order, plan.bytes >> order);
    if (strip->done == strip->length)
        find_next_strip(transfer, port, NULL);
    return (transfer_beat){plan.cycles, plan.bytes / 4};
}

/* Most commands are for one row, whose beats are those of a linear transfer. */
transfer_beat transfer_move_pixels(dma_transfer *transfer, const dma_port *port, sdram_rows *rows, uint64_t span)
{
    transfer_strip *strip = &transfer->strip;
    uint32_t cell = transfer->format.cell;
    uint32_t left = (strip->length - strip->done) * cell;
    uint32_t offset =
        ((transfer->base & ~1U) + strip->across * transfer->shape.row_bytes + (strip->start + strip->done) * cell) %
        SDRAM_BYTES;
    bool is_one_row = transfer->shape.is_copy && !(strip->following | transfer->chain_open | left % 4);
    unsigned words = is_one_row && offset + left <= SDRAM_BYTES
                         ? transfer_copy(transfer, port, port->sdram + offset, left / 4, span)
                         : 0;
    if (!words)
        return move_strips(transfer, port, rows, span);
    transfer->finished = 4 * words == left;
    strip->done = transfer->finished ? 0 : strip->done + (4 * words >> transfer->format.size_order);
    return (transfer_beat){(words + 1) / SDRAM_BURST_WORDS * SDRAM_BURST_WORDS, words};
}
