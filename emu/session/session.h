/* What every command that runs a program does before and after. */
#ifndef EMU_SESSION_SESSION_H
#define EMU_SESSION_SESSION_H

#include "emu/session/runner.h"

/* Checks all that can be checked beforehand, and loads the program. Call runner_free in any case. */
bool session_open(const run_options *options, program_runner *runner, aries_error *error);

/* Runs on to `from_frame`, for the commands that have it. */
bool session_skip_ahead(const run_options *options, program_runner *runner, aries_error *error);

/* Prints the fault that stopped the run, and the calls that led to it. */
void session_tell_fault(const program_runner *runner);

/* Tells of a fault, and writes the files. Returns `status`, or the status for a file that could not be written. */
int session_close(const run_options *options, program_runner *runner, int status);

/* For the window and the debugger too. */
bool session_save_state(const program_runner *runner, const char *path, aries_error *error);
bool session_load_state(program_runner *runner, const char *path, aries_error *error);

#endif
