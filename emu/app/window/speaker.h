/* The host's audio device. */
#ifndef EMU_APP_WINDOW_SPEAKER_H
#define EMU_APP_WINDOW_SPEAKER_H

#include "emu/app/window/sound_queue.h"

#include <SDL.h>

typedef struct {
    SDL_AudioDeviceID device; /* 0 if there is none */
    sound_queue *queue;
    bool is_silenced;
} host_speaker;

/* On failure, SDL_GetError has the cause, and the speaker plays nothing. Close it either way. */
bool speaker_open(host_speaker *speaker);
void speaker_close(host_speaker *speaker);

/* An aries_listener, whose context is the speaker. */
void speaker_play(void *context, const int16_t *samples, size_t frames, uint32_t rate);

#endif
