/* Where the window keeps each game's saved states. */
#ifndef EMU_APP_WINDOW_GAME_STATES_H
#define EMU_APP_WINDOW_GAME_STATES_H

#include "emu/session/runner.h"

enum { GAME_STATE_SLOTS = 9 }; /* which count from 0 here, and from 1 for the user */

/* The program's name, from its last part that tells it from others. */
const char *game_states_short_name(const program_runner *runner);

/* Gives the file to save in, and makes its folder. Failures are printed. */
bool game_states_prepare(const program_runner *runner, int slot, path_buffer *path);

/* Gives the file to load. False if the game has none. */
bool game_states_find(const program_runner *runner, int slot, path_buffer *path);

#endif
