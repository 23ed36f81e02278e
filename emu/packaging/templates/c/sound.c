/*
 * The chip plays a ring of samples in SDRAM over and over, and after each picture we refill that ring with a square
 * wave that is a little quieter.
 */
#include "sound.h"

#include <nuon/audio.h>
#include <nuon/bios.h>
#include <nuon/dma.h>

enum {
    LOUDEST = 8000, /* samples run from -32768 to 32767 */
    RING_BYTES = 1024,
    RING_MODE = 1 << 5 | 1, /* a ring of 1 KB, with 16 bits for the left and 16 for the right */
    IN_SDRAM = 1,
    WAVE_SAMPLES = 16 /* in one cycle, which makes the pitch 1,000 Hz */
};

static char *ring;
static int loudness;

void open_sound(void)
{
    ring = _MemAlloc(RING_BYTES, RING_BYTES, IN_SDRAM);
    _AudioSetDMABuffer(ring);
    play_sound();
    _AudioSetSampleRate(RATE_16_KHZ);
    _AudioSetChannelMode(RING_MODE);
    _AudioMute(0);
}

void ring_bell(void)
{
    loudness = LOUDEST;
}

void play_sound(void)
{
    unsigned long *wave = _MemLocalScratch(0); /* DMA copies from the core's own memory, so make one cycle there */
    int i;
    for (i = 0; i < WAVE_SAMPLES; i++) {
        unsigned short sample = i < WAVE_SAMPLES / 2 ? loudness : -loudness;
        wave[i] = sample * 0x10001UL; /* the same on both sides */
    }
    for (i = 0; i < RING_BYTES; i += 4 * WAVE_SAMPLES)
        _DMALinear(WAVE_SAMPLES << 16, ring + i, wave); /* write that many 32-bit words */
    loudness = loudness * 7 / 8;
}
