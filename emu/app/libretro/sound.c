/*
 * The resampler's own state cannot be saved. So it starts afresh each time, on the new sound with a little of the old
 * before it, from a point at which a sample of each rate falls together.
 */
#include "emu/app/libretro/sound.h"

#include "isa/base/bytes.h"

#include <string.h>

enum {
    FILTER_REACH = 48, /* frames, each way */
    LONGEST_PERIOD = 512,
    MOST_KEPT_FRAMES = 2 * FILTER_REACH + LONGEST_PERIOD,
    LEAST_RATE = 8000,
    MOST_RATE = 96000,
};
enum { AT_RATE = 0, AT_COUNT = 4, AT_GIVEN = 8, AT_HELD = 12, FRAME_BYTES = 4 };

_Static_assert(AT_HELD + MOST_KEPT_FRAMES * FRAME_BYTES <= SOUND_SAVED_BYTES, "what is kept has to fit");

static void send_ready(core_sound *sound)
{
    for (size_t sent = 0, taken = 1; sent < sound->ready_count && taken > 0; sent += taken)
        taken = (*sound->send)(sound->ready[sent], sound->ready_count - sent);
    sound->ready_count = 0;
}

static void make_ready(core_sound *sound, const int16_t *frame)
{
    if (sound->ready_count == SOUND_READY_FRAMES)
        send_ready(sound);
    memcpy(sound->ready[sound->ready_count++], frame, sizeof *sound->ready);
}

static void take_converted(void *context, const int16_t *samples, size_t frames)
{
    core_sound *sound = context;
    for (size_t i = 0; i < frames; i++, sound->made++)
        if (sound->made >= sound->given && sound->made < sound->wanted)
            make_ready(sound, samples + i * SOUND_CHANNELS);
}

/* The guest's frames from one such point to the next. None of the BIOS's rates has more than 147. */
static uint32_t period_of(uint32_t rate)
{
    for (uint32_t period = 1; period <= LONGEST_PERIOD; period++)
        if (period * SOUND_USUAL_RATE % rate == 0)
            return period;
    return 1;
}

/* The last `spared` frames wait for what follows them. */
static void convert(core_sound *sound, uint32_t spared)
{
    if (sound->count <= spared)
        return;
    sound->made = 0;
    sound->wanted = (sound->count - spared) * SOUND_USUAL_RATE / sound->rate;
    resampler_put(&sound->resampler, sound->held[0], sound->count, (double)SOUND_USUAL_RATE / sound->rate);
    resampler_flush(&sound->resampler);

    uint32_t period = period_of(sound->rate);
    uint32_t dropped = sound->count > 2 * FILTER_REACH ? (sound->count - 2 * FILTER_REACH) / period * period : 0;
    sound->given = (uint32_t)sound->wanted - dropped * SOUND_USUAL_RATE / sound->rate;
    sound->count -= dropped;
    memmove(sound->held[0], sound->held[dropped], sound->count * sizeof *sound->held);
}

bool core_sound_open(core_sound *sound, const retro_audio_sample_batch_t *send)
{
    sound->send = send;
    return resampler_open(&sound->resampler, RESAMPLER_QUICK, take_converted, sound);
}

void core_sound_close(core_sound *sound)
{
    resampler_close(&sound->resampler);
}

void core_sound_hear(void *context, const int16_t *samples, size_t frames, uint32_t rate)
{
    core_sound *sound = context;
    if (rate != sound->rate) {
        convert(sound, 0);
        sound->rate = rate;
        sound->count = sound->given = 0;
    }
    for (const int16_t *frame = samples; frame < samples + frames * SOUND_CHANNELS; frame += SOUND_CHANNELS) {
        if (rate == SOUND_USUAL_RATE) {
            make_ready(sound, frame);
            continue;
        }
        if (sound->count == SOUND_HELD_FRAMES)
            convert(sound, FILTER_REACH);
        memcpy(sound->held[sound->count++], frame, sizeof *sound->held);
    }
}

void core_sound_add_silence(core_sound *sound, size_t frames)
{
    for (size_t i = 0; i < frames; i++)
        core_sound_hear(sound, (const int16_t[SOUND_CHANNELS]){0}, 1, SOUND_USUAL_RATE);
}

void core_sound_end_frame(core_sound *sound)
{
    convert(sound, FILTER_REACH);
    send_ready(sound);
}

void core_sound_save(const core_sound *sound, uint8_t bytes[SOUND_SAVED_BYTES])
{
    memset(bytes, 0, SOUND_SAVED_BYTES);
    isa_put_bytes(bytes + AT_RATE, sizeof(uint32_t), sound->rate);
    isa_put_bytes(bytes + AT_COUNT, sizeof(uint32_t), sound->count);
    isa_put_bytes(bytes + AT_GIVEN, sizeof(uint32_t), sound->given);
    for (size_t i = 0; i < sound->count; i++)
        isa_put_bytes(bytes + AT_HELD + i * FRAME_BYTES, FRAME_BYTES,
                      (uint32_t)(uint16_t)sound->held[i][0] << 16 | (uint16_t)sound->held[i][1]);
}

void core_sound_load(core_sound *sound, const uint8_t bytes[SOUND_SAVED_BYTES])
{
    sound->rate = isa_get32(bytes + AT_RATE);
    sound->count = isa_get32(bytes + AT_COUNT);
    sound->given = isa_get32(bytes + AT_GIVEN);
    if (sound->rate < LEAST_RATE || sound->rate > MOST_RATE || sound->count > MOST_KEPT_FRAMES)
        sound->rate = sound->count = sound->given = 0;
    for (size_t i = 0; i < sound->count; i++) {
        uint32_t frame = isa_get32(bytes + AT_HELD + i * FRAME_BYTES);
        sound->held[i][0] = (int16_t)(frame >> 16);
        sound->held[i][1] = (int16_t)frame;
    }
}
