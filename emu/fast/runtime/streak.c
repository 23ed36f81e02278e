#include "emu/fast/runtime/streak.h"

/* An observer has to hear of each iteration of waiting. */
void streak_begin(fast_frame *frame, uint32_t head)
{
    mpe_core *core = frame->core;
    streak_break(frame);
    if (frame->run.passes_alarm || !waiting_watch(core)->count)
        return;
    if (known_is_settled(&core->polling.known, head)) {
        frame->streak = (frame_streak){.head = head};
        return;
    }
    const known_wait *wait = frame->log ? NULL : waiting_expected(core);
    if (wait)
        frame->streak = (frame_streak){wait->head, wait->length, frame_instructions(frame) + wait->length,
                                       FRAME_TALLY_STALL - 1, 0};
}

void streak_count(fast_frame *frame)
{
    frame_streak *streak = &frame->streak;
    uint32_t instructions = (streak->due - streak->length) % FRAME_TALLY_STALL;
    if (streak->length_bits)
        waiting_repeat(frame->core, streak->end, instructions);
    else
        waiting_repeat_work(frame->core, streak->head, streak->end, instructions);
    streak->end = 0;
    if (!waiting_watch(frame->core)->count)
        streak_break(frame);
}
