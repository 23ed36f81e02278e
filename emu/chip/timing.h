/* The timing that no document states, as named parameters. All are in cycles of the 54 MHz clock unless named so. */
#ifndef EMU_CHIP_TIMING_H
#define EMU_CHIP_TIMING_H

#include "dma/port.h"
#include "emu/aries.h"

typedef struct {
    dma_timing dma;
    uint32_t dma_ram_stall, dma_fetch_stall;
    uint32_t cache_restart, cache_victim, icache_way_order;
    uint32_t mpe_start, late_write_wins, clock_crossing;
    uint32_t bios_service;
} chip_timing;

chip_timing timing_defaults(void);

/* Where `timing` holds the parameter that aries_timing_parameter_at gives for `index`. */
uint32_t *timing_value(chip_timing *timing, size_t index);

#endif
