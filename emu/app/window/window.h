/* A run in a window: paced to real time, with sound, and with the keyboard and game controllers as pads. */
#ifndef EMU_APP_WINDOW_WINDOW_H
#define EMU_APP_WINDOW_WINDOW_H

#include "emu/app/window/controls.h"
#include "emu/app/window/screen.h"
#include "emu/session/runner.h"

/* Runs to the stop. */
void window_run(program_runner *runner, host_screen *screen, const control_map *controls);

#endif
