/* Tells the tracker of waiting about the jumps back that blocks make, and parks a core that only polls. */
#ifndef EMU_FAST_ENGINE_TURNS_H
#define EMU_FAST_ENGINE_TURNS_H

#include "emu/fast/engine/lookahead.h"
#include "emu/fast/runtime/streak.h"

static inline void turns_begin_run(fast_runner *runner)
{
    streak_break(&runner->frame);
    runner->sample.patience = runner->frame.early_reads.count = 0;
}

/* Whenever blocks return. */
static inline void turns_catch_up(fast_runner *runner)
{
    streak_catch_up(&runner->frame);
}

bool turns_tell_tracker(fast_runner *runner, uint32_t head);

/* The slots of a jump back to `head` are over. Returns whether it was an iteration of waiting. */
EVERY_CYCLE bool turns_end(fast_runner *runner, uint32_t head)
{
    mpe_core *core = runner->core;
    const fast_frame *frame = &runner->frame;
    if (!core->recent.effects.work || core->polling.known.looks[known_slot(head)] < frame->enough_looks)
        return turns_tell_tracker(runner, head);
    polling_begin_stretch(&core->recent, core->clock + frame->position, head + 1);
    return false;
}

/* After an iteration of waiting, with the core at the loop's head. Returns whether it is parked. */
bool turns_try_to_park(fast_runner *runner);

#endif
