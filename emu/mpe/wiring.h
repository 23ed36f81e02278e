/* Connects the buses to memories, devices and the cores' interrupt lines. */
#ifndef EMU_MPE_WIRING_H
#define EMU_MPE_WIRING_H

#include "emu/chip/chip.h"

extern const dma_hooks WIRING_HOOKS;

static inline dma_port wiring_port(aries_chip *chip)
{
    return (dma_port){chip, &WIRING_HOOKS, &chip->timing.dma, chip->sdram, chip->system_ram};
}

static inline uint64_t wiring_last_beat(const aries_chip *chip, dma_beats beats)
{
    return chip_cycle(chip) + DMA_LATEST_BEAT - (unsigned)__builtin_clzll(beats);
}

/* When DMA and the core collide, the core waits (Architecture manual, p. 19). */
static inline void wiring_occupy_data_ram(const aries_chip *chip, mpe_core *core, uint64_t last_beat)
{
    core->dtram_busy_until = (last_beat + chip->timing.dma_ram_stall) * TICKS_A_CYCLE;
}

/* Does to a core all that the hooks would have done for an other_bus_fill, which ends now. */
void wiring_fill_line(aries_chip *chip, mpe_core *core, dma_cache cache, uint32_t address, uint64_t last_beat);

#endif
