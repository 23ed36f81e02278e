/* SOURCE and --routine, which aries analyse and aries optimise share. */
#ifndef EMU_APP_CLI_ROUTINE_WORDS_H
#define EMU_APP_CLI_ROUTINE_WORDS_H

#include "emu/app/cli/source_words.h"
#include "emu/tools/analyse/routine.h"

typedef struct {
    source_options options;
    asm_source input;
    outlined_source source;
    source_routine routine;
} named_routine;

extern const command_option routine_shared_options[];

/* Failures are printed. From now on no output can replace a file that was read. It has to be freed either way. */
bool routine_words_read(const command_line *line, named_routine *named);
void routine_words_free(named_routine *named);

#endif
