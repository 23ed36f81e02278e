/* The debugger's command language. */
#ifndef EMU_APP_PROMPT_COMMANDS_H
#define EMU_APP_PROMPT_COMMANDS_H

#include "emu/tools/debug/debugger.h"

/* Returns false with the session's error. `may_repeat` tells of a step. */
bool commands_run(debugger *session, const char *line, bool *may_repeat);

void commands_print_help(FILE *out);

#endif
