/* --watch: starts the program again whenever its files change. */
#ifndef EMU_APP_WINDOW_RELOADS_H
#define EMU_APP_WINDOW_RELOADS_H

#include "emu/app/window/jumps.h"
#include "emu/session/file_watch.h"

typedef struct {
    file_watch files;
    aries_error problem; /* why the latest files are not running, or empty */
    bool has_failed;     /* it is that they could not be loaded */
    bool has_told_stop;
} run_reloads;

/* Loads the program if it is time to, and tells of a guest that has stopped. Returns true if there is news. */
bool reloads_poll(run_reloads *reloads, run_jumps *jumps);

/* Whether the guest has stopped by itself, in a run that has no limit and so waits for the next change. */
bool reloads_are_awaited(const program_runner *runner);

/* Runs to the stop without a window. */
void reloads_run_headless(run_reloads *reloads, program_runner *runner);

#endif
