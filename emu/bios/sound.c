/* The audio calls (BIOS manual, pp. 32-33). They write the registers that a bare program would, and set the DAC's
 * clock. */
#include "emu/bios/services.h"

enum { DMA_PRIORITY_BITS = 3 << 1, DMA_PRIORITY_3 = 3 << 1 };

/* By bit of the rate field. */
static const uint32_t rates[] = {44100, 88200, 22050, 0, 48000, 96000, 24000, 0, 32000, 64000, 16000};
enum { RATE_BITS = sizeof rates / sizeof *rates };

static audio_output *audio_of(const bios_call *call)
{
    return &call->context->chip->audio;
}

static uint32_t write_register(const bios_call *call, uint32_t address, uint32_t value)
{
    chip_write_audio(call->context->chip, address, value);
    return 0;
}

uint32_t sound_reset(bios_call *call)
{
    write_register(call, AUDIO_DMACTRL, 0);
    return write_register(call, AUDIO_SSCTRL, AUDIO_MUTE_ALL);
}

uint32_t sound_mute(bios_call *call)
{
    uint32_t others = audio_of(call)->ssctrl & ~(uint32_t)AUDIO_MUTE_ALL;
    return write_register(call, AUDIO_SSCTRL, others | (call->arg[0] ? AUDIO_MUTE_ALL : 0U));
}

uint32_t sound_query_sample_rates(bios_call *call)
{
    (void)call;
    uint32_t field = 0;
    for (unsigned bit = 0; bit < RATE_BITS; bit++)
        field |= (uint32_t)(rates[bit] != 0) << bit;
    return field;
}

/* Only the highest bit counts, and a rate that does not exist is ignored. */
uint32_t sound_set_sample_rate(bios_call *call)
{
    for (unsigned bit = 0; bit < RATE_BITS; bit++)
        if (call->arg[0] >> bit == 1 && rates[bit])
            audio_of(call)->rate = rates[bit];
    return 0;
}

uint32_t sound_query_channel_mode(bios_call *call)
{
    return audio_of(call)->dmactrl & ~(uint32_t)DMA_PRIORITY_BITS;
}

/* The mode has no field for the bus priority, whose 0 is for emergencies only (Architecture manual, p. 229). */
uint32_t sound_set_channel_mode(bios_call *call)
{
    return write_register(call, AUDIO_DMACTRL, call->arg[0] | (call->arg[0] & DMA_PRIORITY_BITS ? 0U : DMA_PRIORITY_3));
}

uint32_t sound_set_dma_buffer(bios_call *call)
{
    return write_register(call, AUDIO_DMAMBASE, call->arg[0]);
}
