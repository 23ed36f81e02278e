/* Where the window keeps each game's saved state. */
#ifndef EMU_APP_WINDOW_GAME_STATES_H
#define EMU_APP_WINDOW_GAME_STATES_H

#include "emu/session/runner.h"

/* The program's name, from its last part that tells it from others. */
const char *game_states_short_name(const program_runner *runner);

/* Gives the file to save in, and makes its folder. Failures are printed. */
bool game_states_prepare(const program_runner *runner, path_buffer *path);

/* Gives the file to load. False if the game has none. */
bool game_states_find(const program_runner *runner, path_buffer *path);

#endif
