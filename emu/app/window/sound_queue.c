/*
 * The two clocks never quite agree, so the sound is stretched, by too little to hear, to keep the same amount waiting.
 * Where it has to break, as at a pause, the jump is spread over a few milliseconds, so that it does not click.
 */
#include "emu/app/window/sound_queue.h"

#include <math.h>

static const double WANTED_SECONDS = 0.06;
static const double MOST_SECONDS = 0.2;
static const double AVERAGING_SECONDS = 0.5;
static const double MOST_STRETCH = 0.005;
static const double FULL_STRETCH_SECONDS = 0.015; /* from the wanted amount */
static const float SMOOTHING_SECONDS = 0.003F;

static void add_frames(void *context, const int16_t *samples, size_t frames)
{
    sound_queue *queue = context;
    for (size_t i = 0; i < frames && queue->count < SOUND_QUEUE_FRAMES; i++) {
        int16_t *frame = queue->frames[(queue->first + queue->count++) % SOUND_QUEUE_FRAMES];
        for (int side = 0; side < SOUND_CHANNELS; side++)
            frame[side] = *samples++;
    }
}

bool sound_queue_open(sound_queue *queue)
{
    *queue = (sound_queue){.mean_seconds = WANTED_SECONDS};
    return resampler_open(&queue->resampler, RESAMPLER_QUICK, add_frames, queue);
}

void sound_queue_close(sound_queue *queue)
{
    resampler_close(&queue->resampler);
}

void sound_queue_put(sound_queue *queue, const int16_t *samples, size_t frames, uint32_t rate)
{
    double shortage = fmax(-1, fmin(1, (WANTED_SECONDS - queue->mean_seconds) / FULL_STRETCH_SECONDS));
    double ratio = (1 + MOST_STRETCH * shortage) * SOUND_USUAL_RATE / rate;
    /* At exactly 1 the filter would be left, and entered again with a jump. */
    resampler_put(&queue->resampler, samples, frames, ratio == 1 ? nextafter(1, 2) : ratio);
}

static float next_sample(const sound_queue *queue, int side)
{
    return queue->is_flowing ? queue->frames[queue->first][side] : 0;
}

static void set_flowing(sound_queue *queue, bool is_flowing)
{
    queue->breaks += queue->is_flowing;
    queue->is_flowing = is_flowing;
    for (int side = 0; side < SOUND_CHANNELS; side++)
        queue->step[side] = queue->last[side] - next_sample(queue, side);
}

static void drop_frames(sound_queue *queue, size_t frames)
{
    queue->first = (queue->first + frames) % SOUND_QUEUE_FRAMES;
    queue->count -= frames;
}

static void regulate(sound_queue *queue, double taken_seconds)
{
    double seconds = (double)queue->count / SOUND_USUAL_RATE;
    if (seconds > MOST_SECONDS) {
        drop_frames(queue, queue->count - (size_t)(WANTED_SECONDS * SOUND_USUAL_RATE));
        set_flowing(queue, true);
    } else if (queue->is_flowing) {
        queue->mean_seconds += (seconds - queue->mean_seconds) * fmin(1, taken_seconds / AVERAGING_SECONDS);
    } else if (seconds >= WANTED_SECONDS) {
        set_flowing(queue, true);
    }
}

void sound_queue_take(sound_queue *queue, int16_t *samples, size_t frames)
{
    regulate(queue, (double)frames / SOUND_USUAL_RATE);
    float decay = 1 - 1 / (SMOOTHING_SECONDS * (float)SOUND_USUAL_RATE);
    for (size_t i = 0; i < frames; i++) {
        if (queue->is_flowing && queue->count == 0)
            set_flowing(queue, false);
        for (int side = 0; side < SOUND_CHANNELS; side++) {
            queue->step[side] = fabsf(queue->step[side]) < 1 ? 0 : queue->step[side] * decay;
            queue->last[side] = fmaxf(INT16_MIN, fminf(INT16_MAX, next_sample(queue, side) + queue->step[side]));
            *samples++ = (int16_t)queue->last[side];
        }
        drop_frames(queue, queue->is_flowing);
    }
}
