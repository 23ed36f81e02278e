/* Sound on its way from the guest, which makes it a frame at a time, to a device that takes it by a clock of its own.
 */
#ifndef EMU_APP_WINDOW_SOUND_QUEUE_H
#define EMU_APP_WINDOW_SOUND_QUEUE_H

#include "emu/io/resampler.h"

enum { SOUND_QUEUE_FRAMES = 1 << 14 };

typedef struct {
    sound_resampler resampler;
    int16_t frames[SOUND_QUEUE_FRAMES][SOUND_CHANNELS];
    size_t first, count;
    double mean_seconds; /* that are waiting */
    bool is_flowing;
    float last[SOUND_CHANNELS]; /* what the device had last */
    float step[SOUND_CHANNELS]; /* what is left of the jump at the last break in the sound */
    uint64_t breaks;            /* how often it ran dry or ran over */
} sound_queue;

/* False if there is no memory. */
bool sound_queue_open(sound_queue *queue);
void sound_queue_close(sound_queue *queue);

void sound_queue_put(sound_queue *queue, const int16_t *samples, size_t frames, uint32_t rate);

/* Always fills `samples`, at SOUND_USUAL_RATE. */
void sound_queue_take(sound_queue *queue, int16_t *samples, size_t frames);

#endif
