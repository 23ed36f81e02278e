/* The options that all commands which run a program share. */
#ifndef EMU_APP_CLI_RUN_WORDS_H
#define EMU_APP_CLI_RUN_WORDS_H

#include "emu/app/cli/command.h"
#include "emu/session/run_options.h"

extern const command_option run_shared_options[];

/* Fills in all that those options and the first operand say, and leaves the rest. Failures are printed. */
bool run_words_read(const command_line *line, run_options *options);

#endif
