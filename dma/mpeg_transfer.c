/*
 * Moves MPEG pixels between SDRAM and an MPE (Architecture manual, pp. 34 and 151-154). A vector of the MPE's holds
 * eight pixels: 8 Y, then 4 Cr and 4 Cb. One command moves the first half of each vector, and another the second half.
 * The SDK's libraries show the rest: the chroma command has its own base, but the luma's positions and lengths.
 */
#include "dma/bytes.h"
#include "dma/pixel_layout.h"
#include "dma/transfer.h"

enum {
    PIXEL_MODE = 1 << 11,
    MANUAL_LENGTH = 1 << 9,
    SCALING = 1 << 6,
    ONE_CHROMA_COMPONENT = 1 << 3,
    FIELD_MODES = 6,
    GROUP_PIXELS = 8,
    GROUP_WORDS = 2,
};

bool transfer_mpeg_is_modelled(uint32_t flags)
{
    return transfer_is_mpeg(flags) && flags & PIXEL_MODE &&
           !(flags & (DMA_CHAIN | SCALING | ONE_CHROMA_COMPONENT | FIELD_MODES));
}

/* Positions have one bit of fraction, which only the decoder uses. */
void transfer_start_mpeg(dma_transfer *transfer, uint32_t x, uint32_t y)
{
    uint32_t columns = transfer->flags & MANUAL_LENGTH ? x >> 16 & 0x3ff : MPEG_MACROBLOCK;
    uint32_t rows = transfer->flags & MANUAL_LENGTH ? y >> 16 & 0x3ff : MPEG_MACROBLOCK;
    transfer->finished = !columns || !rows;
    if (!transfer->finished)
        transfer->strip = (transfer_strip){
            .start = (x & 0x7ff) >> 1, .length = columns, .across = (y & 0x7ff) >> 1, .following = rows - 1};
}

/* A row of chroma serves two of luma. */
transfer_extent transfer_measure_mpeg(const dma_transfer *transfer)
{
    const transfer_strip *strip = &transfer->strip;
    unsigned halving = (transfer->flags & MPEG_CHROMA) != 0;
    uint32_t top = strip->across >> halving;
    uint32_t rows = ((strip->across + strip->following) >> halving) - top + 1;
    uint32_t stride = MPEG_MACROBLOCK * dma_length(transfer->flags);
    uint32_t groups = (strip->length + GROUP_PIXELS - 1) / GROUP_PIXELS * (strip->following + 1);
    return (transfer_extent){
        transfer_rectangle(transfer->internal, GROUP_PIXELS, DMA_BEAT_BYTES, groups),
        transfer_rectangle(transfer->base + top * stride + strip->start, strip->length, stride, rows)};
}

/* Where SDRAM has the sample of the group's `pixel`. In the chroma plane, an odd pixel stands for its pair's Cb. */
static uint32_t sample_offset(const dma_transfer *transfer, uint32_t pixel)
{
    uint32_t width = MPEG_MACROBLOCK * dma_length(transfer->flags);
    uint32_t x = transfer->strip.start + transfer->strip.done + pixel;
    uint32_t y = transfer->strip.across;
    return transfer->flags & MPEG_CHROMA
               ? (mpeg_chroma_offset(transfer->base, width, x - pixel % 2, y) + pixel % 2) % SDRAM_BYTES
               : mpeg_luma_offset(transfer->base, width, x, y);
}

static void finish_group(dma_transfer *transfer, uint32_t pixels)
{
    transfer_strip *strip = &transfer->strip;
    transfer->internal += DMA_BEAT_BYTES;
    strip->done += pixels;
    if (strip->done < strip->length)
        return;
    transfer->finished = !strip->following;
    strip->done = 0;
    strip->across++;
    strip->following -= !transfer->finished;
}

/* A beat is one vector's half. Each row starts in a new vector. */
transfer_beat transfer_move_mpeg(dma_transfer *transfer, const dma_port *port, sdram_rows *rows)
{
    bool reading = transfer->flags & DMA_READ;
    bool is_chroma = transfer->flags & MPEG_CHROMA;
    uint8_t group[GROUP_PIXELS] = {0};
    if (!reading && transfer->flags & (DMA_DIRECT | DMA_DUP)) {
        bytes_set32(group, transfer->data);
        bytes_set32(group + 4, transfer->data);
    } else if (!reading && !transfer_read(transfer, port, transfer->internal, group, GROUP_WORDS)) {
        return (transfer_beat){0};
    }

    uint32_t pixels = (uint32_t)dma_earlier(GROUP_PIXELS, transfer->strip.length - transfer->strip.done);
    uint32_t samples = is_chroma ? pixels + pixels % 2 : pixels;
    for (uint32_t pixel = 0; pixel < samples; pixel++) {
        uint8_t *local = group + (is_chroma ? pixel / 2 + pixel % 2 * GROUP_PIXELS / 2 : pixel);
        uint8_t *stored = port->sdram + sample_offset(transfer, pixel);
        *(reading ? local : stored) = *(reading ? stored : local);
    }
    unsigned opening = sdram_open_range(rows, port->timing, SDRAM_BASE + sample_offset(transfer, 0), samples);
    if (reading && !transfer_write(transfer, port, transfer->internal, group, GROUP_WORDS))
        return (transfer_beat){0};
    finish_group(transfer, pixels);
    return (transfer_beat){opening + SDRAM_BURST_WORDS, GROUP_WORDS};
}
