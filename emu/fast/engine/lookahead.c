#include "emu/fast/engine/lookahead.h"

#include "emu/fast/engine/early_reads.h"
#include "emu/fast/engine/following.h"
#include "emu/fast/engine/misses.h"
#include "emu/fast/runtime/posting.h"
#include "emu/fast/runtime/status.h"
#include "emu/mpe/control.h"

enum { LEAST_REACH = 256, NO_BLOCKS_FOR_CYCLES = 3 };

static uint32_t tick_order(const mpe_core *core)
{
    return core->mpectl & MPECTL_DOUBLE_SPEED ? 0 : 1;
}

void runner_forget_code(fast_runner *runner)
{
    residents_evict(&runner->residents, 0, MPE_MOST_RAM);
    lines_forget_all(&runner->frame);
    runner->code_way = runner->core->caches[DMA_ICACHE].way;
}

/* The core has stored to its own code, tags or cache controls. */
static void take_written(fast_runner *runner)
{
    chip_written written = runner->chip->written;
    runner->chip->written.size = 0;
    if (written.address - MPE_IRAM < MPE_MOST_RAM)
        residents_evict(&runner->residents, written.address - MPE_IRAM, written.size);
    else if (written.address - MPE_ITAGS < MPE_MOST_TAG_BYTES || written.address == CONTROL_ICACHECTL)
        lines_forget_all(&runner->frame);
}

/* Holds */

static void begin_hold(fast_runner *runner)
{
    const mpe_core *core = runner->core;
    runner->state = RUNNER_HELD;
    runner->must_step = false;
    runner->held_from = runner->tick;
    runner->tick = core->held_until == DMA_NEVER
                       ? DMA_NEVER
                       : runner->tick + ((core->held_until - core->clock) << tick_order(core));
}

static void count_hold(fast_runner *runner)
{
    mpe_core *core = runner->core;
    uint64_t cycles = (runner->chip->now - runner->held_from) >> tick_order(core);
    if (runner->observer && cycles)
        following_begin_hold(runner, cycles--);
    core->clock += cycles;
    core->counters.stalls[core->hold_cause] += cycles;
    if (cycles)
        mpe_land(core, &core->now);
}

/* The core is exact at `tick`. Returns whether it has a packet to run there. */
static bool arrive(fast_runner *runner, uint64_t tick)
{
    const mpe_core *core = runner->core;
    runner->state = RUNNER_EXACT;
    runner->tick = mpe_is_running(core) ? tick : DMA_NEVER;
    if (runner->tick != DMA_NEVER && core->clock < core->held_until)
        begin_hold(runner);
    return runner->state == RUNNER_EXACT && runner->tick != DMA_NEVER;
}

/* The core may have been started, which a log would not show. */
void runner_resume(fast_runner *runner)
{
    runner->is_watched_closely = runner->observer;
    runner->exit = NULL;
    runner_release(runner);
}

void runner_release(fast_runner *runner)
{
    runner->must_step = false;
    arrive(runner, runner->chip->now);
}

/* Going ahead */

static uint32_t waking_interrupts(const mpe_core *core, uint32_t masks)
{
    return mpe_unmasked_sources(core, masks, 2) | mpe_unmasked_sources(core, masks, 1);
}

/* What a run may leave behind that the next must not start with. */
static bool has_left_obstacle(const fast_runner *runner, uint64_t stop)
{
    const mpe_core *core = runner->core;
    return (core->polling.agenda.is_running | (core->intsrc & runner->waking)) || runner->tick >= stop;
}

/* For a core that anything may have happened to. These are all rare, so they are tested together. */
static bool may_go_ahead(fast_runner *runner, uint64_t stop)
{
    const mpe_core *core = runner->core;
    runner->waking = waking_interrupts(core, core->intctl);
    runner->contention.order = tick_order(core);
    return !(core->bad_access_delay | runner->is_watched_closely | runner->chip->attention |
             (core->mpectl & (MPECTL_SINGLE_STEP | MPECTL_READ_BREAK | MPECTL_WRITE_BREAK))) &&
           core->clock >= core->held_until &&
           runner->tick >= dma_later(core->iram_busy_until, runner->lockstep_until) && !has_left_obstacle(runner, stop);
}

