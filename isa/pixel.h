/* Bilinear addresses and pixel formats of the MEM unit (Architecture manual, pp. 30-39), as pure functions. */
#ifndef ISA_PIXEL_H
#define ISA_PIXEL_H

#include "isa/semantics.h"

typedef enum {
    ISA_PIXEL_MPEG,
    ISA_PIXEL_4,
    ISA_PIXEL_16,
    ISA_PIXEL_8,
    ISA_PIXEL_32,
    ISA_PIXEL_16_Z,
    ISA_PIXEL_32_Z,
} isa_pixel_type;

/* xyctl, uvctl and linpixctl. */
typedef struct {
    bool x_reversed, y_reversed, chnorm;
    unsigned mipmap, type, x_tile, y_tile, width;
} isa_map_control;

static inline isa_map_control isa_map_control_of(uint32_t control)
{
    return (isa_map_control){
        .x_reversed = control >> 30 & 1,
        .y_reversed = control >> 29 & 1,
        .chnorm = control >> 28 & 1,
        .mipmap = control >> 24 & 7,
        .type = control >> 20 & 15,
        .x_tile = control >> 16 & 15,
        .y_tile = control >> 12 & 15,
        .width = control & 0x7ff,
    };
}

/* The step from one element of a data type to the next. */
static inline uint32_t isa_type_nibbles(unsigned type)
{
    static const uint8_t nibbles[16] = {4, 1, 4, 2, 8, 8, 16, 2, 2, 4, 8, 2, 16, 32, 2, 2};
    return nibbles[type];
}

static inline uint32_t isa_map_coordinate(uint32_t index, bool reversed, unsigned tile, unsigned mipmap)
{
    uint32_t whole = reversed ? isa_mirror(index) & 0xffff : index >> 16;
    return (whole & (0xffffU >> tile)) >> mipmap;
}

/* The distance from the base to the element at (x, y). */
static inline uint64_t isa_bilinear_nibbles(uint32_t control, uint32_t x, uint32_t y)
{
    isa_map_control map = isa_map_control_of(control);
    uint64_t row = isa_map_coordinate(y, map.y_reversed, map.y_tile, map.mipmap);
    uint32_t column = isa_map_coordinate(x, map.x_reversed, map.x_tile, map.mipmap);
    return (row * (map.width >> map.mipmap) + column) * isa_type_nibbles(map.type);
}

static inline uint32_t isa_colour_32_from_16(uint32_t pixel)
{
    return (pixel >> 10 & 63) << 26 | (pixel >> 5 & 31) << 19 | (pixel & 31) << 11;
}

static inline uint32_t isa_colour_16_from_32(uint32_t pixel)
{
    return (pixel >> 26) << 10 | (pixel >> 19 & 31) << 5 | (pixel >> 11 & 31);
}

/* Spreads Y, Cr and Cb, the top bytes of `colour`, over three lanes as 2.30 numbers. */
static inline void isa_unpack_colour(uint32_t colour, bool chnorm, uint32_t lanes[3])
{
    uint32_t half = chnorm ? 1U << 29 : 0;
    lanes[0] = (colour >> 24) << 22;
    lanes[1] = ((colour >> 16 & 255) << 22) - half;
    lanes[2] = ((colour >> 8 & 255) << 22) - half;
}

/* The reverse, with saturation. Without chnorm, chrominance runs from 0 to 1, as it was loaded. */
static inline uint32_t isa_pack_colour(const uint32_t lanes[3], bool chnorm)
{
    int32_t half = chnorm ? 128 : 0;
    uint32_t y = (uint32_t)isa_clamp((int32_t)lanes[0] >> 22, 0, 255);
    uint32_t cr = (uint32_t)isa_clamp(((int32_t)lanes[1] >> 22) + half, 0, 255);
    uint32_t cb = (uint32_t)isa_clamp(((int32_t)lanes[2] >> 22) + half, 0, 255);
    return y << 24 | cr << 16 | cb << 8;
}

/* What a 4-bit or 8-bit pixel loads as: the address of its entry in a table of longs. */
static inline uint32_t isa_clut_entry(uint32_t clutbase, uint32_t pixel, unsigned bits)
{
    return (clutbase & ~((4U << bits) - 1)) | pixel << 2;
}

#endif
