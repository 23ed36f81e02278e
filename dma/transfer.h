/* One DMA command in progress: it moves its data a beat at a time, and says what each beat cost. */
#ifndef DMA_TRANSFER_H
#define DMA_TRANSFER_H

#include "dma/pixel_run.h"
#include "dma/sdram.h"

#include <stddef.h>
#include <string.h>

enum { TRANSFER_LINEAR_WORDS = 3, TRANSFER_PIXEL_WORDS = 5 };
enum { OTHER_BUS_WORD_CYCLES = 2 }; /* it is 16 bits wide */

/* A rectangle is a series of strips: rows, or columns if the command is vertical. */
typedef struct {
    uint32_t start, length, done; /* along the strip, in pixels, or in words of 4-bit and 8-bit pixels */
    uint32_t across;              /* which row or column */
    uint32_t following;           /* strips of the rectangle after this one */
} transfer_strip;

/* What a pixel command's flags come to. */
typedef struct {
    uint16_t row_bytes;
    uint32_t stride, pitch; /* in SDRAM, to the next item of a strip and to the next strip; either may be negative */
    uint8_t burst_cycles, spacing; /* of whole beats */
    uint8_t tile_height_bits, tile_width_bits;
    bool is_copy;        /* a strip is the same bytes in SDRAM as in the MPE */
    uint32_t band_bytes; /* of a row of tiles */
    dma_beats even_beats;
} transfer_shape;

typedef struct {
    uint8_t bus; /* dma_bus */
    uint8_t mpe;
    bool finished, failed;
    bool chain_open; /* there are chain words still to read */
    uint32_t flags;
    uint32_t base;
    uint32_t internal;  /* a system address */
    uint32_t data;      /* of a direct or duplicating write */
    uint32_t left;      /* units of a linear command */
    uint32_t next_word; /* of the command */
    uint32_t last_word; /* of a chain whose end was flagged early, or 0 */
    uint64_t ready;     /* when its data may start to move */
    transfer_strip strip;
    pixel_format format; /* this and the shape are worked out from the flags */
    transfer_shape shape;
} dma_transfer;

typedef struct {
    unsigned cycles, words;
} transfer_beat;

static inline bool transfer_is_pixel(uint32_t flags)
{
    return (flags >> 14 & 3) == 3;
}

/* Type 2 is the MPEG decoder's, of which only the mode that moves pixels to and from an MPE is modelled. */
static inline bool transfer_is_mpeg(uint32_t flags)
{
    return (flags >> 14 & 3) == 2;
}

/* Whether the command has X and Y fields. */
static inline bool transfer_is_bilinear(uint32_t flags)
{
    return transfer_is_pixel(flags) || transfer_is_mpeg(flags);
}

enum { MPEG_CHROMA = 1 << 4 }; /* the flag of a command for the chroma plane */

/* System addresses. A rectangle of pixels is rows of `row_size` bytes, `stride` apart; otherwise those are 0. */
typedef struct {
    uint32_t start, size;
    uint32_t row_size, stride;
} memory_range;

/* What a command covers at its internal address, and at its base. At a chain's base, that is the first strip. */
typedef struct {
    memory_range internal, base;
} transfer_extent;

/* Takes the command at system address `pointer`. A fault is reported, and leaves the transfer finished. */
void transfer_fetch(dma_transfer *transfer, const dma_port *port, dma_bus bus, unsigned mpe, uint32_t pointer);

/* Reads a transfer that has just been fetched to the end of its command, and moves nothing. That uses it up. */
transfer_extent transfer_measure(dma_transfer *transfer, const dma_port *port);

/* Sets the format and the shape. */
void transfer_work_out_pixels(dma_transfer *transfer, const dma_timing *timing);

void transfer_take_line(dma_transfer *transfer, dma_bus bus, unsigned mpe, dma_line_request *line);

/* Opens the SDRAM rows that a Main Bus transfer starts with, and returns the cycles for that. */
unsigned transfer_open(const dma_transfer *transfer, const dma_timing *timing, sdram_rows *rows);

