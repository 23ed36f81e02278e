/*
 * The checks that SDRAM is read as it was written. The chip has its own order for each type of pixel, and another for
 * linear data (Architecture manual, p. 159).
 */
#include "emu/machine/inspect.h"
#include "emu/tools/check/checker.h"

enum { PIXEL_COMMAND = 3 << 14, CLUSTER = 1 << 11 };
enum { PLAIN_TILE_ROWS = 8 };       /* twice that if clustered (BIOS manual, p. 38) */
enum { FILL_PAUSE_CYCLES = 50000 }; /* after which a series of fills is taken to be over */

/* Types that differ only in what the MPE has, or in which part of the cell they reach, are stored alike (p. 156). */
static unsigned storage_of(unsigned type)
{
    static const uint8_t kinds[16] = {5, 1, 2, 3, 4, 5, 6, 6, 2, 9, 9, 9, 9, 13, 13, 13};
    return kinds[type];
}

/* FINDING_KINDS if the two agree. MPEG pixels are in raster order. */
static finding_kind mismatch_of(uint32_t read_flags, uint32_t write_flags)
{
    bitmap_format read = footprint_format(read_flags);
    bitmap_format written = footprint_format(write_flags);
    if (transfer_is_pixel(read_flags) != transfer_is_pixel(write_flags))
        return transfer_is_mpeg(read_flags) || transfer_is_mpeg(write_flags) ? FINDING_KINDS : FINDING_LINEAR_PIXELS;
    if (!transfer_is_pixel(read_flags))
        return FINDING_KINDS;
    if (read.width != written.width || storage_of(read.type) != storage_of(written.type))
        return FINDING_PIXEL_FORMAT;
    return read.is_clustered != written.is_clustered ? FINDING_CLUSTER_BIT : FINDING_KINDS;
}

/* Whether the same fill may have reached that address too, before whatever is there now. */
static bool may_have_filled(run_checker *checker, shadow_use fill, uint32_t address)
{
    uint32_t count = 0;
    const shadow_cell *cell = shadow_cells(&checker->shadow, address, SHADOW_UNIT, &count);
    if (!count || !cell->write.origin)
        return !checker->has_seen_all;
    const transfer_origin *filler = shadow_origin(&checker->shadow, fill);
    const transfer_origin *other = shadow_origin(&checker->shadow, cell->write);
    if (transfers_is_linear_fill(other->flags))
        return cell->write.fill == fill.fill;
    return other->mpe != filler->mpe || cell->write.serial > fill.serial;
}

/* One value all over a row of tiles reads the same in any order. */
static bool fills_whole_tiles(run_checker *checker, const sdram_read *read, shadow_use fill)
{
    bitmap_format format = footprint_format(read->flags);
    uint32_t band =
        ((uint32_t)PLAIN_TILE_ROWS << format.is_clustered) * format.width * pixel_layout_of(format.type).cell_bits / 8;
    uint32_t first = band ? read->address - (read->address - read->base) % band : read->address;
    return may_have_filled(checker, fill, first) && may_have_filled(checker, fill, first + band - SHADOW_UNIT);
}

static format_name name_of(uint32_t flags)
{
    return transfer_is_pixel(flags) ? shown_buffer_format_name(footprint_format(flags)) : (format_name){"linear data"};
}

finding *checker_suspect_layout(run_checker *checker, const sdram_read *read, shadow_use write)
{
    const transfer_origin *writer = write.origin ? shadow_origin(&checker->shadow, write) : NULL;
    finding_kind kind = writer ? mismatch_of(read->flags, writer->flags) : FINDING_KINDS;
    if (kind == FINDING_KINDS)
        return NULL;
    bool may_go_on =
        read->is_display && chip_cycle(checker_chip(checker)) < checker->last_fill_cycle + FILL_PAUSE_CYCLES;
    if (transfers_is_linear_fill(writer->flags) && (may_go_on || fills_whole_tiles(checker, read, write)))
        return NULL;
    finding *found = findings_suspect(&checker->findings, kind, read->party, &writer->party, read->address);
    findings_detail(found, "%s as %s; written as %s", read->is_display ? "shown" : "read", name_of(read->flags).text,
                    name_of(writer->flags).text);
    return found;
}

void checker_check_shown_pixels(run_checker *checker, flow_party party, const shown_buffer *shown)
{
    bitmap_format format = shown->format;
    uint32_t flags = PIXEL_COMMAND | format.width / 8 << 16 | (format.is_clustered ? CLUSTER : 0) | format.type << 4;
    sdram_read read = {party, flags, shown->base, .is_display = true};
    for (uint32_t y = 0; y < shown->bitmap.rows; y++) {
        uint32_t last_origin = 0;
        for (uint32_t x = 0; x < shown->bitmap.columns; x++) {
            read.address = shown_buffer_pixel(shown, x, y).start;
            uint32_t count = 0;
            shadow_use write = shadow_cells(&checker->shadow, read.address, 1, &count)->write;
            if (write.origin != last_origin && findings_confirm(checker_suspect_layout(checker, &read, write)))
                return;
            last_origin = write.origin;
        }
    }
}
