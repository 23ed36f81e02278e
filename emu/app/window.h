/* A run in a window: paced to real time, with the keyboard as pad 1. */
#ifndef EMU_APP_WINDOW_H
#define EMU_APP_WINDOW_H

#include "emu/app/runner.h"
#include "emu/app/screen.h"

/* Runs to the stop. */
void window_run(program_runner *runner, host_screen *screen);

void window_print_keys(void);

#endif
