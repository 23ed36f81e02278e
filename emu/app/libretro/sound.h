/*
 * The guest's sound, at the one rate that the frontend is given, since a change would make it restart its drivers.
 * All that one frame leaves for the next is plain data, so that a saved state can hold it and replay exactly.
 */
#ifndef EMU_APP_LIBRETRO_SOUND_H
#define EMU_APP_LIBRETRO_SOUND_H

#include "emu/io/resampler.h"

#include <libretro-common/libretro.h>

enum { SOUND_HELD_FRAMES = 4096, SOUND_READY_FRAMES = 2048, SOUND_SAVED_BYTES = 4096 };

typedef struct {
    uint32_t rate;  /* of what is held; 0 at first */
    uint32_t count; /* of frames held */
    uint32_t given; /* frames that have been made of those already */
    int16_t held[SOUND_HELD_FRAMES][SOUND_CHANNELS];

    sound_resampler resampler;
    size_t made, wanted; /* while it converts */
    const retro_audio_sample_batch_t *send;
    size_t ready_count;
    int16_t ready[SOUND_READY_FRAMES][SOUND_CHANNELS];
} core_sound;

/* `send` is where the frontend's callback is kept. False if there is no memory. */
bool core_sound_open(core_sound *sound, const retro_audio_sample_batch_t *send);
void core_sound_close(core_sound *sound);

/* An aries_listener. */
void core_sound_hear(void *context, const int16_t *samples, size_t frames, uint32_t rate);

void core_sound_add_silence(core_sound *sound, size_t frames);

/* Sends the frontend what there is. */
void core_sound_end_frame(core_sound *sound);

/* Between frames. Zeros, or bytes that make no sense, load as a fresh start. */
void core_sound_save(const core_sound *sound, uint8_t bytes[SOUND_SAVED_BYTES]);
void core_sound_load(core_sound *sound, const uint8_t bytes[SOUND_SAVED_BYTES]);

#endif
