#include "dma/pixel_run.h"

#include "dma/bytes.h"
#include "dma/pixel_layout.h"
#include "dma/port.h"

#include <string.h>

enum { Z_PIXEL_ONLY = 7, TYPE_Z_OF_16 = 0, TYPE_32_TO_16 = 8 };

typedef uint32_t long_lanes __attribute__((vector_size(16)));
typedef uint16_t word_lanes __attribute__((vector_size(8)));

pixel_format pixel_format_of(uint32_t flags)
{
    unsigned type = flags >> 4 & 15;
    pixel_layout layout = pixel_layout_of(type);
    pixel_format format = {
        .cell = layout.cell_bits / 8,
        .colour = layout.colour_bits / 8,
        .colour_at = layout.colour_at,
        .z = layout.z_bits / 8,
        .z_at = layout.z_at,
        .compare = flags >> 1 & 7,
    };
    if (layout.cell_bits < 16) {
        format.pixel_order = layout.cell_bits == 4 ? 2 : 1;
        format.cell = format.colour = 2;
    }
    if (format.compare == Z_PIXEL_ONLY && type == TYPE_Z_OF_16)
        format.colour = 2;
    if (format.compare == Z_PIXEL_ONLY && format.colour)
        format.z = 0;
    if (format.compare == Z_PIXEL_ONLY || !format.z || flags & DMA_READ)
        format.compare = 0;
    format.converts = type == TYPE_32_TO_16 && (flags & DMA_READ || !(flags & DMA_DIRECT)); /* p. 151 */
    format.size_order = (uint8_t)__builtin_ctz(format.converts ? 4 : format.colour + format.z);
    return format;
}

/* False if the line that starts there has gaps, runs backwards or wraps. */
static bool is_one_stretch(const pixel_run *run, const pixel_format *format, uint32_t offset)
{
    return run->stride == format->cell && offset % SDRAM_BYTES + run->count * run->stride <= SDRAM_BYTES;
}

/* Fields are whole words, so that one at the end of SDRAM can wrap. */
static uint32_t read_field(const uint8_t *sdram, uint32_t offset, unsigned size)
{
    uint32_t first = bytes_get16(sdram + offset % SDRAM_BYTES);
    return size == 2 ? first : first << 16 | bytes_get16(sdram + (offset + 2) % SDRAM_BYTES);
}

static void write_field(uint8_t *sdram, uint32_t offset, const uint8_t *bytes, unsigned size)
{
    if (size >= 2)
        memcpy(sdram + offset % SDRAM_BYTES, bytes, 2);
    if (size == 4)
        memcpy(sdram + (offset + 2) % SDRAM_BYTES, bytes + 2, 2);
}

/* The three bits of the ZZZ field inhibit a write when the stored Z is less, equal or greater. */
static bool is_inhibited(unsigned compare, uint32_t stored, uint32_t arriving)
{
    return compare >> ((stored >= arriving) + (stored > arriving)) & 1;
}

static void write_item(uint8_t *sdram, uint32_t cell, const pixel_format *format, const uint8_t *item)
{
    if (format->converts) {
        uint8_t packed[2];
        bytes_set16(packed, (uint32_t)(item[0] >> 2 << 10 | item[1] >> 3 << 5 | item[2] >> 3));
        write_field(sdram, cell, packed, 2);
        return;
    }
    const uint8_t *z = item + format->colour;
    if (format->compare &&
        is_inhibited(format->compare, read_field(sdram, cell + format->z_at, format->z), bytes_number(z, format->z)))
        return;
    write_field(sdram, cell + format->colour_at, item, format->colour);
    write_field(sdram, cell + format->z_at, z, format->z);
}

static void read_item(const uint8_t *sdram, uint32_t cell, const pixel_format *format, uint8_t *item)
{
    if (format->converts) {
        bytes_set32(item, pixel_widen(read_field(sdram, cell, 2)));
        return;
    }
    for (unsigned at = 0; at < format->colour; at += 2)
        bytes_set16(item + at, read_field(sdram, cell + format->colour_at + at, 2));
    for (unsigned at = 0; at < format->z; at += 2)
        bytes_set16(item + format->colour + at, read_field(sdram, cell + format->z_at + at, 2));
}

/* The conversions below work on four pixels as a little-endian host loads them. They return how many they did. */
enum { CONVERTS_IN_LANES = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ };

static uint32_t narrow_pixels(uint8_t *cells, const uint8_t *items, uint32_t count)
{
    for (size_t done = 0; done + 4 <= count; done += 4) {
        long_lanes wide;
        memcpy(&wide, items + 4 * done, sizeof wide);
        word_lanes narrow = __builtin_convertvector(
            (wide & 0xfc) | (wide >> 14 & 3) | (wide << 2 & 0xe000) | (wide >> 11 & 0x1f00), word_lanes);
        memcpy(cells + 2 * done, &narrow, sizeof narrow);
    }
    return count & ~3U;
}

