#include "emu/chip/audio.h"

#include "dma/pixel_layout.h"
#include "emu/aries.h"

#include <xxhash.h>

enum {
    DMA_ENABLE = 1 << 0,
    WRAP_INTERRUPT = 1 << 8,
    HALF_INTERRUPT = 1 << 9,
    SAMPLE_INTERRUPT = 1 << 10,
    SKIP = 1 << 11,
    STALL = 1 << 12,
    MUTE_LEFT_RIGHT = 1 << 23,
    FETCH_BYTES = 4 * AUDIO_FETCH_WORDS,
    RATE_AT_RESET = 48000,
};

typedef struct {
    unsigned frame, sample; /* bytes */
} stream_format;

static stream_format format_of(uint32_t dmactrl)
{
    static const stream_format formats[8] = {{4, 2}, {8, 2}, {8, 4}, {16, 2}, {4, 2}, {4, 2}, {32, 4}, {16, 4}};
    return formats[(dmactrl >> 3 & 3) | (dmactrl >> 13 & 1) << 2];
}

void audio_reset(audio_output *audio)
{
    *audio = (audio_output){.due = DMA_NEVER, .rate = RATE_AT_RESET, .ssctrl = AUDIO_MUTE_ALL};
}

static void schedule_fetch(audio_output *audio, uint64_t now)
{
    uint64_t span = (uint64_t)ARIES_BUS_HZ * (FETCH_BYTES / format_of(audio->dmactrl).frame) + audio->remainder;
    audio->due = now + span / audio->rate;
    audio->remainder = (uint32_t)(span % audio->rate);
}

/* The top 16 bits of the first two channels are what a stereo DAC plays. */
static void play(audio_output *audio, const uint8_t *sdram)
{
    stream_format format = format_of(audio->dmactrl);
    uint8_t stereo[FETCH_BYTES] = {0};
    size_t size = 0;
    for (unsigned frame = 0; frame < FETCH_BYTES; frame += format.frame)
        for (unsigned byte = 0; byte < 4; byte++, size++)
            if (!(audio->ssctrl & MUTE_LEFT_RIGHT))
                stereo[size] =
                    sdram[(audio->base + audio->pointer + frame + byte / 2 * format.sample + byte % 2) % SDRAM_BYTES];
    audio->hash = XXH3_64bits_withSeed(stereo, size, audio->hash);
    for (const uint8_t *at = stereo; at < stereo + size && audio->played_frames < AUDIO_PLAYED_FRAMES; at += 4) {
        int16_t *frame = audio->played[audio->played_frames++];
        frame[0] = (int16_t)(at[0] << 8 | at[1]);
        frame[1] = (int16_t)(at[2] << 8 | at[3]);
    }
}

/* Returns the interrupt conditions that the pointer met on its way. */
static uint32_t advance_pointer(audio_output *audio)
{
    unsigned size_code = audio->dmactrl >> 5 & 7;
    unsigned steps = 1U + ((audio->dmactrl & SKIP) != 0) - ((audio->dmactrl & STALL) != 0);
    uint32_t size = 512U << size_code;
    uint32_t met = SAMPLE_INTERRUPT;
    audio->dmactrl &= ~(uint32_t)(SKIP | STALL);
    for (unsigned step = 0; size_code && step < steps; step++) {
        audio->pointer = (audio->pointer + FETCH_BYTES) % size;
        met |= (audio->pointer == 0 ? WRAP_INTERRUPT : 0U) | (audio->pointer == size / 2 ? HALF_INTERRUPT : 0U);
    }
    return met;
}

audio_fetch audio_advance(audio_output *audio, const uint8_t *sdram)
{
    play(audio, sdram);
    uint32_t met = advance_pointer(audio);
    schedule_fetch(audio, audio->due);
    unsigned priority = audio->dmactrl >> 1 & 3;
    return (audio_fetch){.interrupt = met & audio->dmactrl, .priority = priority ? priority : 4};
}

bool audio_read(const audio_output *audio, uint32_t address, uint32_t *value)
{
    switch (address) {
    case AUDIO_SSCTRL: *value = audio->ssctrl; return true;
    case AUDIO_DMACTRL: *value = audio->dmactrl; return true;
    case AUDIO_DMAMPOINTER: *value = audio->pointer; return true;
    default: return false;
    }
}

bool audio_write(audio_output *audio, uint32_t address, uint32_t value, uint64_t now)
{
    switch (address) {
    case AUDIO_SSCTRL: audio->ssctrl = value; return true;
    case AUDIO_DMAMBASE:
        audio->base = value & ~3U;
        audio->pointer = 0;
        audio->base_is_new = true;
        return true;
    case AUDIO_DMACTRL:
        audio->dmactrl = value;
        if (!(value & DMA_ENABLE))
            audio->due = DMA_NEVER;
        else if (audio->due == DMA_NEVER)
            schedule_fetch(audio, now);
        return true;
    default: return false;
    }
}

bool audio_take_new_base(audio_output *audio)
{
    if (!audio->base_is_new || !(audio->dmactrl & DMA_ENABLE))
        return false;
    audio->base_is_new = false;
    return audio->dmactrl & WRAP_INTERRUPT;
}
