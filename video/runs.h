/*
 * Loops over whole runs of pixels, in plain C that the compiler turns into vector code. Each works in whole blocks,
 * so every buffer has to reach to video_whole_blocks() of its count. No output may overlap an input.
 */
#ifndef VIDEO_RUNS_H
#define VIDEO_RUNS_H

#include "isa/base/vectorised.h"
#include "video/display.h"

#include <stddef.h>

enum {
    VIDEO_BLOCK = 32,
    VIDEO_TAPS = 4,
    VIDEO_WEIGHT_BITS = 8,
    VIDEO_WHOLE = 1 << VIDEO_WEIGHT_BITS,
};

/* A 32-bit pixel, with its bytes in the order of SDRAM whatever the host's. */
typedef uint32_t video_pixel;

static inline size_t video_whole_blocks(size_t count)
{
    return (count + VIDEO_BLOCK - 1) & ~(size_t)(VIDEO_BLOCK - 1);
}

static inline unsigned video_shift_of(unsigned byte)
{
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 8 * byte : 24 - 8 * byte;
}

static inline video_pixel video_pixel_of(uint8_t y, uint8_t cr, uint8_t cb)
{
    return (uint32_t)y << video_shift_of(VIDEO_Y) | (uint32_t)cr << video_shift_of(VIDEO_CR) |
           (uint32_t)cb << video_shift_of(VIDEO_CB);
}

/* Rows of one depth, and weights that add up to VIDEO_WHOLE. */
typedef struct {
    size_t count; /* 1, 2 or VIDEO_TAPS */
    const uint8_t *rows[VIDEO_TAPS];
    uint16_t weights[VIDEO_TAPS];
} video_taps;

/* Takes the first `size` bytes, 2 or 4, of cells that lie `stride` apart. */
void video_run_gather(const uint8_t *cells, size_t stride, size_t size, size_t count, uint8_t *to);

/* Makes each index of 4 or 8 bits the Y of a pixel. */
void video_run_from_indices(const uint8_t *indices, unsigned bits, size_t count, video_pixel *to);

void video_run_filter_16(const video_taps *taps, size_t count, video_pixel *to);
void video_run_filter_32(const video_taps *taps, size_t count, video_pixel *to);

/* Writes 2 * `count` pixels, from each run in turn. */
void video_run_interleave(const video_pixel *even, const video_pixel *odd, size_t count, video_pixel *to);

void video_run_fill(video_pixel pixel, size_t count, video_pixel *to);
void video_run_add_alpha(uint8_t alpha, size_t count, video_pixel *pixels);

/* Holds each byte of a whole row, and no more, between those of `low` and `high`. */
void video_run_clip_row(const video_pixel *from, video_pixel low, video_pixel high, uint8_t *to);

/* Lays `over` on `under`, and leaves the pixels past `count` as they are. */
void video_run_blend(const video_pixel *over, size_t count, video_pixel *under);

#endif
