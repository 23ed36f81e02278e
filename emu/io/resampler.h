/* Stereo 16-bit sound from one rate to another, through libsamplerate. */
#ifndef EMU_IO_RESAMPLER_H
#define EMU_IO_RESAMPLER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SOUND_CHANNELS = 2, SOUND_USUAL_RATE = 48000 };

typedef void sound_sink(void *context, const int16_t *samples, size_t frames);

typedef struct {
    struct SRC_STATE_tag *state;
    sound_sink *sink;
    void *context;
    double ratio; /* of the last sound put in, or 0 if none is held back */
} sound_resampler;

typedef enum { RESAMPLER_QUICK, RESAMPLER_FINE } resampler_quality;

/* False if there is no memory. */
bool resampler_open(sound_resampler *resampler, resampler_quality quality, sound_sink *sink, void *context);
void resampler_close(sound_resampler *resampler);

/* `ratio` is frames out for each frame in. At exactly 1 the samples pass untouched. */
void resampler_put(sound_resampler *resampler, const int16_t *samples, size_t frames, double ratio);

/* Passes on the few frames that the filter holds back. */
void resampler_flush(sound_resampler *resampler);

#endif
