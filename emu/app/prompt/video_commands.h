/* The debugger's commands that are about the picture. */
#ifndef EMU_APP_PROMPT_VIDEO_COMMANDS_H
#define EMU_APP_PROMPT_VIDEO_COMMANDS_H

#include "emu/app/prompt/arguments.h"

/* info video */
void video_commands_info(debugger *session);

/* watch, rwatch and awatch, which may be given "pixel X,Y" in the place of an address. `variant` is a trap_kind. */
command_action video_commands_watch;

#endif
