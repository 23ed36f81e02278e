/* Audio output: DMA from a circular buffer in SDRAM, and its interrupts (Architecture manual, pp. 217-233). */
#ifndef EMU_CHIP_AUDIO_H
#define EMU_CHIP_AUDIO_H

#include "dma/port.h"

enum { AUDIO_SSCTRL = 0x00, AUDIO_DMAMBASE = 0x28, AUDIO_DMACTRL = 0x2c, AUDIO_DMAMPOINTER = 0x30 };

enum {
    AUDIO_MUTE_ALL = 7 << 21, /* in ssCtrl */
    AUDIO_FETCH_WORDS = 8,
    AUDIO_PLAYED_FRAMES = 2048, /* more than a field's at the highest rate */
};

typedef struct {
    uint64_t due;
    uint64_t hash;      /* of the left and right samples so far */
    uint32_t rate;      /* samples a second, which the DAC's clock sets from outside the chip */
    uint32_t remainder; /* of a cycle, in units of 1 / rate */
    uint32_t ssctrl, dmactrl, base, pointer;
    bool base_is_new; /* written, and DMA has not been on since */

    /* What has gone to the DAC since the host last took it. Not saved: it is empty between runs. */
    uint32_t played_frames;
    int16_t played[AUDIO_PLAYED_FRAMES][2];
} audio_output;

typedef struct {
    bool interrupt;
    unsigned priority; /* on the Main Bus */
} audio_fetch;

void audio_reset(audio_output *audio);

/* Plays the fetch that falls at `audio->due`. */
audio_fetch audio_advance(audio_output *audio, const uint8_t *sdram);

/* False if the register is not modelled. */
bool audio_read(const audio_output *audio, uint32_t address, uint32_t *value);
bool audio_write(audio_output *audio, uint32_t address, uint32_t value, uint64_t now);

/* Call it after each write. Whether a new base gives its extra wrap interrupt now, as DMA takes it up (p. 228). */
bool audio_take_new_base(audio_output *audio);

#endif
