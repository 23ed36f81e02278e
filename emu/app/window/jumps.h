/* The window's ways of leaving the straight run: saved states, rewind, reset, and another program. */
#ifndef EMU_APP_WINDOW_JUMPS_H
#define EMU_APP_WINDOW_JUMPS_H

#include "emu/app/window/game_states.h"
#include "emu/session/history.h"

/* A moment of a recorded run, with the input that led to it. */
typedef struct {
    uint8_t *state; /* or NULL */
    size_t size;
    input_script recording;
} run_bookmark;

typedef struct {
    program_runner *runner;
    run_history *history; /* or NULL */
    int slot;
    run_bookmark start, saved[GAME_STATE_SLOTS]; /* only under --record */
} run_jumps;

void jumps_open(run_jumps *jumps, program_runner *runner);
void jumps_close(run_jumps *jumps);

/* Each prints its outcome. */
void jumps_next_slot(run_jumps *jumps);
void jumps_previous_slot(run_jumps *jumps);
void jumps_save_state(run_jumps *jumps);
void jumps_load_state(run_jumps *jumps);
void jumps_reset(run_jumps *jumps);

/* If it cannot be run, the old program goes on. */
void jumps_open_program(run_jumps *jumps, const char *path);

/* One step back. False if there is none to take. */
bool jumps_rewind(run_jumps *jumps);

/* Starts the same program from its files as they are now. `old` is zeros, and is to be freed in any case. */
bool jumps_reload(run_jumps *jumps, program_runner *old, aries_error *error);

#endif