/* The cycle before the stop is left to the stepper, which has to be the last to have run there. */
static void go_ahead(fast_runner *runner, uint64_t stop)
{
    const mpe_core *core = runner->core;
    fast_frame *frame = &runner->frame;
    frame_run *run = &frame->run;
    run_contention *contention = &runner->contention;
    frame->start = runner->tick;
    uint32_t length =
        runner_run_ahead(runner, (uint32_t)dma_earlier(runner->reach, (stop - runner->tick - 1) >> contention->order));
    if (!length) {
        runner->must_step = true;
        run->words_read = 0;
        return;
    }
    runner->must_step = run->met_obstacle & !run->waits_for_status;
    status_save(frame);
    run->waking_interrupts = runner->waking;
    if (run->has_set_masks) {
        run->waking_interrupts = waking_interrupts(core, 0);
        runner->waking = waking_interrupts(core, core->intctl);
    }
    contention_begin(contention, frame);
    if (early_reads_remain(frame))
        early_reads_stop_at_next(runner);
    else if (run->period.cycles)
        contention_repeat(contention, run->period.cycles, parking_end(frame));
    if (core->dtram_busy_until > frame->start)
        contention_occupy_slowly(contention, frame->start, core->dtram_busy_until - frame->start, DMA_ONE_BEAT);
    runner->state = RUNNER_AHEAD;
    runner->tick = contention_end(contention);
}

/* Of the time since the run began, all but `cycles` went to DMA. */
static void close_run(fast_runner *runner, uint64_t cycles)
{
    const run_contention *contention = &runner->contention;
    runner->core->counters.stalls[ARIES_STALL_DMA] +=
        ((runner->chip->now - contention->start) >> contention->order) - cycles;
    runner->frame.run.waking_interrupts = runner->frame.run.words_read = 0;
    frame_clear_trace(&runner->frame);
}

static void skip_periods(fast_runner *runner, uint64_t periods)
{
    parking_skip(&runner->frame.run.period, runner->core, periods);
    runner->statistics->skipped_cycles += periods * runner->frame.run.period.cycles;
}

static void keep_run(fast_runner *runner)
{
    const run_contention *contention = &runner->contention;
    if (runner->observer)
        following_close_run(runner, contention->end, true);
    if (contention->period)
        skip_periods(runner, (uint32_t)(contention->end - contention->length) / contention->period);
    if (2 * contention->length > runner->reach)
        runner->reach = (uint32_t)dma_earlier(2 * runner->reach, FRAME_MOST_CYCLES);
    close_run(runner, contention->end);
    runner->state = RUNNER_EXACT;
}

bool runner_step(fast_runner *runner)
{
    mpe_core *core = runner->core;
    aries_chip *chip = runner->chip;
    bool was_dead = core->execute.kind != STAGE_PACKET;
    aries_stall stall = runner->observer ? runner->observer->follower->step(runner->observer, chip, runner->stepper,
                                                                            core->index, &runner->is_watched_closely)
                                         : pipeline_step(chip, runner->stepper, core);
    if (stall != ARIES_STALL_ICACHE && stall != ARIES_STALL_DCACHE)
        runner->exit = NULL;
    if (packet_is_marked(&runner->catalogue->context.marks, core->execute, runner->stages->execute) &&
        (stall == PIPELINE_NO_STALL || was_dead))
        chip_attend(chip, ATTENTION_OBSERVER);
    runner->statistics->stepped_cycles++;
    runner->must_step = false;
    /* The stepper must not be left to empty the store, under the runs that point into it. */
    runner->catalogue->needs_clearing |= runner->stepper->store.count > PACKET_STORE_SIZE - TRANSLATE_MOST_PACKETS;
    if (chip->written.size)
        take_written(runner);
    if (runner->code_way != core->caches[DMA_ICACHE].way) {
        runner->code_way = core->caches[DMA_ICACHE].way;
        lines_forget_all(&runner->frame);
    }
    return arrive(runner, (chip->now | tick_order(core)) + 1);
}

