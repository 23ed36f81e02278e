/*
 * While the tracker of waiting watches a loop, it has to see every jump back. But a streak of them to one head tells it
 * no more than the last does, so blocks only note that one. The loop is a known wait that keeps to its usual length, or
 * one that works inside a watched iteration.
 */
#ifndef EMU_FAST_RUNTIME_STREAK_H
#define EMU_FAST_RUNTIME_STREAK_H

#include "emu/fast/runtime/frame.h"
#include "emu/mpe/waiting.h"

/* Has the blocks leave at each jump back that could matter to the tracker. */
static inline void streak_break(fast_frame *frame)
{
    bool sees_all = frame->run.passes_alarm || waiting_watch(frame->core)->count;
    frame->enough_looks = sees_all ? UINT32_MAX : KNOWN_ENOUGH_LOOKS;
    frame->streak.head = 1;
}

/* The tracker has just seen a jump back to `head`. */
void streak_begin(fast_frame *frame, uint32_t head);

void streak_count(fast_frame *frame);

/* Before anything else looks at the tracker. */
static inline void streak_catch_up(fast_frame *frame)
{
    if (frame->streak.end)
        streak_count(frame);
}

#endif
