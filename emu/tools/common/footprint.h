/* Exactly which pixels and bytes a DMA command reaches at its base: every strip of a chain, and no gap. */
#ifndef EMU_TOOLS_COMMON_FOOTPRINT_H
#define EMU_TOOLS_COMMON_FOOTPRINT_H

#include "emu/tools/common/transfers.h"

/* In pixels, as the command gives them. */
typedef struct {
    uint32_t x, y, columns, rows;
} pixel_area;

/* How a bitmap lies in SDRAM, as far as its commands have to agree. */
typedef struct {
    uint32_t width, type;
    bool is_clustered;
} bitmap_format;

/* By the flags of a pixel command. */
bitmap_format footprint_format(uint32_t flags);

typedef void area_visitor(void *context, pixel_area area);
typedef void range_visitor(void *context, memory_range range);

/* These read the command again, so they are for use when it has just been started. They pass over what is empty. */
void footprint_visit_areas(const aries_chip *chip, const watched_transfer *transfer, area_visitor *visit,
                           void *context);
void footprint_visit_ranges(const aries_chip *chip, const watched_transfer *transfer, range_visitor *visit,
                            void *context);

/* The same without the pixels past a bitmap's width, which land elsewhere on a console than they do here. */
void footprint_visit_ranges_within_width(const aries_chip *chip, const watched_transfer *transfer, range_visitor *visit,
                                         void *context);

/* A range without gaps has one row. */
static inline uint32_t memory_range_rows(memory_range range)
{
    return range.stride && range.size ? (range.size - range.row_size) / range.stride + 1 : range.size != 0;
}

static inline memory_range memory_range_row(memory_range range, uint32_t row)
{
    return (memory_range){.start = range.start + row * range.stride,
                          .size = range.stride ? range.row_size : range.size};
}

#endif
