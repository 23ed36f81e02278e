/* The three system timers and their prescaler (Architecture manual, pp. 242-244). */
#ifndef EMU_CHIP_TIMERS_H
#define EMU_CHIP_TIMERS_H

#include "dma/port.h"

enum { TIMERS = 3 };

/* Registers of the miscellaneous IO controller. */
enum { TIMER_PRESCALE_REGISTER = 0, TIMER_FIRST_REGISTER = 1, TIMER_MOST = (1 << 20) - 1 };

/* A counter is not stepped: it is known by the cycle of its next pulse. */
typedef struct {
    uint64_t pulse[TIMERS];
    uint32_t hold[TIMERS];
    uint32_t prescale;
} chip_timers;

void timers_reset(chip_timers *timers);

static inline uint64_t timers_due(const chip_timers *timers)
{
    return dma_earlier(timers->pulse[0], dma_earlier(timers->pulse[1], timers->pulse[2]));
}

/* Returns a bit for each timer that pulses at `now`. */
unsigned timers_advance(chip_timers *timers, uint64_t now);

/* False if there is no such register. */
bool timers_read(const chip_timers *timers, uint32_t address, uint32_t *value, uint64_t now);
bool timers_write(chip_timers *timers, uint32_t address, uint32_t value, uint64_t now);

#endif
