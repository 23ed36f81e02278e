/*
 * Advances time. Within a cycle the order is fixed: video, timers, audio, the Main, Other and Comm Bus, then MPEs 0
 * to 3.
 */
#ifndef EMU_STEP_SCHEDULER_H
#define EMU_STEP_SCHEDULER_H

#include "emu/mpe/pipeline.h"

struct chip_observer;

/* The next event of anything but the Main and the Other Bus. */
static inline uint64_t scheduler_devices_due(const aries_chip *chip)
{
    uint64_t timed = dma_earlier(video_due(&chip->video), dma_earlier(timers_due(&chip->timers), chip->audio.due));
    return dma_earlier(timed, dma_earlier(chip->watchdog.due, chip->comm.due));
}

static inline uint64_t scheduler_next_event(const aries_chip *chip)
{
    return dma_earlier(scheduler_devices_due(chip), dma_earlier(chip->main.due, chip->other.due));
}

/* One round of the events that are due by cycle `now`. */
void scheduler_run_events(aries_chip *chip, const dma_port *port, uint64_t now, const struct chip_observer *observer);

/* Runs until bus cycle `limit`, or until the chip wants attention. The observer may be NULL. */
void scheduler_run(aries_chip *chip, mpe_stepper *stepper, uint64_t limit, const struct chip_observer *observer);

/* Once a field has ended and every core has reached that cycle: keeps their busiest frames. */
void scheduler_close_frame(aries_chip *chip);

/* Whether a bus still has work from a core. A packet that is being refused may be so for ever, and does not count. */
bool scheduler_has_traffic(const aries_chip *chip);

#endif
