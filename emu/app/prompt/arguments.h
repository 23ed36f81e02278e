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

bool take_place(debugger *session, const char **rest, code_place *place);
bool take_number(debugger *session, const char **rest, uint32_t least, uint32_t most, uint32_t *value);
bool take_path(debugger *session, const char **rest, char path[PATH_MAX]);
bool take_end(debugger *session, const char *rest);

#endif
