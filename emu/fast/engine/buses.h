/*
 * The two DMA buses, as the fast engine runs them. While a bus only moves data that nobody is looking at, it *lags*: it
 * has no events, and catches up in one piece when the transfer may be over, or when something depends on it.
 */
#ifndef EMU_FAST_ENGINE_BUSES_H
#define EMU_FAST_ENGINE_BUSES_H

#include "emu/fast/engine/engine.h"

/* For catching up to. Nothing lags in cycle 0, which has none before it. */
static inline uint64_t buses_cycle_before(uint64_t cycle)
{
    return cycle - (cycle != 0);
}

static inline uint64_t buses_main_data_due(const fast_engine *engine)
{
    return dma_later(engine->chip->main.data_due, engine->lags_until[DMA_MAIN]);
}

static inline uint64_t buses_other_due(const fast_engine *engine)
{
    return dma_later(engine->chip->other.due, engine->lags_until[DMA_OTHER]);
}

static inline uint64_t buses_due(const fast_engine *engine)
{
    return dma_earlier(engine->chip->main.command_due,
                       dma_earlier(buses_main_data_due(engine), buses_other_due(engine)));
}

/* Runs their next event, which is due `now`. They have the chip to themselves up to cycle `until`. */
void buses_step(fast_engine *engine, uint64_t now, uint64_t until);

/* A core's interrupts or status words may have changed. */
static inline void buses_note_news(fast_engine *engine, unsigned mpe)
{
    if (runner_needs_review(&engine->runners[mpe]))
        engine->touched |= 1U << mpe;
}

/* Both catch up to the end of that cycle, and lag no more. */
void buses_stop_lagging(fast_engine *engine, uint64_t cycle);

/* The same for the Other Bus alone, up to the present cycle, whose own events are left. */
void buses_stop_lagging_other(fast_engine *engine);

/* Lets a bus lag if it can. */
void buses_plan(fast_engine *engine, dma_bus bus);

static inline bool buses_lag_on(const fast_engine *engine, const fast_runner *runner)
{
    return engine->lags_on[DMA_MAIN] == runner || engine->lags_on[DMA_OTHER] == runner;
}

/* The bus that lags on a core stops doing so if the core's new run races with it. */
void buses_review_run(fast_engine *engine, fast_runner *runner);

/* The bus that lags on a core catches up to the present. */
void buses_catch_up(fast_engine *engine, fast_runner *runner);

/* Before anything looks at a core, or uses its RAM. */
static inline void buses_catch_up_with(fast_engine *engine, fast_runner *runner)
{
    if (buses_lag_on(engine, runner) && !engine->is_catching_up)
        buses_catch_up(engine, runner);
}

#endif
