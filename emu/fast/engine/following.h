/* What a runner tells an observer that follows the fast engine. All but one are only for a runner that has one. */
#ifndef EMU_FAST_ENGINE_FOLLOWING_H
#define EMU_FAST_ENGINE_FOLLOWING_H

#include "emu/fast/engine/engine.h"

/* Before blocks run. */
void following_begin(fast_runner *runner);

/* A jump back has just added so many cycles to the core's waiting. */
void following_note_wait(fast_runner *runner, uint64_t cycles);

/* The run has got to `position` by the chip's present tick, and goes no further, unless to finish a post. */
void following_close_run(fast_runner *runner, uint64_t position, bool is_whole);

/* That last cycle has been finished. The observer now hears of the whole run. */
void following_finish_post(fast_runner *runner);

/* Whether the run has code that an observer has yet to name, which it does by the bytes around it. */
bool following_has_new_code(const fast_runner *runner);

/* A miss that was put off has been finished, and so many cycles of its stall have been counted. */
void following_finish_miss(fast_runner *runner, const put_off_miss *miss, uint64_t cycles);

/* Steps the first of the cycles for which the core was held. */
void following_begin_hold(fast_runner *runner, uint64_t cycles);

#endif
