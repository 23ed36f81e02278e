/* The last minute of a run, as a saved state for every quarter of a second, to rewind through. */
#ifndef EMU_SESSION_HISTORY_H
#define EMU_SESSION_HISTORY_H

#include "emu/session/runner.h"

enum { HISTORY_EVERY_FRAMES = 15, HISTORY_MOST_STATES = 240, HISTORY_MOST_BYTES = 256 << 20 };

typedef struct run_history run_history;

/* NULL if there is no memory. The other calls then do nothing. */
run_history *history_create(void);
void history_destroy(run_history *history);

/* Before each frame. */
void history_note_frame(run_history *history, const program_runner *runner);

/* Goes to the latest state before the present, and takes any recording back with it. False if there is none. */
bool history_go_back(run_history *history, program_runner *runner);

/* Before any other jump, since the states refer to the program and to the recording. */
void history_clear(run_history *history);

#endif
