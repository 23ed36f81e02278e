/* Runs cases side by side, each in a process of its own, so that one which crashes or hangs takes no other with it. */
#ifndef EMU_TOOLS_GOLDEN_POOL_H
#define EMU_TOOLS_GOLDEN_POOL_H

#include "emu/tools/golden/trial.h"

enum { POOL_MOST_JOBS = 256 };

/*
 * Gives each case its "result": that of trial_run, with "seconds" and the "log" of its standard error. Calls `done` for
 * each, in the order of `cases`. A signal fails those that have not ended.
 */
void pool_run(const trial_setting *setting, test_suite_file *suite, size_t jobs, void (*done)(golden_case *test_case));

#endif
