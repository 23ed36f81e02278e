/* Reading a DMA command, and moving linear data (Architecture manual, pp. 148-155 and 165). */
#include "dma/transfer.h"

#include "dma/bytes.h"
#include "dma/pixel_layout.h"

#include <string.h>

#define PLAST 0x80000000U

enum {
    TYPE_BITS = 3 << 14,
    OTHER_BUS_FLAGS = DMA_REMOTE | 255 << 16 | DMA_READ,
    SPARSE_BITS = 7,
    WORD_UNITS = 1,
    SINGLE_WORDS = 1,
    SDRAM_ROW_BYTES = 512, /* p. 348 */
};

bool transfer_fail(dma_transfer *transfer, const dma_port *port, dma_error error, uint32_t value)
{
    port->hooks->failed(port->chip, transfer->bus, transfer->mpe, error, value);
    transfer->finished = transfer->failed = true;
    transfer->chain_open = false;
    return false;
}

bool transfer_read(dma_transfer *transfer, const dma_port *port, uint32_t address, uint8_t *bytes, unsigned longs)
{
    return port->hooks->read(port->chip, transfer->bus, address, bytes, longs) ||
           transfer_fail(transfer, port, DMA_BAD_ADDRESS, address);
}

bool transfer_write(dma_transfer *transfer, const dma_port *port, uint32_t address, const uint8_t *bytes,
                    unsigned longs)
{
    return port->hooks->write(port->chip, transfer->bus, address, bytes, longs) ||
           transfer_fail(transfer, port, DMA_BAD_ADDRESS, address);
}

bool transfer_command_long(dma_transfer *transfer, const dma_port *port, uint32_t *value)
{
    uint8_t bytes[4];
    if (!port->hooks->read(port->chip, transfer->bus, transfer->next_long, bytes, 1))
        return transfer_fail(transfer, port, DMA_BAD_POINTER, transfer->next_long);
    *value = bytes_long(bytes);
    if (transfer->chain_open && *value & PLAST && !transfer->last_long)
        transfer->last_long = transfer->next_long + 4 * 4;
    if (transfer->next_long == transfer->last_long)
        transfer->chain_open = false;
    transfer->next_long += 4;
    return true;
}

static bool take_internal(dma_transfer *transfer, const dma_port *port, uint32_t field)
{
    bool writing = !(transfer->flags & DMA_READ);
    if (writing && transfer->flags & DMA_DIRECT) {
        transfer->data = field;
        if (dma_is_mpe_space(transfer->base) && transfer->base - MPE_SPACE_BASE < MPE_SPACE_BYTES &&
            !(transfer->flags & DMA_REMOTE))
            transfer->base = dma_system_address(transfer->mpe, transfer->base);
        return true;
    }
    uint32_t address = field & ~(PLAST | 3);
    if (!dma_is_mpe_space(address))
        return transfer_fail(transfer, port, DMA_BAD_ADDRESS, field);
    transfer->internal = transfer->flags & DMA_REMOTE ? address : dma_system_address(transfer->mpe, address);
    uint8_t first[4];
    if (writing && transfer->flags & DMA_DUP) {
        if (!transfer_read(transfer, port, transfer->internal, first, 1))
            return false;
        transfer->data = bytes_long(first);
    }
    return true;
}

static void fetch_pixel_command(dma_transfer *transfer, const dma_port *port, uint32_t pointer)
{
    uint32_t x;
    uint32_t y;
    uint32_t internal;
    transfer->chain_open = transfer->flags & DMA_CHAIN;
    if (transfer->chain_open && transfer->flags & PLAST)
        transfer->last_long = pointer + 4 * 4;
    if (!transfer_command_long(transfer, port, &transfer->base) || !transfer_command_long(transfer, port, &x) ||
        !transfer_command_long(transfer, port, &y))
        return;
    uint32_t last_long = transfer->last_long;
    if (!transfer_command_long(transfer, port, &internal))
        return;
    if (transfer->flags & DMA_DIRECT) /* a pixel's top bit is not PLAST */
        transfer->last_long = last_long;
    transfer->base &= ~PLAST;
    if (transfer->base - SDRAM_BASE >= SDRAM_BYTES)
        transfer_fail(transfer, port, DMA_BAD_ADDRESS, transfer->base);
    else if (take_internal(transfer, port, internal))
        transfer_start_pixels(transfer, port, x, y);
}

static void fetch_linear_command(dma_transfer *transfer, const dma_port *port)
{
    uint32_t internal;
    if (!transfer_command_long(transfer, port, &transfer->base) || !transfer_command_long(transfer, port, &internal) ||
        !take_internal(transfer, port, internal))
        return;
    uint32_t sparse = transfer->flags & SPARSE_BITS;
    transfer->base &= sparse & WORD_UNITS ? ~1U : ~3U;
    transfer->left = dma_length(transfer->flags) * (sparse & WORD_UNITS && sparse != SINGLE_WORDS ? 2 : 1);
    transfer->finished = transfer->left == 0;
}

