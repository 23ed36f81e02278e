/* Opening and closing a debugging session, for `aries debug` and `aries dap`. */
#ifndef EMU_APP_CLI_DEBUG_SESSION_H
#define EMU_APP_CLI_DEBUG_SESSION_H

#include "emu/app/cli/command.h"
#include "emu/app/window/debug_window.h"

/* Rows for a command's list of options. */
#define FROM_FRAME_OPTION "from-frame", 0, "N", "run that many frames, at full speed, before the first command"
#define CONTROLS_OPTION "controls", 0, "FILE", "the window's keys and buttons, as 'aries controls' prints them"

/* Loads the program, calls `drive` and writes the run's files. Returns the exit status. Failures are printed. */
int debug_session_run(const command_line *line, int (*drive)(const command_line *line, debugger *session));

/* NULL on failure. */
debug_window *debug_session_open_window(const command_line *line, debugger *session, aries_error *error);

#endif
