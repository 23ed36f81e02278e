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
    runner->contention.trace = runner->frame.trace;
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
        runner->contention.stalls = observer ? &runner->stalls : NULL;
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

/* Of equals, the lower MPE. Which it is cannot be predicted, so this takes no branch. */
static fast_runner *earliest_runner(fast_engine *engine)
{
    fast_runner *runners = engine->runners;
    uint64_t low = dma_earlier(runners[0].tick * ARIES_CORES, runners[1].tick * ARIES_CORES + 1);
    uint64_t high = dma_earlier(runners[2].tick * ARIES_CORES + 2, runners[3].tick * ARIES_CORES + 3);
    return &runners[dma_earlier(low, high) % ARIES_CORES];
}

static void review(fast_engine *engine, unsigned cores)
{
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
    engine->statistics.events++;
    buses_stop_lagging(engine, buses_cycle_before(now));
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
    engine->statistics.events++;
    if (buses_lag_on(engine, runner) && runner->state != RUNNER_MISSING) {
        engine->is_main_turn = false;
        buses_catch_up(engine, runner);
        if (runner->tick != engine->chip->now)
            return;
    }
    runner_take_turn(runner, stop * TICKS_A_CYCLE);
    if (buses_lag_on(engine, runner) && runner->state != RUNNER_MISSING)
        buses_review_run(engine, runner);
    if (engine->catalogue.needs_clearing)
        chip_reschedule(engine->chip);
}

/* They have the chip to themselves up to cycle `until`, or until they touch a core or a device. */
static void run_buses(fast_engine *engine, uint64_t due, uint64_t until)
{
    do {
        buses_step(engine, due, until);
        engine->statistics.events++;
        if (engine->touched) {
            review(engine, engine->touched);
            return;
        }
        due = buses_due(engine);
    } while (due <= until && engine->chip->horizon);
}

/* Times that change only when something reschedules the chip. They are cycles. */
typedef struct {
    uint64_t stop, devices_due;
    uint64_t turns_before, buses_before;
    bool is_stopping;
} outlook;

/* A stop that a core calls for comes after its cycle. */
static void look_ahead(fast_engine *engine, outlook *next, bool follows_turn)
{
    aries_chip *chip = engine->chip;
    if (!next->is_stopping && (chip->attention || (follows_turn && engine->catalogue.needs_clearing))) {
        next->is_stopping = true;
        next->stop = dma_earlier(next->stop, chip_cycle(chip) + follows_turn);
    }
    if (misses_have_one_put_off(engine) && chip->other.due != DMA_NEVER) /* it has a rival */
        buses_stop_lagging_other(engine);
    chip->horizon = DMA_NEVER;
    next->devices_due = scheduler_devices_due(chip);
    next->turns_before = dma_earlier(next->devices_due, next->stop);
    next->buses_before = dma_earlier(next->devices_due, next->stop + 1);
}

/* As in the stepper, a cycle's events come before its cores, and those of the cycle at which it stops are run. */
static void run_until(fast_engine *engine, uint64_t stop)
{
    aries_chip *chip = engine->chip;
    outlook next = {.stop = stop};
    look_ahead(engine, &next, false);
    for (;;) {
        fast_runner *runner = earliest_runner(engine);
        uint64_t turn = runner->tick / TICKS_A_CYCLE;
        uint64_t due = buses_due(engine);
        if (turn < dma_earlier(due, next.turns_before)) {
            give_turn(engine, runner, next.stop);
            if (!chip->horizon)
                look_ahead(engine, &next, true);
            continue;
        }
        if (due < next.buses_before && due >= chip_cycle(chip))
            run_buses(engine, due, dma_earlier(turn, next.buses_before - 1));
        else if (dma_earlier(due, next.devices_due) <= next.stop)
            run_devices(engine, dma_later(dma_earlier(due, next.devices_due), chip_cycle(chip)));
        else if (misses_have_one_put_off(engine))
            buses_stop_lagging_other(engine);
        else
            break;
        if (!chip->horizon)
            look_ahead(engine, &next, false);
    }
    buses_stop_lagging(engine, next.stop);
    chip->now = next.stop * TICKS_A_CYCLE;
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
        run_until(engine, dma_earlier(limit, LAST_CYCLE));
        EACH_RUNNER (runner, engine)
            runner_settle(runner);
        pipeline_detach(engine->stepper, chip);
    } while (!chip->attention && chip_cycle(chip) < limit);
}
