/* Horizontal scaling through a 4-tap filter with two sets of sixteen phases (Architecture manual, pp. 181 and 189). */
#include "video/scaler.h"

#include <string.h>

enum {
    TAPS = 4,
    PHASE_BITS = 4,
    PHASES = 1 << PHASE_BITS,
    WEIGHT_BITS = 6, /* so that a sum fits in 16 bits */
    WHOLE = 1 << WEIGHT_BITS,
    ONE_PIXEL = 1 << VDG_HSCALE_FRACTION_BITS,
    SPAN = TAPS * VIDEO_PIXEL_BYTES,
};

/* The default set is unpublished. Catmull-Rom is taken, which leaves a picture of the screen's own width unchanged. */
static const int8_t cubic[PHASES][TAPS] = {
    {0, 64, 0, 0},    {-2, 64, 2, 0},   {-3, 61, 6, 0},   {-4, 59, 10, -1}, {-4, 55, 15, -2}, {-5, 51, 20, -2},
    {-5, 47, 25, -3}, {-4, 41, 30, -3}, {-4, 36, 36, -4}, {-3, 30, 41, -4}, {-3, 25, 47, -5}, {-2, 20, 51, -5},
    {-2, 15, 55, -4}, {-1, 10, 59, -4}, {0, 6, 61, -3},   {0, 2, 64, -2},
};

typedef struct {
    size_t position, increment;
    size_t last; /* the run's last pixel, which repeats for ever */
} counter;

static size_t pixel_at(const counter *scale)
{
    size_t pixel = scale->position >> VDG_HSCALE_FRACTION_BITS;
    return pixel < scale->last ? pixel : scale->last;
}

static void subsample(const video_run *run, counter scale, size_t count, uint8_t *to)
{
    for (size_t i = 0; i < count; i++, scale.position += scale.increment)
        memcpy(to + i * VIDEO_PIXEL_BYTES, run->bytes + pixel_at(&scale) * VIDEO_PIXEL_BYTES, VIDEO_PIXEL_BYTES);
}

/* Gives each byte of four neighbouring pixels its weight, so that the filter is one product of vectors. */
static void spread_weights(bool linear, int16_t weights[PHASES][SPAN])
{
    for (int phase = 0; phase < PHASES; phase++) {
        int right = phase * WHOLE / PHASES;
        const int8_t line[TAPS] = {0, (int8_t)(WHOLE - right), (int8_t)right, 0};
        const int8_t *taps = linear ? line : cubic[phase];
        for (int tap = 0; tap < TAPS; tap++) {
            for (int byte = 0; byte < VIDEO_PIXEL_BYTES; byte++)
                weights[phase][tap * VIDEO_PIXEL_BYTES + byte] = (int16_t)taps[tap];
        }
    }
}

/* Copies the run with its first pixel once more before it, and its last three times more after it. */
static void pad(const video_run *run, uint8_t *padded)
{
    size_t size = run->count * VIDEO_PIXEL_BYTES;
    memcpy(padded, run->bytes, VIDEO_PIXEL_BYTES);
    memcpy(padded + VIDEO_PIXEL_BYTES, run->bytes, size);
    for (size_t i = 1; i < TAPS; i++)
        memcpy(padded + size + i * VIDEO_PIXEL_BYTES, padded + size, VIDEO_PIXEL_BYTES);
}

static void weigh(const uint8_t *restrict pixels, const int16_t *restrict weights, int16_t *restrict sum)
{
    int16_t products[SPAN];
    int16_t pairs[SPAN / 2];
    for (int i = 0; i < SPAN; i++)
        products[i] = (int16_t)(pixels[i] * weights[i]);
    for (int i = 0; i < SPAN / 2; i++)
        pairs[i] = (int16_t)(products[i] + products[i + SPAN / 2]);
    for (int i = 0; i < VIDEO_PIXEL_BYTES; i++)
        sum[i] = (int16_t)(pairs[i] + pairs[i + VIDEO_PIXEL_BYTES]);
}

static void round_sums(const int16_t *restrict sums, uint8_t *restrict bytes)
{
    for (int i = 0; i < VIDEO_WIDTH * VIDEO_PIXEL_BYTES; i++) {
        int16_t sum = (int16_t)(sums[i] + WHOLE / 2);
        sum = (int16_t)(sum < 0 ? 0 : sum);
        sum = (int16_t)(sum > UINT8_MAX * WHOLE ? UINT8_MAX * WHOLE : sum);
        bytes[i] = (uint8_t)(sum >> WEIGHT_BITS);
    }
}

static void resample(const video_run *run, counter scale, bool linear, size_t count, uint8_t *to)
{
    int16_t weights[PHASES][SPAN];
    uint8_t padded[(VIDEO_MAX_RUN + TAPS) * VIDEO_PIXEL_BYTES];
    int16_t sums[VIDEO_WIDTH * VIDEO_PIXEL_BYTES] = {0};
    uint8_t scaled[VIDEO_WIDTH * VIDEO_PIXEL_BYTES];
    spread_weights(linear, weights);
    pad(run, padded);
    scale.last++; /* where all four taps see the last pixel */
    for (size_t i = 0; i < count; i++, scale.position += scale.increment) {
        size_t phase = (scale.position >> (VDG_HSCALE_FRACTION_BITS - PHASE_BITS)) % PHASES;
        weigh(padded + pixel_at(&scale) * VIDEO_PIXEL_BYTES, weights[phase], sums + i * VIDEO_PIXEL_BYTES);
    }
    round_sums(sums, scaled);
    memcpy(to, scaled, count * VIDEO_PIXEL_BYTES);
}

void video_scale(const video_display *display, const video_run *run, size_t skip, size_t count, uint8_t *to)
{
    uint32_t control = display->vdg[VDG_PIX_HSCALE1];
    size_t increment = video_get(display->vdg[VDG_PIX_HSCALE0], PIX_HSCALE0_INCREMENT);
    counter scale = {video_get(control, PIX_HSCALE1_INITIAL) + skip * increment, increment, run->count - 1};
    if (increment == ONE_PIXEL && scale.position == 0 && count <= run->count)
        memcpy(to, run->bytes, count * VIDEO_PIXEL_BYTES);
    else if (video_get(control, PIX_HSCALE1_NO_FILTER))
        subsample(run, scale, count, to);
    else
        resample(run, scale, video_get(control, PIX_HSCALE1_LINEAR), count, to);
}
