#include "emu/fast/engine/turns.h"

#include "emu/fast/engine/following.h"
#include "emu/fast/engine/search.h"

/* An observer has to hear of each iteration. */
static void begin_streak(fast_runner *runner)
{
    fast_frame *frame = &runner->frame;
    const known_wait *wait = runner->frame.run.passes_alarm || frame->log ? NULL : waiting_expected(runner->core);
    frame->streak =
        wait ? (frame_streak){wait->head, wait->length, frame_instructions(frame) + wait->length, 0} : NO_STREAK;
}

void turns_count_streak(fast_runner *runner)
{
    frame_streak *streak = &runner->frame.streak;
    waiting_repeat(runner->core, streak->end, streak->due - streak->length);
    streak->end = 0;
}

bool turns_end(fast_runner *runner, uint32_t head)
{
    mpe_core *core = runner->core;
    checkpoint_save_polling(&runner->frame.checkpoint, core);
    uint64_t waiting = core->polling.waiting;
    bool is_plain = waiting_jump_back(core, head, runner->frame.position, frame_instructions(&runner->frame));
    if (runner->observer && core->polling.waiting != waiting)
        following_note_wait(runner, core->polling.waiting - waiting);
    turns_choose_jumps_to_see(runner);
    begin_streak(runner);
    return is_plain || (core->polling.waiting != waiting && !runner->frame.kept);
}

bool turns_try_to_park(fast_runner *runner)
{
    frame_run *run = &runner->frame.run;
    const mpe_core *core = runner->core;
    if (run->is_replay || core->execute.kind != STAGE_PACKET || !search_may_land_early(runner, runner->stages->execute))
        return false;
    mpe_land(runner->core, &runner->core->now);
    run->period = parking_find_period(&runner->sample, &runner->frame);
    return run->period.cycles;
}
