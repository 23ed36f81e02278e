#include "emu/io/resampler.h"

#include <samplerate.h>

enum { BLOCK_FRAMES = 512, BLOCK_SAMPLES = BLOCK_FRAMES * SOUND_CHANNELS };

bool resampler_open(sound_resampler *resampler, resampler_quality quality, sound_sink *sink, void *context)
{
    int cause = 0;
    int filter = quality == RESAMPLER_FINE ? SRC_SINC_MEDIUM_QUALITY : SRC_SINC_FASTEST;
    *resampler = (sound_resampler){src_new(filter, SOUND_CHANNELS, &cause), sink, context, 0};
    return resampler->state != NULL;
}

void resampler_close(sound_resampler *resampler)
{
    resampler->state = src_delete(resampler->state);
}

/* A block of no frames is the end of the sound. */
static void convert_block(sound_resampler *resampler, const int16_t *samples, size_t frames)
{
    float in[BLOCK_SAMPLES];
    float out[BLOCK_SAMPLES];
    int16_t result[BLOCK_SAMPLES];
    src_short_to_float_array(samples, in, (int)frames * SOUND_CHANNELS);
    SRC_DATA data = {
        .data_in = in,
        .input_frames = (long)frames,
        .data_out = out,
        .output_frames = BLOCK_FRAMES,
        .end_of_input = frames == 0,
        .src_ratio = resampler->ratio,
    };
    while (src_process(resampler->state, &data) == 0 && (data.input_frames_used || data.output_frames_gen)) {
        src_float_to_short_array(out, result, (int)data.output_frames_gen * SOUND_CHANNELS);
        resampler->sink(resampler->context, result, (size_t)data.output_frames_gen);
        data.data_in += data.input_frames_used * SOUND_CHANNELS;
        data.input_frames -= data.input_frames_used;
    }
}

void resampler_flush(sound_resampler *resampler)
{
    if (resampler->ratio == 0)
        return;
    convert_block(resampler, (const int16_t[SOUND_CHANNELS]){0}, 0);
    src_reset(resampler->state);
    resampler->ratio = 0;
}

void resampler_put(sound_resampler *resampler, const int16_t *samples, size_t frames, double ratio)
{
    if (ratio == 1) {
        resampler_flush(resampler);
        resampler->sink(resampler->context, samples, frames);
        return;
    }
    resampler->ratio = ratio;
    src_set_ratio(resampler->state, ratio); /* at once: left alone, it would glide there */
    for (size_t done = 0; done < frames; done += BLOCK_FRAMES)
        convert_block(resampler, samples + done * SOUND_CHANNELS,
                      frames - done < BLOCK_FRAMES ? frames - done : BLOCK_FRAMES);
}
