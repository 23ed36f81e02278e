/* The debug controller's watchdog (Architecture manual, pp. 282 and 287). */
#ifndef EMU_CHIP_WATCHDOG_H
#define EMU_CHIP_WATCHDOG_H

#include "dma/port.h"

enum { WATCHDOG_COMM_ID = 0x44, WATCHDOG_REGISTER = 0x20 };

/* The counter is not stepped: it is known by the cycle in which it runs out. */
typedef struct {
    uint64_t due; /* DMA_NEVER while it is idle */
    uint32_t interval, most_interval;
    uint8_t keeper; /* the MPE that last set it going */
    bool locked;
} chip_watchdog;

void watchdog_reset(chip_watchdog *watchdog, bool is_aries_3);

/* A write to wDogCtrl by `mpe`. */
void watchdog_write(chip_watchdog *watchdog, unsigned mpe, uint32_t value, uint64_t now);

#endif
