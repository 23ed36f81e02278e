/* A pixel's history, as text and as files. */
#ifndef EMU_TOOLS_PIXEL_OUTPUTS_H
#define EMU_TOOLS_PIXEL_OUTPUTS_H

#include "emu/tools/pixel/search.h"

void pixel_print_history(const pixel_history *history, FILE *file);
void pixel_print_overdraw(const pixel_history *history, FILE *file);

bool pixel_write_json(const pixel_history *history, const char *path, aries_error *error);
bool pixel_write_overdraw(const pixel_history *history, const char *path, aries_error *error);

#endif
