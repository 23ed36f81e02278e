/* The table that closes a run. */
#ifndef EMU_APP_TABLE_H
#define EMU_APP_TABLE_H

#include "emu/app/runner.h"

void table_print(const program_runner *runner, FILE *stream);

#endif
