/* The commands that run the program, forwards and backwards. */
#ifndef EMU_APP_PROMPT_MOVE_COMMANDS_H
#define EMU_APP_PROMPT_MOVE_COMMANDS_H

#include "emu/app/prompt/arguments.h"

/* The variant is one of the first four, with any of the other two. */
enum { MOVE_STEP, MOVE_NEXT, MOVE_FINISH, MOVE_CONTINUE, MOVE_BACK = 4, MOVE_BY_PACKETS = 8 };
command_action move_commands_move;

command_action move_commands_until;
command_action move_commands_mode;

#endif
