/*
 * A block takes it that a packet which reads a result in flight does not stall, for the result would land meanwhile. So
 * the core has a turn at each such packet that uses data RAM, to see whether DMA has held it up.
 */
#ifndef EMU_FAST_ENGINE_EARLY_READS_H
#define EMU_FAST_ENGINE_EARLY_READS_H

#include "emu/fast/engine/lookahead.h"

static inline bool early_reads_remain(const fast_frame *frame)
{
    return frame->run.early_reads_passed < frame->early_reads.count;
}

/* Such a run does not end parked. */
static inline void early_reads_stop_at_next(fast_runner *runner)
{
    fast_frame *frame = &runner->frame;
    frame->run.period = (parking_period){0};
    runner->contention.end = early_reads_remain(frame) ? frame->early_reads.all[frame->run.early_reads_passed]
                                                       : frame->position - (frame->run.post != NULL);
}

static inline void early_reads_take_turn(fast_runner *runner)
{
    if (contention_has_just_stalled(&runner->contention, runner->chip->now)) {
        uint32_t reach = runner->reach; /* shorter runs would be undone no less often */
        runner_settle(runner);
        runner->reach = reach;
        return;
    }
    runner->frame.run.early_reads_passed++;
    early_reads_stop_at_next(runner);
    runner->tick = contention_end(&runner->contention);
}

#endif
