/* The commands that show source, and the frames of the stack with their variables. */
#ifndef EMU_APP_PROMPT_SOURCE_COMMANDS_H
#define EMU_APP_PROMPT_SOURCE_COMMANDS_H

#include "emu/app/prompt/arguments.h"

command_action source_commands_list;

enum { FRAME_CHOOSE = 0, FRAME_UP = 1, FRAME_DOWN = -1 };
command_action source_commands_frame;

command_action source_commands_backtrace;

/* For `info`. */
void source_commands_locals(debugger *session);
void source_commands_arguments(debugger *session);
void source_commands_sources(debugger *session);

/* The frame's line of source, or why it cannot be shown. */
void source_commands_show_line(debugger *session, const stack_frame *frame);

#endif
