/* What the end of a run allows a command to say of it. A run that was interrupted, or faulted, never has status 0. */
#ifndef EMU_SESSION_OUTCOME_H
#define EMU_SESSION_OUTCOME_H

#include "emu/session/runner.h"

/* Finds a fault of any core: one that stopped the run, one that was about to, or one that the program went on from. */
bool outcome_find_fault(const program_runner *runner, aries_error *fault);

/*
 * The status of a command that examined the run from `first_cycle` on, and found nothing else wrong. It says why that
 * is not 0, but for what session_close says.
 */
int outcome_of_examined_run(const program_runner *runner, uint64_t first_cycle);

/* For session_close: says what else went wrong, and returns `status`, unless that is 0 and should not be. */
int outcome_close(const program_runner *runner, int status);

#endif
