/* --timing-range: two more machines, at the fast and the slow end of the ranges, and the spread of their figures. */
#ifndef EMU_SESSION_TIMING_RANGE_H
#define EMU_SESSION_TIMING_RANGE_H

#include "emu/session/runner.h"

/* Gives a loaded runner its `ends`. They print nothing, and write only to copies of the root. */
bool timing_range_start(program_runner *runner, aries_error *error);

/* `low` and `high` are the least and the most of the three runs: a core may wait longer on a faster machine. */
typedef struct {
    uint64_t low, usual, high;
} timing_spread;

typedef struct {
    timing_spread cycles, working, waiting, packets, instructions;
    timing_spread stalls[ARIES_STALL_CAUSES];
    timing_spread working_per_picture; /* zeros unless all three runs flipped */
} core_spread;

typedef struct {
    timing_spread cycles, frames, flips;
    core_spread cores[ARIES_CORES];
} run_spread;

run_spread timing_range_spread(const program_runner *runner);

/* Returns a status: not 0, and it says why, if an end faulted or stopped in another way than the default did. */
int timing_range_judge(const program_runner *runner);

#endif
