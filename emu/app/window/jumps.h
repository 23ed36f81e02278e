/* The window's ways of leaving the straight run: saved states, reset, and another program. Each prints its outcome. */
#ifndef EMU_APP_WINDOW_JUMPS_H
#define EMU_APP_WINDOW_JUMPS_H

#include "emu/session/runner.h"

/* A moment of a recorded run, with the input that led to it. */
typedef struct {
    uint8_t *state; /* or NULL */
    size_t size;
    input_script recording;
} run_bookmark;

typedef struct {
    program_runner *runner;
    run_bookmark start, saved; /* only under --record */
} run_jumps;

void jumps_open(run_jumps *jumps, program_runner *runner);
void jumps_close(run_jumps *jumps);

void jumps_save_state(run_jumps *jumps);
void jumps_load_state(run_jumps *jumps);
void jumps_reset(run_jumps *jumps);

/* If it cannot be run, the old program goes on. */
void jumps_open_program(run_jumps *jumps, const char *path);

#endif