static uint32_t widen_pixels(uint8_t *items, const uint8_t *cells, uint32_t count)
{
    for (size_t done = 0; done + 4 <= count; done += 4) {
        word_lanes words;
        memcpy(&words, cells + 2 * done, sizeof words);
        long_lanes narrow = __builtin_convertvector(words, long_lanes);
        long_lanes wide = (narrow & 0xfc) | (narrow & 3) << 14 | (narrow & 0xe000) >> 2 | (narrow & 0x1f00) << 11;
        memcpy(items + 4 * done, &wide, sizeof wide);
    }
    return count & ~3U;
}

/* Of four pairs of a 16-bit pixel and its Z, writes those that are not inhibited. */
static void merge_by_z(uint8_t *cells, long_lanes arriving, unsigned compare)
{
    typedef int32_t signed_lanes __attribute__((vector_size(16)));
    long_lanes stored;
    memcpy(&stored, cells, sizeof stored);
    signed_lanes stored_z = (signed_lanes)((stored >> 8 & 0xff00) | stored >> 24);
    signed_lanes arriving_z = (signed_lanes)((arriving >> 8 & 0xff00) | arriving >> 24);
    long_lanes kept = (long_lanes)(((stored_z < arriving_z) & -(int32_t)(compare & 1)) |
                                   ((stored_z == arriving_z) & -(int32_t)(compare >> 1 & 1)) |
                                   ((stored_z > arriving_z) & -(int32_t)(compare >> 2)));
    stored = (stored & kept) | (arriving & ~kept);
    memcpy(cells, &stored, sizeof stored);
}

/* A 16-bit pixel and its Z, wherever they lie in their cell. */
static void write_with_short_z(uint8_t *cells, const pixel_format *format, const uint8_t *items, unsigned step,
                               uint32_t count, unsigned compare)
{
    size_t cell = format->cell;
    for (; CONVERTS_IN_LANES && cell == 4 && step && count >= 4; count -= 4, cells += 16, items += 16) {
        long_lanes arriving;
        memcpy(&arriving, items, sizeof arriving);
        merge_by_z(cells, arriving, compare);
    }
    uint8_t *colour = cells + format->colour_at;
    uint8_t *z = cells + format->z_at;
    for (size_t at = 0; count--; at += cell, items += step) {
        if (compare && is_inhibited(compare, bytes_get16(z + at), bytes_get16(items + 2)))
            continue;
        memcpy(colour + at, items, 2);
        memcpy(z + at, items + 2, 2);
    }
}

/* Copies double in length, so that a long fill is a few calls. */
static void fill(uint8_t *cells, const uint8_t *item, size_t size, size_t bytes)
{
    memcpy(cells, item, size);
    for (size_t done = size; done < bytes; done *= 2)
        memcpy(cells + done, cells, done < bytes - done ? done : bytes - done);
}

static void read_line(const pixel_run *run, const pixel_format *format, uint32_t offset, uint8_t *items)
{
    const uint8_t *cells = run->sdram + offset % SDRAM_BYTES;
    bool whole = is_one_stretch(run, format, offset);
    if (whole && pixel_format_is_copy(format)) {
        memcpy(items, cells, run->count * run->stride);
        return;
    }
    uint32_t done = whole && format->converts && CONVERTS_IN_LANES ? widen_pixels(items, cells, run->count) : 0;
    for (; done < run->count; done++)
        read_item(run->sdram, offset + done * run->stride, format, items + (done << format->size_order));
}

static void write_line(const pixel_run *run, const pixel_format *format, uint32_t offset, const uint8_t *items,
                       unsigned step)
{
    uint8_t *cells = run->sdram + offset % SDRAM_BYTES;
    bool whole = is_one_stretch(run, format, offset);
    if (whole && pixel_format_is_copy(format)) {
        if (step)
            memcpy(cells, items, run->count * run->stride);
        else
            fill(cells, items, run->stride, run->count * run->stride);
        return;
    }
    if (whole && format->colour == 2 && format->z == 2) {
        write_with_short_z(cells, format, items, step, run->count, format->compare);
        return;
    }
    uint32_t done =
        whole && format->converts && step && CONVERTS_IN_LANES ? narrow_pixels(cells, items, run->count) : 0;
    for (; done < run->count; done++)
        write_item(run->sdram, offset + done * run->stride, format, items + done * step);
}

/* The copies tell the compiler that storing pixels does not change them. */
void pixel_run_read(const pixel_run *run, const pixel_format *format, uint8_t *items)
{
    const pixel_run own_run = *run;
    const pixel_format own_format = *format;
    for (uint32_t line = 0; line < own_run.lines; line++, items += own_run.count << own_format.size_order)
        read_line(&own_run, &own_format, own_run.offset + line * own_run.pitch, items);
}

void pixel_run_write(const pixel_run *run, const pixel_format *format, const uint8_t *items, unsigned step)
{
    const pixel_run own_run = *run;
    const pixel_format own_format = *format;
    for (uint32_t line = 0; line < own_run.lines; line++, items += own_run.count * step)
        write_line(&own_run, &own_format, own_run.offset + line * own_run.pitch, items, step);
}
