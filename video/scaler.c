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
    MOST_PIXELS = VIDEO_WIDTH + VIDEO_BLOCK,
};

/* Two pixels with 16 bits for each byte. */
typedef int16_t pixel_pair __attribute__((vector_size(2 * VIDEO_PIXEL_BYTES * sizeof(int16_t))));
typedef int64_t whole_pixels __attribute__((vector_size(sizeof(pixel_pair))));

/* The weights of four neighbouring pixels, repeated for each of their bytes. */
typedef struct {
    pixel_pair left, right;
} phase;

#define PHASE(a, b, c, d)          \
    {                              \
        {a, a, a, a, b, b, b, b},  \
        {                          \
            c, c, c, c, d, d, d, d \
        }                          \
    }
#define LINE(n) PHASE(0, WHOLE - (n)*WHOLE / PHASES, (n)*WHOLE / PHASES, 0)

/* The default set is unpublished. Catmull-Rom is taken, which leaves a picture of the screen's own width unchanged. */
static const phase cubic[PHASES] = {
    PHASE(0, 64, 0, 0),    PHASE(-2, 64, 2, 0),   PHASE(-3, 61, 6, 0),   PHASE(-4, 59, 10, -1),
    PHASE(-4, 55, 15, -2), PHASE(-5, 51, 20, -2), PHASE(-5, 47, 25, -3), PHASE(-4, 41, 30, -3),
    PHASE(-4, 36, 36, -4), PHASE(-3, 30, 41, -4), PHASE(-3, 25, 47, -5), PHASE(-2, 20, 51, -5),
    PHASE(-2, 15, 55, -4), PHASE(-1, 10, 59, -4), PHASE(0, 6, 61, -3),   PHASE(0, 2, 64, -2),
};

static const phase linear[PHASES] = {
    LINE(0), LINE(1), LINE(2),  LINE(3),  LINE(4),  LINE(5),  LINE(6),  LINE(7),
    LINE(8), LINE(9), LINE(10), LINE(11), LINE(12), LINE(13), LINE(14), LINE(15),
};

/* A position in the run and its step, in pixels with a fraction. */
typedef struct {
    const video_pixel *pixels;
    const phase *phases;
    uint32_t position, increment;
} counter;

static inline uint32_t pixel_at(uint32_t position)
{
    return position >> VDG_HSCALE_FRACTION_BITS;
}

static inline uint32_t phase_at(uint32_t position)
{
    return (position >> (VDG_HSCALE_FRACTION_BITS - PHASE_BITS)) % PHASES;
}

static inline uint8_t level_of(int16_t sum)
{
    int16_t level = (int16_t)((int16_t)(sum + WHOLE / 2) >> WEIGHT_BITS);
    level = (int16_t)(level < 0 ? 0 : level);
    return (uint8_t)(level > UINT8_MAX ? UINT8_MAX : level);
}

static void subsample(counter scale, size_t count, video_pixel *to)
{
    for (size_t i = 0; i < count; i++, scale.position += scale.increment)
        to[i] = scale.pixels[pixel_at(scale.position)];
}

/* Steps a whole pixel at a time, so one phase serves throughout. */
WIDELY_VECTORISED static void shift(counter scale, size_t count, video_pixel *restrict to)
{
    const video_pixel *first = scale.pixels + pixel_at(scale.position);
    if (phase_at(scale.position) == 0) {
        memcpy(to, first, video_whole_blocks(count) * sizeof *to);
        return;
    }
    const phase *taps = &scale.phases[phase_at(scale.position)];
    const int16_t weights[TAPS] = {taps->left[0], taps->left[VIDEO_PIXEL_BYTES], taps->right[0],
                                   taps->right[VIDEO_PIXEL_BYTES]};
    const uint8_t *from = (const uint8_t *)(first - 1);
    for (size_t i = 0; i < video_whole_blocks(count) * VIDEO_PIXEL_BYTES; i++) {
        int16_t sum = 0;
#pragma GCC unroll 4
        for (size_t tap = 0; tap < TAPS; tap++)
            sum = (int16_t)(sum + from[i + tap * VIDEO_PIXEL_BYTES] * weights[tap]);
        ((uint8_t *)to)[i] = level_of(sum);
    }
}

static void double_width(counter scale, size_t count, video_pixel *to)
{
    video_pixel halves[2][MOST_PIXELS];
    for (int half = 0; half < 2; half++, scale.position += scale.increment)
        shift(scale, (count + 1) / 2, halves[half]);
    video_run_interleave(halves[0], halves[1], (count + 1) / 2, to);
}

