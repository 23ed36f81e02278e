/* Pixel commands: rectangles and chains of strips, type conversion and Z comparison (Architecture manual, pp. 152-159).
 */
#include "dma/bytes.h"
#include "dma/pixel_layout.h"
#include "dma/transfer.h"

#include <string.h>

enum {
    BACKWARD_ALONG = 1 << 0, /* the A flag */
    VERTICAL = 1 << 8,
    BACKWARD_ACROSS = 1 << 9, /* the B flag */
    CHAIN_LAST = 1 << 30,
    Z_PIXEL_ONLY = 7,
    TYPE_Z_OF_16 = 0,
    TYPE_32_TO_16 = 8,
};

/* How one item in MPE memory, colour then Z, maps to a cell in SDRAM. Sizes are bytes. */
typedef struct {
    pixel_layout layout;
    unsigned pixels; /* in an item: 4-bit and 8-bit pixels travel in words */
    unsigned colour, z, size;
    unsigned compare;
    bool converts;
} pixel_format;

static pixel_format format_of(uint32_t flags)
{
    unsigned type = flags >> 4 & 15;
    pixel_format format = {.layout = pixel_layout_of(type), .pixels = 1, .compare = flags >> 1 & 7};
    format.colour = format.layout.colour_bits / 8U;
    format.z = format.layout.z_bits / 8U;
    if (format.layout.cell_bits < 16) {
        format.pixels = 16U / format.layout.cell_bits;
        format.colour = 2;
    }
    if (format.compare == Z_PIXEL_ONLY && type == TYPE_Z_OF_16)
        format.colour = 2;
    if (format.compare == Z_PIXEL_ONLY && format.colour)
        format.z = 0;
    if (format.compare == Z_PIXEL_ONLY || !format.z || flags & DMA_READ)
        format.compare = 0;
    format.converts = type == TYPE_32_TO_16 && (flags & DMA_READ || !(flags & DMA_DIRECT)); /* p. 151 */
    format.size = format.converts ? 4 : format.colour + format.z;
    return format;
}

typedef struct {
    uint32_t position, length;
} pixel_span;

static pixel_span span_of(uint32_t field, unsigned pixels_an_item)
{
    return (pixel_span){(field & 0x7ff) / pixels_an_item, (field >> 16 & 0x3ff) / pixels_an_item};
}

static bool take_chain_strip(dma_transfer *transfer, const dma_port *port, const pixel_format *format)
{
    static const int steps[4] = {1, 0, -1, 0};
    uint32_t link;
    if (!transfer_command_long(transfer, port, &link))
        return false;
    if (link & CHAIN_LAST)
        transfer->chain_open = false;
    pixel_span along = span_of(link, transfer->flags & VERTICAL ? 1 : format->pixels);
    transfer->strip.start = along.position;
    transfer->strip.length = along.length;
    transfer->strip.across = (transfer->strip.across + (uint32_t)steps[link >> 14 & 3]) & 0x7ff;
    return true;
}

/* Steps past finished and empty strips, and returns the cycles that this takes. */
static unsigned find_next_item(dma_transfer *transfer, const dma_port *port, const pixel_format *format)
{
    transfer_strip *strip = &transfer->strip;
    unsigned cycles = 0;
    while (!transfer->finished && strip->done == strip->length) {
        strip->done = 0;
        if (strip->following) {
            strip->following--;
            strip->across += transfer->flags & BACKWARD_ACROSS ? UINT32_MAX : 1;
            cycles += port->timing->main_row;
        } else if (transfer->chain_open && take_chain_strip(transfer, port, format)) {
            cycles += 1 + port->timing->main_row;
        } else {
            transfer->finished = true;
        }
    }
    return cycles;
}

void transfer_start_pixels(dma_transfer *transfer, const dma_port *port, uint32_t x, uint32_t y)
{
    pixel_format format = format_of(transfer->flags);
    pixel_span columns = span_of(x, format.pixels);
    pixel_span rows = span_of(y, 1);
    pixel_span along = transfer->flags & VERTICAL ? rows : columns;
    pixel_span across = transfer->flags & VERTICAL ? columns : rows;
    uint32_t following = across.length ? across.length - 1 : 0;
    transfer->strip = (transfer_strip){
        .start = along.position,
        .length = across.length ? along.length : 0,
        .across = across.position + (transfer->flags & BACKWARD_ACROSS ? following : 0),
        .following = following,
    };
    find_next_item(transfer, port, &format);
}

