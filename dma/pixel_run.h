/* Moving a run of pixels between MPE memory and SDRAM, with conversion and Z comparison (Architecture manual, p. 153).
 */
#ifndef DMA_PIXEL_RUN_H
#define DMA_PIXEL_RUN_H

#include <stdbool.h>
#include <stdint.h>

/* How one item in MPE memory, colour then Z, maps to a cell in SDRAM. Sizes and places are in bytes. */
typedef struct {
    uint8_t pixel_order; /* an item has 1 << this many pixels: 4-bit and 8-bit pixels travel in words */
    uint8_t size_order;  /* and 1 << this many bytes */
    uint8_t cell;
    uint8_t colour, colour_at, z, z_at;
    uint8_t compare; /* the ZZZ field, if it applies */
    bool converts;   /* between 32 and 16 bits */
} pixel_format;

/* Lines of `count` items each. Offsets wrap, as the chip decodes only the address lines that it has. */
typedef struct {
    uint8_t *sdram;
    uint32_t offset;
    uint32_t stride, pitch; /* from one item to the next, and from one line to the next */
    uint32_t count, lines;
} pixel_run;

/* By a command's flags. */
pixel_format pixel_format_of(uint32_t flags);

/* Whether an item is just its cell. */
static inline bool pixel_format_is_copy(const pixel_format *format)
{
    return format->colour + format->z == format->cell && !format->compare && !format->converts;
}

void pixel_run_read(const pixel_run *run, const pixel_format *format, uint8_t *items);

/* `step` is the size of an item, or 0 to write one over and over. */
void pixel_run_write(const pixel_run *run, const pixel_format *format, const uint8_t *items, unsigned step);

#endif
