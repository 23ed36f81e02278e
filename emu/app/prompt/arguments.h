/* What follows a command's name. Each take_ moves `rest` past what it has read, or sets the session's error. */
#ifndef EMU_APP_PROMPT_ARGUMENTS_H
#define EMU_APP_PROMPT_ARGUMENTS_H

#include "emu/tools/debug/debugger.h"

#include <limits.h>

#define FAIL(...) fail_with(&session->error, __VA_ARGS__)

/* `variant` tells apart the commands that share a function. */
typedef bool command_action(debugger *session, const char *rest, int variant);

const char *skip_spaces(const char *text);

/* Only if the text starts with the word, in the singular or the plural; that it does not is no error. */
bool take_word(const char **rest, const char *word);

/* As an address, for which the name of a variable that is no pointer may stand. */
bool take_place(debugger *session, const char **rest, code_place *place);
bool take_number(debugger *session, const char **rest, uint32_t least, uint32_t most, uint32_t *value);
bool take_path(debugger *session, const char **rest, char path[PATH_MAX]);
bool take_end(debugger *session, const char *rest);

typedef struct {
    uint32_t file, line;
} source_line;

/* Whether the text starts with FILE:LINE, FILE:FUNCTION, or a number that is too small to be an address. */
bool starts_with_line(const char *text);
bool take_source_line(debugger *session, const char **rest, source_line *where);

/* The line of the chosen frame, or if that has no source to show, of main. */
bool find_present_line(debugger *session, source_line *where);

#endif
