#include "emu/tools/pixel/overdraw.h"

#include <stdlib.h>

/* Each is lighter than the one before, so that the picture can be read in grey too. */
const overdraw_band overdraw_bands[OVERDRAW_BANDS] = {
    {0, "0", "black", {0, 0, 0}},
    {1, "1", "blue", {24, 40, 128}},
    {2, "2", "purple", {136, 48, 160}},
    {3, "3", "red", {232, 72, 72}},
    {4, "4", "orange", {255, 152, 32}},
    {5, "5 to 8", "yellow", {255, 228, 64}},
    {9, "9 or more", "white", {255, 255, 255}},
};

static size_t pixel_count(const overdraw_map *map)
{
    return (size_t)map->bitmap.columns * map->bitmap.rows;
}

bool overdraw_open(overdraw_map *map, video_bitmap bitmap)
{
    *map = (overdraw_map){.bitmap = bitmap, .last_cycle = UINT64_MAX};
    map->counts = calloc(pixel_count(map), sizeof *map->counts);
    return map->counts;
}

void overdraw_close(overdraw_map *map)
{
    free(map->counts);
    map->counts = NULL;
}

/* The first pixel of the whole map whose colour starts at or after an address. */
static uint64_t pixel_from(const video_bitmap *bitmap, uint64_t address)
{
    unsigned cell_bits = bitmap->colour_bits == MPEG_PIXEL_BITS ? 8 : bitmap->cell_bits;
    uint64_t base = SDRAM_BASE + bitmap->base;
    return address > base ? (8 * (address - base) + cell_bits - 1) / cell_bits : 0;
}

/* A row on screen may run on into the map's next, or even past several. */
static void count_stretch(overdraw_map *map, uint64_t first, uint64_t end)
{
    const video_bitmap *bitmap = &map->bitmap;
    uint64_t corner = (uint64_t)bitmap->top * bitmap->width + bitmap->left;
    uint64_t first_row =
        bitmap->width && first >= corner + bitmap->columns ? (first - corner - bitmap->columns) / bitmap->width + 1 : 0;
    for (uint64_t y = first_row; y < bitmap->rows && corner + y * bitmap->width < end; y++) {
        uint64_t start = corner + y * bitmap->width;
        for (uint64_t x = first > start ? first - start : 0; x < bitmap->columns && start + x < end; x++)
            map->counts[y * bitmap->columns + x]++;
    }
}

void overdraw_count(overdraw_map *map, const aries_chip *chip, memory_range written)
{
    if (chip->frames < map->first_frame || chip_cycle(chip) < map->first_cycle || chip_cycle(chip) > map->last_cycle)
        return;
    for (uint32_t row = 0; row < memory_range_rows(written); row++) {
        memory_range part = memory_range_row(written, row);
        count_stretch(map, pixel_from(&map->bitmap, part.start),
                      pixel_from(&map->bitmap, (uint64_t)part.start + part.size));
    }
}

static size_t band_of(uint32_t count)
{
    size_t band = OVERDRAW_BANDS - 1;
    while (count < overdraw_bands[band].least)
        band--;
    return band;
}

overdraw_totals overdraw_sum(const overdraw_map *map)
{
    overdraw_totals totals = {.pixels = pixel_count(map)};
    for (uint32_t i = 0; i < totals.pixels; i++) {
        totals.writes += map->counts[i];
        totals.in_band[band_of(map->counts[i])]++;
        if (map->counts[i] > totals.most) {
            totals.most = map->counts[i];
            totals.most_x = i % map->bitmap.columns;
            totals.most_y = i / map->bitmap.columns;
        }
    }
    return totals;
}

still_picture overdraw_draw(const overdraw_map *map)
{
    still_picture picture = {(int)map->bitmap.columns, (int)map->bitmap.rows, malloc(4 * pixel_count(map))};
    for (size_t i = 0; picture.pixels && i < pixel_count(map); i++) {
        memcpy(picture.pixels + 4 * i, overdraw_bands[band_of(map->counts[i])].colour, 3);
        picture.pixels[4 * i + 3] = UINT8_MAX;
    }
    return picture;
}
