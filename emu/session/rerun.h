/* Hidden repeats of a run. They print nothing, read no file of the command line again, and write none of the user's. */
#ifndef EMU_SESSION_RERUN_H
#define EMU_SESSION_RERUN_H

#include "emu/session/runner.h"

/* How a run began, with what it may go on to change. */
typedef struct {
    const program_runner *model; /* whose program, script and limits the repeats borrow */
    char *root;                  /* a copy of a writable root, or NULL */
    uint8_t *flash, *state;      /* or NULL */
    size_t flash_size, state_size;
} rerun_start;

/* For a runner that is open, and has yet to run. Call rerun_forget in any case. */
bool rerun_remember(const program_runner *model, rerun_start *start, aries_error *error);
void rerun_forget(rerun_start *start);

/* Likewise, with rerun_close. A start from a saved state has that state's timing, whatever `end` is. */
bool rerun_open(const rerun_start *start, timing_end end, program_runner *again, aries_error *error);
void rerun_close(program_runner *again);

/* Runs on until so many bus cycles have passed since the start, whatever the limits are. */
void rerun_to_cycle(program_runner *again, uint64_t cycles);

#endif
