#include "emu/app/window/speaker.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

enum { DEVICE_FRAMES = 512 };

static void fill(void *context, Uint8 *bytes, int size)
{
    sound_queue_take(context, (void *)bytes, (size_t)size / sizeof(int16_t[SOUND_CHANNELS]));
}

static SDL_AudioDeviceID open_device(sound_queue *queue)
{
    SDL_AudioSpec wanted = {
        .freq = SOUND_USUAL_RATE,
        .format = AUDIO_S16SYS,
        .channels = SOUND_CHANNELS,
        .samples = DEVICE_FRAMES,
        .callback = fill,
        .userdata = queue,
    };
    SDL_SetHint(SDL_HINT_AUDIO_DEVICE_APP_NAME, "Aries");
    return SDL_InitSubSystem(SDL_INIT_AUDIO) == 0 ? SDL_OpenAudioDevice(NULL, false, &wanted, NULL, 0) : 0;
}

/* ALSA prints a screenful on finding no device, which is no error here. */
static SDL_AudioDeviceID open_device_quietly(sound_queue *queue)
{
    int errors = dup(STDERR_FILENO);
    int nowhere = open("/dev/null", O_WRONLY);
    bool is_quiet = errors >= 0 && nowhere >= 0 && dup2(nowhere, STDERR_FILENO) >= 0;
    SDL_AudioDeviceID device = open_device(queue);
    if (is_quiet)
        dup2(errors, STDERR_FILENO);
    if (errors >= 0)
        close(errors);
    if (nowhere >= 0)
        close(nowhere);
    return device;
}

bool speaker_open(host_speaker *speaker)
{
    *speaker = (host_speaker){.queue = malloc(sizeof *speaker->queue)};
    if (!speaker->queue || !sound_queue_open(speaker->queue)) {
        SDL_OutOfMemory();
        return false;
    }
    speaker->device = open_device_quietly(speaker->queue);
    if (speaker->device)
        SDL_PauseAudioDevice(speaker->device, false);
    return speaker->device != 0;
}

void speaker_close(host_speaker *speaker)
{
    if (speaker->device)
        SDL_CloseAudioDevice(speaker->device);
    if (speaker->queue)
        sound_queue_close(speaker->queue);
    free(speaker->queue);
}

void speaker_play(void *context, const int16_t *samples, size_t frames, uint32_t rate)
{
    host_speaker *speaker = context;
    if (!speaker->device || speaker->is_silenced)
        return;
    SDL_LockAudioDevice(speaker->device);
    sound_queue_put(speaker->queue, samples, frames, rate);
    SDL_UnlockAudioDevice(speaker->device);
}
