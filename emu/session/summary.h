/* The table that closes a run. */
#ifndef EMU_SESSION_SUMMARY_H
#define EMU_SESSION_SUMMARY_H

#include "emu/session/runner.h"

void summary_print(const program_runner *runner, FILE *stream);

#endif
