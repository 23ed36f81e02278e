/* Connects the buses to memories, devices and the cores' interrupt lines. */
#ifndef EMU_MPE_WIRING_H
#define EMU_MPE_WIRING_H

#include "emu/chip/chip.h"

extern const dma_hooks WIRING_HOOKS;

static inline dma_port wiring_port(aries_chip *chip)
{
    return (dma_port){chip, &WIRING_HOOKS, &chip->timing.dma, chip->sdram};
}

static inline uint64_t wiring_last_beat(const aries_chip *chip, dma_pace pace)
{
    return chip_cycle(chip) + (pace.beats - 1) * pace.spacing;
}

/* When DMA and the core collide, the core waits (Architecture manual, p. 19). */
static inline void wiring_occupy_data_ram(const aries_chip *chip, mpe_core *core, dma_pace pace)
{
    core->dtram_busy_until = (wiring_last_beat(chip, pace) + chip->timing.dma_ram_stall) * TICKS_A_CYCLE;
}

#endif
