/* The commands that show and change values. */
#ifndef EMU_APP_PROMPT_VALUE_COMMANDS_H
#define EMU_APP_PROMPT_VALUE_COMMANDS_H

#include "emu/app/prompt/arguments.h"

command_action value_commands_print;

/* The variant is whether to show the members too. */
command_action value_commands_type;

/* The variant is whether to show packets. */
command_action value_commands_examine;

command_action value_commands_set;

#endif