/* The offsets are in bytes. */
static inline pixel_pair weigh(const int16_t *widened, size_t at, const phase *phases, size_t weights_at)
{
    pixel_pair left;
    pixel_pair right;
    memcpy(&left, (const uint8_t *)widened + at, sizeof left);
    memcpy(&right, (const uint8_t *)widened + at + sizeof left, sizeof right);
    const phase *weights = (const phase *)((const uint8_t *)phases + weights_at);
    return left * weights->left + right * weights->right;
}

WIDELY_VECTORISED static void resample(counter scale, size_t count, video_pixel *restrict to)
{
    int16_t widened[(VIDEO_MAX_RUN + 2 * VIDEO_BLOCK) * VIDEO_PIXEL_BYTES];
    int16_t sums[MOST_PIXELS * VIDEO_PIXEL_BYTES];
    const uint8_t *from = (const uint8_t *)(scale.pixels - 1);
    size_t reach = pixel_at(scale.position + (uint32_t)count * scale.increment) + TAPS;
    for (size_t i = 0; i < video_whole_blocks(reach) * VIDEO_PIXEL_BYTES; i++)
        widened[i] = from[i];

    uint16_t at[MOST_PIXELS];
    uint16_t weights_at[MOST_PIXELS];
    for (size_t i = 0; i < MOST_PIXELS; i++, scale.position += scale.increment) {
        at[i] = (uint16_t)(pixel_at(scale.position) * VIDEO_PIXEL_BYTES * sizeof *widened);
        weights_at[i] = (uint16_t)(phase_at(scale.position) * sizeof(phase));
    }

    size_t done = 0;
#pragma GCC unroll 2
    for (; done < count; done += 2) {
        whole_pixels first = (whole_pixels)weigh(widened, at[done], scale.phases, weights_at[done]);
        whole_pixels second = (whole_pixels)weigh(widened, at[done + 1], scale.phases, weights_at[done + 1]);
        pixel_pair both =
            (pixel_pair)(whole_pixels){first[0], second[0]} + (pixel_pair)(whole_pixels){first[1], second[1]};
        memcpy(sums + done * VIDEO_PIXEL_BYTES, &both, sizeof both);
    }
    memset(sums + done * VIDEO_PIXEL_BYTES, 0, VIDEO_BLOCK * VIDEO_PIXEL_BYTES * sizeof *sums);
    for (size_t i = 0; i < video_whole_blocks(count) * VIDEO_PIXEL_BYTES; i++)
        ((uint8_t *)to)[i] = level_of(sums[i]);
}

/* How many of `count` steps come before all four taps see the run's last pixel, which repeats for ever. */
static size_t steps_inside(const counter *scale, const video_run *run, size_t count)
{
    size_t end = (run->count + 1) * ONE_PIXEL;
    if (scale->position >= end)
        return 0;
    if (scale->position + count * scale->increment < end)
        return count;
    return (end - scale->position + scale->increment - 1) / scale->increment;
}

typedef void method(counter scale, size_t count, video_pixel *to);

/* The filter is the same at every ratio. The two commonest have faster ways to it. */
static method *method_for(uint32_t control, uint32_t increment)
{
    if (video_get(control, PIX_HSCALE1_NO_FILTER))
        return subsample;
    if (increment == ONE_PIXEL)
        return shift;
    return increment == ONE_PIXEL / 2 ? double_width : resample;
}

void video_scale(const video_display *display, video_run *run, size_t skip, size_t count, video_pixel *to)
{
    uint32_t control = display->vdg[VDG_PIX_HSCALE1];
    uint32_t increment = video_get(display->vdg[VDG_PIX_HSCALE0], PIX_HSCALE0_INCREMENT);
    counter scale = {run->pixels, video_get(control, PIX_HSCALE1_LINEAR) ? linear : cubic,
                     video_get(control, PIX_HSCALE1_INITIAL) + (uint32_t)skip * increment, increment};
    video_pixel last = run->pixels[run->count - 1];
    run->pixels[-1] = run->pixels[0];
    video_run_fill(last, 2 * VIDEO_BLOCK, run->pixels + run->count);

    size_t inside = steps_inside(&scale, run, count);
    if (inside > 0)
        method_for(control, increment)(scale, inside, to);
    video_run_fill(last, count - inside, to + inside);
}
