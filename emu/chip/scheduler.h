/*
 * Advances time. Within a cycle the order is fixed: video, timers, audio, the Main, Other and Comm Bus, then MPEs 0
 * to 3.
 */
#ifndef EMU_CHIP_SCHEDULER_H
#define EMU_CHIP_SCHEDULER_H

#include "emu/mpe/pipeline.h"

/* Runs until bus cycle `limit`, or until the chip wants attention. */
void scheduler_run(aries_chip *chip, mpe_stepper *stepper, uint64_t limit);

/* Once a field has ended and every core has reached that cycle: keeps their busiest frames. */
void scheduler_close_frame(aries_chip *chip);

/* Whether a bus still has work from a core. A packet that is being refused may be so for ever, and does not count. */
bool scheduler_has_traffic(const aries_chip *chip);

#endif