void transfer_fetch(dma_transfer *transfer, const dma_port *port, dma_bus bus, unsigned mpe, uint32_t pointer)
{
    *transfer = (dma_transfer){.bus = (uint8_t)bus, .mpe = (uint8_t)mpe, .next_long = pointer};
    if (!transfer_command_long(transfer, port, &transfer->flags))
        return;
    if (bus == DMA_OTHER)
        transfer->flags &= OTHER_BUS_FLAGS;
    if (transfer_is_pixel(transfer->flags))
        fetch_pixel_command(transfer, port, pointer);
    else if (transfer->flags & TYPE_BITS) /* the MPEG decoder's */
        transfer_fail(transfer, port, DMA_BAD_COMMAND, transfer->flags);
    else
        fetch_linear_command(transfer, port);
}

void transfer_take_line(dma_transfer *transfer, dma_bus bus, unsigned mpe, dma_line_request *line)
{
    *transfer = (dma_transfer){
        .bus = (uint8_t)bus,
        .mpe = (uint8_t)mpe,
        .flags = line->flags,
        .base = line->base,
        .internal = dma_system_address(mpe, line->internal),
        .left = dma_length(line->flags),
    };
    line->wanted = false;
}

/* Which bytes of each word a transfer of words changes. */
static unsigned word_byte_enables(uint32_t flags)
{
    return (flags & SPARSE_BITS) == SINGLE_WORDS && !(flags & DMA_READ) ? flags >> 3 & 3 : 3;
}

/* Moves one word between the beat's buffer and the long that holds it at the base address. */
static bool move_word(dma_transfer *transfer, const dma_port *port, uint8_t word[2])
{
    uint8_t whole[4];
    uint8_t *half = whole + (transfer->base & 2);
    if (!transfer_read(transfer, port, transfer->base & ~3U, whole, 1))
        return false;
    if (transfer->flags & DMA_READ) {
        memcpy(word, half, 2);
        return true;
    }
    unsigned enables = word_byte_enables(transfer->flags);
    half[0] = enables & 2 ? word[0] : half[0];
    half[1] = enables & 1 ? word[1] : half[1];
    return transfer_write(transfer, port, transfer->base & ~3U, whole, 1);
}

static bool move_longs(dma_transfer *transfer, const dma_port *port, uint8_t *bytes, unsigned longs)
{
    return transfer->flags & DMA_READ ? transfer_read(transfer, port, transfer->base, bytes, longs)
                                      : transfer_write(transfer, port, transfer->base, bytes, longs);
}

/* The IIS field (p. 152) spreads the units out at the base address. */
static bool move_units(dma_transfer *transfer, const dma_port *port, uint8_t *buffer, unsigned units, unsigned size)
{
    uint32_t sparse = transfer->flags & SPARSE_BITS;
    unsigned at_once = sparse ? 1 : units;
    for (size_t unit = 0; unit < units; unit += at_once) {
        uint8_t *bytes = buffer + unit * size;
        if (!(size == 2 ? move_word(transfer, port, bytes) : move_longs(transfer, port, bytes, at_once)))
            return false;
        transfer->base += (at_once * size) << (sparse >> 1);
    }
    return true;
}

static transfer_beat move_linear(dma_transfer *transfer, const dma_port *port)
{
    uint8_t buffer[4 * DMA_BEAT_LONGS] = {0};
    unsigned size = transfer->flags & WORD_UNITS ? 2 : 4;
    unsigned units = transfer->left < sizeof buffer / size ? transfer->left : (unsigned)sizeof buffer / size;
    unsigned longs = (units * size + 3) / 4;
    bool reading = transfer->flags & DMA_READ;
    uint32_t row = transfer->base / SDRAM_ROW_BYTES;

    if (!reading && transfer->flags & (DMA_DIRECT | DMA_DUP)) {
        for (size_t i = 0; i < longs; i++)
            bytes_set_long(buffer + 4 * i, transfer->data);
    } else if (!reading && !transfer_read(transfer, port, transfer->internal, buffer, longs)) {
        return (transfer_beat){0};
    }
    if (!move_units(transfer, port, buffer, units, size) ||
        (reading && !transfer_write(transfer, port, transfer->internal, buffer, longs)))
        return (transfer_beat){0};

    transfer->internal += 4 * longs;
    transfer->left -= units;
    transfer->finished = transfer->left == 0;
    bool new_row = !transfer->finished && !dma_is_mpe_space(transfer->base) && transfer->base / SDRAM_ROW_BYTES != row;
    return (transfer_beat){units + (new_row ? port->timing->main_row : 0), longs};
}

transfer_beat transfer_move(dma_transfer *transfer, const dma_port *port)
{
    return transfer_is_pixel(transfer->flags) ? transfer_move_pixels(transfer, port) : move_linear(transfer, port);
}
