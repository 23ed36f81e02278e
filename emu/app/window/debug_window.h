/* The game's window during a debugging session. The debugger decides when the guest runs, and keeps what was pressed.
 */
#ifndef EMU_APP_WINDOW_DEBUG_WINDOW_H
#define EMU_APP_WINDOW_DEBUG_WINDOW_H

#include "emu/tools/debug/debugger.h"

typedef struct debug_window debug_window;

/* Becomes the session's display. `controls` is the path of a file of them, or NULL. Returns NULL on failure. */
debug_window *debug_window_open(debugger *session, const char *controls, bool has_overscan, aries_error *error);

/* Each of these takes NULL too. */
void debug_window_close(debug_window *window);

/* While the guest is stopped, this has to be called every few hundredths of a second. False once the user has closed
 * it. */
bool debug_window_idle(debug_window *window);

#endif
