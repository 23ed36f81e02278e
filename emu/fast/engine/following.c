#include "emu/fast/engine/following.h"

_Static_assert((int)FRAME_MOST_CYCLES <= LOG_MOST_CYCLES && (int)BLOCK_MOST_CYCLES <= LOG_MOST_PATH_CYCLES,
               "a log has to hold any run");

void following_begin(fast_runner *runner)
{
    run_log *log = runner->frame.log;
    log->paths.count = log->loads.count = log->cache_stall_count = log->wait_count = 0;
}

void following_note_wait(fast_runner *runner, uint64_t cycles)
{
    const polling_tracker *tracker = &runner->core->polling;
    run_log *log = runner->frame.log;
    log->waits[log->wait_count++] = (logged_wait){runner->frame.position, (uint32_t)cycles,
                                                  tracker->latest.waiting == tracker->waiting, tracker->latest};
}

/* The cycle that the chip is in may be `included`. */
static void hand_over(fast_runner *runner, uint64_t position, bool included, bool is_whole)
{
    const run_contention *contention = &runner->contention;
    logged_run run = {
        .log = runner->frame.log,
        .counters = &runner->frame.checkpoint.counters,
        .dma_stalls = runner->stalls.all,
        .dma_stall_count = runner->stalls.count,
        .mpe = runner->core->index,
        .order = contention->order,
        .start = contention->start,
        .length = contention->length,
        .period = contention->period,
        .is_simple_poll = runner->frame.run.period.unseen,
        .has_worked = is_whole && runner->core->recent.effects.work,
        .has_failed = runner->stalls.has_failed,
        .cycles = position + included,
        .lost_cycles = ((runner->chip->now - contention->start) >> contention->order) - position,
    };
    runner->observer->follower->run(runner->observer->context, &run);
    runner->stalls.count = 0;
    runner->stalls.has_failed = false;
}

void following_close_run(fast_runner *runner, uint64_t position, bool is_whole)
{
    if (is_whole && runner->frame.run.post)
        runner->frame.log->waiting_before_post = runner->core->polling.waiting;
    else
        hand_over(runner, position, false, is_whole);
}

void following_finish_post(fast_runner *runner)
{
    uint64_t waited = runner->core->polling.waiting - runner->frame.log->waiting_before_post;
    if (waited)
        following_note_wait(runner, waited);
    hand_over(runner, runner->contention.end, true, true);
}

bool following_has_new_code(const fast_runner *runner)
{
    const chip_observer *observer = runner->observer;
    return observer && !observer->follower->knows(observer->context, runner->frame.log, runner->core->index);
}

void following_finish_miss(fast_runner *runner, const put_off_miss *miss, uint64_t cycles)
{
    const mpe_core *core = runner->core;
    observed_miss observed = {
        .first = {core, core->execute.kind == STAGE_PACKET ? runner->stages->execute : NULL, core->index,
                  core->execute.pc, core->hold_cause, .is_in_slot = core->delay_slots},
        .cache = miss->cache,
        .tick = miss->tick,
        .cycles = cycles,
        .bus_from = miss->fill.from,
        .bus_cycles = miss->fill.end - miss->fill.from,
    };
    runner->observer->follower->miss(runner->observer->context, &observed);
}

void following_begin_hold(fast_runner *runner, uint64_t cycles)
{
    aries_chip *chip = runner->chip;
    uint64_t now = chip->now;
    chip->now = runner->held_from;
    runner->observer->follower->hold(runner->observer, chip, runner->stepper, runner->core->index, cycles);
    chip->now = now;
}
