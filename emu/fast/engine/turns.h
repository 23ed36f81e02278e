/* Tells the tracker of waiting about the jumps back that blocks make, and parks a core that only polls. */
#ifndef EMU_FAST_ENGINE_TURNS_H
#define EMU_FAST_ENGINE_TURNS_H

#include "emu/fast/engine/lookahead.h"
#include "emu/mpe/waiting.h"

static const frame_streak NO_STREAK = {.head = 1};

static inline void turns_choose_jumps_to_see(fast_runner *runner)
{
    bool sees_all = runner->frame.run.passes_alarm || waiting_watch(runner->core)->count;
    runner->frame.enough_looks = sees_all ? UINT32_MAX : KNOWN_ENOUGH_LOOKS;
}

static inline void turns_begin_run(fast_runner *runner)
{
    turns_choose_jumps_to_see(runner);
    runner->frame.streak = NO_STREAK;
    runner->sample.patience = 0;
}

void turns_count_streak(fast_runner *runner);

/* Whenever blocks return. */
static inline void turns_catch_up(fast_runner *runner)
{
    if (runner->frame.streak.end)
        turns_count_streak(runner);
}

/* The slots of a jump back to `head` are over. Returns whether it was an iteration of waiting. */
bool turns_end(fast_runner *runner, uint32_t head);

/* After an iteration of waiting, with the core at the loop's head. Returns whether it is parked. */
bool turns_try_to_park(fast_runner *runner);

#endif
