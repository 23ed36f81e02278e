#include "emu/tools/image/sheet.h"

#include "dma/pixel_layout.h"

#include <stdlib.h>

enum { NIBBLE_BITS = 4 };

uint32_t sheet_pixel_bits(uint32_t type)
{
    return pixel_layout_of(type).cell_bits;
}

size_t sheet_pixel_count(const pixel_sheet *sheet)
{
    return (size_t)sheet->width * sheet->height * sheet->frames;
}

bool sheet_allocate(pixel_sheet *sheet, aries_error *error)
{
    if (sheet->type < SHEET_4_BITS || sheet->type > SHEET_32_BITS || sheet->colours > SHEET_MOST_COLOURS ||
        !sheet->width || !sheet->height || !sheet->frames || !sheet->columns || sheet->frames % sheet->columns)
        return fail_with(error, "its type or its sizes are impossible");
    if ((uint64_t)sheet->width * sheet->columns > SHEET_LONGEST_SIDE || sheet->height > SHEET_MOST_BYTES)
        return fail_with(error, "too large: the limit on a picture's width is %d pixels", SHEET_LONGEST_SIDE);
    if ((uint64_t)sheet_row_bytes(sheet, 1) * sheet->height > SHEET_MOST_BYTES / sheet->frames)
        return fail_with(error, "too large: its pixels take more than the console's %d MB of SDRAM",
                         SHEET_MOST_BYTES >> 20);
    sheet->pixels = calloc(sheet_pixel_count(sheet), sizeof *sheet->pixels);
    return sheet->pixels || fail_with(error, "out of memory");
}

size_t sheet_index_of(const pixel_sheet *sheet, uint32_t x, uint32_t y)
{
    size_t frame = (size_t)(y / sheet->height) * sheet->columns + x / sheet->width;
    return (frame * sheet->height + y % sheet->height) * sheet->width + x % sheet->width;
}

size_t sheet_row_bytes(const pixel_sheet *sheet, size_t unit)
{
    return ((size_t)sheet->width * sheet_pixel_bits(sheet->type) + 8 * unit - 1) / (8 * unit) * unit;
}

size_t sheet_packed_size(const pixel_sheet *sheet, size_t unit)
{
    return sheet_row_bytes(sheet, unit) * sheet->height * sheet->frames;
}

/* Counts nibbles, from the start of the bytes. */
static size_t place_of(const pixel_sheet *sheet, size_t unit, size_t index)
{
    return 2 * (index / sheet->width) * sheet_row_bytes(sheet, unit) +
           index % sheet->width * sheet_pixel_bits(sheet->type) / NIBBLE_BITS;
}

void sheet_pack(const pixel_sheet *sheet, size_t unit, uint8_t *bytes)
{
    for (size_t i = 0; i < sheet_pixel_count(sheet); i++) {
        size_t place = place_of(sheet, unit, i);
        for (uint32_t left = sheet_pixel_bits(sheet->type); left > 0; left -= NIBBLE_BITS, place++)
            bytes[place / 2] |=
                (uint8_t)((sheet->pixels[i] >> (left - NIBBLE_BITS) & 15) << (place % 2 ? 0 : NIBBLE_BITS));
    }
}

void sheet_unpack(pixel_sheet *sheet, size_t unit, const uint8_t *bytes)
{
    for (size_t i = 0; i < sheet_pixel_count(sheet); i++) {
        size_t place = place_of(sheet, unit, i);
        for (uint32_t left = sheet_pixel_bits(sheet->type); left > 0; left -= NIBBLE_BITS, place++)
            sheet->pixels[i] =
                sheet->pixels[i] << NIBBLE_BITS | ((uint32_t)bytes[place / 2] >> (place % 2 ? 0 : NIBBLE_BITS) & 15U);
    }
}
