#include "emu/machine/sound_tap.h"

enum { QUIET_FRAMES = 256, LONGEST_FETCH_FRAMES = AUDIO_FETCH_WORDS };

void sound_tap_restart(sound_tap *tap, audio_output *audio, uint64_t now)
{
    *tap = (sound_tap){.listener = tap->listener, .context = tap->context, .drained_at = now, .rate = audio->rate};
    audio->played_frames = 0;
}

static void give(sound_tap *tap, const int16_t *samples, size_t frames)
{
    if (tap->listener && frames)
        tap->listener(tap->context, samples, frames, tap->rate);
}

/* Up to `spared` frames stay owed. */
static void give_silence(sound_tap *tap, int64_t spared)
{
    static const int16_t quiet[2 * QUIET_FRAMES];
    for (int64_t left; (left = tap->owed / ARIES_BUS_HZ - spared) > 0;) {
        int64_t frames = left < QUIET_FRAMES ? left : QUIET_FRAMES;
        give(tap, quiet, (size_t)frames);
        tap->owed -= frames * ARIES_BUS_HZ;
    }
}

void sound_tap_drain(sound_tap *tap, audio_output *audio, uint64_t now)
{
    if (tap->rate != audio->rate)
        tap->owed = tap->owed * audio->rate / tap->rate;
    tap->rate = audio->rate;
    tap->owed += (int64_t)(now - tap->drained_at) * tap->rate - (int64_t)audio->played_frames * ARIES_BUS_HZ;
    tap->drained_at = now;

    /* While DMA runs, a fetch that is not yet due is no gap. */
    bool is_playing = audio->due != DMA_NEVER;
    if (is_playing)
        give_silence(tap, LONGEST_FETCH_FRAMES);
    give(tap, audio->played[0], audio->played_frames);
    if (!is_playing)
        give_silence(tap, 0);
    audio->played_frames = 0;
}
