#include "video/runs.h"

#include <string.h>

/* So that a loop is built for each constant that it is given, and for each instruction set. */
#define SPECIALISED static inline __attribute__((always_inline))

enum { HALF = VIDEO_WHOLE / 2, HALVES_A_PIXEL = 2 };

SPECIALISED uint16_t half_at(const void *run, size_t index)
{
    uint16_t half = 0;
    memcpy(&half, (const uint8_t *)run + index * sizeof half, sizeof half);
    return half;
}

SPECIALISED void set_half(void *run, size_t index, uint16_t half)
{
    memcpy((uint8_t *)run + index * sizeof half, &half, sizeof half);
}

/* A whole cell is loaded, since a loop that leaves gaps is not vectorised. */
#define GATHER(cell_type, colour_type)                                                              \
    for (size_t i = 0; i < video_whole_blocks(count); i++) {                                        \
        cell_type cell = 0;                                                                         \
        memcpy(&cell, cells + i * sizeof cell, sizeof cell);                                        \
        unsigned shift = video_shift_of(0) ? 8 * (unsigned)(sizeof cell - sizeof(colour_type)) : 0; \
        colour_type colour = (colour_type)(cell >> shift);                                          \
        memcpy(to + i * sizeof colour, &colour, sizeof colour);                                     \
    }

WIDELY_VECTORISED void video_run_gather(const uint8_t *restrict cells, size_t stride, size_t size, size_t count,
                                        uint8_t *restrict to)
{
    if (size == sizeof(uint32_t)) {
        GATHER(uint64_t, uint32_t)
    } else if (stride == sizeof(uint64_t)) {
        GATHER(uint64_t, uint16_t)
    } else if (stride == sizeof(uint32_t)) {
        GATHER(uint32_t, uint16_t)
    } else {
        for (size_t i = 0; i < video_whole_blocks(count); i++)
            set_half(to, i, half_at(cells, 3 * i));
    }
}

WIDELY_VECTORISED void video_run_from_indices(const uint8_t *restrict indices, unsigned bits, size_t count,
                                              video_pixel *restrict to)
{
    if (bits == 8) {
        for (size_t i = 0; i < video_whole_blocks(count); i++)
            to[i] = video_pixel_of(indices[i], 0, 0);
        return;
    }
    for (size_t i = 0; i < video_whole_blocks(count) / 2; i++) {
        to[2 * i] = video_pixel_of(indices[i] >> 4, 0, 0);
        to[2 * i + 1] = video_pixel_of(indices[i] & 15, 0, 0);
    }
}

/* Six bits of Y, and five each of Cr and Cb, with zeros added below (Architecture manual, p. 204). */
SPECIALISED void filter_16(video_taps taps, size_t tap_count, size_t count, video_pixel *restrict to)
{
    for (size_t i = 0; i < video_whole_blocks(count); i++) {
        uint16_t y = HALF;
        uint16_t cr = HALF;
        uint16_t cb = HALF;
#pragma GCC unroll 4
        for (size_t tap = 0; tap < tap_count; tap++) {
            uint16_t weight = tap_count == 1 ? VIDEO_WHOLE : taps.weights[tap];
            uint16_t packed = half_at(taps.rows[tap], i);
            packed = (uint16_t)(video_shift_of(0) ? packed : packed << 8 | packed >> 8);
            y = (uint16_t)(y + (packed >> 10) * (uint16_t)(weight << 2));
            cr = (uint16_t)(cr + (packed >> 5 & 31) * (uint16_t)(weight << 3));
            cb = (uint16_t)(cb + (packed & 31) * (uint16_t)(weight << 3));
        }
        bool y_is_high = video_shift_of(0) != 0;
        set_half(to, 2 * i, (uint16_t)(y_is_high ? (y & 0xff00) | cr >> 8 : (cr & 0xff00) | y >> 8));
        set_half(to, 2 * i + 1, (uint16_t)(y_is_high ? cb & 0xff00 : cb >> 8));
    }
}

/* Bytes are weighed in pairs, a low and a high one, which needs no shuffles. */
SPECIALISED void filter_32(video_taps taps, size_t tap_count, size_t count, video_pixel *restrict to)
{
    for (size_t i = 0; i < video_whole_blocks(count) * HALVES_A_PIXEL; i++) {
        uint16_t low = HALF;
        uint16_t high = HALF;
#pragma GCC unroll 4
        for (size_t tap = 0; tap < tap_count; tap++) {
            uint16_t pair = half_at(taps.rows[tap], i);
            low = (uint16_t)(low + (pair & 0xff) * taps.weights[tap]);
            high = (uint16_t)(high + (pair >> 8) * taps.weights[tap]);
        }
        set_half(to, i, (uint16_t)((high & 0xff00) | low >> 8));
    }
}