SOMETIMES void refuse_post(fast_runner *runner, const fast_exit *post)
{
    if (!control_is_of_bus(runner->frame.post_address))
        runner_learn_site(runner, post, post->post_pc, SITE_ANYTHING);
    runner_settle(runner);
    runner->must_step = true;
}

static void finish_post(fast_runner *runner, const fast_exit *post)
{
    uint64_t horizon = runner->chip->horizon;
    posting_finish(&runner->frame, post);
    if (runner->frame.post_address == CONTROL_MDMACPTR) /* the commonest, which moves no device's event */
        runner->chip->horizon = horizon;
    if (runner->observer)
        following_finish_post(runner);
    runner->tick += 1U << runner->contention.order;
}

/* The first cycle of the wait for the retry is this turn's. */
static bool finish_miss(fast_runner *runner)
{
    mpe_core *core = runner->core;
    const put_off_miss *miss = &runner->engine->miss;
    uint32_t order = tick_order(core);
    uint32_t restart = runner->chip->timing.cache_restart;
    uint64_t cycles = (runner->tick - miss->tick) >> order;
    core->hold_cause = miss->cache == DMA_ICACHE ? ARIES_STALL_ICACHE : ARIES_STALL_DCACHE;
    core->held_until = core->clock + cycles + restart;
    core->clock += cycles + (restart != 0);
    core->counters.stalls[core->hold_cause] += cycles + (restart != 0);
    mpe_land(core, &core->now);
    misses_finish(runner->engine, runner);
    if (runner->observer)
        following_finish_miss(runner, miss, cycles + (restart != 0));
    runner->must_step = false;
    return arrive(runner, runner->tick + ((uint64_t)(restart != 0) << order));
}

/* Returns whether the core has a packet to run in the next cycle. */
static bool step_or_miss(fast_runner *runner, bool follows_run)
{
    if (runner->core->tag_bytes && !runner->is_watched_closely && misses_put_off(runner->engine, runner, follows_run))
        return false;
    if (follows_run && runner->exit && runner->exit->reason == EXIT_LINE)
        runner_review_line(runner, runner->exit);
    return runner_step(runner);
}

/* Ends what the core was doing, and steps it if need be. Returns whether it can then make a run. */
static bool get_ready(fast_runner *runner, uint64_t stop)
{
    const fast_exit *post = runner->frame.run.post;
    runner_state state = runner->state;
    if (state == RUNNER_AHEAD) {
        if (early_reads_remain(&runner->frame)) {
            early_reads_take_turn(runner);
            return false;
        }
        if (post && !posting_is_safe(&runner->frame)) {
            refuse_post(runner, post);
            return false;
        }
        keep_run(runner);
        if (post)
            finish_post(runner, post);
        if (!runner->must_step && !has_left_obstacle(runner, stop))
            return true;
        if (post)
            return false;
    } else if (state != RUNNER_MISSING) {
        if (state == RUNNER_HELD)
            count_hold(runner);
        runner->state = RUNNER_EXACT;
        if (!runner->must_step && may_go_ahead(runner, stop))
            return true;
    }
    return (state == RUNNER_MISSING ? finish_miss(runner) : step_or_miss(runner, state == RUNNER_AHEAD)) &&
           may_go_ahead(runner, stop);
}

__attribute__((noinline)) void runner_take_turn(fast_runner *runner, uint64_t stop)
{
    if (get_ready(runner, stop))
        go_ahead(runner, stop);
}

/* Coming back */

/*
 * Runs cycles that were run before, in the surroundings that they had then. Blocks land results early where no packet
 * can tell, so the last cycle is the stepper's, unless the next can tell.
 */
