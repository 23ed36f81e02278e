/* Gives the next turn to whatever is earliest: a device, a bus, or a core that has come to the end of its run. */
#include "emu/fast/engine/engine.h"

#include "emu/fast/engine/buses.h"
#include "emu/fast/engine/misses.h"
#include "emu/fast/runtime/assist.h"
#include "emu/step/scheduler.h"
#include "isa/base/pages.h"

#include <stdlib.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): `runner` is the name that it declares */
#define EACH_RUNNER(runner, engine) \
    for (fast_runner *runner = (engine)->runners; runner < (engine)->runners + ARIES_CORES; runner++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Later than any run, and still a cycle whose tick can be worked out. */
static const uint64_t LAST_CYCLE = DMA_NEVER / 4;

static void connect_runner(fast_engine *engine, unsigned index)
{
    aries_chip *chip = engine->chip;
    fast_runner *runner = &engine->runners[index];
    runner->engine = engine;
    runner->chip = chip;
    runner->stepper = engine->stepper;
    runner->stages = &engine->stepper->cores[index];
    runner->catalogue = &engine->catalogue;
    runner->statistics = &engine->statistics;
    runner->core = runner->frame.core = &chip->cores[index];
    runner->frame.chip = chip;
    runner->frame.log_room.base = engine->catalogue.arena.bytes;
    runner->frame.lags_until = engine->lags_until;
    runner->frame.status[STATUS_MDMACTL] = &chip->main.mdmactl[index];
    runner->frame.status[STATUS_ODMACTL] = &chip->other.odmactl[index];
    runner->frame.status[STATUS_COMMCTL] = &chip->comm.commctl[index];
    runner->frame.status[STATUS_COMMINFO] = &chip->comm.comminfo[index];
    runner->frame.status[STATUS_INTSRC] = &runner->core->intsrc;
}

static void forget_blocks(fast_engine *engine)
{
    block_catalogue *catalogue = &engine->catalogue;
    if (catalogue->has_lost_code) {
        native_destroy(engine->native);
        engine->native = catalogue->native = NULL;
        catalogue->has_lost_code = false;
    }
    catalogue_clear(catalogue);
    engine->generation = engine->stepper->store.generation;
    EACH_RUNNER (runner, engine) {
        residents_clear(&runner->residents, &runner->frame,
                        catalogue->native ? native_refusal(catalogue->native) : NULL);
        runner->frame.ram_bytes = runner->core->ram_bytes;
        runner->frame.window.tags = NULL;
        assist_set_window(&runner->frame);
        runner->reach = FRAME_MOST_CYCLES;
        runner->exit = NULL;
    }
}

fast_engine *fast_create(aries_chip *chip, mpe_stepper *stepper)
{
    fast_engine *engine = pages_allocate(sizeof *engine);
    if (!engine)
        return NULL;
    engine->chip = engine->catalogue.context.chip = chip;
    engine->stepper = stepper;
    engine->catalogue.context.packets = &stepper->store;
    engine->catalogue.needs_clearing = true;
    guard_connect(engine);
    for (unsigned index = 0; index < ARIES_CORES; index++)
        connect_runner(engine, index);
    return engine;
}

void fast_destroy(fast_engine *engine)
{
    if (!engine)
        return;
    native_destroy(engine->native);
    EACH_RUNNER (runner, engine)
        free(runner->stalls.all);
    pages_free(engine, sizeof *engine);
}

void fast_prepare(fast_engine *engine, bool may_generate_code, unsigned cold_visits)
{
    block_catalogue *catalogue = &engine->catalogue;
    if (may_generate_code && !engine->has_asked_for_native) {
        engine->has_asked_for_native = true;
        engine->native = native_create();
    }
    fast_native *native = may_generate_code ? engine->native : NULL;
    if (native != catalogue->native || engine->generation != engine->stepper->store.generation ||
        catalogue->needs_clearing) {
        catalogue->native = native;
        forget_blocks(engine);
    }
    catalogue->cold_visits = cold_visits;
    EACH_RUNNER (runner, engine) {
        runner_forget_code(runner);
        runner->lockstep_until = 0;
    }
}

void fast_set_marks(fast_engine *engine, packet_filter marks)
{
    engine->catalogue.context.marks = marks;
    engine->catalogue.needs_clearing = true;
}

void fast_observe(fast_engine *engine, const chip_observer *observer)
{
    translate_context *context = &engine->catalogue.context;
    engine->catalogue.needs_clearing |= context->is_logged != (observer != NULL);
    context->is_logged = observer;
    engine->observer = observer;
    EACH_RUNNER (runner, engine) {
        runner->observer = observer;
        runner->frame.log = observer ? &runner->frame.log_room : NULL;
    }
}

fast_statistics fast_get_statistics(const fast_engine *engine)
{
    fast_statistics statistics = engine->statistics;
    statistics.blocks = engine->catalogue.made;
    statistics.generates_code = engine->catalogue.native;
    return statistics;
}

/* Of equals, the lower MPE. */
static fast_runner *earliest_runner(fast_engine *engine)
{
    fast_runner *runners = engine->runners;
    fast_runner *low = runners[1].tick < runners[0].tick ? &runners[1] : &runners[0];
    fast_runner *high = runners[3].tick < runners[2].tick ? &runners[3] : &runners[2];
    return high->tick < low->tick ? high : low;
}

static void review(fast_engine *engine, unsigned cores)
{
    if (!cores)
        return;
    for (; cores; cores &= cores - 1) {
        fast_runner *runner = &engine->runners[__builtin_ctz(cores)];
        if (runner_needs_review(runner)) {
            buses_catch_up_with(engine, runner);
            runner_review(runner);
        }
    }
    engine->touched = 0;
}

/* A cycle in which a device has something to do is run as the stepper runs it. */
static void run_devices(fast_engine *engine, uint64_t now)
{
    aries_chip *chip = engine->chip;
    buses_stop_lagging(engine, now - 1);
    chip->now = now * TICKS_A_CYCLE;
    scheduler_run_events(chip, &engine->port, now, engine->observer);
    chip_reschedule(chip);
    review(engine, ALL_CORES);
    buses_plan(engine, DMA_MAIN);
    buses_plan(engine, DMA_OTHER);
}

/* DMA that has lagged may turn out to have delayed the core, which is then no longer due. */
static void give_turn(fast_engine *engine, fast_runner *runner, uint64_t stop)
{
    engine->chip->now = runner->tick;
    if (buses_lag_on(engine, runner) && runner->state != RUNNER_MISSING) {
        engine->is_main_turn = false;
        buses_catch_up(engine, runner);
        if (runner->tick != engine->chip->now)
            return;
    }
    runner_take_turn(runner, stop * TICKS_A_CYCLE);
    if (buses_lag_on(engine, runner) && runner->state != RUNNER_MISSING)
        buses_review_run(engine, runner);
}

/* As in the stepper, a cycle's events come before its cores, and those of the cycle at which it stops are run. */
static void run_until(fast_engine *engine, uint64_t stop)
{
    aries_chip *chip = engine->chip;
    uint64_t devices_due = 0;
    uint64_t quiet_before = 0; /* the first cycle in which the buses may not run by themselves */
    uint64_t events = 0;
    bool is_stopping = false;
    chip_reschedule(chip);
    for (;; events++) {
        if (!chip->horizon) {
            if (misses_have_one_put_off(engine) && chip->other.due != DMA_NEVER) /* it has a rival */
                buses_stop_lagging_other(engine);
            chip->horizon = DMA_NEVER;
            devices_due = scheduler_devices_due(chip);
            quiet_before = dma_earlier(devices_due, stop + 1);
        }
        fast_runner *runner = earliest_runner(engine);
        uint64_t turn = runner->tick / TICKS_A_CYCLE;
        uint64_t due = buses_due(engine);
        bool is_turn = turn < due && turn < devices_due && turn < stop;
        if (is_turn) {
            give_turn(engine, runner, stop);
        } else if (due < quiet_before && due >= chip_cycle(chip)) {
            buses_step(engine, due, dma_earlier(turn, quiet_before - 1));
            review(engine, engine->touched);
        } else if (dma_earlier(due, devices_due) <= stop) {
            run_devices(engine, dma_later(dma_earlier(due, devices_due), chip_cycle(chip)));
        } else if (misses_have_one_put_off(engine)) {
            buses_stop_lagging_other(engine);
        } else {
            break;
        }
        if ((chip->attention || (is_turn && engine->catalogue.needs_clearing)) && !is_stopping) {
            is_stopping = true;
            stop = dma_earlier(stop, chip_cycle(chip) + is_turn);
            chip_reschedule(chip);
        }
    }
    engine->statistics.events += events;
    buses_stop_lagging(engine, stop);
    chip->now = stop * TICKS_A_CYCLE;
}

void fast_run(fast_engine *engine, uint64_t limit)
{
    aries_chip *chip = engine->chip;
    EACH_RUNNER (runner, engine)
        if (chip->written.size)
            runner_forget_code(runner);
    chip->written.size = 0;
    do {
        if (engine->catalogue.needs_clearing || catalogue_is_full(&engine->catalogue)) {
            pipeline_attach(engine->stepper, chip);
            forget_blocks(engine);
            engine->statistics.flushes++;
        }
        EACH_RUNNER (runner, engine)
            runner_resume(runner);
        run_until(engine, chip->attention ? chip_cycle(chip) : dma_earlier(limit, LAST_CYCLE));
        EACH_RUNNER (runner, engine)
            runner_settle(runner);
        pipeline_detach(engine->stepper, chip);
    } while (!chip->attention && chip_cycle(chip) < limit);
}