WIDELY_VECTORISED void video_run_filter_16(const video_taps *taps, size_t count, video_pixel *restrict to)
{
    switch (taps->count) {
    case 1: filter_16(*taps, 1, count, to); break;
    case 2: filter_16(*taps, 2, count, to); break;
    default: filter_16(*taps, VIDEO_TAPS, count, to);
    }
}

WIDELY_VECTORISED void video_run_filter_32(const video_taps *taps, size_t count, video_pixel *restrict to)
{
    switch (taps->count) {
    case 1: memcpy(to, taps->rows[0], video_whole_blocks(count) * sizeof *to); break;
    case 2: filter_32(*taps, 2, count, to); break;
    default: filter_32(*taps, VIDEO_TAPS, count, to);
    }
}

WIDELY_VECTORISED void video_run_interleave(const video_pixel *restrict even, const video_pixel *restrict odd,
                                            size_t count, video_pixel *restrict to)
{
    for (size_t i = 0; i < video_whole_blocks(count); i++) {
        to[2 * i] = even[i];
        to[2 * i + 1] = odd[i];
    }
}

WIDELY_VECTORISED void video_run_fill(video_pixel pixel, size_t count, video_pixel *to)
{
    for (size_t i = 0; i < video_whole_blocks(count); i++)
        to[i] = pixel;
}

WIDELY_VECTORISED void video_run_add_alpha(uint8_t alpha, size_t count, video_pixel *pixels)
{
    for (size_t i = 0; i < video_whole_blocks(count); i++)
        pixels[i] |= (uint32_t)alpha << video_shift_of(VIDEO_ALPHA);
}

WIDELY_VECTORISED void video_run_clip_row(const video_pixel *restrict from, video_pixel low, video_pixel high,
                                          uint8_t *restrict to)
{
    enum { AT_ONCE = 8, BYTES = AT_ONCE * sizeof(video_pixel) };
    uint8_t lows[BYTES];
    uint8_t highs[BYTES];
    memcpy(lows, (const video_pixel[AT_ONCE]){low, low, low, low, low, low, low, low}, BYTES);
    memcpy(highs, (const video_pixel[AT_ONCE]){high, high, high, high, high, high, high, high}, BYTES);
#pragma GCC unroll 2
    for (size_t first = 0; first < VIDEO_WIDTH; first += AT_ONCE, to += BYTES) {
        const uint8_t *bytes = (const uint8_t *)(from + first);
#pragma GCC unroll 1
        for (size_t i = 0; i < BYTES; i++) {
            uint8_t level = bytes[i] < lows[i] ? lows[i] : bytes[i];
            to[i] = level > highs[i] ? highs[i] : level;
        }
    }
}

/* Alpha 0 is opaque and 255 almost transparent; colour 0, 0, 0 is always transparent (p. 184). */
WIDELY_VECTORISED void video_run_blend(const video_pixel *restrict over, size_t count, video_pixel *restrict under)
{
    uint32_t weights[VIDEO_WIDTH + VIDEO_BLOCK]; /* of `under`, once for each half of a pixel */
    for (size_t i = 0; i < video_whole_blocks(count); i++) {
        uint32_t alpha = over[i] >> video_shift_of(VIDEO_ALPHA) & 0xff;
        uint32_t weight = over[i] & video_pixel_of(0xff, 0xff, 0xff) ? alpha : VIDEO_WHOLE;
        weights[i] = weight << 16 | weight;
    }
    for (size_t i = 0; i < VIDEO_BLOCK; i++)
        weights[count + i] = VIDEO_WHOLE << 16 | VIDEO_WHOLE;
    for (size_t i = 0; i < video_whole_blocks(count) * HALVES_A_PIXEL; i++) {
        uint16_t weight = half_at(weights, i);
        uint16_t top = half_at(over, i);
        uint16_t bottom = half_at(under, i);
        uint16_t low = (uint16_t)((top << 8) + ((bottom & 0xff) - (top & 0xff)) * weight + HALF);
        uint16_t high = (uint16_t)((top & 0xff00) + ((bottom >> 8) - (top >> 8)) * weight + HALF);
        set_half(under, i, (uint16_t)((high & 0xff00) | low >> 8));
    }
}
