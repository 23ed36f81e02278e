/* What the debugger shows. All but `cores`, `traps` and `dma` are of the chosen core. */
#ifndef EMU_APP_PROMPT_VIEWS_H
#define EMU_APP_PROMPT_VIEWS_H

#include "emu/tools/debug/debugger.h"

void view_registers(debugger *session);
void view_vectors(debugger *session);
void view_pixels(debugger *session);
void view_pipeline(debugger *session);
void view_cache(debugger *session);
void view_dma(debugger *session);
void view_cores(debugger *session);
void view_traps(debugger *session);

/* What goes after a trap's address: its line, or what it watches. */
void view_trap_source(debugger *session, const debug_trap *trap);

/* Why and where the run has stopped, and how long it was since the last stop. */
void view_stop(debugger *session);

/* False, with the error, where there is no memory. */
bool view_memory(debugger *session, uint32_t address, uint32_t count, uint32_t size, bool in_decimal);
bool view_code(debugger *session, uint32_t address, uint32_t count);

#endif
