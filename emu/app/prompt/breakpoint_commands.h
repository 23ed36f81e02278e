/* The commands that set and change breakpoints and watchpoints. */
#ifndef EMU_APP_PROMPT_BREAKPOINT_COMMANDS_H
#define EMU_APP_PROMPT_BREAKPOINT_COMMANDS_H

#include "emu/app/prompt/arguments.h"

/* The variant is a trap_kind, or this. */
enum { TRAP_BREAK_ONCE = -1 };
command_action trap_commands_set;

enum { TRAPS_DELETE, TRAPS_DISABLE, TRAPS_ENABLE };
command_action trap_commands_change;

command_action trap_commands_condition;
command_action trap_commands_ignore;

#endif
