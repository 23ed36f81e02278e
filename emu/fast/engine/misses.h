/*
 * A cache miss that has the Other Bus to itself is a stall of known length, and one copy. So it is put off: the core
 * stays as it was, and the whole miss is made in one piece when it ends. If anything comes near the core or the bus
 * before that, the miss is begun on the stepper after all, in the cycle in which it happened.
 */
#ifndef EMU_FAST_ENGINE_MISSES_H
#define EMU_FAST_ENGINE_MISSES_H

#include "emu/fast/engine/engine.h"

/* In a cached core's turn, before a step. Returns whether that would be such a miss, which has then been put off. */
bool misses_put_off(fast_engine *engine, fast_runner *runner, bool follows_run);

/* In the core's next turn. That is the cycle in which the line is in place, which has yet to be run. */
void misses_finish(fast_engine *engine, fast_runner *runner);

static inline bool misses_have_one_put_off(const fast_engine *engine)
{
    return engine->miss.runner;
}

/* Steps the miss. The Other Bus is left lagging, from before the request. */
void misses_begin_late(fast_engine *engine);

#endif
