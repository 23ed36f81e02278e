/* Hands the chip's sound to the caller's listener, with silence for the time in which audio DMA is off. */
#ifndef EMU_MACHINE_SOUND_TAP_H
#define EMU_MACHINE_SOUND_TAP_H

#include "emu/aries.h"
#include "emu/chip/audio.h"

typedef struct {
    aries_listener *listener;
    void *context;
    uint64_t drained_at; /* a bus cycle */
    uint32_t rate;
    int64_t owed; /* frames that time has passed for and the listener has not had, times ARIES_BUS_HZ */
} sound_tap;

/* After a reset or a loaded state. */
void sound_tap_restart(sound_tap *tap, audio_output *audio, uint64_t now);

void sound_tap_drain(sound_tap *tap, audio_output *audio, uint64_t now);

#endif
