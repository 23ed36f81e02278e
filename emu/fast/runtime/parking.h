/*
 * A core that comes back to the head of a polling loop just as it was will go round in the same way until something
 * outside it changes. It is then parked, and its iterations are added up when it wakes.
 */
#ifndef EMU_FAST_RUNTIME_PARKING_H
#define EMU_FAST_RUNTIME_PARKING_H

#include "emu/fast/runtime/frame.h"

/* The core at the end of an iteration of waiting. */
typedef struct {
    uint32_t patience; /* the iterations of other loops for which this is kept; 0 if there is none */
    uint32_t head, position, kept, tally;
    uint32_t intctl, data_way;
    uint64_t waiting, stalls_waited, data_stalls;
    uint32_t r[ISA_ZERO];
    uint64_t alarm;
    watch_time time;
    polling_nest nest;
    loop_watch watch;
} parking_sample;

/* At the head of a loop, after an iteration of waiting and with no result in flight. */
parking_period parking_find_period(parking_sample *sample, const fast_frame *frame);

/* One iteration of a simple poll is enough to know the rest by. */
static inline parking_period parking_period_of(const fast_exit *poll)
{
    return (parking_period){.cycles = poll->cycles, .tally = poll->tally, .unseen = &poll->effects};
}

/* The position at which a core that has just been parked has to go on, since an examination is nearly due. */
uint64_t parking_end(const fast_frame *frame);

void parking_skip(const parking_period *period, mpe_core *core, uint64_t times);

#endif
