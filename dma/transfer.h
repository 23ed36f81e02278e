/* One DMA command in progress: it moves its data a beat at a time, and says what each beat cost. */
#ifndef DMA_TRANSFER_H
#define DMA_TRANSFER_H

#include "dma/port.h"

enum { TRANSFER_LINEAR_LONGS = 3, TRANSFER_PIXEL_LONGS = 5 };

/* A rectangle is a series of strips: rows, or columns if the command is vertical. */
typedef struct {
    uint32_t start, length, done; /* along the strip, in pixels, or in words of 4-bit and 8-bit pixels */
    uint32_t across;              /* which row or column */
    uint32_t following;           /* strips of the rectangle after this one */
} transfer_strip;

typedef struct {
    uint8_t bus; /* dma_bus */
    uint8_t mpe;
    bool finished, failed;
    bool chain_open; /* there are chain longs still to read */
    uint32_t flags;
    uint32_t base;
    uint32_t internal;  /* a system address */
    uint32_t data;      /* of a direct or duplicating write */
    uint32_t left;      /* units of a linear command */
    uint32_t next_long; /* of the command */
    uint32_t last_long; /* of a chain whose end was flagged early, or 0 */
    transfer_strip strip;
} dma_transfer;

typedef struct {
    unsigned cycles; /* on the Main Bus */
    unsigned longs;
} transfer_beat;

static inline bool transfer_is_pixel(uint32_t flags)
{
    return (flags >> 14 & 3) == 3;
}

/* Takes the command at system address `pointer`. A fault is reported, and leaves the transfer finished. */
void transfer_fetch(dma_transfer *transfer, const dma_port *port, dma_bus bus, unsigned mpe, uint32_t pointer);

void transfer_take_line(dma_transfer *transfer, dma_bus bus, unsigned mpe, dma_line_request *line);

transfer_beat transfer_move(dma_transfer *transfer, const dma_port *port);

/* For the pixel half of this module. */
bool transfer_fail(dma_transfer *transfer, const dma_port *port, dma_error error, uint32_t value);
bool transfer_read(dma_transfer *transfer, const dma_port *port, uint32_t address, uint8_t *bytes, unsigned longs);
bool transfer_write(dma_transfer *transfer, const dma_port *port, uint32_t address, const uint8_t *bytes,
                    unsigned longs);
bool transfer_command_long(dma_transfer *transfer, const dma_port *port, uint32_t *value);
void transfer_start_pixels(dma_transfer *transfer, const dma_port *port, uint32_t x, uint32_t y);
transfer_beat transfer_move_pixels(dma_transfer *transfer, const dma_port *port);

#endif