static uint32_t current_cell(const dma_transfer *transfer, const pixel_format *format)
{
    const transfer_strip *strip = &transfer->strip;
    uint32_t along = strip->start + (transfer->flags & BACKWARD_ALONG ? strip->length - 1 - strip->done : strip->done);
    uint32_t x = transfer->flags & VERTICAL ? strip->across : along;
    uint32_t y = transfer->flags & VERTICAL ? along : strip->across;
    return pixel_cell_offset(format->layout, transfer->base & ~1U, 8 * dma_length(transfer->flags), x * format->pixels,
                             y);
}

/* Fields are whole words, so that one at the end of SDRAM can wrap. */
static uint32_t read_field(const uint8_t *sdram, uint32_t offset, unsigned size)
{
    uint32_t first = bytes_word(sdram + offset % SDRAM_BYTES);
    return size == 2 ? first : first << 16 | bytes_word(sdram + (offset + 2) % SDRAM_BYTES);
}

static void write_field(uint8_t *sdram, uint32_t offset, const uint8_t *bytes, unsigned size)
{
    for (unsigned at = 0; at < size; at += 2)
        memcpy(sdram + (offset + at) % SDRAM_BYTES, bytes + at, 2);
}

/* The three bits of the ZZZ field inhibit a write when the stored Z is less, equal or greater. */
static bool is_inhibited(unsigned compare, uint32_t stored, uint32_t arriving)
{
    return (compare & 1 && stored < arriving) || (compare & 2 && stored == arriving) ||
           (compare & 4 && stored > arriving);
}

static void write_item(uint8_t *sdram, uint32_t cell, const pixel_format *format, const uint8_t *item)
{
    if (format->converts) {
        uint8_t packed[2];
        bytes_set_word(packed, (uint32_t)(item[0] >> 2 << 10 | item[1] >> 3 << 5 | item[2] >> 3));
        write_field(sdram, cell, packed, 2);
        return;
    }
    const uint8_t *z = item + format->colour;
    if (format->compare && is_inhibited(format->compare, read_field(sdram, cell + format->layout.z_at, format->z),
                                        read_field(z, 0, format->z)))
        return;
    write_field(sdram, cell + format->layout.colour_at, item, format->colour);
    write_field(sdram, cell + format->layout.z_at, z, format->z);
}

static void read_item(const uint8_t *sdram, uint32_t cell, const pixel_format *format, uint8_t *item)
{
    if (format->converts) {
        bytes_set_long(item, pixel_widen(read_field(sdram, cell, 2)));
        return;
    }
    for (unsigned at = 0; at < format->colour; at += 2)
        bytes_set_word(item + at, read_field(sdram, cell + format->layout.colour_at + at, 2));
    for (unsigned at = 0; at < format->z; at += 2)
        bytes_set_word(item + format->colour + at, read_field(sdram, cell + format->layout.z_at + at, 2));
}

/* A long of the source, which is read only once an item needs it: a short transfer may end at the top of RAM. */
static bool source_long(dma_transfer *transfer, const dma_port *port, const pixel_format *format, uint8_t *bytes)
{
    if (!(transfer->flags & (DMA_DIRECT | DMA_DUP))) {
        transfer->internal += 4;
        return transfer_read(transfer, port, transfer->internal - 4, bytes, 1);
    }
    bytes_set_long(bytes, transfer->data);
    if (transfer->flags & DMA_DIRECT && format->size == 2)
        memcpy(bytes + 2, bytes, 2);
    return true;
}

transfer_beat transfer_move_pixels(dma_transfer *transfer, const dma_port *port)
{
    pixel_format format = format_of(transfer->flags);
    bool reading = transfer->flags & DMA_READ;
    uint8_t buffer[4 * DMA_BEAT_LONGS] = {0};
    unsigned filled = 0;
    unsigned cycles = 0;
    for (; filled < sizeof buffer && !transfer->finished; filled += format.size) {
        uint8_t *item = buffer + filled;
        for (unsigned at = 0; !reading && filled % 4 == 0 && at < format.size; at += 4)
            if (!source_long(transfer, port, &format, item + at))
                return (transfer_beat){0};
        if (reading)
            read_item(port->sdram, current_cell(transfer, &format), &format, item);
        else
            write_item(port->sdram, current_cell(transfer, &format), &format, item);
        if (++transfer->strip.done == transfer->strip.length)
            cycles += find_next_item(transfer, port, &format);
    }
    unsigned longs = (filled + 3) / 4;
    if (reading && transfer_write(transfer, port, transfer->internal, buffer, longs))
        transfer->internal += 4 * longs;
    /* A comparison has to read the stored Z first (p. 153). */
    return (transfer_beat){cycles + (format.compare ? 2 * longs : longs), longs};
}
