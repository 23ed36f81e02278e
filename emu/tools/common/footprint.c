/* The fields of a command are those of the Architecture manual, pp. 151-155. */
#include "emu/tools/common/footprint.h"

#include "emu/machine/inspect.h"

enum {
    SPARSE_BITS = 7,
    VERTICAL = 1 << 8,
    BACKWARD_ACROSS = 1 << 9,
    CLUSTER = 1 << 11,
    X_FIELD = 2,
    Y_FIELD = 3,
    POSITION_MASK = 0x7ff,
};

bitmap_format footprint_format(uint32_t flags)
{
    return (bitmap_format){8 * dma_length(flags), flags >> 4 & 15, flags & CLUSTER};
}

static uint32_t position_of(uint32_t field)
{
    return field & POSITION_MASK;
}

static uint32_t length_of(uint32_t field)
{
    return field >> 16 & 0x3ff;
}

void footprint_visit_areas(const aries_chip *chip, const watched_transfer *transfer, area_visitor *visit, void *context)
{
    static const uint32_t steps[4] = {1, 0, UINT32_MAX, 0};
    const mpe_core *owner = memory_owner(chip, transfer->command.start);
    const uint8_t *command =
        owner ? memory_local_ram(owner, dma_system_address(0, transfer->command.start), transfer->command.size) : NULL;
    if (!command || !transfer_is_pixel(transfer->flags) || transfer->command.size < 4 * TRANSFER_PIXEL_WORDS ||
        transfer->base - SDRAM_BASE >= SDRAM_BYTES)
        return;
    uint32_t x = bytes_get32(command + 4 * X_FIELD);
    uint32_t y = bytes_get32(command + 4 * Y_FIELD);
    if (length_of(x) && length_of(y))
        visit(context, (pixel_area){position_of(x), position_of(y), length_of(x), length_of(y)});

    bool is_vertical = transfer->flags & VERTICAL;
    uint32_t thickness = is_vertical ? 1U << pixel_format_of(transfer->flags).pixel_order : 1;
    uint32_t strips = length_of(is_vertical ? x : y) / thickness;
    uint32_t across = position_of(is_vertical ? x : y) / thickness;
    across += strips && !(transfer->flags & BACKWARD_ACROSS) ? strips - 1 : 0;
    for (uint32_t at = 4 * TRANSFER_PIXEL_WORDS; at < transfer->command.size; at += 4) {
        uint32_t link = bytes_get32(command + at);
        across = (across + steps[link >> 14 & 3]) & POSITION_MASK;
        if (length_of(link))
            visit(context, is_vertical ? (pixel_area){across * thickness, position_of(link), thickness, length_of(link)}
                                       : (pixel_area){position_of(link), across, length_of(link), 1});
    }
}

typedef struct {
    uint32_t base, width;
    bool stops_at_width;
    pixel_format format;
    range_visitor *visit;
    void *context;
} bitmap_walk;

/* Maps that share a Z buffer lie in the same cells, and a command reaches only its own colour and the Z. */
static void visit_cells(void *context, pixel_area area)
{
    const bitmap_walk *walk = context;
    const pixel_format *format = &walk->format;
    uint32_t stride = (walk->width >> format->pixel_order) * format->cell;
    if (walk->stops_at_width)
        area.columns = area.x < walk->width ? (uint32_t)dma_earlier(area.columns, walk->width - area.x) : 0;
    uint32_t cells = area.columns >> format->pixel_order;
    uint32_t corner = walk->base + area.y * stride + (area.x >> format->pixel_order) * format->cell;
    if (cells && format->colour + format->z == format->cell) {
        walk->visit(walk->context, transfer_rectangle(corner, cells * format->cell, stride, area.rows));
        return;
    }
    for (uint32_t row = 0; cells && row < area.rows; row++, corner += stride) {
        if (format->colour)
            walk->visit(walk->context,
                        transfer_rectangle(corner + format->colour_at, format->colour, format->cell, cells));
        if (format->z)
            walk->visit(walk->context, transfer_rectangle(corner + format->z_at, format->z, format->cell, cells));
    }
}

static void visit_ranges(const aries_chip *chip, const watched_transfer *transfer, bool stops_at_width,
                         range_visitor *visit, void *context)
{
    uint32_t flags = transfer->flags;
    if (transfer_is_pixel(flags)) {
        bitmap_walk walk = {transfer->base & ~1U,
                            footprint_format(flags).width,
                            stops_at_width,
                            pixel_format_of(flags),
                            visit,
                            context};
        footprint_visit_areas(chip, transfer, visit_cells, &walk);
        return;
    }
    memory_range range = flags & DMA_READ ? transfer->source : transfer->target;
    uint32_t spacing_order = transfer_is_mpeg(flags) ? 0 : (flags & SPARSE_BITS) >> 1;
    uint32_t unit = flags & 1 ? 2 : 4;
    if (spacing_order)
        range = transfer_rectangle(range.start, unit, unit << spacing_order, range.size / (unit << spacing_order));
    if (range.size)
        visit(context, range);
}

void footprint_visit_ranges(const aries_chip *chip, const watched_transfer *transfer, range_visitor *visit,
                            void *context)
{
    visit_ranges(chip, transfer, false, visit, context);
}

void footprint_visit_ranges_within_width(const aries_chip *chip, const watched_transfer *transfer, range_visitor *visit,
                                         void *context)
{
    visit_ranges(chip, transfer, true, visit, context);
}