/* Asks the host to bring the first bytes at the base into its own cache, where they seldom are. */
void transfer_prefetch(const dma_transfer *transfer, uint8_t *sdram);

/* Moves a beat, and maybe those that would begin in the `span` cycles after it. `rows` is for the Main Bus. */
transfer_beat transfer_move(dma_transfer *transfer, const dma_port *port, sdram_rows *rows, uint64_t span);

/* What is left of a transfer. It uses no MPE's RAM if the size is 0. */
typedef struct {
    uint32_t least_cycles;
    uint32_t internal, size;
    uint32_t external_size; /* from its base, or 0 for pixels, which cannot leave SDRAM */
} transfer_rest;

/* False unless all that is left is to move data between one stretch at the internal address and the base. */
bool transfer_foresee(const dma_transfer *transfer, const dma_timing *timing, transfer_rest *rest);

/* For this module's own files. */

static inline bool transfer_has_fixed_source(const dma_transfer *transfer)
{
    return !(transfer->flags & DMA_READ) && transfer->flags & (DMA_DIRECT | DMA_DUP);
}

static inline memory_range transfer_rectangle(uint32_t start, uint32_t row_size, uint32_t stride, uint32_t rows)
{
    return (memory_range){start, rows && row_size ? (rows - 1) * stride + row_size : 0, row_size, stride};
}

/* Copies up to `most` words between `external` and the MPE, in the beats that begin within `span`. Returns how many. */
static inline unsigned transfer_copy(dma_transfer *transfer, const dma_port *port, uint8_t *external, unsigned most,
                                     uint64_t span)
{
    bool reading = transfer->flags & DMA_READ;
    unsigned spacing_order = transfer->bus == DMA_MAIN ? 2 : 3; /* a cycle for each word, or two */
    dma_beats even = transfer->bus == DMA_MAIN ? DMA_EVERY_FOURTH : DMA_EVERY_EIGHTH;
    unsigned last =
        (unsigned)dma_earlier(dma_earlier(span, DMA_LATEST_BEAT) >> spacing_order, (most - 1) / DMA_BEAT_WORDS);
    unsigned words = (unsigned)dma_earlier(most, (last + 1) * DMA_BEAT_WORDS);
    uint8_t *internal = port->hooks->claim(port->chip, transfer->bus, transfer->internal, words, reading,
                                           even & dma_beats_up_to(last << spacing_order));
    if (!internal)
        return 0;
    memcpy(reading ? internal : external, reading ? external : internal, 4 * (size_t)words);
    transfer->internal += 4 * words;
    return words;
}

bool transfer_read(dma_transfer *transfer, const dma_port *port, uint32_t address, uint8_t *bytes, unsigned words);
bool transfer_write(dma_transfer *transfer, const dma_port *port, uint32_t address, const uint8_t *bytes,
                    unsigned words);
bool transfer_read_link(dma_transfer *transfer, const dma_port *port, uint32_t *link);
void transfer_start_pixels(dma_transfer *transfer, const dma_port *port, uint32_t x, uint32_t y);
transfer_extent transfer_measure_pixels(dma_transfer *transfer, const dma_port *port);
pixel_run transfer_next_pixels(const dma_transfer *transfer, uint8_t *sdram);
transfer_rest transfer_foresee_pixels(const dma_transfer *transfer);
unsigned transfer_open_pixels(const dma_transfer *transfer, const dma_timing *timing, sdram_rows *rows);
transfer_beat transfer_move_pixels(dma_transfer *transfer, const dma_port *port, sdram_rows *rows, uint64_t span);
bool transfer_mpeg_is_modelled(uint32_t flags);
void transfer_start_mpeg(dma_transfer *transfer, uint32_t x, uint32_t y);
transfer_extent transfer_measure_mpeg(const dma_transfer *transfer);
transfer_beat transfer_move_mpeg(dma_transfer *transfer, const dma_port *port, sdram_rows *rows);

#endif
