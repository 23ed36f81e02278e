#include "emu/chip/watchdog.h"

#define RETRIGGER 0x80000000U

enum { LOCK = 1 << 30, ENABLE = 1 << 29, ARIES_2_BITS = 24, ARIES_3_BITS = 29 };

void watchdog_reset(chip_watchdog *watchdog, bool is_aries_3)
{
    unsigned bits = is_aries_3 ? ARIES_3_BITS : ARIES_2_BITS;
    *watchdog = (chip_watchdog){.due = DMA_NEVER, .most_interval = (1U << bits) - 1};
}

void watchdog_write(chip_watchdog *watchdog, unsigned mpe, uint32_t value, uint64_t now)
{
    bool was_enabled = watchdog->due != DMA_NEVER;
    bool enabled = watchdog->locked ? was_enabled : value & ENABLE;
    if (!watchdog->locked) {
        watchdog->interval = value & watchdog->most_interval;
        watchdog->locked = value & LOCK;
    }
    if (!enabled) {
        watchdog->due = DMA_NEVER;
    } else if (!was_enabled || value & RETRIGGER) {
        watchdog->due = now + watchdog->interval;
        watchdog->keeper = (uint8_t)mpe;
    }
}
