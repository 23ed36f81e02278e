/* The file in which a user changes the window's controls. */
#ifndef EMU_APP_WINDOW_CONTROLS_FILE_H
#define EMU_APP_WINDOW_CONTROLS_FILE_H

#include "emu/app/window/controls.h"

#define CONTROLS_FILE_NAME "controls.ini"

/* The defaults, as the text changes them. `name` is for the error, which has the form "name:line: cause". */
bool controls_file_parse(const char *name, const uint8_t *bytes, size_t size, control_map *map, aries_error *error);

/* Reads `path`; or if that is NULL, the user's file if there is one. A failure is printed, and leaves the defaults. */
bool controls_file_read(const char *path, control_map *map);

void controls_file_print(const control_map *map, FILE *file);

#endif
