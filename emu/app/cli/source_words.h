/* -I and -D, which every command that takes source has. */
#ifndef EMU_APP_CLI_SOURCE_WORDS_H
#define EMU_APP_CLI_SOURCE_WORDS_H

#include "emu/app/cli/command.h"
#include "emu/session/source_options.h"

/* Rows for a command's list of options. */
#define INCLUDE_DIR_OPTION "include-dir", 'I', "DIR", "look there too for the files that source includes"
#define DEFINE_OPTION "define", 'D', "NAME=VALUE", "define an equate for source"

/* Failures are printed. */
bool source_words_read(const command_line *line, source_options *source);

#endif
