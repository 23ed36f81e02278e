/* The timing that no document states, as named parameters. All are in cycles of the 54 MHz clock unless named so. */
#ifndef EMU_CHIP_TIMING_H
#define EMU_CHIP_TIMING_H

#include "dma/port.h"

#include <stddef.h>

typedef struct {
    dma_timing dma;
    uint32_t dma_ram_stall;
    uint32_t bios_service;
} chip_timing;

typedef struct {
    const char *name;
    size_t offset; /* in chip_timing */
    uint32_t low, usual, high;
    const char *reason;
} timing_parameter;

extern const timing_parameter timing_parameters[];
extern const size_t timing_parameter_count;

chip_timing timing_defaults(void);

#endif
