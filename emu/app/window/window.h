/* A run in a window: paced to real time, with sound, and with the keyboard and game controllers as pads. */
#ifndef EMU_APP_WINDOW_WINDOW_H
#define EMU_APP_WINDOW_WINDOW_H

#include "emu/app/window/controls.h"
#include "emu/app/window/reloads.h"
#include "emu/app/window/screen.h"

/* Runs to the stop. `reloads` is NULL without --watch. */
void window_run(program_runner *runner, host_screen *screen, const control_map *controls, run_reloads *reloads);

#endif
