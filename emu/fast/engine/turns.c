#include "emu/fast/engine/turns.h"

#include "emu/fast/engine/following.h"
#include "emu/fast/engine/search.h"

bool turns_tell_tracker(fast_runner *runner, uint32_t head)
{
    mpe_core *core = runner->core;
    checkpoint_save_polling(&runner->frame.checkpoint, core);
    uint64_t waiting = core->polling.waiting;
    bool is_plain = waiting_jump_back(core, head, runner->frame.position, frame_instructions(&runner->frame));
    if (runner->observer && core->polling.waiting != waiting)
        following_note_wait(runner, core->polling.waiting - waiting);
    streak_begin(&runner->frame, head);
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