static void replay(fast_runner *runner, uint32_t cycles, bool is_to_early_read)
{
    mpe_core *core = runner->core;
    uint64_t dtram_busy_until = core->dtram_busy_until;
    core->dtram_busy_until = 0;
    status_swap(&runner->frame);
    for (uint32_t pause = 0; cycles; cycles--) {
        if (pause) {
            pause--;
        } else if (cycles > NO_BLOCKS_FOR_CYCLES && core->clock >= core->held_until) {
            cycles -= runner_run_again(runner, is_to_early_read ? cycles + FRAME_EARLY_READ_MARGIN : cycles - 1);
            frame_clear_trace(&runner->frame);
            if (!cycles)
                break;
            pause = runner->frame.run.met_obstacle ? 0 : NO_BLOCKS_FOR_CYCLES;
        }
        runner->exit = NULL;
        pipeline_step(runner->chip, runner->stepper, core);
        runner->statistics->stepped_cycles++;
    }
    status_swap(&runner->frame);
    core->dtram_busy_until = dtram_busy_until;
}

static void come_back(fast_runner *runner)
{
    const run_contention *contention = &runner->contention;
    uint64_t position = contention_position(contention, runner->chip->now);
    uint64_t reached = 0;
    bool is_at_early_read = early_reads_remain(&runner->frame) && position == contention->end;
    if (runner->observer)
        following_close_run(runner, position, false);
    runner->exit = NULL;
    if (position > contention->length) {
        uint64_t periods = (position - contention->length - 1) / contention->period;
        skip_periods(runner, periods);
        frame_clear_trace(&runner->frame);
        reached = contention->length + periods * contention->period;
    } else {
        checkpoint_restore(&runner->frame.checkpoint, &runner->frame, runner->stages);
        runner->reach = runner->reach / 2 < LEAST_REACH ? LEAST_REACH : runner->reach / 2;
        runner->statistics->rewinds++;
    }
    replay(runner, (uint32_t)(position - reached), is_at_early_read);
    if (contention_has_just_stalled(contention, runner->chip->now))
        mpe_land(runner->core, &runner->core->now);
    close_run(runner, position);
}

void runner_settle(fast_runner *runner)
{
    if (runner->state == RUNNER_EXACT)
        return;
    if (runner->state == RUNNER_AHEAD)
        come_back(runner);
    else
        count_hold(runner);
    runner->state = RUNNER_EXACT;
    runner->tick = runner->chip->now;
    runner->must_step = false;
}

/* A parked core that has made the only access of its iteration can finish that, and need not be brought back. */
static bool end_after_iteration(fast_runner *runner, uint32_t read_until, uint64_t position)
{
    run_contention *contention = &runner->contention;
    if (!contention->period_has_one_access)
        return false;
    uint64_t end =
        contention->length + (uint64_t)((uint32_t)(position - read_until) / contention->period) * contention->period;
    if (end < position)
        return false;
    contention->end = dma_earlier(contention->end, end);
    runner->tick = contention_end(contention);
    runner->must_step = false;
    return true;
}

static bool has_read_too_early(fast_runner *runner)
{
    frame_run *run = &runner->frame.run;
    const run_contention *contention = &runner->contention;
    for (uint32_t words = run->words_read; words; words &= words - 1) {
        unsigned word = (unsigned)__builtin_ctz(words);
        if (*runner->frame.status[word] == runner->frame.assumed[word])
            continue;
        uint64_t position = contention_position(contention, runner->chip->now);
        uint32_t read_until = run->read_until[word];
        if (read_until > position || (read_until > contention->length - contention->period &&
                                      !end_after_iteration(runner, read_until, position)))
            return true;
        run->words_read &= ~(1U << word);
    }
    return false;
}

void runner_review(fast_runner *runner)
{
    if (runner->core->intsrc & runner->frame.run.waking_interrupts || has_read_too_early(runner)) {
        runner_settle(runner);
        runner_resume(runner);
    }
}
